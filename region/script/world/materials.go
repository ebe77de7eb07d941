package world

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/drawing"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

const (
	// materialUnits make 1 in a material's repeats, offsets and rotations.
	materialUnits = 10_000
	// maxKnownMaterials bounds those that a region keeps for queries. When it is reached, all are dropped.
	maxKnownMaterials = 4096
)

// A Studio stores how scripts make faces look. Its methods may wait for a disk or the web.
type Studio interface {
	// Material returns a face's normal and specular material, or nil if the id names none.
	Material(ctx context.Context, id uuid.UUID) (llsd.Map, error)
	KeepMaterial(ctx context.Context, owner uuid.UUID, material llsd.Map) (uuid.UUID, error)
	// Draw returns a texture, which may be deleted once the slot has a newer one and nothing names it.
	Draw(ctx context.Context, owner, slot uuid.UUID, order drawing.Order) (uuid.UUID, error)
}

// bareMaterial is that of a face which has none.
func bareMaterial() llsd.Map {
	const glossiness, blended = 51, 1
	m := llsd.Map{"SpecColor": packedColor(mgl32.Vec3{1, 1, 1}), "SpecExp": llsd.Integer(glossiness), "DiffuseAlphaMode": llsd.Integer(blended)}
	for _, name := range []string{"NormRepeatX", "NormRepeatY", "SpecRepeatX", "SpecRepeatY"} {
		m[name] = llsd.Integer(materialUnits)
	}
	return m
}

func isBare(m llsd.Map) bool {
	return m.UUID("NormMap") == uuid.Nil && m.UUID("SpecMap") == uuid.Nil && m.Int("DiffuseAlphaMode") == bareMaterial().Int("DiffuseAlphaMode")
}

func packedColor(color mgl32.Vec3) (parts llsd.Array) {
	for _, part := range packColor(color, 255) {
		parts = append(parts, llsd.Integer(part))
	}
	return parts
}

func materialRules() map[int32]rule {
	const primSpecular, primNormal, primAlphaMode = 36, 37, 38
	small := func(v lsl.Value, most int32) llsd.Integer { return llsd.Integer(min(max(v.Int(), 0), most)) }
	return map[int32]rule{
		primNormal: materialRule("svvf", func(c call, args lsl.List) llsd.Map { return c.readMap("Norm", args) },
			func(p *prim.Prim, m llsd.Map) lsl.List { return describeMap("Norm", p, m) }),
		primSpecular: materialRule("svvfvii", func(c call, args lsl.List) llsd.Map {
			m := c.readMap("Spec", args)
			m["SpecColor"], m["SpecExp"], m["EnvIntensity"] = packedColor(args[4].Vector()), small(args[5], 255), small(args[6], 255)
			return m
		}, func(p *prim.Prim, m llsd.Map) lsl.List {
			color := m.Array("SpecColor").Vector().Mul(1.0 / 255)
			return append(describeMap("Spec", p, m), lsl.Vector(color), lsl.Integer(m.Int("SpecExp")), lsl.Integer(m.Int("EnvIntensity")))
		}),
		primAlphaMode: materialRule("ii", func(_ call, args lsl.List) llsd.Map {
			return llsd.Map{"DiffuseAlphaMode": small(args[0], 3), "AlphaMaskCutoff": small(args[1], 255)}
		}, func(_ *prim.Prim, m llsd.Map) lsl.List {
			return lsl.List{lsl.Integer(m.Int("DiffuseAlphaMode")), lsl.Integer(m.Int("AlphaMaskCutoff"))}
		}),
	}
}

func materialRule(takes string, read func(call, lsl.List) llsd.Map, describe func(*prim.Prim, llsd.Map) lsl.List) rule {
	return rule{
		takes: takes,
		setSide: func(c call, p *prim.Prim, side int, args lsl.List) {
			c.restyles = append(c.restyles, restyle{primSide{p, side}, read(c, args)})
		},
		getSide: func(c call, p *prim.Prim, side int) lsl.List {
			return describe(p, c.material(primSide{p, side}.material()))
		},
	}
}

