package archive

import (
	"context"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/internal/estate"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region/land"
	"github.com/skerry-grid/skerry/region/terrain/heightmap"
)

// A plan is what a load is to do to one region.
type plan struct {
	*source
	staged []staged
	laid   []Parcel
}

// planRegion reads the ground and the settings only to check them, since several regions' would
// fill the memory.
func (l *regionLoad) planRegion(ctx context.Context, src *source) (p *plan, err error) {
	if l.Merge {
		src.settings = nil
	}
	if !l.takesTerrain() {
		src.terrain = nil
	}
	if !l.takesParcels() {
		src.parcels = nil
	}
	for _, e := range src.settings {
		if err := readDocument(l.bundle, e, &Settings{}); err != nil {
			return nil, err
		}
	}
	if len(src.terrain) > 0 {
		if _, err := src.heights(l.bundle); err != nil {
			return nil, err
		}
	}
	if len(src.parcels) > land.MaxParcels {
		return nil, agent.Refusef("the archive's region has %d parcels, and the limit is %d", len(src.parcels), land.MaxParcels)
	}
	p = &plan{source: src, laid: make([]Parcel, len(src.parcels))}
	for i, e := range src.parcels {
		parcel := &p.laid[i]
		if err := readDocument(l.bundle, e, parcel); err != nil {
			return nil, err
		}
		if parcel.OwnerID, err = l.ownerFor(ctx, parcel.OwnerID); err != nil {
			return nil, err
		}
	}
	p.staged, err = l.stage(ctx, src)
	return p, err
}

func (l *regionLoad) carryOut(ctx context.Context, tx store.Tx, p *plan) (err error) {
	if p.isNew {
		if p.to, err = atlas.AddTx(ctx, tx, p.to); err != nil {
			return agent.Refusef("the archive's region %q cannot be added: %v", p.name, err)
		}
		l.report.note("Added the region %s at %d,%d (%d m).", p.to.Name, p.to.X, p.to.Y, p.to.Size)
	}
	if len(p.terrain) > 0 {
		if err := l.writeGround(ctx, tx, p.source); err != nil {
			return err
		}
	}
	if err := estate.EditTx(ctx, tx, p.to, func(d land.Draft) error { return l.editLand(ctx, tx, d, p) }); err != nil {
		return err
	}
	l.report.Regions++
	return building.Deliver(ctx, tx, p.to.ID, !l.Merge, func(add func(uuid.UUID, []byte) error) error {
		for _, o := range p.staged {
			data, err := l.cargo.storedForm(o.entry)
			if err == nil {
				err = add(o.id, data)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (l *regionLoad) writeGround(ctx context.Context, tx store.Tx, src *source) error {
	from, err := src.heights(l.bundle)
	if err != nil {
		return err
	}
	ground, err := estate.ReadTerrain(ctx, tx, src.to)
	if err != nil {
		return err
	}
	onto := heightmap.Of(ground)
	l.report.noteCount("Square metres of ground that were too high or too low, and were levelled", src.LayGround(from, onto))
	patches, err := onto.Patches(int(src.to.Size))
	if err != nil {
		return err
	}
	return estate.WriteTerrain(ctx, tx, src.to, patches)
}

func (l *regionLoad) editLand(ctx context.Context, tx store.Tx, d land.Draft, p *plan) error {
	for _, e := range p.settings {
		settings := SettingsOf(d.Estate)
		settings.SetEnvironment("")
		if err := readDocument(l.bundle, e, settings); err != nil {
			return err
		}
		has := func(id uuid.UUID) bool {
			exists, _ := asset.Exists(ctx, tx, id) // a failure of the database fails the commit
			return exists
		}
		settings.Telehub.follow(p, l.report)
		if err := settings.Apply(d, has, l.report); err != nil {
			return err
		}
	}
	if len(p.laid) > 0 {
		ids, err := LayParcels(d, p.laid, p.Frame, l.report)
		if err != nil {
			return err
		}
		for _, id := range ids {
			l.report.Parcels += min(int(id), 1)
		}
	}
	for _, o := range p.staged {
		if err := Spare(d, o.owner, o.position, l.report); err != nil {
			return err
		}
	}
	return nil
}

// Spare turns auto-return off where it would clear an object. The groups and offices that spared
// it in its old grid do not here.
func Spare(d land.Draft, owner uuid.UUID, at mgl32.Vec3, report *Report) error {
	parcel := d.At(at)
	if parcel.AutoReturn == 0 || d.Governs(agent.Identity{ID: owner}, parcel) {
		return nil
	}
	report.note("Auto-return is now off on the parcel %q, where it would have cleared the objects that were brought.", parcel.Name)
	return d.SetAutoReturn(parcel.ID, 0)
}
