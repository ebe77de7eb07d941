package building_test

import (
	"testing"

	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/region/prim"
)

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
