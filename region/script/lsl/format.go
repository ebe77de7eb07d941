package lsl

import (
	"bytes"
	"math"
	"slices"
	"strconv"
)

// A vector or a rotation shows fewer decimals when cast to a string than it
// does as an element of a list.
const (
	CastDecimals = 5
	ListDecimals = 6
)

const significantDigits = 7

// AppendText appends v's text form, with the given number of decimals for the
// components of a vector or a rotation.
func (v Value) AppendText(dst []byte, decimals int) []byte { return v.appendText(dst, decimals, true) }

// AppendUnrounded is AppendText for llList2CSV, which shows more than seven significant digits.
func (v Value) AppendUnrounded(dst []byte) []byte { return v.appendText(dst, ListDecimals, false) }

func (v Value) appendText(dst []byte, decimals int, rounded bool) []byte {
	switch v.kind {
	case TypeInteger:
		return AppendInteger(dst, int32(v.bits))
	case TypeFloat:
		return appendFloat(dst, v.Float(), ListDecimals, rounded)
	case TypeVector, TypeRotation:
		dst = append(dst, '<')
		for i := range len(v.text) / 4 {
			if i > 0 {
				dst = append(dst, ", "...)
			}
			dst = appendFloat(dst, v.component(i), decimals, rounded)
		}
		return append(dst, '>')
	}
	return append(dst, v.text...)
}

// IntegerLength is how many characters i has in decimal.
func IntegerLength(i int32) int {
	length, n := 1, int64(i)
	if n < 0 {
		length, n = 2, -n
	}
	for power := int64(10); power <= n; power *= 10 {
		length++
	}
	return length
}

// PutInteger fills dst with i in decimal, after zeros if there is room. Unlike strconv, it writes in place.
func PutInteger(dst []byte, i int32) {
	n := uint32(max(i, -i))
	for at := len(dst) - 1; at >= 0; at-- {
		rest := n / 10
		dst[at], n = byte('0'+n-10*rest), rest
	}
	if i < 0 {
		dst[0] = '-'
	}
}

// AppendInteger appends i in decimal.
func AppendInteger(dst []byte, i int32) []byte { return appendDigits(dst, i, IntegerLength(i)) }

func appendDigits(dst []byte, i int32, length int) []byte {
	from := len(dst)
	dst = slices.Grow(dst, length)[:from+length]
	PutInteger(dst[from:], i)
	return dst
}

// appendFloat rounds twice, as Second Life does: to seven significant digits,
// and then half away from zero to the decimals shown.
func appendFloat(dst []byte, f float32, decimals int, rounded bool) []byte {
	x := float64(f)
	if math.IsNaN(x) {
		return append(dst, "NaN"...)
	}
	negative := math.Signbit(x)
	if math.IsInf(x, 0) {
		if negative {
			dst = append(dst, '-')
		}
		return append(dst, "Infinity"...)
	}
	if !rounded {
		return strconv.AppendFloat(dst, x, 'f', decimals, 64)
	}
	digits, exponent := significand(math.Abs(x))
	if excess := -exponent - decimals; excess > 0 {
		divisor := powersOfTen[min(excess, significantDigits+1)]
		digits, exponent = (digits+divisor/2)/divisor, -decimals
	}
	if negative && (digits != 0 || x == 0) {
		dst = append(dst, '-')
	}
	if exponent >= 0 {
		return appendDigits(append(appendDigits(AppendInteger(dst, int32(digits)), 0, exponent), '.'), 0, decimals)
	}
	unit := powersOfTen[-exponent]
	return appendDigits(append(AppendInteger(dst, int32(digits/unit)), '.'), int32(digits%unit*powersOfTen[decimals+exponent]), decimals)
}

var powersOfTen = [...]uint32{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}

// significand rounds x, which is not negative, to digits * 10^exponent.
func significand(x float64) (digits uint32, exponent int) {
	if x == 0 {
		return 0, -1
	}
	// A float32 times a power of ten up to 10^10 is exact in a float64.
	for scale := 1.0; x < 1e7 && exponent >= -10; scale, exponent = scale*10, exponent-1 {
		if x*scale >= 1e6 {
			return uint32(math.RoundToEven(x * scale)), exponent
		}
	}
	text := strconv.AppendFloat(make([]byte, 0, 24), x, 'e', significantDigits-1, 64)
	mark := bytes.IndexByte(text, 'e')
	for _, c := range text[:mark] {
		if c != '.' {
			digits = digits*10 + uint32(c-'0')
		}
	}
	exponent, _ = strconv.Atoi(string(text[mark+1:]))
	return digits, exponent - (significantDigits - 1)
}
