package building

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/bounded"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

const (
	errOverride     = agent.Refusal("That change to a PBR material is malformed.")
	errOverrideSize = agent.Refusal("That change to a PBR material is too large.")
	errTooManyFaces = agent.Refusal("That prim has no room for more changes to its PBR materials.")
)

// A PBREdit changes the PBR material of a face.
type PBREdit struct {
	PrimID uuid.UUID
	Face   int
	// Material is the face's new asset, the null id for none, or nil to keep the one it has.
	Material *uuid.UUID
	// Override is from ParseOverride, and replaces the face's.
	Override string
}

// Apply makes the edit for someone who may modify the prim.
func (e PBREdit) Apply(tx *region.Tx, who uuid.UUID) error {
	p := tx.Prim(e.PrimID)
	low, high, err := facesOf(tx.Actor(who), p, e.Face)
	if err != nil {
		return err
	}
	materials, overrides := p.Extra.RenderMaterials(), p.Details().Overrides
	for face := low; face < high; face++ {
		// Only a viewer knows how many faces a shape has, and it names each that gets a material.
		if e.Material != nil && (e.Face != AllFaces || materials[face] != uuid.Nil) {
			materials[face] = *e.Material
		}
		if materials[face] != uuid.Nil && e.Override != "" {
			overrides = overrides.With(uint8(face), e.Override)
		} else if overrides != "" {
			overrides = overrides.With(uint8(face), "")
		}
	}
	extra, err := p.Extra.With(prim.ExtraRenderMaterials, materials.Bytes())
	if err != nil {
		return err
	} else if len(overrides) > prim.MaxOverrides && len(overrides) > len(p.Details().Overrides) {
		return errTooManyFaces
	}
	p.Extra = extra
	p.EditDetails(func(d *prim.Details) { d.Overrides = overrides })
	tx.ChangePrim(p, region.PrimLook)
	return nil
}

// gltf is what a viewer writes of an override. It leaves out, or gives glTF's default for, all
// that stays as the material has it.
type gltf struct {
	Images    []struct{ URI uuid.UUID }
	Textures  []struct{ Source uint }
	Materials []gltfMaterial
}

type gltfMaterial struct {
	PBRMetallicRoughness struct {
		BaseColorTexture, MetallicRoughnessTexture gltfTexture
		BaseColorFactor                            []float32
		MetallicFactor, RoughnessFactor            *float32
	}
	NormalTexture, EmissiveTexture gltfTexture
	EmissiveFactor                 []float32
	AlphaMode                      string
	AlphaCutoff                    *float32
	DoubleSided                    bool
	Extras                         struct {
		AlphaMode   bool `json:"override_alpha_mode"`
		DoubleSided bool `json:"override_double_sided"`
	}
}

type gltfTexture struct {
	Index      *uint
	Extensions struct {
		Transform struct {
			Offset, Scale []float32
			Rotation      *float32
		} `json:"KHR_texture_transform"`
	}
}

// ParseOverride turns a viewer's glTF into the short form in which viewers are told of overrides.
// It is empty if nothing is overridden.
func ParseOverride(text string) (string, error) {
	if text == "" {
		return "", nil
	}
	const maxValues = 1024 // many times the fields that a material has
	var doc gltf
	if err := json.NewDecoder(bounded.JSON(strings.NewReader(text), maxValues)).Decode(&doc); errors.Is(err, bounded.ErrValues) {
		return "", errOverrideSize
	} else if err != nil || len(doc.Materials) == 0 {
		return "", errOverride
	}
	m, short := doc.Materials[0], llsd.Map{}
	pbr := m.PBRMetallicRoughness
	putVector(short, "bc", pbr.BaseColorFactor, 1, 1, 1, 1)
	putVector(short, "ec", m.EmissiveFactor, 0, 0, 0)
	putNumber(short, "mf", pbr.MetallicFactor, 1)
	putNumber(short, "rf", pbr.RoughnessFactor, 1)
	putNumber(short, "ac", m.AlphaCutoff, 0.5)
	if mode := max(slices.Index([]string{"OPAQUE", "BLEND", "MASK"}, m.AlphaMode), 0); mode > 0 || m.Extras.AlphaMode {
		short["am"] = llsd.Integer(mode)
	}
	if m.DoubleSided || m.Extras.DoubleSided {
		short["ds"] = llsd.Boolean(m.DoubleSided)
	}
	for slot, texture := range []gltfTexture{pbr.BaseColorTexture, m.NormalTexture, pbr.MetallicRoughnessTexture, m.EmissiveTexture} {
		if id := doc.image(texture); id != uuid.Nil {
			putInSlot(short, "tex", slot, llsd.UUID(id))
		}
		placing, transform := llsd.Map{}, texture.Extensions.Transform
		putVector(placing, "o", transform.Offset, 0, 0)
		putVector(placing, "s", transform.Scale, 1, 1)
		if putNumber(placing, "r", transform.Rotation, 0); len(placing) > 0 {
			putInSlot(short, "ti", slot, placing)
		}
	}
	notation := llsd.AppendNotation(nil, short)
	switch {
	case len(short) == 0:
		return "", nil
	case len(notation) > prim.MaxOverride:
		return "", errOverrideSize
	}
	return string(notation), nil
}

func (doc gltf) image(texture gltfTexture) uuid.UUID {
	if i := texture.Index; i != nil && *i < uint(len(doc.Textures)) && doc.Textures[*i].Source < uint(len(doc.Images)) {
		return doc.Images[doc.Textures[*i].Source].URI
	}
	return uuid.Nil
}

func putNumber(m llsd.Map, key string, value *float32, usual float32) {
	if value != nil && *value != usual {
		m[key] = llsd.Real(*value)
	}
}

func putVector(m llsd.Map, key string, value []float32, usual ...float32) {
	if len(value) == len(usual) && !slices.Equal(value, usual) {
		m[key] = llsd.Reals(value...)
	}
}

// putInSlot extends an array, whose skipped slots are undefined.
func putInSlot(m llsd.Map, key string, slot int, value llsd.Value) {
	array := m.Array(key)
	m[key] = append(append(array, make(llsd.Array, slot-len(array))...), value)
}
