package world

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"
	"golang.org/x/time/rate"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

const (
	// maxRezReach is how far from a script's prim it may rez, in metres.
	maxRezReach = 10
	// maxGenerations bounds a line of objects in which each rezzes the next within its youth.
	maxGenerations = 5
	youth          = time.Minute
)

// A start is what a script was given by whatever rezzed or loaded it. It outlasts a reset.
type start struct {
	Number int32  `json:"number,omitempty"`
	Text   string `json:"text,omitempty"`
}

// A lineage says how an object descends from one that a person rezzed.
type lineage struct {
	generation int
	born       time.Time
	*family
}

// A family shares its limits, so that an object that copies itself stops only its own kind.
type family struct {
	allowance *rate.Limiter
	fenced    bool
}

// A rezOrder is a script's wish for a new object.
type rezOrder struct {
	position, velocity, spin mgl32.Vec3
	rotation                 mgl32.Quat
	atRoot                   bool // or else the position is that of its centre
	flags                    prim.Flags
	start                    start
	id                       uuid.UUID
	wearer                   uuid.UUID // unless it is nil, puts the object on at the point
	point                    uint8
}

func defineRezzing(l functions) {
	for name, atRoot := range map[string]bool{"llRezObject": false, "llRezAtRoot": true} {
		l.Void(name, func(c call) {
			c.rez(c.Text(0), rezOrder{position: c.Vector(1), velocity: c.Vector(2), rotation: c.Rotation(3), atRoot: atRoot, start: start{Number: c.Int(4)}})
		})
	}
	l.ID("llRezObjectWithParams", func(c call) uuid.UUID {
		if order, ok := c.readRezOrder(c.List(1)); ok {
			return c.rez(c.Text(0), order)
		}
		return uuid.Nil
	})
	l.ID("osGetRezzingObject", func(c call) uuid.UUID {
		if o := c.object(); o.RezzerID != o.Owner() && c.tx.Avatar(o.RezzerID) == nil {
			return o.RezzerID
		}
		return uuid.Nil
	})
}

// rezRules are the arguments of the REZ_ constants.
var rezRules = []string{"i", "i", "vii", "ri", "vii", "vi", "", "viff", "f", "sfi", "sf", "v", "i", "s"}

func (c call) readRezOrder(list lsl.List) (order rezOrder, ok bool) {
	const number, flags, position, rotation, velocity, spin, text = 0, 1, 2, 3, 4, 7, 13
	const temporary, physical, phantom = 1, 2, 4
	here, facing := c.pose(c.prim)
	order.position, order.rotation = here, mgl32.QuatIdent()
	for len(list) > 0 {
		code := list[0].Int()
		if list = list[1:]; code < 0 || int(code) >= len(rezRules) {
			c.Complain(fmt.Sprintf("llRezObjectWithParams: there is no rule %d.", code))
			return order, false
		}
		args, ok := c.take(&list, code, rezRules[code])
		if !ok {
			return order, false
		}
		turned := args.At(0).Vector()
		if args.At(1).Int() != 0 {
			turned = facing.Rotate(turned)
		}
		switch code {
		case number:
			order.start.Number = args[0].Int()
		case text:
			order.start.Text = prim.Cut(args[0].String(), maxLineBytes)
		case flags:
			for bit, flag := range map[int32]prim.Flags{temporary: prim.Temporary, physical: prim.Physical, phantom: prim.Phantom} {
				order.flags |= flag * prim.Flags(lsl.Truth(args[0].Int()&bit != 0))
			}
		case position:
			if order.position, order.atRoot = turned, args[2].Int() != 0; args[1].Int() != 0 {
				order.position = here.Add(turned)
			}
		case rotation:
			if order.rotation = args[0].Rotation(); args[1].Int() != 0 {
				order.rotation = facing.Mul(order.rotation)
			}
		case velocity:
			order.velocity = turned.Add(c.velocity(c.object()).Mul(float32(lsl.Truth(args[2].Int() != 0))))
		case spin:
			order.spin = turned.Mul(args[2].Float())
		default:
			c.lacks(fmt.Sprint("Rule ", code, " of llRezObjectWithParams"))
		}
	}
	return order, true
}

