package world

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

func defineAvatars(l functions) {
	// present defines a function of an avatar that is in the region, which gives nothing for any other key.
	present := func(name string, describe func(*region.Avatar) string) {
		l.Text(name, func(c call) string {
			if a := c.tx.Avatar(c.ID(0)); a != nil {
				return describe(a)
			}
			return ""
		})
	}
	present("llGetDisplayName", func(a *region.Avatar) string { return cmp.Or(a.DisplayName, a.Name()) })
	present("llGetUsername", func(a *region.Avatar) string { return username(a.Identity) })
	present("llGetAgentLanguage", func(a *region.Avatar) string { return a.Language })
	present("osGetGender", func(a *region.Avatar) string { return [...]string{"female", "male"}[lsl.Truth(isMale(a))] })
	l.Text("llKey2Name", func(c call) string { return c.nameOf(c.ID(0)) })
	l.ID("llName2Key", func(c call) uuid.UUID {
		c.Burn(100 * len(c.tx.Avatars()))
		for _, a := range c.tx.Avatars() {
			if strings.EqualFold(c.Text(0), a.Name()) || strings.EqualFold(c.Text(0), username(a.Identity)) {
				return a.ID
			}
		}
		return uuid.Nil
	})
	l.Vector("llGetAgentSize", func(c call) mgl32.Vec3 {
		if a := c.tx.Avatar(c.ID(0)); a != nil {
			return a.Size()
		}
		return mgl32.Vec3{}
	})
	l.Int("llGetAgentInfo", func(c call) int32 { return c.agentInfo(c.tx.Avatar(c.ID(0))) })
	l.Text("osGetAvatarHomeURI", func(c call) string {
		if a := c.tx.Avatar(c.ID(0)); a != nil {
			return cmp.Or(a.HomeURL, c.services.GridURL+"/")
		}
		return ""
	})
	l.List("llGetVisualParams", call.visualParams)
	l.Int("osAvatarType", func(c call) int32 {
		const noKey, absent, person = -1, 0, 1
		if a := c.avatarNamed(c.Count()); a != nil {
			return person + lsl.Truth(c.npcs[a.ID] != nil)
		} else if c.Count() == 1 && c.ID(0) == uuid.Nil && c.Text(0) != lsl.NullKey {
			return noKey
		}
		return absent
	})
	hasten := func(c call, who uuid.UUID, factor float32) {
		if a := c.puppet(who); a != nil {
			c.tx.Hasten(a, mgl32.Clamp(factor, 0.1, 8))
		}
	}
	defineFinite(l, "osSetSpeed", func(c call) { hasten(c, c.ID(0), c.Float(1)) })
	defineFinite(l, "osSetOwnerSpeed", func(c call) { hasten(c, c.owner(), c.Float(0)) })
	defineGroups(l)
	defineCrowd(l)
	definePeople(l)
}

func defineCrowd(l functions) {
	l.Int("llGetRegionAgentCount", func(c call) int32 { return int32(len(c.tx.Avatars())) })
	l.List("llGetAgentList", func(c call) (ids lsl.List) {
		const onParcel, onOwnersLand, withoutNPCs, most = 1, 2, 0x4000000, 100
		scope, here := c.Int(0), c.tx.Land().At(c.rootPosition())
		for _, a := range c.tx.Avatars() {
			there := c.tx.Land().At(a.Position())
			if len(ids) < most && (scope&onParcel == 0 || there == here) && (scope&onOwnersLand == 0 || there.Owner == here.Owner) &&
				(scope&withoutNPCs == 0 || c.npcs[a.ID] == nil) {
				ids = append(ids, lsl.ID(a.ID))
			}
		}
		return ids
	})
	l.List("osGetAgents", func(c call) lsl.List {
		return lsl.ListOf(c.tx.Avatars(), func(a *region.Avatar) lsl.Value { return lsl.String(a.Name()) })
	})
	l.List("osGetAvatarList", func(c call) (found lsl.List) {
		for _, a := range c.tx.Avatars() {
			if a.ID != c.owner() {
				found = append(found, lsl.ID(a.ID), lsl.Vector(a.Position()), lsl.String(a.Name()))
			}
		}
		return found
	})
}

// definePeople has the functions that find those who need not be here.
func definePeople(l functions) {
	l.Int("llIsFriend", func(c call) int32 {
		owner, other := c.owner(), c.ID(0)
		switch a := c.tx.Avatar(other); {
		case c.prim.Permissions.GroupOwned():
			return lsl.Truth(a != nil && a.InGroup(owner))
		case a == nil && c.tx.Avatar(owner) == nil:
			return 0
		}
		return c.reckon(inquiring, func(ctx context.Context, g Grid, _ *region.Region) (lsl.Value, error) {
			friends, err := g.AreFriends(ctx, owner, other)
			return lsl.Bool(friends), err
		}).Int()
	})
	l.ID("llRequestDisplayName", func(c call) uuid.UUID {
		return c.inquire(c.ID(0), "", func(p Person) string { return cmp.Or(p.DisplayName, p.Name()) })
	})
	l.ID("llRequestUsername", func(c call) uuid.UUID {
		return c.inquire(c.ID(0), "", func(p Person) string { return username(p.Identity) })
	})
	l.ID("llRequestUserKey", func(c call) uuid.UUID {
		return c.inquire(uuid.Nil, c.Text(0), func(p Person) string { return p.ID.String() })
	})
	l.ID("llRequestAgentData", func(c call) uuid.UUID {
		const online, name, born, rating = 1, 2, 3, 4
		asked := c.Int(1)
		return c.inquire(c.ID(0), "", func(p Person) string {
			return cmp.Or(map[int32]string{
				online: lsl.Bool(p.Online).String(), name: p.Name(), born: p.Born.UTC().Format(time.DateOnly), rating: "0,0,0,0,0,0",
			}[asked], "0")
		})
	})
	l.Text("osKey2Name", func(c call) string {
		if p := c.person(c.ID(0), ""); p.ID != uuid.Nil {
			return p.Name()
		}
		return ""
	})
	l.ID("osAvatarName2Key", func(c call) uuid.UUID { return c.person(uuid.Nil, c.Text(0)+" "+c.Text(1)).ID })
}

