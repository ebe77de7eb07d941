package world

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

// The PRIM_TYPE_ constants.
const (
	typeBox = iota
	typeCylinder
	typePrism
	typeSphere
	typeTorus
	typeTube
	typeRing
	typeSculpt
)

var profiles = [typeSculpt]uint8{
	typeBox: prim.ProfileSquare, typeCylinder: prim.ProfileCircle, typePrism: prim.ProfileTriangle, typeSphere: prim.ProfileHalfCircle,
	typeTorus: prim.ProfileCircle, typeTube: prim.ProfileSquare, typeRing: prim.ProfileTriangle,
}

func shapeTakes(kind int32) string {
	switch kind {
	case typeSphere:
		return "ivfvv"
	case typeTorus, typeTube, typeRing:
		return "ivfvvvvvfff"
	case typeSculpt:
		return "si"
	}
	return "ivfvvv"
}

func shapeRules() map[int32]rule {
	const primFlexible, primSlice = 21, 35
	return map[int32]rule{
		primType: {takes: "i", set: call.setShape, get: describeShape},
		primSlice: {
			takes: "v",
			set: func(c call, p *prim.Prim, args lsl.List) {
				shape := p.Shape
				begin, end := slice(&shape)
				*begin, *end = packCut(args[0])
				assign(c, p, &p.Shape, shape, region.PrimShape)
			},
			get: func(_ call, p *prim.Prim) lsl.List {
				begin, end := slice(&p.Shape)
				return lsl.List{unpackCut(*begin, *end)}
			},
		},
		primFlexible: {takes: "iiffffv", set: call.setFlexible, get: func(_ call, p *prim.Prim) lsl.List {
			f, on := p.Extra.Flexible()
			return lsl.List{
				lsl.Bool(on), lsl.Integer(int32(f.Softness)), lsl.Float(f.Gravity), lsl.Float(f.Drag), lsl.Float(f.Wind), lsl.Float(f.Tension),
				lsl.Vector(f.Force),
			}
		}},
	}
}

func isStraight(s prim.Shape) bool {
	return s.PathCurve == prim.PathLine || s.PathCurve == prim.PathFlexible
}

func slice(s *prim.Shape) (begin, end *uint16) {
	if isStraight(*s) {
		return &s.PathBegin, &s.PathEnd
	}
	return &s.ProfileBegin, &s.ProfileEnd
}

// sweptType is the type of a shape, whatever sculpt or mesh stands in for it.
func sweptType(s prim.Shape) int32 {
	profile, first := s.ProfileCurve&7, typeSphere
	if profile == 2 || profile == 4 { // the other triangles
		profile = profiles[typePrism]
	}
	if isStraight(s) {
		first = typeBox
	}
	return int32(first + max(slices.Index(profiles[first:], profile), 0))
}

func scaled(v, low, high, units float32) int32 {
	return int32(math.Round(float64(mgl32.Clamp(v, low, high) * units)))
}

func packCut(cut lsl.Value) (begin, end uint16) {
	const least = 0.02
	v := cut.Vector()
	to := mgl32.Clamp(v[1], least, 1)
	return uint16(scaled(v[0], 0, to-least, prim.CutUnits)), uint16(prim.CutUnits - scaled(to, 0, 1, prim.CutUnits))
}

func unpackCut(begin, end uint16) lsl.Value {
	return lsl.Vector(mgl32.Vec3{float32(begin) / prim.CutUnits, 1 - float32(end)/prim.CutUnits, 0})
}

func packPair(pair lsl.Value, most float32) (x, y int8) {
	v := pair.Vector()
	return int8(scaled(v[0], -most, most, 100)), int8(scaled(v[1], -most, most, 100))
}

func unpackPair[T int8 | int](x, y T) lsl.Value {
	return lsl.Vector(mgl32.Vec3{float32(x) / 100, float32(y) / 100, 0})
}

func (c call) setShape(p *prim.Prim, args lsl.List) {
	kind, args := args[0].Int(), args[1:]
	shape, sculpt := prim.Shape{Kind: prim.Volume, PathCurve: prim.PathCircle, PathScaleX: 100, PathScaleY: 150}, []byte(nil)
	switch {
	case kind < typeBox || kind > typeSculpt || kind == typeSculpt && args[1].Int()&7 == prim.SculptMesh:
		c.Complain("A script cannot give a prim that type.")
		return
	case kind == typeSculpt:
		sculpt = prim.Sculpt{Asset: c.assetNamed(args[0].String(), asset.Texture), Type: uint8(args[1].Int())}.Bytes()
	default:
		shape = sweep(kind, args, p.Shape)
	}
	if !isStraight(shape) {
		c.setExtra(p, prim.ExtraFlexible, nil, region.PrimShape)
	}
	c.setExtra(p, prim.ExtraSculpt, sculpt, region.PrimShape)
	assign(c, p, &p.Shape, shape, region.PrimShape)
}

