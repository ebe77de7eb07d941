package opensim

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/archive"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/world"
)

// A stagedObject waits for its region's commit.
type stagedObject struct {
	id, owner uuid.UUID
	position  mgl32.Vec3
	stored    []byte
}

func (s *site) deliver(add func(uuid.UUID, []byte) error) error {
	for _, o := range s.objects {
		if err := add(o.id, o.stored); err != nil {
			return err
		}
	}
	return nil
}

func (s *site) readObjects(ctx context.Context) error {
	d := s.simulator
	total, err := d.count(ctx, "prims", "WHERE RegionUUID = ?", s.key)
	if err != nil || total == 0 {
		return err
	}
	contents := map[uuid.UUID][]record{}
	if err := d.each(ctx, func(r record) error {
		contents[r.id("primid")] = append(contents[r.id("primid")], r)
		return nil
	}, "primitems", "WHERE primID IN (SELECT UUID FROM prims WHERE RegionUUID = ?)", s.key); err != nil {
		return err
	}
	order := "LinkNumber"
	if d.file != nil { // SQLite has no link numbers, and OpenSimulator gives them as the rows come
		order = "prims.rowid"
	}
	var linked []record
	step := s.Progress("Prims of "+s.info.Name, total)
	err = d.each(ctx, func(r record) error {
		if step(); len(linked) > 0 && r.id("scenegroupid") != linked[0].id("scenegroupid") {
			s.stage(linked, contents)
			linked = nil
		}
		linked = append(linked, r)
		return nil
	}, "prims", "LEFT JOIN primshapes ON primshapes.UUID = prims.UUID WHERE RegionUUID = ? ORDER BY SceneGroupID, "+order, s.key)
	if err == nil && len(linked) > 0 {
		s.stage(linked, contents)
	}
	return err
}

// stage makes an object of the prims that share a root.
func (s *site) stage(parts []record, contents map[uuid.UUID][]record) {
	at := slices.IndexFunc(parts, func(r record) bool { return r.id("uuid") == r.id("scenegroupid") })
	if at < 0 {
		for _, part := range parts {
			s.note("Prims whose roots are missing, which are left out", "%s", s.describe(part))
		}
		return
	}
	root := parts[at]
	x := objectXML{contents: contents, blobsAreText: s.simulator.file != nil}
	x.object(root, slices.Delete(parts, at, at+1))
	objects, err := prim.ReadXML(x.Bytes())
	if err != nil {
		s.note("Objects that are damaged, and are left out", "%s: %v", s.describe(root), err)
		return
	}
	o := objects[0]
	moved := s.frame().Place(o)
	if o.Owner() == uuid.Nil {
		archive.Inherit(o, s.info.Owner)
	}
	if data := root.bytes("lnkstbindata"); len(data) > 0 && !world.AdoptLinkData(o, data) {
		s.note("Objects that lost some of their link set data", "%s", s.describe(root))
	}
	if root.flag("dieatedge") {
		d, _ := region.PackedDynamics(o)
		d.DieAtEdge = true
		d.Pack(o)
	}
	for _, p := range o.Prims {
		for i := range p.Contents {
			if item := &p.Contents[i]; item.IsScript() {
				if item.ForeignState = s.scriptState(item); item.ForeignState == "" {
					s.note("Scripts that start afresh, since no state was found", "%q in %s", item.Name, s.describe(root))
				}
			}
		}
	}
	for _, what := range append(moved, archive.Stilled(o)...) {
		s.note(what, "%s", s.describe(root))
	}
	maps.Copy(s.makers, prim.Makers(o))
	s.people[o.Owner()], s.prims = true, s.prims+len(o.Prims)
	s.objects = append(s.objects, stagedObject{o.ID(), o.Owner(), o.Position, o.Marshal()})
}

func (s *site) describe(part record) string {
	at := part.vector("groupposition")
	return fmt.Sprintf("%q at %.0f,%.0f,%.0f in %q", part.text("name"), at[0], at[1], at[2], s.info.Name)
}
