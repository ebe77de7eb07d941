package building_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/region/prim"
)

func TestAFacesOverrideHasAtMost1024Bytes(t *testing.T) {
	text := strings.NewReplacer("$", `{"index":0,"extensions":{"KHR_texture_transform":{"offset":[#,#],"scale":[#,#],"rotation":#}}}`).Replace(
		`{"textures":[{"source":0}],"images":[{"uri":"ffffffff-ffff-ffff-ffff-ffffffffffff"}],"materials":[{"alphaMode":"MASK","alphaCutoff":#,"doubleSided":true,
		"emissiveFactor":[#,#,#],"emissiveTexture":$,"normalTexture":$,"pbrMetallicRoughness":{"baseColorFactor":[#,#,#,#],"metallicFactor":#,"roughnessFactor":#,
		"baseColorTexture":$,"metallicRoughnessTexture":$}}]}`)
	// One number grows by a digit at a time, and the others are as long as any can be.
	parse := func(digits int) (string, error) {
		filled := strings.Replace(text, "#", fmt.Sprint(1+math.Ldexp(1, -1-digits)), 1)
		return building.ParseOverride(strings.ReplaceAll(filled, "#", "-1.1754944e-38"))
	}
	room := 1024 - len(verify.Must(parse(0))(t))
	verify.Equal(t, "the bytes", len(verify.Must(parse(room))(t)), 1024)
	if _, err := parse(room + 1); err == nil || !strings.Contains(err.Error(), "too large") {
		t.Errorf("one more gets %v", err)
	}
}

func FuzzParseOverride(f *testing.F) {
	f.Add(`{"materials":[{"alphaMode":"MASK","alphaCutoff":0.25,"emissiveFactor":[1,0,0],"emissiveTexture":{"index":0}}],
		"textures":[{"source":0}],"images":[{"uri":"ffffffff-ffff-ffff-ffff-ffffffffffff"}]}`)
	f.Add(`{"materials":[{"normalTexture":{"index":7,"extensions":{"KHR_texture_transform":{"scale":[1,2,3],"rotation":3}}}}]}`)
	f.Fuzz(func(t *testing.T, gltf string) {
		override, err := building.ParseOverride(verify.Awkward(gltf))
		if err != nil || override == "" {
			return
		}
		if value, err := llsd.ParseNotation([]byte(override)); err != nil || len(llsd.AsMap(value)) == 0 || len(override) > prim.MaxOverride {
			t.Errorf("viewers cannot read %q: %v", override, err)
		}
	})
}
