package region

import (
	"cmp"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/region/physics"
	"github.com/skerry-grid/skerry/region/prim"
)

// riderPatience outlasts a hand-over. It frees a seat whose rider's machine has died.
const riderPatience = 30 * time.Second

// ErrConvoyChanged means that an object is no longer as it was when it reached the border.
const ErrConvoyChanged = agent.Refusal("Someone got on or off at the border.")

// A Convoy is an object and its riders on their way to a neighbour. Any goroutine may have it.
type Convoy struct {
	Object *prim.Object // a copy, placed in the neighbour
	Riders []Rider
	// Since is when the object was at its place, or zero if viewers have seen it wait there.
	Since time.Time
}

// A Rider is an avatar's seat on an object that crosses, and what the avatar plays there.
type Rider struct {
	agent.Identity
	Link     int // the index of the seat's prim
	Position mgl32.Vec3
	Rotation mgl32.Quat
	OnTarget bool

	Animations   []Animation
	LastSequence int32
}

// A Plan is what a neighbour has agreed to receive.
type Plan struct {
	Riders []Rider
	// ID is the object's in the neighbour: its own, unless that is taken there.
	ID        uuid.UUID
	Temporary bool
}

type awaitedRider struct {
	Rider
	prim  *prim.Prim
	until time.Time
}

// Muster returns an object's riders, and whether all who rode it into the region have arrived and
// all can go on to a neighbour. Puppets are left behind.
func (tx *Tx) Muster(o *prim.Object, to atlas.Region) (riders []Rider, ready bool) {
	ready = true
	for _, rider := range tx.bodies.awaited {
		ready = ready && rider.prim.Object != o
	}
	for _, a := range tx.Sitters(o) {
		if a.Puppet {
			continue
		}
		ready = ready && slices.ContainsFunc(a.Exits, func(exit atlas.Region) bool { return exit.ID == to.ID })
		riders = append(riders, Rider{
			a.Identity, slices.Index(o.Prims, a.seat.Prim), a.seat.Position, a.seat.Rotation, a.seat.OnTarget,
			slices.Clone(a.animations.playing), a.animations.lastSequence,
		})
	}
	return riders, ready
}

// ConvoyOf returns an object that waits at a border as it would enter a neighbour.
func (tx *Tx) ConvoyOf(o *prim.Object, to atlas.Region) (Convoy, error) {
	if !tx.Holds(o) || !tx.isCrossing(o) {
		return Convoy{}, ErrConvoyChanged
	}
	offset := to.OffsetOf(tx.Info())
	convoy := Convoy{Object: tx.Snapshot(o)}
	border := &tx.moverOf(o).border
	if convoy.Object.Position = border.beyond.Add(offset); !border.waiting {
		convoy.Since = border.since
	}
	if d := *tx.Dynamics(o); d.Drive.Target != (physics.Target{}) {
		d.Drive.Target.Position = d.Drive.Target.Position.Add(offset)
		d.Pack(convoy.Object)
	}
	convoy.Riders, _ = tx.Muster(o, to)
	return convoy, nil
}

// SendOff takes a waiting object out of the region, if it has the same riders as planned, and
// returns it as it is now. The riders keep their places until they leave or stay.
func (tx *Tx) SendOff(o *prim.Object, to atlas.Region, planned Plan) (Convoy, error) {
	for _, a := range tx.Sitters(o) {
		if a.Puppet {
			tx.Stand(a)
		}
	}
	convoy, err := tx.ConvoyOf(o, to)
	if err != nil || !slices.EqualFunc(convoy.Riders, planned.Riders, func(a, b Rider) bool { return a.ID == b.ID }) {
		return Convoy{}, ErrConvoyChanged
	}
	convoy.Object.Root().ID = planned.ID
	riders := tx.Sitters(o)
	delete(tx.seats.sitters, o)
	for _, a := range riders {
		a.seat.gone, a.departing = true, true
		tx.events.Stood.raise(tx, Seating{a, o, true})
	}
	tx.RemoveObject(o, Travelled)
	return convoy, nil
}

