package building

import (
	"context"
	"errors"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

const (
	// AllFaces stands for every face of a prim.
	AllFaces = -1

	errNoFace = agent.Refusal("That prim has no such face.")
)

// materialNumbers are the fields of a normal and specular material, beside its maps and its colour.
var materialNumbers = []string{
	"NormOffsetX", "NormOffsetY", "NormRepeatX", "NormRepeatY", "NormRotation",
	"SpecOffsetX", "SpecOffsetY", "SpecRepeatX", "SpecRepeatY", "SpecRotation",
	"SpecExp", "EnvIntensity", "AlphaMaskCutoff", "DiffuseAlphaMode",
}

// plainMaterial has the fields of a material and no others, in the types that viewers insist on.
func plainMaterial(m llsd.Map) llsd.Map {
	colour := llsd.Array{llsd.Integer(255), llsd.Integer(255), llsd.Integer(255), llsd.Integer(255)}
	for i, part := range m.Array("SpecColor") {
		if i < len(colour) {
			colour[i] = llsd.Integer(uint8(llsd.AsInt(part)))
		}
	}
	plain := llsd.Map{"NormMap": llsd.UUID(m.UUID("NormMap")), "SpecMap": llsd.UUID(m.UUID("SpecMap")), "SpecColor": colour}
	for _, name := range materialNumbers {
		plain[name] = llsd.Integer(m.Int(name))
	}
	return plain
}

// Material returns a face's normal and specular material, or nil if the id names none.
func (s *Service) Material(ctx context.Context, id uuid.UUID) (llsd.Map, error) {
	stored, err := s.assets.Get(ctx, id)
	if errors.Is(err, asset.ErrNotFound) || err == nil && stored.Type != asset.FaceMaterial {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	value, _ := llsd.Parse(stored.Data) // a damaged one is drawn with no maps
	return plainMaterial(llsd.AsMap(value)), nil
}

// A MaterialEdit gives a face a normal and specular material or, if that is nil, takes it away.
type MaterialEdit struct {
	LocalID  uint32
	Face     int
	Material llsd.Map
}

// MaterialAsset is named after its content, as in OpenSimulator, so that it travels with its object.
func MaterialAsset(creator uuid.UUID, material llsd.Map) asset.Asset {
	data := llsd.AppendXML(nil, plainMaterial(material))
	return asset.Asset{ID: uuid.NewSHA1(uuid.Nil, data), Type: asset.FaceMaterial, CreatorID: creator, Data: data}
}

// SetMaterials makes all of the edits or none.
func (s *Service) SetMaterials(ctx context.Context, r *region.Region, who uuid.UUID, edits []MaterialEdit) error {
	ids, assets, size := make([]uuid.UUID, len(edits)), []asset.Asset(nil), 0
	for i, edit := range edits {
		if edit.Material != nil {
			made := MaterialAsset(who, edit.Material)
			ids[i], assets, size = made.ID, append(assets, made), size+len(made.Data)
		}
	}
	if err := s.Copies.Spend(who, size); err != nil {
		return err
	}
	return s.withAssets(ctx, r, who, func(tx *region.Tx) (func() func(*region.Tx), error) {
		was, next := map[*prim.Prim]prim.TextureEntry{}, map[*prim.Prim]prim.TextureEntry{}
		for i, edit := range edits {
			p := tx.PrimByLocalID(edit.LocalID)
			low, high, err := facesOf(tx.Actor(who), p, edit.Face)
			if err != nil {
				return nil, err
			} else if _, begun := was[p]; !begun {
				was[p], next[p] = p.Texture, p.Texture
			}
			faces, _ := next[p].Faces() // what a viewer can read of a malformed one is kept
			for face := low; face < high; face++ {
				faces[face].Material = ids[i]
			}
			next[p] = faces.Pack()
		}
		return func() func(*region.Tx) {
			retexture(next)(tx)
			return retexture(was)
		}, nil
	}, assets...)
}

func retexture(entries map[*prim.Prim]prim.TextureEntry) func(*region.Tx) {
	return func(tx *region.Tx) {
		for p, entry := range entries {
			p.Texture = entry
			tx.ChangePrim(p, region.PrimLook)
		}
	}
}

// facesOf gives the range of faces that an edit means, if someone may make it.
func facesOf(who permission.Actor, p *prim.Prim, face int) (low, high int, err error) {
	switch {
	case p == nil:
		return 0, 0, region.ErrNoObject
	case face == AllFaces:
		return 0, prim.MaxFaces, region.MayModify(who, p.Object)
	case face < 0 || face >= prim.MaxFaces:
		return 0, 0, errNoFace
	}
	return face, face + 1, region.MayModify(who, p.Object)
}
