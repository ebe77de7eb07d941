package archive

import (
	"context"
	"io"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region/prim"
)

// LoadOptions are those of loading regions. By default an archive replaces all that they hold.
type LoadOptions struct {
	// Merge adds the archive's objects to the region's, and takes its ground and parcels only if asked.
	Merge, MergeTerrain, MergeParcels bool
	Offset                            mgl32.Vec3 // metres
	// Crop leaves out what does not fit the region, and SkipDamaged objects that cannot be read.
	// Either would otherwise refuse the archive.
	Crop, SkipDamaged bool
	// Heir, unless nil, gets what belongs to people who have no account here. It otherwise stays theirs.
	Heir uuid.UUID
	// From is the grid from which those people may come to it, if that is known.
	From hypergrid.Grid
}

func (o LoadOptions) takesTerrain() bool { return !o.Merge || o.MergeTerrain }
func (o LoadOptions) takesParcels() bool { return !o.Merge || o.MergeParcels }

// LoadOAR is for operators alone. It changes all the regions in one commit, and running ones follow
// within seconds. Of several regions the first goes into the given one, and the others beside it,
// into regions that are made if need be.
func (s Service) LoadOAR(ctx context.Context, r io.Reader, into atlas.Region, o LoadOptions) (report Report, err error) {
	if !prim.Finite(o.Offset[:]...) || o.Offset.Len() > 4*atlas.MaxSize {
		return report, agent.Refusal("that offset is far outside any region")
	}
	err = s.withBundle(ctx, r, func(b *bundle) error {
		l := &regionLoad{
			Service: s, LoadOptions: o, bundle: b, cargo: b.cargo(&report), report: &report, regionOwner: into.Owner,
			makers: map[uuid.UUID]string{}, absent: map[uuid.UUID]bool{}, elsewhere: map[uuid.UUID]bool{},
		}
		plans, err := l.plan(ctx, into)
		if err != nil {
			return err
		}
		if len(l.cargo.heirs) > 0 {
			if err := s.DB.Read(ctx, func(q store.Querier) error { return l.cargo.setApart(ctx, q) }); err != nil {
				return err
			}
		}
		if err := s.storeCargo(ctx, l.cargo, asset.PutTrusted, &report); err != nil {
			return err
		}
		for _, p := range plans {
			if err := l.keepReplaced(ctx, p); err != nil {
				return err
			}
		}
		return s.DB.Write(ctx, func(tx store.Tx) error { return l.commit(ctx, tx, plans) })
	})
	return report, err
}

type regionLoad struct {
	Service
	LoadOptions
	bundle      *bundle
	cargo       *cargo
	report      *Report
	regionOwner uuid.UUID

	makers    map[uuid.UUID]string
	absent    map[uuid.UUID]bool // of each owner
	elsewhere map[uuid.UUID]bool // the objects that stay in the grid
}

// plan reads and checks all of an archive but its assets.
func (l *regionLoad) plan(ctx context.Context, into atlas.Region) (plans []*plan, err error) {
	sources, err := l.bundle.sources()
	if err != nil {
		return nil, err
	}
	if err := l.place(ctx, l.bundle, sources, into); err != nil {
		return nil, err
	}
	targets := map[uuid.UUID]bool{}
	for _, src := range sources {
		targets[src.to.ID], src.Offset = true, l.Offset
		if max(src.Width, src.Depth) > int(src.to.Size) && !l.Crop {
			return nil, agent.Refusef("the archive's region is %d by %d m, and %s is %d m: load it into a region of its size, or crop it",
				src.Width, src.Depth, src.to.Name, src.to.Size)
		}
	}
	if err := l.DB.Read(ctx, func(q store.Querier) error {
		return building.EachID(ctx, q, func(regionID, id uuid.UUID) {
			if l.Merge || !targets[regionID] {
				l.elsewhere[id] = true
			}
		})
	}); err != nil {
		return nil, err
	}
	for _, src := range sources {
		p, err := l.planRegion(ctx, src)
		if err != nil {
			return nil, err
		}
		plans = append(plans, p)
	}
	return plans, nil
}

// keepReplaced saves a region that was ever changed, if the load takes anything from it. Its assets
// stay in the grid.
func (l *regionLoad) keepReplaced(ctx context.Context, p *plan) error {
	if p.isNew || !l.takesTerrain() && !l.takesParcels() {
		return nil
	}
	name, err := l.KeepRegion(ctx, p.to)
	if name != "" {
		l.report.note("What %s held before is in %s.", p.to.Name, name)
	}
	return err
}

func (l *regionLoad) commit(ctx context.Context, tx store.Tx, plans []*plan) error {
	for _, p := range plans {
		if err := l.carryOut(ctx, tx, p); err != nil {
			return err
		}
	}
	for id, absent := range l.absent {
		if !absent || id == uuid.Nil || l.Heir != uuid.Nil {
			continue
		}
		home := string(l.From)
		if maker, named := hypergrid.ParseCreator(id, l.makers[id]); named {
			home = maker.HomeURL
		}
		if err := account.Reserve(ctx, tx, id, home); err != nil {
			return err
		}
		l.report.AbsentOwners++
	}
	return Credit(ctx, tx, l.makers)
}