// rez returns the key that the object will have.
func (c call) rez(name string, order rezOrder) uuid.UUID {
	item, line := c.itemNamed(name, asset.Object), c.lineageOf(c.object())
	switch reach := order.position.Sub(c.position(c.prim)).Len(); {
	case item == nil:
	case !(reach <= maxRezReach+c.prim.Scale.Len()/2):
		c.Complain(c.Function().Name + " reaches at most 10 m.")
	case line.fenced:
	case line.generation >= maxGenerations:
		line.fenced = true
		c.Complain("The object seems to copy itself. It and its copies may rez no more.")
	case !line.allowance.AllowN(c.engine.Now(), 1):
		c.slow(rezzing)
	default:
		order.id = uuid.New()
		from, id, in := c.speaker(c.prim), item.ID, c.instance
		c.onGrid(func(ctx context.Context, g Grid, r *region.Region) error {
			err := g.Rez(ctx, r, from, id, func(tx *region.Tx, objects []*prim.Object) error {
				in.tx = tx
				return in.place(objects, order)
			})
			if err != nil || order.wearer == uuid.Nil {
				return err
			}
			return g.WearForNow(ctx, r, order.wearer, order.id, order.point)
		})
	}
	return order.id
}

func (s *Scripts) lineageOf(o *prim.Object) lineage {
	line, known := s.lineages[o]
	if !known {
		line.family = &family{allowance: rate.NewLimiter(rezzing.script.PerSecond, rezzing.script.Burst)}
		s.lineages[o] = line
	}
	if s.engine.Now().Sub(line.born) > youth {
		line.generation = 0
	}
	return line
}

func (in *instance) place(objects []*prim.Object, order rezOrder) error {
	first := objects[0]
	origin, turn := prim.BoundsOf(objects).Centre(), prim.Unit(order.rotation)
	if len(objects) == 1 {
		turn = turn.Mul(first.Rotation.Conjugate())
	}
	if order.atRoot {
		origin = first.Position
	}
	first.Root().ID = order.id
	for _, o := range objects {
		o.Position, o.Rotation = order.position.Add(turn.Rotate(o.Position.Sub(origin))), prim.Unit(turn.Mul(o.Rotation))
		o.RezzerID, o.FromFolder = in.object().ID(), uuid.Nil
		if o.Set(order.flags, true); o.Is(prim.Physical) {
			o.Velocity = nearOffset(order.velocity)
		}
		if order.spin != (mgl32.Vec3{}) {
			o.Root().Spin = nearOffset(order.spin)
		}
	}
	in.starting = order.start
	err := in.tx.Rez(objects...)
	if in.starting = (start{}); err != nil {
		return err
	}
	line := in.lineageOf(in.object())
	for _, o := range objects {
		in.lineages[o] = lineage{line.generation + 1, in.engine.Now(), line.family}
		in.births = append(in.births, birth{in.prim, o})
	}
	return nil
}

// A birth is a rez that its maker has yet to hear of.
type birth struct {
	maker  *prim.Prim
	object *prim.Object
}

// announceBirths waits for an object's scripts to have started, so that its maker can speak to them.
func (s *Scripts) announceBirths() {
	s.births = slices.DeleteFunc(s.births, func(b birth) bool {
		if len(b.object.Prims) == 0 { // it has been linked to something else
			return true
		}
		if slices.ContainsFunc(b.object.Prims, func(p *prim.Prim) bool {
			return slices.ContainsFunc(s.in(p), func(in *instance) bool { return in.loading || in.startedAt == s.ticks })
		}) {
			return false
		}
		s.tell(script.NewEvent(lsl.ObjectRez, lsl.ID(b.object.ID())), b.maker)
		return true
	})
}