func sweep(kind int32, args lsl.List, before prim.Shape) prim.Shape {
	s := prim.Shape{Kind: prim.Volume, ProfileCurve: profiles[kind] | uint8(args[0].Int())&0x30, PathCurve: prim.PathCircle, PathScaleX: 100, PathScaleY: 100}
	s.ProfileHollow = uint16(scaled(args[2].Float(), 0, 0.99, prim.CutUnits))
	s.PathTwistBegin, s.PathTwist = packPair(args[3], 1)
	size := args[4].Vector()
	switch {
	case kind < typeSphere:
		if s.PathCurve = prim.PathLine; isStraight(before) {
			s.PathCurve, s.PathBegin, s.PathEnd = before.PathCurve, before.PathBegin, before.PathEnd
		}
		s.ProfileBegin, s.ProfileEnd = packCut(args[1])
		s.PathScaleX, s.PathScaleY = uint8(200-scaled(size[0], 0, 2, 100)), uint8(200-scaled(size[1], 0, 2, 100))
		s.PathShearX, s.PathShearY = packPair(args[5], 0.5)
	case kind == typeSphere:
		s.PathBegin, s.PathEnd = packCut(args[1])
		s.ProfileBegin, s.ProfileEnd = packCut(args[4])
	default:
		s.PathBegin, s.PathEnd = packCut(args[1])
		s.PathScaleX, s.PathScaleY = uint8(200-scaled(size[0], 0.01, 1, 100)), uint8(200-scaled(size[1], 0.01, 0.5, 100))
		s.PathShearX, s.PathShearY = packPair(args[5], 0.5)
		s.ProfileBegin, s.ProfileEnd = packCut(args[6])
		s.PathTaperX, s.PathTaperY = packPair(args[7], 1)
		s.PathRevolutions = uint8(scaled(args[8].Float()-1, 0, 3, 1/0.015))
		s.PathRadiusOffset, s.PathSkew = int8(scaled(args[9].Float(), -1, 1, 100)), int8(scaled(args[10].Float(), -0.95, 0.95, 100))
	}
	return s
}

func describeShape(_ call, p *prim.Prim) lsl.List {
	if sculpt, is := p.Extra.Sculpt(); is {
		return lsl.List{lsl.Integer(typeSculpt), lsl.String(shownAsset(p, sculpt.Asset)), lsl.Integer(int32(sculpt.Type))}
	}
	s, kind := p.Shape, sweptType(p.Shape)
	path, profile := unpackCut(s.PathBegin, s.PathEnd), unpackCut(s.ProfileBegin, s.ProfileEnd)
	size, shear := unpackPair(200-int(s.PathScaleX), 200-int(s.PathScaleY)), unpackPair(s.PathShearX, s.PathShearY)
	values := lsl.List{
		lsl.Integer(kind), lsl.Integer(int32(s.ProfileCurve & 0x30)), path, lsl.Float(float32(s.ProfileHollow) / prim.CutUnits),
		unpackPair(s.PathTwistBegin, s.PathTwist),
	}
	switch {
	case kind < typeSphere:
		values[2] = profile
		return append(values, size, shear)
	case kind == typeSphere:
		return append(values, profile)
	}
	return append(values, size, shear, profile, unpackPair(s.PathTaperX, s.PathTaperY),
		lsl.Float(1+0.015*float32(s.PathRevolutions)), lsl.Float(float32(s.PathRadiusOffset)/100), lsl.Float(float32(s.PathSkew)/100))
}

func (c call) setFlexible(p *prim.Prim, args lsl.List) {
	if !isStraight(p.Shape) {
		return
	}
	path, block := uint8(prim.PathLine), []byte(nil)
	if args[0].Int() != 0 {
		path, block = prim.PathFlexible, prim.Flexible{
			Softness: uint8(min(max(args[1].Int(), 0), 3)), Gravity: args[2].Float(), Drag: args[3].Float(), Wind: args[4].Float(),
			Tension: args[5].Float(), Force: args[6].Vector(),
		}.Bytes()
	}
	assign(c, p, &p.Shape.PathCurve, path, region.PrimShape)
	c.setExtra(p, prim.ExtraFlexible, block, region.PrimShape)
}

func (c call) setExtra(p *prim.Prim, kind prim.ExtraKind, block []byte, aspects region.PrimAspects) {
	extra, err := p.Extra.With(kind, block)
	if err != nil {
		c.Complain("The prim cannot hold that feature.")
	}
	assign(c, p, &p.Extra, extra, aspects)
}

// sides counts the faces that viewers draw.
func sides(p *prim.Prim) int {
	s := p.Shape
	// Uploaders tell a mesh's count by a shape with as many faces, and mark it with a triangular hole.
	const meshFaces = 8
	if sculpt, is := p.Extra.Sculpt(); is && !sculpt.IsMesh() {
		return 1
	} else if is && s.ProfileCurve&0xf0 != prim.HoleTriangle {
		return meshFaces
	}
	count, kind := 1, sweptType(s)
	if edges := [typeSculpt]int{typeBox: 4, typeTube: 4, typePrism: 3, typeRing: 3}[kind]; edges > 0 {
		count = max(edges-int(s.ProfileBegin)*edges/prim.CutUnits-int(s.ProfileEnd)*edges/prim.CutUnits, 1)
	}
	if s.ProfileHollow > 0 {
		count++
	}
	if s.ProfileBegin > 0 || s.ProfileEnd > 0 || kind == typeSphere && s.ProfileHollow > 0 {
		count += 2
	}
	coiled := s.PathTaperX != 0 || s.PathTaperY != 0 || s.PathRevolutions > 0 || s.PathRadiusOffset != 0
	if isStraight(s) || coiled || s.PathBegin > 0 || s.PathEnd > 0 || s.PathSkew != 0 || s.PathTwist != s.PathTwistBegin {
		count += 2 // the ends of the path
	}
	return count
}
