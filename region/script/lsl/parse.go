package lsl

import (
	"math"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"
)

// Truncate casts a float to an integer. What does not fit becomes the lowest integer.
func Truncate[F float32 | float64](f F) int32 {
	if x := float64(f); x > math.MinInt32 && x < -math.MinInt32 {
		return int32(x)
	}
	return math.MinInt32
}

const (
	decimalDigits = "0123456789"
	hexDigits     = "0123456789abcdefABCDEF"
)

func skipSpace(s string) string {
	for s != "" && (s[0] == ' ' || s[0] >= '\t' && s[0] <= '\r') {
		s = s[1:]
	}
	return s
}

// skip returns the index of the first byte of s, from start on, that is not in set.
func skip(s string, start int, set string) int {
	for start < len(s) && (s[start]-'0' <= 9 || set != decimalDigits && strings.IndexByte(set, s[start]) >= 0) {
		start++
	}
	return start
}

func signLength(s string) int {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		return 1
	}
	return 0
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

// ParseInteger reads the decimal or hexadecimal number that s starts with. A
// number of more than 32 bits gives -1.
func ParseInteger(s string) int32 {
	s = skipSpace(s)
	base, start, set := 10, signLength(s), decimalDigits
	if hasPrefixFold(s, "0x") {
		base, start, set = 16, 2, hexDigits
	}
	digits := s[start:skip(s, start, set)]
	if digits == "" {
		return 0
	}
	n, err := strconv.ParseUint(digits, base, 32)
	if err != nil {
		return -1
	}
	if s[0] == '-' {
		n = -n
	}
	return int32(n)
}

// ParseFloat reads the number that s starts with.
func ParseFloat(s string) float32 {
	f, _, _ := scanFloat(s)
	return f
}

// scanFloat reads the longest prefix that C's strtod would.
func scanFloat(s string) (f float32, rest string, ok bool) {
	s = skipSpace(s)
	start := signLength(s)
	if f, length := scanShortDecimal(s[start:]); length > 0 {
		if s[0] == '-' {
			f = -f
		}
		return f, s[start+length:], true
	}
	for _, word := range [...]string{"infinity", "inf", "nan"} {
		if start < len(s) && s[start] > '9' && hasPrefixFold(s[start:], word) {
			x, _ := strconv.ParseFloat(word, 32)
			if s[0] == '-' {
				x = -x
			}
			return float32(x), s[start+len(word):], true
		}
	}
	set, exponentMark := decimalDigits, "e"
	if hasPrefixFold(s[start:], "0x") && skip(strings.TrimPrefix(s[start+2:], "."), 0, hexDigits) > 0 {
		start, set, exponentMark = start+2, hexDigits, "p"
	}
	end := skip(s, start, set)
	if end < len(s) && s[end] == '.' {
		end = skip(s, end+1, set)
	}
	if end == start || s[start:end] == "." {
		return 0, s, false
	}
	number := s[:end]
	if hasPrefixFold(s[end:], exponentMark) {
		digits := end + 1 + signLength(s[end+1:])
		if last := skip(s, digits, decimalDigits); last > digits {
			number = s[:last]
		}
	}
	rest = s[len(number):]
	if set == hexDigits && len(number) == end {
		number += "p0"
	}
	x, _ := strconv.ParseFloat(number, 32) // a number out of range comes back as an infinity
	return float32(x), rest, true
}

// scanShortDecimal reads a plain number of up to seven digits, or else gives the length 0. Both its
// digits and its power of ten are exact in a float32, so one division rounds it rightly.
func scanShortDecimal(s string) (f float32, length int) {
	var n uint32
	digits, point := 0, -1
	for ; length < len(s) && digits <= significantDigits; length++ {
		if b := s[length]; b-'0' <= 9 {
			n, digits = n*10+uint32(b-'0'), digits+1
		} else if b == '.' && point < 0 {
			point = digits
		} else if b|0x20 == 'e' || b|0x20 == 'x' {
			return 0, 0
		} else {
			break
		}
	}
	switch {
	case digits == 0 || digits > significantDigits:
		return 0, 0
	case point < 0:
		return float32(n), length
	}
	return float32(n) / float32(powersOfTen[digits-point]), length
}

// ParseVector reads "<x, y, z", or gives the zero vector.
func ParseVector(s string) mgl32.Vec3 {
	var v mgl32.Vec3
	if !scanComponents(s, v[:]) {
		return mgl32.Vec3{}
	}
	return v
}

// ParseRotation reads "<x, y, z, s", or gives the identity.
func ParseRotation(s string) mgl32.Quat {
	var q [4]float32
	if !scanComponents(s, q[:]) {
		return mgl32.QuatIdent()
	}
	return mgl32.Quat{V: mgl32.Vec3(q[:3]), W: q[3]}
}

func scanComponents(s string, components []float32) bool {
	before := byte('<')
	for i := range components {
		if s = skipSpace(s); s == "" || s[0] != before {
			return false
		}
		var ok bool
		if components[i], s, ok = scanFloat(s[1:]); !ok {
			return false
		}
		before = ','
	}
	return true
}

// ParseKey returns the id that s spells in the usual 36 characters, or else uuid.Nil.
func ParseKey(s string) uuid.UUID {
	if len(s) != len(NullKey) {
		return uuid.Nil
	}
	id, err := uuid.Parse(s)
	if err != nil {
		return uuid.Nil
	}
	return id
}
