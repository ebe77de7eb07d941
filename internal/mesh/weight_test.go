package mesh

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/llsd"
)

func TestTheDownloadWeightRunsFromTheCoarsestLevelToTheFinest(t *testing.T) {
	triangles := func(n llsd.Integer) llsd.Map { return llsd.Map{"size": 384 + 16*n} }
	data := llsd.AppendBinary(nil, llsd.Map{"high_lod": triangles(10_000), "low_lod": triangles(100)})
	// At a radius of 6 m the two finer levels are seen within 100 m, which is 30.5% of the area.
	for side, want := range map[float32]float64{0.001: 6, 12: 187.3, 200: 600} {
		if got, err := DownloadWeight(data, mgl32.Vec3{side}); err != nil || math.Abs(got-want) > 0.1 {
			t.Errorf("at %v m the weight is %v, want %v (%v)", side, got, want, err)
		}
	}
}