// person finds someone by id or name. The call may have to be made again to learn the result.
func (c call) person(id uuid.UUID, name string) Person {
	if found := c.found; found != nil {
		c.found = nil
		return *found
	}
	if c.services.Grid != nil && c.paced(inquiring) {
		in, g, function, owner := c.instance, c.services.Grid, c.Function(), c.owner()
		c.hold(func(ctx context.Context) func() {
			found, err := g.Person(ctx, id, name)
			found.Online = found.Online && !g.Hides(ctx, found.ID, owner)
			return func() {
				in.found = &found
				in.reportFor(function, err)
			}
		})
		c.Again()
	}
	return Person{}
}

// inquire answers by an event. Of an id that nobody has, no answer comes.
func (c call) inquire(id uuid.UUID, name string, describe func(Person) string) uuid.UUID {
	switch p := c.person(id, name); {
	case c.Repeats():
		return uuid.Nil
	case p.ID == uuid.Nil && name == "":
		return uuid.New()
	default:
		return c.answer(describe(p))
	}
}

func username(who agent.Identity) string {
	first, last := who.ShownName()
	return strings.ToLower(strings.TrimSuffix(first+"."+last, ".Resident"))
}

// avatarNamed finds the avatar that the first arguments name: a key, or a first and a last name.
func (c call) avatarNamed(arguments int) *region.Avatar {
	if arguments == 1 {
		return c.tx.Avatar(c.ID(0))
	}
	c.Burn(100 * len(c.tx.Avatars()))
	if i := slices.IndexFunc(c.tx.Avatars(), func(a *region.Avatar) bool { return strings.EqualFold(a.Name(), c.Text(0)+" "+c.Text(1)) }); i >= 0 {
		return c.tx.Avatars()[i]
	}
	return nil
}

// sliders are those that scripts may read, by name and by id, with their places in the order in which viewers send them.
var sliders = map[string]int{
	"height": 25, "33": 25, "torso_length": 30, "38": 30, "male": 31, "80": 31, "heel_height": 77, "198": 77,
	"platform_height": 78, "503": 78, "shoe_height": 95, "616": 95, "hand_size": 117, "675": 117, "head_size": 120, "682": 120,
	"leg_length": 125, "692": 125, "arm_length": 126, "693": 126, "neck_length": 148, "756": 148, "waist_height": 179, "814": 179,
	"hip_length": 201, "842": 201, "hover": 252, "11001": 252,
}

func (c call) visualParams() lsl.List {
	a := c.tx.Avatar(c.ID(0))
	if a == nil {
		return nil
	}
	params := a.Appearance().VisualParams
	return lsl.ListOf(c.List(1), func(name lsl.Value) lsl.Value {
		if slider, known := sliders[strings.ToLower(name.String())]; known && slider < len(params) {
			return lsl.Float(float32(params[slider]) / 255)
		}
		return lsl.String("")
	})
}

func isMale(a *region.Avatar) bool {
	params, slider := a.Appearance().VisualParams, sliders["male"]
	return len(params) > slider && params[slider] > 127
}

// agentInfo returns the AGENT_ bits of an avatar, which may be nil.
func (s *Scripts) agentInfo(a *region.Avatar) (info int32) {
	if a == nil {
		return 0
	}
	gait, worn := a.Gait(), s.tx.Attachments(a)
	plays := func(name string) bool {
		return slices.ContainsFunc(a.Animations(), func(playing region.Animation) bool { return playing.ID == builtInAnimations()[name] })
	}
	for bit, holds := range []bool{
		a.Flying(),
		len(worn) > 0,
		slices.ContainsFunc(worn, func(o *prim.Object) bool { return s.kindOf(o)&kindScripted != 0 }),
		a.Input().Controls.Has(region.ControlMouselook),
		a.Seat() != nil || a.SitsOnGround(),
		a.Seat() != nil,
		plays("away"),
		gait == region.Walking || gait == region.Running || gait == region.CrouchWalking,
		a.Flying() || gait == region.Jumping || gait == region.Falling,
		plays("type"),
		gait == region.Crouching || gait == region.CrouchWalking,
		plays("busy"),
		a.Input().AlwaysRun,
	} {
		info |= lsl.Truth(holds) << bit
	}
	const maleBit = 30 // OpenSimulator's
	return info | lsl.Truth(isMale(a))<<maleBit
}
