package region

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/region/physics"
	"github.com/skerry-grid/skerry/region/prim"
)

// Why an avatar cannot sit.
const (
	ErrNoSeat     = agent.Refusal("There is no room to sit there. Try another spot.")
	ErrSeatTooFar = agent.Refusal("That is too far away to sit on. Move closer.")
)

// maxSitterOffset is how far from its root a script may put a sitter, in metres.
const maxSitterOffset = prim.MaxOffset

// A Seat is an avatar's place on an object.
type Seat struct {
	Prim *prim.Prim
	// Position and Rotation are relative to the object's root.
	Position mgl32.Vec3
	Rotation mgl32.Quat
	OnTarget bool // it takes up the prim's sit target

	// gone means that the object has crossed a border, and the avatar is about to follow.
	gone bool
}

// A Seating is an avatar's sitting down on an object or getting off it.
type Seating struct {
	Avatar *Avatar
	Object *prim.Object
	// Travelled means that the two cross a border together, and so never really part.
	Travelled bool
}

// seats holds who sits on what.
type seats struct {
	sitters map[*prim.Object][]*Avatar
	// relinked are those whose objects are, for a moment, being linked or unlinked.
	relinked []*Avatar
}

// Seat returns the avatar's place on an object, or nil. The caller must not change it.
func (a *Avatar) Seat() *Seat { return a.seat }

// SitsOnGround reports whether the avatar sits where it stood.
func (a *Avatar) SitsOnGround() bool { return a.stride.gait == SittingOnGround }

// Sitters returns those who sit on an object, in link order. The caller must not change the slice.
func (tx *Tx) Sitters(o *prim.Object) []*Avatar { return tx.seats.sitters[o] }

// AnyoneSits reports whether any object has sitters.
func (tx *Tx) AnyoneSits() bool { return len(tx.seats.sitters) > 0 }

// OnSitTarget returns whoever takes up a prim's sit target, or nil.
func (tx *Tx) OnSitTarget(p *prim.Prim) *Avatar {
	for _, a := range tx.Sitters(p.Object) {
		if a.seat.Prim == p && a.seat.OnTarget {
			return a
		}
	}
	return nil
}

// Sit puts an avatar on a free sit target of a prim's object or, failing that, on the surface at
// an offset from the prim's centre, along the region's axes.
func (tx *Tx) Sit(a *Avatar, p *prim.Prim, offset mgl32.Vec3) error {
	o := p.Object
	if o.Attachment.Worn || a.departing || tx.isCrossing(o) {
		return ErrNoSeat
	}
	if a.seat != nil && a.seat.Prim == p {
		return nil
	}
	seat, err := tx.findSeat(a, p, offset)
	if err != nil {
		return err
	}
	if err := tx.MayStand(a.Identity, tx.Confine(seat.place())); err != nil {
		return err
	}
	tx.unseat(a)
	tx.seat(a, seat)
	tx.events.Sat.raise(tx, Seating{Avatar: a, Object: o})
	return nil
}

func (s *Seat) place() mgl32.Vec3 {
	o := s.Prim.Object
	return o.Position.Add(o.Rotation.Rotate(s.Position))
}

func (tx *Tx) seat(a *Avatar, seat Seat) {
	o := seat.Prim.Object
	a.seat, tx.seats.sitters[o] = &seat, append(tx.seats.sitters[o], a)
	a.body = physics.Character{Height: a.body.Height, Floor: physics.NoFloor}
	a.ride()
	tx.setGait(a, Sitting)
	tx.roster.change(a, AspectOutline|AspectMotion)
}

// ride brings a seated avatar's place in the region up to date.
func (a *Avatar) ride() {
	o := a.seat.Prim.Object
	a.body.Position, a.body.Velocity, a.rotation = a.seat.place(), o.Velocity, o.Rotation.Mul(a.seat.Rotation)
}

func (tx *Tx) carrySitters(o *prim.Object) {
	for _, a := range tx.Sitters(o) {
		a.ride()
	}
}

// ShiftSitter moves a seated avatar to a finite pose relative to its object's root.
func (tx *Tx) ShiftSitter(a *Avatar, position mgl32.Vec3, rotation mgl32.Quat) {
	if a.seat != nil && !a.seat.gone && position.Len() <= maxSitterOffset {
		a.seat.Position, a.seat.Rotation = position, prim.Unit(rotation)
		a.ride()
		tx.roster.change(a, AspectMotion)
	}
}

