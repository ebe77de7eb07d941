package opensim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/archive"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/internal/edition"
	"github.com/skerry-grid/skerry/internal/estate"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region/land"
)

// A site is one region of the source, while it is being brought.
type site struct {
	*importer
	info      atlas.Region
	key       string    // its id as the source writes it
	simulator *database // has its objects, ground and parcels
	estates   *database // says who owns it and who may enter

	settings, estate, sky record
	spawnPoints           []record
	lists                 map[land.EstateList][]uuid.UUID
	parcels               []archive.Parcel
	objects               []stagedObject
	prims                 int
	makers                map[uuid.UUID]string
	people                map[uuid.UUID]bool // true for those who have a right to something there
}

// findRegions lists those of Regions.ini files and of Robust's table, the default one first.
func (im *importer) findRegions(ctx context.Context) (sites []*site, err error) {
	const isDefault, reservation, hyperlink = 1, 128, 512
	regions := slices.Clone(im.source.listed)
	rows, err := im.rows(ctx, "regions", "ORDER BY regionName")
	if err != nil {
		return nil, err
	}
	var first uuid.UUID
	for _, r := range rows {
		if flags := r.integer("flags"); flags&(reservation|hyperlink) == 0 {
			cells := max(min(r.integer("sizex"), r.integer("sizey"), atlas.MaxSize)/atlas.CellSize, 1)
			regions = append(regions, atlas.Region{
				ID: r.id("uuid"), Name: r.text("regionname"), Size: uint32(cells * atlas.CellSize),
				Cell: atlas.Cell{X: uint32(r.integer("locx") / atlas.CellSize), Y: uint32(r.integer("locy") / atlas.CellSize)},
			})
			if flags&isDefault != 0 {
				first = cmp.Or(first, r.id("uuid"))
			}
		}
	}
	named := map[uuid.UUID]bool{}
	for _, info := range regions {
		if named[info.ID] {
			continue
		}
		s := site{importer: im, info: info, key: info.ID.String()}
		if s.simulator, err = im.source.holder(ctx, "regionsettings", "WHERE regionUUID = ?", s.key); err != nil {
			return nil, err
		} else if s.estates, err = im.source.holder(ctx, "estate_map", "WHERE RegionID = ?", s.key); err != nil {
			return nil, err
		}
		if named[info.ID] = true; s.simulator.name == "" {
			im.note("Regions that are left out until their simulators' databases are named", "%q", info.Name)
		} else if s.estates.name == "" { // a private region would otherwise be open to all
			im.note("Regions that are left out until the database of their estates is named", "%q", info.Name)
		} else if info.ID == first {
			sites = slices.Insert(sites, 0, &s)
		} else {
			sites = append(sites, &s)
		}
	}
	return sites, im.noteUnnamed(ctx, named)
}

func (im *importer) noteUnnamed(ctx context.Context, named map[uuid.UUID]bool) error {
	for _, d := range im.source.databases {
		rows, err := d.all(ctx, "regionsettings", "")
		if err != nil {
			return err
		}
		for _, r := range rows {
			if done, err := im.has(ctx, mark{"region", r.id("regionuuid")}); err != nil {
				return err
			} else if !done && !named[r.id("regionuuid")] {
				im.note("Regions that are left out until their Regions.ini is named", "%s in %s", r.id("regionuuid"), d.name)
			}
		}
	}
	return nil
}

func (im *importer) bringRegions(ctx context.Context, sites []*site) error {
	for _, found := range sites {
		s := *found // so that one region at a time is in memory
		if done, err := im.has(ctx, mark{"region", s.info.ID}); err != nil {
			return err
		} else if done {
			im.report.Earlier++
		} else if err := s.bring(ctx); errors.Is(err, errOccupied) {
			im.note("Regions that are left out, since this grid has them and they are in use", "%q", s.info.Name)
		} else if err != nil {
			return fmt.Errorf("the region %q: %w", s.info.Name, err)
		}
	}
	return nil
}

