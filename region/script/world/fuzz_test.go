package world_test

import (
	"strings"
	"testing"

	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/region/script/compiler"
)

// ruleLists are those that the table does not have.
var ruleLists = []string{
	`llParticleSystem([0, 3, 1, <1, 0, 0>, 2, 0.5, 5, <1, 1, 0>, 7, 2.5, 8, <0, 0, 1>, 9, 2, 12, "Picture", 13, 0.1, 15, 4, 17, 1.5, 20, llGetKey(), 24, 7, 26, 0.5]);`,
	`llSetKeyframedMotion([<0, 0, 1>, <0, 0, 1, 1>, 0.2, <1, 0, 0>, <0, 0, 0, 1>, 0.3], [1, 2, 2, 3]);`,
	`llSetStatus(1, 1); llSetVehicleType(2); llSetVehicleFloatParam(24, 1.5); llSetVehicleVectorParam(18, <1, 0, 0>); llSetVehicleRotationParam(44, <0, 0, 0, 1>);`,
	`llSetStatus(1, 1); llSetPrimitiveParams([30, 2, 31, 15, 1000.0, 0.5, 0.5, 1.0]); llSetHoverHeight(2.0, 1, 0.5); llMoveToTarget(<128, 128, 45>, 0.5);`,
	`llCastRay(<128, 120, 50>, <128, 129, 10>, [0, 0, 1, 1, 2, 7, 3, 4]); llCastRay(<120, 128, 40>, <140, 128, 40>, []);`,
	`llSetEnvironment(<-1, -1, 0>, [0, <1, 1, 1>, 6, 5.0, 0.5, 14, <0, 0, 0, 1>, 1.0, <1, 1, 1>, 19, "Picture", 106, <1, 1, 0>, <0, 1, 0>]); llGetEnvironment(<-1, -1, 0>, [2, 8, 101]);`,
	`llHTTPRequest("http://a.example:80/b?c", [0, "POST", 1, "text/plain;charset=utf-8", 2, 4096, 3, 1, 5, "X-A", "b", 7, "c", 8, "text/html", 9, 1], "d");`,
	`llSetPrimitiveParams([36, 0, "Picture", <1, 1, 0>, <0, 0, 0>, 0.5, <1, 1, 1>, 51, 9, 37, 1, "Picture", <1, 1, 0>, <0, 0, 0>, 0.5, 38, 1, 2, 128]);`,
	`llSetPrimitiveParams([17, 0, "Picture", <1, 1, 0>, <0, 0, 0>, 0.5, 34, 0, 33, <128, 128, 41>, 29, <0, 0, 1, 1>, 32, <0, 0, 1>, 1.0, 1.0, 35, <0.2, 0.8, 0>]);`,
	`llParcelMediaCommandList([4, "Picture", 5, "http://a.example/", 6, 1.5, 10, "text/html", 11, 64, 64, 2]); llParcelMediaQuery([5, 11]);`,
}

// FuzzRules holds that no list of rules, and no other argument, breaks the server or the object.
func FuzzRules(f *testing.F) {
	for line := range strings.Lines(strings.TrimSpace(table)) {
		code, _, _ := strings.Cut(line, " => ")
		f.Add(showing(code))
	}
	for _, code := range ruleLists {
		if _, mistakes := compiler.Compile(entry(code)); mistakes != nil {
			f.Fatal(code, mistakes)
		}
		f.Add(code)
	}
	numbers := strings.NewReplacer("NaN", `(float)"nan"`, "Infinity", `(float)"inf"`)
	f.Fuzz(func(t *testing.T, code string) {
		source := entry(numbers.Replace(verify.Awkward(code)))
		if _, mistakes := compiler.Compile(source); mistakes == nil {
			r := newRig(t)
			onlooker := r.enter(r.Owner, 126)
			r.expectSound(source, r.build(source), onlooker)
		}
	})
}