// Stand gets an avatar up, a little ahead of where it sat unless something is in the way.
func (tx *Tx) Stand(a *Avatar) {
	const step, girth, above = 0.5, 0.3, 0.3 // metres
	if a.seat != nil && !a.seat.gone {
		facing, ahead := heading(a.Facing()).Rotate(mgl32.Vec3{1, 0, 0}), float32(step)
		for _, hit := range tx.CastRay(a.Position(), a.Position().Add(facing.Mul(step+girth))) {
			if hit.Prim != nil && solidityOf(hit.Prim.Object) == physics.Solid {
				ahead = min(ahead, max(0, hit.Distance-girth))
			}
		}
		tx.Put(a, a.Position().Add(facing.Mul(ahead)).Add(mgl32.Vec3{2: above}), facing)
	} else if a.SitsOnGround() {
		tx.setGait(a, Standing)
	}
}

// unseat leaves the avatar where it is, for the caller to put somewhere.
func (tx *Tx) unseat(a *Avatar) {
	seat := a.seat
	if a.SitsOnGround() || seat != nil {
		tx.setGait(a, Standing)
	}
	if seat == nil {
		return
	}
	a.seat, a.rotation = nil, heading(a.Facing())
	tx.roster.change(a, AspectOutline|AspectMotion)
	if seat.gone {
		return
	}
	o := seat.Prim.Object
	if tx.seats.sitters[o] = slices.DeleteFunc(slices.Clone(tx.Sitters(o)), func(other *Avatar) bool { return other == a }); len(tx.Sitters(o)) == 0 {
		delete(tx.seats.sitters, o)
	}
	if m := tx.slotOf(o).mover; m != nil {
		m.Drive.Vehicle.Gaze = mgl32.Vec3{}
	}
	for _, playing := range slices.Clone(a.Animations()[1:]) {
		if source := tx.Prim(playing.Source); source != nil && source.Object == o {
			tx.StopAnimation(a, playing.ID)
		}
	}
	tx.events.Stood.raise(tx, Seating{Avatar: a, Object: o})
}

// sitStill is a tick of a seated avatar, and reports false for any other.
func (tx *Tx) sitStill(a *Avatar) bool {
	if a.seat == nil {
		return false
	}
	if !a.departing {
		a.hear(tx.now)
		a.input.Controls &^= ControlFly
		if tx.steerByGaze(a); a.input.Controls.Has(ControlStandUp) {
			tx.Stand(a)
		}
	}
	return true
}

// steerByGaze lets the first sitter of a vehicle that asks for it steer by looking.
func (tx *Tx) steerByGaze(a *Avatar) {
	o, gaze := a.seat.Prim.Object, mgl32.Vec3{}
	if a.input.Controls.Has(ControlMouselook) {
		gaze = a.input.Gaze
	}
	if v := &tx.Dynamics(o).Drive.Vehicle; v.Flags&(physics.MouselookSteer|physics.MouselookBank) != 0 && v.Gaze != gaze && tx.Sitters(o)[0] == a {
		tx.Steer(o, func(d *Dynamics) { d.Drive.Vehicle.Gaze = gaze })
	}
}

func (tx *Tx) clearSeats(e ObjectEvent) {
	sitters := tx.Sitters(e.Object)
	if e.Cause == Relinked {
		tx.seats.relinked = append(tx.seats.relinked, sitters...)
		delete(tx.seats.sitters, e.Object)
		return
	}
	for _, a := range sitters {
		tx.Stand(a)
	}
}

// restoreSeats leaves each sitter of a relinked object just where it was.
func (tx *Tx) restoreSeats(e ObjectEvent) {
	o := e.Object
	tx.seats.relinked = slices.DeleteFunc(tx.seats.relinked, func(a *Avatar) bool {
		if a.seat == nil || a.seat.Prim.Object != o {
			return a.seat == nil
		}
		a.seat.setPose(a.Position(), a.rotation)
		tx.seats.sitters[o] = append(tx.seats.sitters[o], a)
		tx.roster.change(a, AspectOutline|AspectMotion)
		return true
	})
}

// setPose takes a pose in the region.
func (s *Seat) setPose(position mgl32.Vec3, rotation mgl32.Quat) {
	o := s.Prim.Object
	back := o.Rotation.Conjugate()
	s.Position, s.Rotation = back.Rotate(position.Sub(o.Position)), prim.Unit(back.Mul(rotation))
}