var errOccupied = errors.New("the region is here and in use")

func (s *site) bring(ctx context.Context) error {
	s.makers, s.people = map[uuid.UUID]string{}, map[uuid.UUID]bool{}
	for _, read := range []func(context.Context) error{s.readEstate, s.readParcels, s.readObjects} {
		if err := read(ctx); err != nil {
			return err
		}
	}
	ground, err := s.readGround(ctx)
	if err != nil {
		return err
	}
	maps.DeleteFunc(s.people, func(id uuid.UUID, hasRight bool) bool { return !hasRight || id == uuid.Nil })
	for id := range s.people {
		if _, err := s.remember(ctx, id, s.visitors[id]); err != nil {
			return err
		}
	}
	var changes archive.Report
	was := s.info
	if err := s.write(ctx, func(tx store.Tx) error {
		if err := s.found(ctx, tx); err != nil {
			return err
		} else if err := estate.WriteTerrain(ctx, tx, s.info, ground); err != nil {
			return err
		} else if err := estate.EditTx(ctx, tx, s.info, func(d land.Draft) error { return s.layLand(ctx, tx, d, &changes) }); err != nil {
			return err
		} else if err := building.Deliver(ctx, tx, s.info.ID, false, s.deliver); err != nil {
			return err
		} else if err := s.recordPeople(ctx, tx); err != nil {
			return err
		}
		return mark{"region", s.info.ID}.set(ctx, tx)
	}); err != nil {
		return err
	}
	if s.info.Name != was.Name || s.info.Cell != was.Cell {
		s.note("Regions whose names or places were taken or not allowed", "%q is now %q at %d,%d", was.Name, s.info.Name, s.info.X, s.info.Y)
	}
	for _, change := range changes.Notes {
		s.note("Changes to land", "%s", change)
	}
	r := &s.report
	r.Regions, r.Parcels, r.Objects, r.Prims = r.Regions+1, r.Parcels+changes.Parcels, r.Objects+len(s.objects), r.Prims+s.prims
	return nil
}

// found adds the region. It takes the place of an untouched one with its id, and of the untouched
// Home of a new grid.
func (s *site) found(ctx context.Context, tx store.Tx) error {
	unused, err := store.All(ctx, tx, store.One[uuid.UUID], `SELECT id FROM regions
		WHERE id = $1 OR name = 'Home' AND (SELECT count(*) FROM regions) = 1`, s.info.ID)
	if err != nil {
		return err
	}
	for _, id := range unused {
		if removed, err := removeUntouched(ctx, tx, id); err != nil {
			return err
		} else if !removed && id == s.info.ID {
			return errOccupied
		}
	}
	s.info, err = atlas.Adopt(ctx, tx, s.info)
	return err
}

func removeUntouched(ctx context.Context, tx store.Tx, id uuid.UUID) (bool, error) {
	for _, subject := range []edition.Subject{edition.Looks, edition.Land} {
		if changes, err := edition.Of(ctx, tx, id, subject); changes > 0 || err != nil {
			return false, err
		}
	}
	err := atlas.RemoveTx(ctx, tx, id)
	if errors.Is(err, atlas.ErrInUse) {
		return false, nil
	}
	return true, err
}

// recordPeople keeps makers' names, and keeps strangers from claiming the ids of the unknown.
func (s *site) recordPeople(ctx context.Context, tx store.Tx) error {
	for id := range s.people {
		if absent, err := account.IsAbsent(ctx, tx, id); err != nil {
			return err
		} else if !absent {
			continue
		} else if err := account.Reserve(ctx, tx, id, ""); err != nil {
			return err
		}
		s.note("Unknown people and groups, whose things and rights stay theirs", "%s in %q", id, s.info.Name)
	}
	return archive.Credit(ctx, tx, s.makers)
}

func (s *site) frame() archive.Frame {
	return archive.Frame{Width: int(s.info.Size), Depth: int(s.info.Size)}
}
