package prim

import (
	"math"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
)

// Limits on what residents build.
const (
	MaxLinked      = 1024   // prims in an object
	MaxContents    = 10_000 // items in an object
	MaxName        = 63     // bytes
	MaxDescription = 127
	MaxText        = 254
	MinScale       = 0.001 // metres
	MaxScale       = 256
	MaxOffset      = 1024 // metres from a prim to its root
	MaxFaces       = 45
	MaxAttachments = 38 // objects on one avatar
	LastPoint      = 55 // of the attachment points, which start at 1
)

// Limits on what is read from outside.
const (
	MaxXML           = 64 << 20 // bytes in one document
	maxXMLDepth      = 64
	maxXMLParts      = 2 << 20 // elements and attributes
	maxXMLThings     = 1 << 16 // prims and items; whole ones reach the other limits first
	maxTextureEntry  = 4095    // the viewer's buffer
	maxExtraParams   = 255     // an object update has one byte for their length
	maxShortField    = 255
	maxImportedScale = 65536 // metres; other grids hold prims far larger than can be built here
)

// Cut shortens text to at most limit bytes, at the end of a character, and drops any NUL.
func Cut(text string, limit int) string {
	if len(text) > limit {
		text = strings.Clone(text[:limit]) // or else it would keep the whole in memory
	}
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), "")
}

// Finite reports whether no number is NaN or infinite.
func Finite(numbers ...float32) bool {
	for _, n := range numbers {
		if !(n >= -math.MaxFloat32 && n <= math.MaxFloat32) {
			return false
		}
	}
	return true
}

// ClampScale brings a finite size within what can be built.
func ClampScale(scale mgl32.Vec3) mgl32.Vec3 { return clampVector(scale, MinScale, MaxScale) }

// ClampOffset brings a finite offset from a root within what can be built.
func ClampOffset(offset mgl32.Vec3) mgl32.Vec3 { return clampVector(offset, -MaxOffset, MaxOffset) }

func clampVector(v mgl32.Vec3, low, high float32) mgl32.Vec3 {
	return mgl32.Vec3{mgl32.Clamp(v[0], low, high), mgl32.Clamp(v[1], low, high), mgl32.Clamp(v[2], low, high)}
}

// Unit makes a rotation of any four numbers: the identity if they mean none.
func Unit(q mgl32.Quat) mgl32.Quat {
	length := q.Len()
	switch {
	case !Finite(length) || length < 1e-6:
		return mgl32.QuatIdent()
	case mgl32.Abs(length-1) < 1e-5:
		return q
	}
	return q.Scale(1 / length)
}
