package caps

import (
	"cmp"
	"context"
	"net/http"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/region"
)

const (
	// What viewers are told to keep to: materials in one request, and such requests a second.
	maxMaterials, materialRequestRate = 255, 10

	errMaterials = agent.Refusal("That list of materials is malformed, or has more than 255 entries.")
)

// Objects offers what the build tools do over HTTP.
type Objects struct {
	Service *building.Service
	// Region runs work with the region of a grant.
	Region func(g *Grant, work func(*region.Region) error) error
	// Correct sends prims to the viewer of a grant again.
	Correct func(g *Grant, primIDs []uuid.UUID)
}

// Offer adds the capabilities.
func (o Objects) Offer(s *Server) {
	s.Offer("RequestTaskInventory", o.listContents)
	s.Offer("ObjectMedia", LLSD(o.exchangeMedia))
	s.Offer("ObjectMediaNavigate", LLSD(o.navigate))
	s.Offer("GetObjectCost", LLSD(o.costEach))
	s.Offer("ResourceCostSelected", LLSD(o.costSelection))
	s.Offer("ModifyMaterialParams", valueHandler(maxRequest, o.editPBR))
	fetch, put := LLSD(o.fetchMaterials), LLSD(o.putMaterials)
	s.Offer("RenderMaterials", func(w http.ResponseWriter, r *http.Request, g *Grant) {
		if r.Method == http.MethodPut {
			put(w, r, g)
		} else {
			fetch(w, r, g)
		}
	})
}

func (o Objects) inRegion(ctx context.Context, g *Grant, work func(*region.Tx) error) error {
	return o.Region(g, func(r *region.Region) error { return r.Call(ctx, work) })
}

func (o Objects) listContents(w http.ResponseWriter, r *http.Request, g *Grant) {
	var items []inventory.Item
	serial := -1
	err := o.inRegion(r.Context(), g, func(tx *region.Tx) error {
		if p := tx.Prim(llsd.AsUUID(llsd.String(r.URL.Query().Get("task_id")))); p.ShowsTo(g.Agent.ID) {
			items, serial = building.Contents(tx.Actor(g.Agent.ID), p), int(p.ContentsSerial)
		}
		return nil
	})
	if err != nil || serial < 0 {
		g.Fail(w, cmp.Or(err, error(region.ErrNoObject)))
		return
	}
	streamReply(w, func(out *llsd.XMLWriter) {
		out.Key("inventory_serial").Int(int32(serial))
		writeItems(out, "contents", items)
	})
}

// costEach gives land impacts. Every prim counts as one, whatever its shape.
func (o Objects) costEach(ctx context.Context, g *Grant, request llsd.Map) (llsd.Value, error) {
	costs := llsd.Map{}
	return costs, o.inRegion(ctx, g, func(tx *region.Tx) error {
		for _, id := range request.Array("object_ids") {
			if p := tx.Prim(llsd.AsUUID(id)); p.ShowsTo(g.Agent.ID) {
				one, all := llsd.Real(1), llsd.Real(len(p.Object.Prims))
				costs[p.ID.String()] = llsd.Map{
					"resource_cost": one, "physics_cost": one, "linked_set_resource_cost": all, "linked_set_physics_cost": all,
					"resource_limiting_type": llsd.String("legacy"),
				}
			}
		}
		return nil
	})
}

func (o Objects) costSelection(ctx context.Context, g *Grant, request llsd.Map) (llsd.Value, error) {
	cost := llsd.Real(len(request.Array("selected_prims")))
	err := o.inRegion(ctx, g, func(tx *region.Tx) error {
		for _, id := range request.Array("selected_roots") {
			if p := tx.Prim(llsd.AsUUID(id)); p.ShowsTo(g.Agent.ID) {
				cost += llsd.Real(len(p.Object.Prims))
			}
		}
		return nil
	})
	return llsd.Map{"selected": llsd.Map{"physics": cost, "streaming": cost, "simulation": cost}}, err
}

// unzipMaterials reads the list in a request, which may stand in a map under a key.
func unzipMaterials(request llsd.Map, key string) (llsd.Array, error) {
	if !request.Has("Zipped") {
		return nil, nil
	}
	value, err := llsd.Unzip(request.Binary("Zipped"), 1)
	if key != "" {
		value = llsd.AsMap(value)[key]
	}
	if err != nil || len(llsd.AsArray(value)) > maxMaterials {
		return nil, errMaterials
	}
	return llsd.AsArray(value), nil
}

// fetchMaterials answers a request for all of a region's with none. The viewer then names those
// that it draws.
func (o Objects) fetchMaterials(ctx context.Context, _ *Grant, request llsd.Map) (llsd.Value, error) {
	wanted, err := unzipMaterials(request, "")
	if err != nil {
		return nil, err
	}
	found := llsd.Array{}
	for _, name := range wanted {
		id, _ := uuid.FromBytes(llsd.AsBinary(name)) // the null id names no material
		if material, err := o.Service.Material(ctx, id); err != nil {
			return nil, err
		} else if material != nil {
			found = append(found, llsd.Map{"ID": name, "Material": material})
		}
	}
	return llsd.Map{"Zipped": llsd.Zip(found)}, nil
}

func (o Objects) putMaterials(ctx context.Context, g *Grant, request llsd.Map) (llsd.Value, error) {
	return llsd.Map{"Zipped": llsd.Zip(llsd.Array{})}, o.Region(g, func(r *region.Region) error {
		faces, err := unzipMaterials(request, "FullMaterialsPerFace")
		if err != nil {
			return err
		}
		edits := make([]building.MaterialEdit, len(faces))
		for i, face := range faces {
			m := llsd.AsMap(face)
			edits[i] = building.MaterialEdit{LocalID: m.U32("ID"), Face: faceOf(m, "Face"), Material: m.Map("Material")}
		}
		return o.Service.SetMaterials(ctx, r, g.Agent.ID, edits)
	})
}

func faceOf(m llsd.Map, key string) int {
	if !m.Has(key) {
		return building.AllFaces
	}
	return int(m.Int(key))
}

func (o Objects) editPBR(ctx context.Context, g *Grant, request llsd.Value) (llsd.Value, error) {
	faces := llsd.AsArray(request)
	err := o.Region(g, func(r *region.Region) error {
		edits, err := readPBREdits(faces)
		if err != nil {
			return err
		}
		return r.Call(ctx, func(tx *region.Tx) (first error) {
			for _, edit := range edits {
				first = cmp.Or(first, edit.Apply(tx, g.Agent.ID))
			}
			return first
		})
	})
	if err != nil { // a viewer draws a face's new material before it asks
		var primIDs []uuid.UUID
		for _, face := range faces[:min(len(faces), maxMaterials)] {
			primIDs = append(primIDs, llsd.AsMap(face).UUID("object_id"))
		}
		o.Correct(g, primIDs)
	}
	return llsd.Map{"success": llsd.Boolean(true)}, err
}

func readPBREdits(faces llsd.Array) (edits []building.PBREdit, err error) {
	if len(faces) > maxMaterials {
		return nil, errMaterials
	}
	for _, face := range faces {
		m := llsd.AsMap(face)
		edit := building.PBREdit{PrimID: m.UUID("object_id"), Face: faceOf(m, "side")}
		if m.Has("asset_id") {
			edit.Material = new(m.UUID("asset_id"))
		}
		if edit.Override, err = building.ParseOverride(m.Text("gltf_json")); err != nil {
			return nil, err
		}
		edits = append(edits, edit)
	}
	return edits, nil
}
