package meshtest

import (
	"image"
	"image/color"

	"github.com/skerry-grid/skerry/internal/jpeg2000"
)

// SculptedRamp is the texture of a sculpt that, as a plane, rises from its west edge to its east, and runs
// north from the bottom of the picture.
func SculptedRamp() []byte {
	const side = 64
	picture := image.NewRGBA(image.Rect(0, 0, side, side))
	for i := range side * side {
		east, north := uint8(i%side*255/(side-1)), uint8(255-i/side*255/(side-1))
		picture.SetRGBA(i%side, i/side, color.RGBA{east, north, east, 255})
	}
	return jpeg2000.Encode(picture)
}
