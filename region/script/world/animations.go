package world

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

import _ "embed"

// Each line of builtInTable is the name and the id of an animation that viewers have built in.
//
//go:embed animations.txt
var builtInTable string

var builtInAnimations = sync.OnceValue(func() map[string]uuid.UUID {
	byName := map[string]uuid.UUID{}
	for line := range strings.Lines(builtInTable) {
		fields := strings.Fields(line)
		byName[fields[0]] = uuid.MustParse(fields[1])
	}
	return byName
})

// maxPlaying bounds the animations that a script is remembered to have started.
const maxPlaying = 30

// gaitNames are those that scripts know. Avatars here never take the ones in unusedGaits.
var (
	gaitNames = []string{
		region.Standing: "Standing", region.Walking: "Walking", region.Running: "Running", region.Crouching: "Crouching",
		region.CrouchWalking: "CrouchWalking", region.TurningLeft: "Turning Left", region.TurningRight: "Turning Right",
		region.PreJumping: "PreJumping", region.Jumping: "Jumping", region.Falling: "Falling Down", region.Landing: "Landing",
		region.StandingUp: "Standing Up", region.Sitting: "Sitting", region.SittingOnGround: "Sitting on Ground", region.Hovering: "Hovering",
		region.HoveringUp: "Hovering Up", region.HoveringDown: "Hovering Down", region.FlyingSlowly: "FlyingSlow", region.Flying: "Flying",
	}
	unusedGaits = []string{"Soft Landing", "Striding", "Taking Off"}
)

// gaitNamed returns 0 for a name that is not a gait's.
func gaitNamed(name string) region.Gait { return region.Gait(max(indexFold(gaitNames, name), 0)) }

func indexFold(names []string, name string) int {
	return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}

func defineAnimations(l functions) {
	l.Void("llStartAnimation", func(c call) { c.startAnimation(c.granter(mayAnimate), c.Text(0)) })
	l.Void("llStopAnimation", func(c call) { c.stopAnimation(c.granter(mayAnimate), c.Text(0)) })
	for _, who := range []string{"osAvatar", "osNpc"} {
		l.Void(who+"PlayAnimation", func(c call) { c.startAnimation(c.puppet(c.ID(0)), c.Text(1)) })
		l.Void(who+"StopAnimation", func(c call) { c.stopAnimation(c.puppet(c.ID(0)), c.Text(1)) })
	}
	l.Text("llGetAnimation", func(c call) string {
		if a := c.tx.Avatar(c.ID(0)); a != nil {
			return gaitNames[a.Gait()]
		}
		return ""
	})
	l.List("llGetAnimationList", func(c call) (playing lsl.List) {
		if a := c.tx.Avatar(c.ID(0)); a != nil {
			for _, animation := range a.Animations() {
				if animation.ID != uuid.Nil {
					playing = append(playing, lsl.ID(animation.ID))
				}
			}
		}
		return playing
	})
	defineOverrides(l)
}

func defineOverrides(l functions) {
	l.Void("llSetAnimationOverride", func(c call) {
		if a, id := c.granter(mayOverride), c.animationNamed(c.Text(1)); a != nil && id != uuid.Nil {
			c.override(a, c.Text(0), id)
		}
	})
	l.Void("llResetAnimationOverride", func(c call) {
		switch a := c.granter(mayOverride); {
		case a == nil:
		case c.Text(0) == "ALL":
			for _, name := range gaitNames[1:] {
				c.override(a, name, uuid.Nil)
			}
		default:
			c.override(a, c.Text(0), uuid.Nil)
		}
	})
	l.Text("llGetAnimationOverride", func(c call) string {
		a, gait := c.granter(mayOverride|mayAnimate), gaitNamed(c.Text(0))
		if a == nil || gait == 0 {
			return ""
		}
		for name, id := range builtInAnimations() {
			if id == a.AnimationFor(gait) {
				return name
			}
		}
		return shownAsset(c.prim, a.AnimationFor(gait))
	})
}

// puppet returns an avatar that the script may animate unasked, or nil.
func (c call) puppet(id uuid.UUID) *region.Avatar {
	a := c.tx.Avatar(id)
	if a == nil || id == c.owner() || c.implied(a) != 0 || c.trusted() {
		return a
	}
	return nil
}

