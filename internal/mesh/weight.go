package mesh

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// DownloadWeight is Second Life's measure of what a mesh of some size costs to draw: the bytes of
// each level of detail, by the share of a region from which that level is seen.
func DownloadWeight(data []byte, size mgl32.Vec3) (float64, error) {
	const (
		regionArea          = 102_944 // m² in the circle around a region
		overhead, leastSize = 384, 16 // bytes of a level
		maxHeader           = 4096    // bytes, which is what viewers read of it
		weightPerByte       = 15_000.0 / 250_000 / 16
	)
	a, err := open(data[:min(len(data), maxHeader)])
	if err != nil {
		return 0, err
	}
	var weight, nearer float64
	var bytes int32
	// A level gives way to the next at a distance of so many radii.
	for i, radii := range [...]float64{1 / 0.24, 1 / 0.06, 1 / 0.03, math.Inf(1)} {
		if own := a.header.Map(levels[i]).Int("size"); own > 0 {
			bytes = own
		}
		distance := radii * max(float64(size.Len())/2, 0.001)
		within := min(math.Pi*distance*distance, regionArea)
		weight += (within - nearer) / regionArea * float64(max(bytes-overhead, leastSize)) * weightPerByte
		nearer = within
	}
	return weight, nil
}
