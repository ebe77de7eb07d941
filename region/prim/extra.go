package prim

import (
	"iter"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
)

// ExtraParams are a prim's optional blocks, packed as on the wire: a count, then each one's kind,
// length and bytes. Empty means none. Kinds that this version does not know are kept.
type ExtraParams string

// An ExtraKind names an optional block.
type ExtraKind uint16

// The kinds of block.
const (
	ExtraFlexible        ExtraKind = 0x10
	ExtraLight           ExtraKind = 0x20
	ExtraSculpt          ExtraKind = 0x30 // meshes too
	ExtraProjector       ExtraKind = 0x40
	ExtraMesh            ExtraKind = 0x60 // what some viewers call ExtraSculpt when it names a mesh
	ExtraMeshFlags       ExtraKind = 0x70
	ExtraRenderMaterials ExtraKind = 0x80
	ExtraReflectionProbe ExtraKind = 0x90
)

// ErrExtraParams refuses a block that is malformed, or that would not fit in an object update.
const ErrExtraParams = agent.Refusal("That feature is malformed, or the prim has no room for it.")

// extraLayouts gives each kind's least size, and the range of it that holds floats.
var extraLayouts = map[ExtraKind]struct{ size, floatsFrom, floatsTo int }{
	ExtraFlexible: {4, 4, 16}, ExtraLight: {16, 4, 16}, ExtraSculpt: {size: 17}, ExtraProjector: {28, 16, 28},
	ExtraMeshFlags: {size: 4}, ExtraRenderMaterials: {size: 1}, ExtraReflectionProbe: {9, 0, 8},
}

// All yields each whole block.
func (e ExtraParams) All() iter.Seq2[ExtraKind, string] {
	return func(yield func(ExtraKind, string) bool) {
		if e == "" {
			return
		}
		rest := string(e[1:])
		for range e[0] {
			if len(rest) < 6 {
				return
			}
			kind, size := ExtraKind(le.Uint16([]byte(rest[:2]))), uint64(le.Uint32([]byte(rest[2:6])))
			if size > uint64(len(rest)-6) || !yield(kind, rest[6:6+size]) {
				return
			}
			rest = rest[6+size:]
		}
	}
}

// Get returns a block's bytes, or nil.
func (e ExtraParams) Get(kind ExtraKind) []byte {
	for k, data := range e.All() {
		if k == kind {
			return []byte(data)
		}
	}
	return nil
}

// With replaces a block. Empty data removes it.
func (e ExtraParams) With(kind ExtraKind, data []byte) (ExtraParams, error) {
	if kind == ExtraMesh {
		kind = ExtraSculpt
	}
	out := []byte{0}
	add := func(kind ExtraKind, data string) {
		out[0]++
		out = append(le.AppendUint32(le.AppendUint16(out, uint16(kind)), uint32(len(data))), data...)
	}
	for k, other := range e.All() {
		if k != kind {
			add(k, other)
		}
	}
	if len(data) > 0 {
		add(kind, string(data))
	}
	switch {
	case len(data) > 0 && (len(out) > maxExtraParams || !wellFormed(kind, data)):
		return e, ErrExtraParams
	case out[0] == 0:
		return "", nil
	}
	return ExtraParams(out), nil
}

func wellFormed(kind ExtraKind, data []byte) bool {
	layout := extraLayouts[kind]
	for at := layout.floatsFrom; at+4 <= min(layout.floatsTo, len(data)); at += 4 {
		if !Finite(floatAt(data[at:])) {
			return false
		}
	}
	return len(data) >= layout.size
}

// sound drops the blocks that viewers could not take.
func (e ExtraParams) sound() (kept ExtraParams) {
	for kind, data := range e.All() {
		kept, _ = kept.With(kind, []byte(data)) // unchanged on an error
	}
	return kept
}

// A Sculpt takes a prim's surface from a texture or a mesh.
type Sculpt struct {
	Asset uuid.UUID
	Type  uint8 // low three bits: 1 sphere, 2 torus, 3 plane, 4 cylinder, 5 mesh; 0x40 inside out; 0x80 mirrored
}

