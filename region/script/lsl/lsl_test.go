package lsl

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"pgregory.net/rapid"
)

func TestStoredValuesComeBackExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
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
	rapid.Check(t, func(t *rapid.T) {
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

func TestTheShortWayToASignificandAgreesWithTheLong(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := float64(rapid.Float32Range(0, 2e7).Draw(t, "x"))
		digits, exponent := significand(x)
		got, _ := strconv.ParseFloat(fmt.Sprint(digits, "e", exponent), 64)
		if want, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 6, 64), 64); got != want {
			t.Fatalf("%v gave %v, want %v", x, got, want)
		}
	})
}
