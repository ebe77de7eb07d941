package world

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

const allSides = -1

// The bits of a face's Bump and Media.
const (
	bumpBits, brightBit, shinyShift = 0x1f, 0x20, 6
	mappingBits                     = 0x06
)

func defineFaces(l functions) {
	// Each of these has its face last, and some have a twin that takes a link first.
	setters := []struct {
		name, linked string
		set          func(c call, face *prim.Face, args lsl.List)
	}{
		{"llSetColor", "llSetLinkColor", func(_ call, f *prim.Face, args lsl.List) { f.Color = packColor(args[0].Vector(), f.Color[3]) }},
		{"llSetAlpha", "llSetLinkAlpha", func(_ call, f *prim.Face, args lsl.List) { f.Color[3] = level(args[0].Float()) }},
		{"llSetTexture", "llSetLinkTexture", func(c call, f *prim.Face, args lsl.List) { c.setTexture(f, args[0]) }},
		{"llScaleTexture", "", func(_ call, f *prim.Face, args lsl.List) { f.RepeatU, f.RepeatV = args[0].Float(), args[1].Float() }},
		{"llOffsetTexture", "", func(_ call, f *prim.Face, args lsl.List) { setOffset(f, args[0].Float(), args[1].Float()) }},
		{"llRotateTexture", "", func(_ call, f *prim.Face, args lsl.List) { setTurn(f, args[0].Float()) }},
	}
	for _, setter := range setters {
		set := func(c call, link int32, args lsl.List) {
			if slices.ContainsFunc(args, func(v lsl.Value) bool { return v.Type() == lsl.TypeFloat && !prim.Finite(v.Float()) }) {
				return
			}
			c.applyRule(link, 0, rule{setFace: setter.set}, append(lsl.List{args.At(-1)}, args...))
		}
		l.Void(setter.name, func(c call) { set(c, linkThis, c.Values(0)) })
		if setter.linked != "" {
			l.Void(setter.linked, func(c call) { set(c, c.Int(0), c.Values(1)) })
		}
	}
	defineFaceQueries(l)
	l.Void("llSetTextureAnim", func(c call) { c.animateTexture(linkThis, 0) })
	l.Void("llSetLinkTextureAnim", func(c call) { c.animateTexture(c.Int(0), 1) })
}

func defineFaceQueries(l functions) {
	first := func(c call) prim.Face { return append(c.faces(c.prim, c.Int(0)), prim.Face{})[0] }
	l.Text("llGetTexture", func(c call) string { return shownAsset(c.prim, first(c).Texture) })
	l.Vector("llGetTextureScale", func(c call) mgl32.Vec3 { return repeatsOf(first(c)) })
	l.Vector("llGetTextureOffset", func(c call) mgl32.Vec3 { return offsetOf(first(c)) })
	l.Float("llGetTextureRot", func(c call) float32 { return turnOf(first(c)) })
	l.Vector("llGetColor", func(c call) mgl32.Vec3 { return meanColor(c.faces(c.prim, c.Int(0))) })
	l.Vector("osGetLinkColor", func(c call) mgl32.Vec3 { return meanColor(c.faces(c.link(c.Int(0)), c.Int(1))) })
	l.Float("llGetAlpha", func(c call) (sum float32) {
		for _, face := range c.faces(c.prim, c.Int(0)) {
			sum += float32(face.Color[3]) / 255
		}
		return sum
	})
	l.Int("llGetNumberOfSides", func(c call) int32 { return int32(sides(c.prim)) })
	l.Int("llGetLinkNumberOfSides", func(c call) int32 {
		if p := c.link(c.Int(0)); p != nil {
			return int32(sides(p))
		}
		return 0
	})
}

func faceRules() map[int32]rule {
	const primTexture, primColor, primBumpShiny, primFullBright, primTexGen, primGlow = 17, 18, 19, 20, 22, 25
	return map[int32]rule{
		primTexture: {
			takes: "svvf",
			setFace: func(c call, f *prim.Face, args lsl.List) {
				c.setTexture(f, args[0])
				f.RepeatU, f.RepeatV = args[1].Vector()[0], args[1].Vector()[1]
				setOffset(f, args[2].Vector()[0], args[2].Vector()[1])
				setTurn(f, args[3].Float())
			},
			getFace: func(_ call, p *prim.Prim, f *prim.Face) lsl.List {
				return lsl.List{lsl.String(shownAsset(p, f.Texture)), lsl.Vector(repeatsOf(*f)), lsl.Vector(offsetOf(*f)), lsl.Float(turnOf(*f))}
			},
		},
		primColor: {
			takes: "vf",
			setFace: func(_ call, f *prim.Face, args lsl.List) {
				f.Color = packColor(args[0].Vector(), level(args[1].Float()))
			},
			getFace: func(_ call, _ *prim.Prim, f *prim.Face) lsl.List { return unpackColor(f.Color) },
		},
		primBumpShiny: {
			takes: "ii",
			setFace: func(_ call, f *prim.Face, args lsl.List) {
				f.Bump = f.Bump&brightBit | uint8(args[0].Int())<<shinyShift | uint8(args[1].Int())&bumpBits
			},
			getFace: func(_ call, _ *prim.Prim, f *prim.Face) lsl.List {
				return lsl.List{lsl.Integer(int32(f.Bump >> shinyShift)), lsl.Integer(int32(f.Bump & bumpBits))}
			},
		},
		primFullBright: {
			takes: "i",
			setFace: func(_ call, f *prim.Face, args lsl.List) {
				f.Bump = f.Bump&^brightBit | brightBit*uint8(lsl.Truth(args[0].Int() != 0))
			},
			getFace: func(_ call, _ *prim.Prim, f *prim.Face) lsl.List { return lsl.List{lsl.Bool(f.Bump&brightBit != 0)} },
		},
		primTexGen: {
			takes:   "i",
			setFace: func(_ call, f *prim.Face, args lsl.List) { f.Media = f.Media&^mappingBits | uint8(args[0].Int()&1)<<1 },
			getFace: func(_ call, _ *prim.Prim, f *prim.Face) lsl.List { return lsl.List{lsl.Bool(f.Media&mappingBits != 0)} },
		},
		primGlow: {
			takes:   "f",
			setFace: func(_ call, f *prim.Face, args lsl.List) { f.Glow = level(args[0].Float()) },
			getFace: func(_ call, _ *prim.Prim, f *prim.Face) lsl.List { return lsl.List{lsl.Float(float32(f.Glow) / 255)} },
		},
	}
}

