package lsl

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"testing"
)

// FuzzCasts holds the casts from text to Go's own reading, wherever both read the whole text.
func FuzzCasts(f *testing.F) {
	for _, seed := range []string{"-12", "0x1F", "4294967296", "1.5e-3", "0x1.8p3", "0x.8p1", "-Infinity", " <1, .5e1, nan, 0x2>", "v 1 0.5 -0", "k x"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if want, err := strconv.ParseInt(text, 10, 32); err == nil && ParseInteger(text) != int32(want) {
			t.Errorf("%q is the integer %d", text, ParseInteger(text))
		}
		want, err := strconv.ParseFloat(text, 32)
		if err == nil && !strings.Contains(text, "_") && !math.IsNaN(want) && ParseFloat(text) != float32(want) {
			t.Errorf("%q is the float %v", text, ParseFloat(text))
		}
		var stored Value
		if stored.UnmarshalText([]byte(text)) != nil {
			stored = Key(ParseKey(text).String())
		}
		for _, v := range []Value{stored, Integer(ParseInteger(text)), Float(ParseFloat(text)), Vector(ParseVector(text)), Rotation(ParseRotation(text))} {
			var again Value
			first, _ := v.MarshalText()
			err := again.UnmarshalText(first)
			if second, _ := again.MarshalText(); err != nil || !bytes.Equal(first, second) {
				t.Errorf("%q became %q, %v", first, second, err)
			}
		}
	})
}
