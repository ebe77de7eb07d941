package archive

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/land"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/world"
)

// A staged object waits in the bundle, in its stored form.
type staged struct {
	entry
	id, owner  uuid.UUID
	archivedID uuid.UUID // not id, if that was taken
	position   mgl32.Vec3
}

// stage reads a source's objects, and makes them ready for their region.
func (l *regionLoad) stage(ctx context.Context, src *source) (objects []staged, err error) {
	var failure error
	prims, outside, present, changed := 0, 0, 0, tally{}
	inRegion, err := l.primsIn(ctx, src)
	if err != nil {
		return nil, err
	}
	take := func(o *prim.Object) {
		archivedID, moved := o.ID(), src.Place(o)
		switch {
		case !src.to.Holds(o.Position):
			outside++
			return
		case l.Merge && l.Offset == mgl32.Vec3{} && inRegion[o.ID()]:
			present++
			return
		case l.elsewhere[o.ID()] || slices.ContainsFunc(o.Prims, func(p *prim.Prim) bool { return inRegion[p.ID] }):
			o.Renew()
		}
		for _, p := range o.Prims {
			inRegion[p.ID] = true
		}
		changed.add(append(moved, Stilled(o)...))
		owner, err := l.adopt(ctx, o)
		e, unwritten := l.bundle.add(o.Marshal())
		objects, prims = append(objects, staged{e, o.ID(), owner, archivedID, o.Position}), prims+len(o.Prims)
		failure = cmp.Or(failure, err, unwritten)
	}
	err = l.readObjects(ctx, src, take)
	switch capacity := land.New(src.to).Capacity(); {
	case err != nil || failure != nil:
		return nil, cmp.Or(err, failure)
	case outside > 0 && !l.Crop:
		return nil, agent.Refusef("%d of the archive's objects would lie outside %s: change the offset, or crop them", outside, src.to.Name)
	case len(inRegion) > capacity:
		return nil, agent.Refusef("%s would have %d prims, and it holds %d", src.to.Name, len(inRegion), capacity)
	}
	l.report.Objects, l.report.Prims = l.report.Objects+len(objects), l.report.Prims+prims
	l.report.noteCount("Objects that lay outside "+src.to.Name+", and were left out", outside)
	l.report.noteCount("Objects that "+src.to.Name+" has already", present)
	l.report.noteTally(changed)
	return objects, nil
}

// readObjects parses a source's objects on every core, and gives them to take one by one, in order.
func (l *regionLoad) readObjects(ctx context.Context, src *source, take func(*prim.Object)) error {
	return inParallel(ctx, src.objects, l.progress("Reading the objects of "+src.to.Name, len(src.objects)), func(e entry) (func(), error) {
		var read []*prim.Object
		err := l.bundle.parse(e, func(data []byte) (err error) {
			read, err = prim.ReadXML(data)
			return err
		})
		if _, isDamaged := errors.AsType[agent.Refusal](err); isDamaged && l.SkipDamaged {
			return func() { l.report.note("Left out: %v.", err) }, nil
		}
		return func() {
			for _, o := range read {
				take(o)
			}
		}, err
	})
}

// adopt gives an object its owner on this grid, and notes its makers.
func (l *regionLoad) adopt(ctx context.Context, o *prim.Object) (uuid.UUID, error) {
	maps.Copy(l.makers, prim.Makers(o))
	o.Credits(func(_ uuid.UUID, data *string) {
		if strings.HasPrefix(*data, string(l.Home)+";") { // it would outlive a change of address
			*data = ""
		}
	})
	owner, err := l.ownerFor(ctx, o.Owner())
	Inherit(o, owner)
	return owner, err
}

// primsIn returns the ids that stay in a source's region.
func (l *regionLoad) primsIn(ctx context.Context, src *source) (ids map[uuid.UUID]bool, err error) {
	if ids = map[uuid.UUID]bool{}; !l.Merge || src.isNew {
		return ids, nil
	}
	return ids, l.DB.Read(ctx, func(q store.Querier) error {
		for o, err := range building.Stored(ctx, q, src.to.ID) {
			if err != nil {
				return err
			}
			for _, p := range o.Prims {
				ids[p.ID] = true
			}
		}
		return nil
	})
}

// Place makes an object ready to stand in the receiving region. One that had strayed from its own
// comes back to the edge. It returns the headings of the notes that the object belongs under.
func (f Frame) Place(o *prim.Object) (changes []string) {
	const margin = 0.05 // metres
	at, was := &o.Position, o.Position
	for axis, side := range [...]float32{float32(f.Width), float32(f.Depth)} {
		if at[axis] < 0 || at[axis] >= side {
			at[axis] = mgl32.Clamp(at[axis], margin, side-margin)
		}
	}
	if *at != was {
		changes = append(changes, "Objects that had strayed from their region, and are now at its edge")
	}
	if *at = at.Add(f.Offset); at[2] > region.Ceiling {
		at[2], changes = region.Ceiling, append(changes, fmt.Sprintf("Objects that were lowered to the ceiling of %d m", region.Ceiling))
	}
	o.PlacedAt, o.Attachment.Worn, o.Velocity = time.Now().Unix(), false, mgl32.Vec3{}
	return changes
}

// Stilled returns the headings of the notes on motion that objects had in OpenSimulator, and lack here.
func Stilled(objects ...*prim.Object) (losses []string) {
	if slices.ContainsFunc(objects, losesKeyframes) {
		losses = append(losses, "Objects that stand still until their scripts set their keyframes again")
	}
	if slices.ContainsFunc(objects, func(o *prim.Object) bool { return slices.ContainsFunc(o.Prims, world.LosesAnimations) }) {
		losses = append(losses, "Animated meshes that stand still until a script starts their animations again")
	}
	return losses
}

func losesKeyframes(o *prim.Object) bool {
	if !o.HasForeignKeyframes() {
		return false
	}
	d, _ := region.PackedDynamics(o)
	return len(d.Keyframes.Frames) == 0
}

// ownerFor says who gets what an archive gives to someone.
func (l *regionLoad) ownerFor(ctx context.Context, id uuid.UUID) (uuid.UUID, error) {
	absent, seen := l.absent[id]
	if !seen {
		var err error
		if absent, err = store.Get(ctx, l.DB, func(q store.Querier) (bool, error) { return account.IsAbsent(ctx, q, id) }); err != nil {
			return id, err
		}
		l.absent[id] = absent
	}
	switch {
	case id == uuid.Nil: // as in an archive that was saved for publishing
		return cmp.Or(l.Heir, l.regionOwner), nil
	case absent && l.Heir != uuid.Nil:
		l.cargo.heirs[id] = l.Heir
		return l.Heir, nil
	}
	return id, nil
}

// Inherit changes an object's owner and none of its rights.
func Inherit(o *prim.Object, heir uuid.UUID) {
	whole := o.Whole()
	for _, set := range slices.Concat(whole.Prims, whole.Contents) {
		set.OwnerID = heir
	}
}
