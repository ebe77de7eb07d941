package lsl

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"

	"github.com/skerry-grid/skerry/internal/verify/property"
)

func TestStoredValuesComeBackExactly(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		f, text := rapid.Float32().Draw(t, "float"), rapid.String().Draw(t, "text")
		v := mgl32.Vec3{f, float32(math.Inf(-1)), 0}
		for _, value := range []Value{
			Integer(rapid.Int32().Draw(t, "integer")), Float(f), String(text), Key(text), Vector(v), Rotation(mgl32.Quat{V: v, W: -f}),
		} {
			stored, _ := value.MarshalText()
			var back Value
			if err := back.UnmarshalText(stored); err != nil || back != value {
				t.Fatalf("%q came back as %v, %v", stored, back, err)
			}
		}
	})
}

func TestGrowingInPlaceNeverChangesAnotherList(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		lists, models := []List{nil}, []List{nil}
		for i := range int32(30) {
			from := rapid.IntRange(0, len(lists)-1).Draw(t, "list")
			longer := lists[from]
			if !longer.HasRoom(1) {
				longer = slices.Clip(longer)
			}
			longer = append(longer, Integer(i))
			lists, models = append(lists, longer), append(models, slices.Concat(models[from], List{Integer(i)}))
		}
		if !slices.EqualFunc(lists, models, slices.Equal) {
			t.Fatal(lists, models)
		}
	})
}

func TestTheTablesAreWellFormed(t *testing.T) {
	for _, f := range Functions() {
		if slices.Contains(f.Params, TypeVoid) {
			t.Error(f)
		}
	}
	if eof, _ := Constant("EOF"); eof != String("\n\n\n") {
		t.Errorf("EOF is %q", eof)
	}
}

func TestTheShortWaysWithNumbersAgreeWithGo(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`-?[0-9]{1,8}(\.[0-9]{0,8})?(e-?[0-9])?`).Draw(t, "text")
		if want, _ := strconv.ParseFloat(text, 32); math.Float32bits(ParseFloat(text+", 1")) != math.Float32bits(float32(want)) {
			t.Fatalf("%s gave %v", text, ParseFloat(text))
		}
		if i := rapid.Int32().Draw(t, "integer"); Integer(i).String() != fmt.Sprint(i) {
			t.Fatalf("%d gave %v", i, Integer(i))
		}
		// Such a number has no digit to lose in either rounding. From 8.4 up, a float may lack the seventh.
		x := float64(rapid.OneOf(rapid.IntRange(-8300, -1000), rapid.IntRange(-8, 8), rapid.IntRange(1000, 8300)).Draw(t, "digits")) * math.Pow10(rapid.IntRange(-6, 30).Draw(t, "exponent"))
		shown := Float(float32(x)).String()
		if back, _ := strconv.ParseFloat(shown, 64); math.Abs(back-x) > 1e-12*math.Abs(x) || shown[len(shown)-7] != '.' {
			t.Fatalf("%v gave %s", x, shown)
		}
	})
}

func TestTheShortWayToASignificandAgreesWithTheLong(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		x := float64(rapid.Float32Range(0, 2e7).Draw(t, "x"))
		digits, exponent := significand(x)
		got, _ := strconv.ParseFloat(fmt.Sprint(digits, "e", exponent), 64)
		if want, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 6, 64), 64); got != want {
			t.Fatalf("%v gave %v, want %v", x, got, want)
		}
	})
}