// readMap reads a texture and its placing as the fields of a material that start with prefix.
func (c call) readMap(prefix string, args lsl.List) llsd.Map {
	m := llsd.Map{
		prefix + "Map":      llsd.UUID(c.assetNamed(args[0].String(), asset.Texture)),
		prefix + "Rotation": llsd.Integer(math.Round(math.Mod(float64(args[3].Float()), 2*math.Pi) * materialUnits)),
	}
	for i, axis := range []string{"X", "Y"} {
		m[prefix+"Repeat"+axis] = llsd.Integer(scaled(args[1].Vector()[i], -100, 100, materialUnits))
		m[prefix+"Offset"+axis] = llsd.Integer(scaled(args[2].Vector()[i], -1, 1, materialUnits))
	}
	return m
}

func describeMap(prefix string, p *prim.Prim, m llsd.Map) lsl.List {
	number := func(name string) float32 { return float32(m.Int(prefix+name)) / materialUnits }
	return lsl.List{
		lsl.String(shownAsset(p, m.UUID(prefix+"Map"))), lsl.Vector(mgl32.Vec3{number("RepeatX"), number("RepeatY")}),
		lsl.Vector(mgl32.Vec3{number("OffsetX"), number("OffsetY")}), lsl.Float(number("Rotation")),
	}
}

type primSide struct {
	prim *prim.Prim
	side int
}

func (at primSide) material() uuid.UUID { return facesOf(at.prim.Texture)[at.side].Material }

// material may have the call made again, once the material has been read.
func (c call) material(id uuid.UUID) llsd.Map {
	if known := c.materials[id]; known != nil {
		return known
	}
	if g, s := c.services.Grid, c.Scripts; id != uuid.Nil && g != nil && !c.Repeats() {
		c.hold(func(ctx context.Context) func() {
			found, _ := readMaterial(ctx, g, id) // one that cannot be read is drawn bare, too
			return func() {
				if s.materials == nil || len(s.materials) >= maxKnownMaterials {
					s.materials = map[uuid.UUID]llsd.Map{}
				}
				s.materials[id] = found
			}
		})
		c.Again()
	}
	return bareMaterial()
}

func readMaterial(ctx context.Context, g Studio, id uuid.UUID) (llsd.Map, error) {
	m := bareMaterial()
	if id == uuid.Nil {
		return m, nil
	}
	stored, err := g.Material(ctx, id)
	maps.Copy(m, stored)
	return m, err
}

// A restyle changes some fields of a face's material. A material is an asset, which viewers ask for
// as soon as a face names it, so the script waits until all of a call's have been stored.
type restyle struct {
	primSide
	fields llsd.Map
}

func (c call) finishRestyling() {
	all := c.restyles
	if c.restyles = nil; all != nil && c.services.Grid == nil {
		c.report(errNoGrid)
	} else if all != nil {
		c.hold(c.restyling(c.Function(), all))
	}
}

// restyling starts over for the faces whose materials someone else has changed meanwhile.
func (in *instance) restyling(function *lsl.Function, all []restyle) errand {
	g, owner, was := in.services.Grid, in.owner(), map[primSide]uuid.UUID{}
	for _, r := range all {
		was[r.primSide] = r.material()
	}
	return func(ctx context.Context) func() {
		made, err := makeMaterials(ctx, g, owner, was, all)
		return func() {
			if !in.reportFor(function, err) {
				return
			}
			overtaken := slices.DeleteFunc(all, func(r restyle) bool { return r.material() == was[r.primSide] })
			for at, id := range made {
				if faces := facesOf(at.prim.Texture); faces[at.side].Material == was[at] && id != was[at] && in.tx.Holds(at.prim.Object) {
					faces[at.side].Material = id
					at.prim.Texture = faces.Pack()
					in.tx.ChangePrim(at.prim, region.PrimLook)
				}
			}
			if len(overtaken) > 0 {
				in.aside(in.restyling(function, overtaken))
			}
		}
	}
}

func makeMaterials(ctx context.Context, g Studio, owner uuid.UUID, was map[primSide]uuid.UUID, all []restyle) (made map[primSide]uuid.UUID, err error) {
	materials, made := map[primSide]llsd.Map{}, map[primSide]uuid.UUID{}
	for at, id := range was {
		if materials[at], err = readMaterial(ctx, g, id); err != nil {
			return nil, err
		}
	}
	for _, r := range all {
		maps.Copy(materials[r.primSide], r.fields)
	}
	for at, m := range materials {
		if made[at] = uuid.Nil; !isBare(m) && err == nil {
			made[at], err = g.KeepMaterial(ctx, owner, m)
		}
	}
	return made, err
}