// SculptMesh is the Type of a mesh.
const SculptMesh = 5

// IsMesh reports whether the asset is a mesh rather than a texture.
func (s Sculpt) IsMesh() bool { return s.Type&7 == SculptMesh }

// Bytes is the block for ExtraSculpt.
func (s Sculpt) Bytes() []byte { return append(s.Asset[:], s.Type) }

// Sculpt returns the prim's sculpt or mesh, if it is one.
func (e ExtraParams) Sculpt() (Sculpt, bool) {
	data := e.Get(ExtraSculpt)
	if len(data) < 17 {
		return Sculpt{}, false
	}
	return Sculpt{uuid.UUID(data), data[16]}, true
}

// A Light makes a prim shine.
type Light struct {
	Color                   [4]uint8 // red, green, blue, intensity
	Radius, Cutoff, Falloff float32
}

// Bytes is the block for ExtraLight.
func (l Light) Bytes() []byte { return AppendFloats(l.Color[:], l.Radius, l.Cutoff, l.Falloff) }

// Light returns the prim's light, if it has one.
func (e ExtraParams) Light() (Light, bool) {
	data := e.Get(ExtraLight)
	if len(data) < 16 {
		return Light{}, false
	}
	return Light{[4]uint8(data), floatAt(data[4:]), floatAt(data[8:]), floatAt(data[12:])}, true
}

// Flexible makes a prim bend in viewers.
type Flexible struct {
	Softness            uint8   // 0 to 3
	Tension, Drag, Wind float32 // 0 to 10
	Gravity             float32 // -10 to 10
	Force               mgl32.Vec3
}

// Bytes is the block for ExtraFlexible.
func (f Flexible) Bytes() []byte {
	tenths := func(v, most float32) uint8 { return uint8(mgl32.Clamp(v, 0, most)*10 + 0.5) }
	return AppendFloats([]byte{
		tenths(f.Tension, 10) | f.Softness&2<<6, tenths(f.Drag, 10) | f.Softness&1<<7,
		tenths(f.Gravity+10, 20), tenths(f.Wind, 10),
	}, f.Force[:]...)
}

// Flexible returns how the prim bends, if it does.
func (e ExtraParams) Flexible() (Flexible, bool) {
	data := e.Get(ExtraFlexible)
	if len(data) < 4 {
		return Flexible{}, false
	}
	f := Flexible{
		Softness: data[0]>>6&2 | data[1]>>7,
		Tension:  float32(data[0]&0x7f) / 10, Drag: float32(data[1]&0x7f) / 10,
		Gravity: float32(data[2])/10 - 10, Wind: float32(data[3]) / 10,
	}
	if len(data) >= 16 {
		f.Force = vectorAt(data[4:])
	}
	return f, true
}

// RenderMaterials gives each face's PBR material asset, or uuid.Nil.
type RenderMaterials [MaxFaces]uuid.UUID

// Bytes is the block for ExtraRenderMaterials.
func (m *RenderMaterials) Bytes() []byte {
	data := []byte{0}
	for face, id := range m {
		if id != uuid.Nil {
			data[0]++
			data = append(append(data, byte(face)), id[:]...)
		}
	}
	if data[0] == 0 {
		return nil
	}
	return data
}

// RenderMaterials returns the prim's PBR materials.
func (e ExtraParams) RenderMaterials() (m RenderMaterials) {
	data := e.Get(ExtraRenderMaterials)
	for at := 1; at+17 <= len(data); at += 17 {
		if face := data[at]; face < MaxFaces {
			m[face] = uuid.UUID(data[at+1:])
		}
	}
	return m
}

func floatAt(b []byte) float32 { return math.Float32frombits(le.Uint32(b)) }

func vectorAt(b []byte) mgl32.Vec3 { return mgl32.Vec3{floatAt(b), floatAt(b[4:]), floatAt(b[8:])} }

// AppendFloats writes numbers as viewers read them, little-endian.
func AppendFloats(dst []byte, numbers ...float32) []byte {
	for _, n := range numbers {
		dst = le.AppendUint32(dst, math.Float32bits(n))
	}
	return dst
}