// Admit refuses a convoy that the land where it would enter keeps out or has no room for.
func (tx *Tx) Admit(convoy Convoy) error {
	o, l := convoy.Object, tx.Land()
	owner, at := tx.OwnerOf(o), tx.Confine(o.Position)
	for _, rider := range convoy.Riders {
		if err := cmp.Or(l.Admit(rider.Identity), tx.MayStand(rider.Identity, at)); err != nil {
			return err
		}
		if rider.ID == owner.ID {
			owner = rider.Through(o.Group())
		}
	}
	if err := l.MayBring(owner, at); err != nil {
		return err
	}
	if tx.grounds.census.total+len(o.Prims) > l.Capacity() || tx.PrimsOwnedBy(owner.ID)+len(o.Prims) > l.PrimBudget(owner) {
		return ErrRegionFull
	}
	return nil
}

// Receive puts a convoy's object into the region, unless it is here already, and keeps each rider's
// seat until they enter or are given up on.
func (tx *Tx) Receive(convoy Convoy) {
	o, known := convoy.Object, tx.Prim(convoy.Object.ID())
	if known != nil {
		o = known.Object
	}
	if tx.bodies.awaited == nil {
		tx.bodies.awaited = map[uuid.UUID]awaitedRider{}
	}
	for _, rider := range convoy.Riders {
		tx.bodies.awaited[rider.ID] = awaitedRider{rider, o.Prims[min(rider.Link, len(o.Prims)-1)], tx.now.Add(riderPatience)}
	}
	if known != nil {
		return
	}
	o.Position, o.PlacedAt = tx.Confine(tx.coasted(convoy)), tx.now.Unix()
	if tx.AddObject(o, Travelled); tx.Holds(o) && (o.Is(prim.Physical) || tx.Dynamics(o).Keyframes.Playing) {
		m := tx.moverOf(o)
		m.moving = true
		m.told.tell(m.motion(), tx.now)
		tx.enlist(m)
	}
}

// coasted is where viewers have carried an object while it crossed, unless something is in the way.
func (tx *Tx) coasted(convoy Convoy) mgl32.Vec3 {
	o, late := convoy.Object, tx.now.Sub(convoy.Since)
	if late <= 0 || late > crossingPatience || !o.Is(prim.Physical) || o.Velocity.Len() < 1 {
		return o.Position
	}
	to := o.Position.Add(o.Velocity.Mul(float32(late.Seconds())))
	nose := to.Add(o.Velocity.Normalize().Mul(o.Bounds().Size().Len() / 2))
	if tx.Land().At(to) != tx.Land().At(o.Position) || len(tx.CastRay(o.Position, nose)) > 0 {
		return o.Position
	}
	return to
}

// GiveUpOn frees the seat that was kept for a rider.
func (tx *Tx) GiveUpOn(rider uuid.UUID) {
	if awaited, kept := tx.bodies.awaited[rider]; kept {
		delete(tx.bodies.awaited, rider)
		if tx.Holds(awaited.prim.Object) {
			tx.events.RiderLost.raise(tx, awaited.prim.Object)
		}
	}
}

func (tx *Tx) giveUpOnLateRiders() {
	for id, rider := range tx.bodies.awaited {
		if tx.now.After(rider.until) {
			tx.GiveUpOn(id)
		}
	}
}

// rejoin puts an avatar that enters back on the seat that came before it.
func (tx *Tx) rejoin(a *Avatar) {
	rider, kept := tx.bodies.awaited[a.ID]
	delete(tx.bodies.awaited, a.ID)
	if !kept || !tx.Holds(rider.prim.Object) {
		return
	}
	tx.seat(a, Seat{Prim: rider.prim, Position: rider.Position, Rotation: rider.Rotation, OnTarget: rider.OnTarget})
	a.animations.playing, a.animations.lastSequence = rider.Animations, rider.LastSequence
	tx.events.Sat.raise(tx, Seating{a, rider.prim.Object, true})
}
