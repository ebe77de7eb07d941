package llsd

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"
)

// The As functions convert as leniently as a viewer does, and give zero where there is no conversion.

// AsBool is true for a number other than zero and for text that is not empty.
func AsBool(v Value) bool {
	switch v := v.(type) {
	case Boolean:
		return bool(v)
	case Integer:
		return v != 0
	case Real:
		return v != 0 && !math.IsNaN(float64(v))
	case String:
		return v != ""
	case Array:
		return len(v) > 0
	case Map:
		return len(v) > 0
	}
	return false
}

// AsReal converts a number, a boolean, a date or text. The result may be infinite or NaN.
func AsReal(v Value) float64 {
	switch v := v.(type) {
	case Real:
		return float64(v)
	case Integer:
		return float64(v)
	case Date:
		return float64(v)
	case Boolean:
		if v {
			return 1
		}
	case String:
		number, _ := strconv.ParseFloat(strings.TrimSpace(string(v)), 64) // zero if it is no number
		return number
	}
	return 0
}

// AsInt is AsReal without the fraction. Numbers from 2^31 to 2^32 wrap, since some clients
// write permission masks unsigned.
func AsInt(v Value) int32 {
	if number := AsReal(v); number >= math.MinInt32 && number <= math.MaxUint32 {
		return int32(int64(number))
	}
	return 0
}

// AsU32 reads the form that U32 writes, or else an integer.
func AsU32(v Value) uint32 {
	if bytes := AsBinary(v); len(bytes) == 4 {
		return binary.BigEndian.Uint32(bytes)
	}
	return uint32(AsInt(v))
}

// AsU64 reads the form that U64 writes, or else what AsU32 does.
func AsU64(v Value) uint64 {
	if bytes := AsBinary(v); len(bytes) == 8 {
		return binary.BigEndian.Uint64(bytes)
	}
	return uint64(AsU32(v))
}

// AsString converts anything but bytes and containers.
func AsString(v Value) string {
	switch v := v.(type) {
	case String:
		return string(v)
	case URI:
		return string(v)
	case UUID:
		return uuid.UUID(v).String()
	case Integer:
		return strconv.Itoa(int(v))
	case Real:
		return string(appendReal(nil, float64(v)))
	case Date:
		return v.text()
	case Boolean:
		if v {
			return "true"
		}
	}
	return ""
}

// AsUUID converts an id or its text.
func AsUUID(v Value) uuid.UUID {
	switch v := v.(type) {
	case UUID:
		return uuid.UUID(v)
	case String:
		if id, err := uuid.Parse(string(v)); err == nil {
			return id
		}
	}
	return uuid.Nil
}

// AsBinary is nil for any other type.
func AsBinary(v Value) []byte { bytes, _ := v.(Binary); return bytes }

// AsArray is nil for any other type.
func AsArray(v Value) Array { array, _ := v.(Array); return array }

// AsMap is nil for any other type.
func AsMap(v Value) Map { m, _ := v.(Map); return m }

// Has reports whether the key is there, even with an undefined value.
func (m Map) Has(key string) bool { _, has := m[key]; return has }

// Bool is AsBool of a member.
func (m Map) Bool(key string) bool { return AsBool(m[key]) }

// Int is AsInt of a member.
func (m Map) Int(key string) int32 { return AsInt(m[key]) }

// U32 is AsU32 of a member.
func (m Map) U32(key string) uint32 { return AsU32(m[key]) }

// U64 is AsU64 of a member.
func (m Map) U64(key string) uint64 { return AsU64(m[key]) }

// Real is AsReal of a member.
func (m Map) Real(key string) float64 { return AsReal(m[key]) }

// Text is AsString of a member.
func (m Map) Text(key string) string { return AsString(m[key]) }

// UUID is AsUUID of a member.
func (m Map) UUID(key string) uuid.UUID { return AsUUID(m[key]) }

// Binary is AsBinary of a member.
func (m Map) Binary(key string) []byte { return AsBinary(m[key]) }

// Array is AsArray of a member.
func (m Map) Array(key string) Array { return AsArray(m[key]) }

// Map is AsMap of a member.
func (m Map) Map(key string) Map { return AsMap(m[key]) }

// At is an element, or undefined past either end.
func (a Array) At(i int) Value {
	if i < 0 || i >= len(a) {
		return nil
	}
	return a[i]
}

// Float is the part of a vector at i.
func (a Array) Float(i int) float32 { return float32(AsReal(a.At(i))) }

// Vector is the first three elements, each as by Float.
func (a Array) Vector() mgl32.Vec3 { return mgl32.Vec3{a.Float(0), a.Float(1), a.Float(2)} }

func appendReal(dst []byte, number float64) []byte {
	switch {
	case math.IsNaN(number):
		return append(dst, "nan"...)
	case math.IsInf(number, 1):
		return append(dst, "inf"...)
	case math.IsInf(number, -1):
		return append(dst, "-inf"...)
	}
	return strconv.AppendFloat(dst, number, 'g', -1, 64)
}