// facesFuel is the cost of unpacking a prim's faces.
const facesFuel = 3000

// faces returns those that a face number names, of a prim that may be nil.
func (c call) faces(p *prim.Prim, number int32) []prim.Face {
	if p == nil || number < allSides || int(number) >= sides(p) || !c.Afford(facesFuel) {
		return nil
	}
	all := facesOf(p.Texture)
	if number == allSides {
		return all[:sides(p)]
	}
	return all[number : number+1]
}

// sidesNamed returns the numbers of the faces that a face number names, of a prim that may be nil.
func (c call) sidesNamed(p *prim.Prim, number int32) (named []int) {
	for side := 0; p != nil && side < sides(p); side++ {
		if (number == allSides || int(number) == side) && c.Afford(2*facesFuel) {
			named = append(named, side)
		}
	}
	return named
}

func (c call) editFaces(p *prim.Prim, number int32, edit func(*prim.Face)) {
	if number < allSides || int(number) >= sides(p) || !c.Afford(2*facesFuel) {
		return
	}
	all := facesOf(p.Texture)
	before := *all
	for i := range all {
		switch {
		case number != allSides && int(number) != i:
		case number == allSides && i > 0 && before[i] == before[i-1]:
			all[i] = all[i-1]
		default:
			edit(&all[i])
		}
	}
	if *all != before {
		assign(c, p, &p.Texture, all.Pack(), region.PrimLook)
	}
}

// setTexture leaves the face alone if the name is blank or names nothing.
func (c call) setTexture(f *prim.Face, name lsl.Value) {
	f.Texture = cmp.Or(c.assetNamed(name.String(), asset.Texture), f.Texture)
}

func setOffset(f *prim.Face, u, v float32) {
	f.OffsetU, f.OffsetV = int16(scaled(u, -1, 1, math.MaxInt16)), int16(scaled(v, -1, 1, math.MaxInt16))
}

func setTurn(f *prim.Face, radians float32) {
	_, turns := math.Modf(float64(radians) / (2 * math.Pi))
	f.Rotation = int16(min(math.Round(turns*(1<<15)), math.MaxInt16))
}

func repeatsOf(f prim.Face) mgl32.Vec3 { return mgl32.Vec3{f.RepeatU, f.RepeatV, 0} }
func turnOf(f prim.Face) float32       { return float32(f.Rotation) * 2 * math.Pi / (1 << 15) }
func offsetOf(f prim.Face) mgl32.Vec3 {
	return mgl32.Vec3{float32(f.OffsetU) / math.MaxInt16, float32(f.OffsetV) / math.MaxInt16, 0}
}

// level packs a share from 0 to 1 into a byte.
func level(share float32) uint8 { return uint8(scaled(share, 0, 1, 255)) }

func packColor(color mgl32.Vec3, alpha uint8) [4]uint8 {
	return [4]uint8{level(color[0]), level(color[1]), level(color[2]), alpha}
}

func colorOf(c [4]uint8) mgl32.Vec3 {
	return mgl32.Vec3{float32(c[0]) / 255, float32(c[1]) / 255, float32(c[2]) / 255}
}

func unpackColor(c [4]uint8) lsl.List {
	return lsl.List{lsl.Vector(colorOf(c)), lsl.Float(float32(c[3]) / 255)}
}

func meanColor(faces []prim.Face) (mean mgl32.Vec3) {
	for _, face := range faces {
		mean = mean.Add(colorOf(face.Color).Mul(1 / float32(len(faces))))
	}
	return mean
}

// animateTexture reads its arguments from the given one on.
func (c call) animateTexture(link int32, from int) {
	const on = 1
	var packed []byte
	if numbers := [3]float32{c.Float(from + 4), c.Float(from + 5), c.Float(from + 6)}; c.Int(from)&on != 0 && prim.Finite(numbers[:]...) {
		packed = []byte{byte(c.Int(from)), byte(c.Int(from + 1)), byte(c.Int(from + 2)), byte(c.Int(from + 3))}
		for _, n := range numbers {
			packed = binary.LittleEndian.AppendUint32(packed, math.Float32bits(n))
		}
	}
	c.editLinks(link, region.PrimLook, func(d *prim.Details) { d.TextureAnimation = string(packed) })
}

// editLinks edits the details of each prim that a link number names.
func (c call) editLinks(link int32, aspects region.PrimAspects, edit func(*prim.Details)) {
	for _, p := range c.links(link) {
		c.Burn(ruleFuel)
		c.editDetails(p, aspects, edit)
	}
}