// animationNamed takes no key: knowing an animation's id gives no right to it.
func (c call) animationNamed(name string) uuid.UUID {
	if id, builtIn := builtInAnimations()[strings.ToLower(name)]; builtIn && c.prim.ItemNamed(name) == nil {
		return id
	}
	id := lsl.ParseKey(name)
	if id != uuid.Nil && (slices.Contains(slices.Collect(maps.Values(builtInAnimations())), id) ||
		slices.ContainsFunc(c.prim.Contents, func(item prim.Item) bool { return item.AssetID == id })) {
		return id
	}
	if item := c.itemNamed(name, asset.Animation); item != nil {
		return item.AssetID
	}
	return uuid.Nil
}

func (c call) startAnimation(a *region.Avatar, name string) {
	if a == nil || name == "" {
		return
	}
	id := c.animationNamed(name)
	if id == uuid.Nil || slices.ContainsFunc(a.Animations(), func(playing region.Animation) bool { return playing.ID == id }) && !c.within(animating) {
		return
	}
	c.tx.StartAnimation(a, id, c.prim.ID)
	if a.ID == c.Grant.By && !slices.Contains(c.Playing, id) {
		c.Playing = append(c.Playing[max(len(c.Playing)+1-maxPlaying, 0):], id)
	}
}

func (c call) stopAnimation(a *region.Avatar, name string) {
	if a == nil || name == "" {
		return
	}
	id := lsl.ParseKey(name)
	if id == uuid.Nil && name != lsl.NullKey {
		id = c.animationNamed(name)
	}
	c.tx.StopAnimation(a, id)
	c.Playing = slices.DeleteFunc(c.Playing, func(other uuid.UUID) bool { return other == id })
}

// stillPlaying forgets the animations that others have stopped.
func (in *instance) stillPlaying() {
	if a := in.tx.Avatar(in.Grant.By); a != nil {
		in.Playing = slices.DeleteFunc(in.Playing, func(id uuid.UUID) bool {
			return !slices.ContainsFunc(a.Animations(), func(playing region.Animation) bool { return playing.ID == id })
		})
	}
}

// override gives a gait its own animation back if id is nil.
func (c call) override(a *region.Avatar, name string, id uuid.UUID) {
	gait := gaitNamed(name)
	if gait == 0 {
		if indexFold(unusedGaits, name) < 0 {
			c.Complain(fmt.Sprintf("%s: there is no state called %.40q.", c.Function().Name, name))
		}
		return
	}
	if c.tx.OverrideGait(a, gait, id); c.Overrides == nil {
		c.Overrides = map[string]uuid.UUID{}
	}
	if c.Overrides[gaitNames[gait]] = id; id == uuid.Nil {
		delete(c.Overrides, gaitNames[gait])
	}
}

func (in *instance) resetOverrides() {
	for name, id := range in.Overrides {
		if a, gait := in.tx.Avatar(in.Grant.By), gaitNamed(name); a != nil && a.AnimationFor(gait) == id {
			in.tx.OverrideGait(a, gait, uuid.Nil)
		}
	}
	in.Overrides = nil
}

// noteGaits tells what avatars wear of each change in their gaits, by which OpenSimulator's overriders work.
func (s *Scripts) noteGaits(time.Time) {
	if len(s.parts) == 0 {
		return
	}
	for _, a := range s.tx.ChangedAvatars() {
		if a.Changes()&region.AspectAnimations != 0 && s.gaits[a] != a.Gait() && s.tx.Avatar(a.ID) == a {
			s.gaits[a] = a.Gait()
			for _, o := range s.tx.Attachments(a) {
				s.tell(changed(changedGait), o.Prims...)
			}
		}
	}
}

func (s *Scripts) stopAnimationsFrom(a *region.Avatar, o *prim.Object) {
	for _, playing := range slices.Clone(a.Animations()[1:]) {
		if source := s.tx.Prim(playing.Source); source != nil && source.Object == o {
			s.tx.StopAnimation(a, playing.ID)
		}
	}
}
