// Package lsl holds the facts of the Linden Scripting Language: its types and
// values, the conversions between them, and the signatures of its functions,
// events and constants.
package lsl

import (
	"encoding/binary"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"
)

// Type is the type of a variable or an expression. The numbers are those of
// the language's own TYPE_ constants.
type Type uint8

const (
	TypeVoid Type = iota
	TypeInteger
	TypeFloat
	TypeString
	TypeKey
	TypeVector
	TypeRotation
	TypeList
)

var typeNames = [...]string{"void", "integer", "float", "string", "key", "vector", "rotation", "list"}

func (t Type) String() string { return typeNames[t] }

// IsText reports whether t is a string or a key.
func (t Type) IsText() bool { return t == TypeString || t == TypeKey }

// IsNumber reports whether t is an integer or a float.
func (t Type) IsNumber() bool { return t == TypeInteger || t == TypeFloat }

// AssignableTo reports whether a t is accepted, without a cast, where a target is wanted.
func (t Type) AssignableTo(target Type) bool {
	return t == target || t == TypeInteger && target == TypeFloat || t.IsText() && target.IsText()
}

// NullKey is the key that names nothing.
const NullKey = "00000000-0000-0000-0000-000000000000"

// Value is anything that a list can hold. It is immutable. The zero Value is void.
type Value struct {
	text string // also the packed components of a vector or a rotation
	bits uint32
	kind Type
}

// Integer, Float, String, Key, Vector and Rotation make a Value of that type.
func Integer(i int32) Value { return Value{kind: TypeInteger, bits: uint32(i)} }
func Float(f float32) Value { return Value{kind: TypeFloat, bits: math.Float32bits(f)} }
func String(s string) Value { return Value{kind: TypeString, text: s} }
func Key(s string) Value    { return Value{kind: TypeKey, text: s} }
func Vector(v mgl32.Vec3) Value {
	return pack(TypeVector, v[0], v[1], v[2])
}
func Rotation(q mgl32.Quat) Value {
	return pack(TypeRotation, q.V[0], q.V[1], q.V[2], q.W)
}

// ID makes a key.
func ID(id uuid.UUID) Value { return Key(id.String()) }

// Bool makes the integer TRUE or FALSE.
func Bool(b bool) Value { return Integer(Truth(b)) }

// Truth is 1 for true and 0 for false.
func Truth(b bool) int32 {
	if b {
		return 1
	}
	return 0
}

func pack(kind Type, components ...float32) Value {
	packed := make([]byte, 0, 16)
	for _, f := range components {
		packed = binary.LittleEndian.AppendUint32(packed, math.Float32bits(f))
	}
	return Value{kind: kind, text: string(packed)}
}

func (v Value) component(i int) float32 {
	return math.Float32frombits(binary.LittleEndian.Uint32([]byte(v.text[4*i : 4*i+4])))
}

// Content is the memory that v refers to: a text, or the components of a vector or a rotation, in little-endian order.
func (v Value) Content() string { return v.text }

// WithContent makes a Value of any type but a number from its Content.
func WithContent(t Type, content string) Value { return Value{kind: t, text: content} }

// Type returns the value's type.
func (v Value) Type() Type { return v.kind }

// Int casts to an integer. What has no such cast gives zero, here and in the
// other accessors.
func (v Value) Int() int32 {
	switch v.kind {
	case TypeInteger:
		return int32(v.bits)
	case TypeFloat:
		return Truncate(math.Float32frombits(v.bits))
	case TypeString, TypeKey:
		return ParseInteger(v.text)
	}
	return 0
}

// Float casts to a float.
func (v Value) Float() float32 {
	switch v.kind {
	case TypeInteger:
		return float32(int32(v.bits))
	case TypeFloat:
		return math.Float32frombits(v.bits)
	case TypeString, TypeKey:
		return ParseFloat(v.text)
	}
	return 0
}

// Vector casts to a vector.
func (v Value) Vector() mgl32.Vec3 {
	switch v.kind {
	case TypeVector:
		return mgl32.Vec3{v.component(0), v.component(1), v.component(2)}
	case TypeString, TypeKey:
		return ParseVector(v.text)
	}
	return mgl32.Vec3{}
}

// Rotation casts to a rotation.
func (v Value) Rotation() mgl32.Quat {
	switch v.kind {
	case TypeRotation:
		return mgl32.Quat{V: mgl32.Vec3{v.component(0), v.component(1), v.component(2)}, W: v.component(3)}
	case TypeString, TypeKey:
		return ParseRotation(v.text)
	}
	return mgl32.QuatIdent()
}

// String returns the text form that the value has as an element of a list.
func (v Value) String() string {
	if v.kind.IsText() {
		return v.text
	}
	return string(v.AppendText(make([]byte, 0, 64), ListDecimals))
}

// Equal reports whether two values have the same type and content. As in OpenSimulator, a key and a
// string are of one type. Unlike the == operator of the language, it finds NaN equal to itself.
func (v Value) Equal(w Value) bool {
	if v.kind.IsText() {
		return w.kind.IsText() && v.text == w.text
	}
	return v.kind == w.kind && (v.bits == w.bits || v.kind == TypeFloat) && v.sameContent(w)
}

func (v Value) sameContent(w Value) bool {
	switch v.kind {
	case TypeFloat:
		return v.bits == w.bits || v.Float() == w.Float()
	case TypeVector:
		return v.text == w.text || v.Vector() == w.Vector()
	case TypeRotation:
		return v.text == w.text || v.Rotation() == w.Rotation()
	}
	return v.text == w.text
}

// Zero returns what a variable of type t holds before it is assigned. t is not TypeList.
func Zero(t Type) Value {
	switch t {
	case TypeVector:
		return Vector(mgl32.Vec3{})
	case TypeRotation:
		return Rotation(mgl32.QuatIdent())
	}
	return Value{kind: t}
}

// ValueSize is the bytes that a Value takes besides its text.
const ValueSize = 24

// Size is the bytes that v counts towards a script's memory.
func (v Value) Size() int { return ValueSize + len(v.text) }
