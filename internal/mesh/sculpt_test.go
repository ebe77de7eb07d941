package mesh

import (
	"image"
	"image/color"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/jpeg2000"
	"github.com/skerry-grid/skerry/internal/mesh/meshtest"
	"github.com/skerry-grid/skerry/internal/verify"
)

func TestASculptsEdgesAreJoinedByItsType(t *testing.T) {
	const plane, inverted = 3, 64
	type corners = [4]mgl32.Vec3 // the first and last points of the first and last rows
	const h = 0.5
	flat := corners{{-h, -h, -h}, {h, -h, h}, {-h, h, -h}, {h, h, h}}
	for sculptType, want := range map[uint8]corners{
		plane:            flat,
		plane | inverted: flat,
		plane | mirrored: {{h, -h, -h}, {-h, -h, h}, {h, h, -h}, {-h, h, h}},
		asCylinder:       {flat[0], flat[0], flat[2], flat[2]},
		asTorus:          {flat[0], flat[0], flat[0], flat[0]},
		asSphere:         {{0, -h, 0}, {0, -h, 0}, {0, h, 0}, {0, h, 0}},
	} {
		c := verify.Must(ReadSculpt(meshtest.SculptedRamp(), sculptType))(t)
		verify.Equal(t, "triangles", len(c.Triangles)/3, 2048)
		for i, place := range [4]int{0, 32, 32 * 33, 33*33 - 1} {
			if c.Hull[place].Sub(want[i]).Len() > 0.03 {
				t.Errorf("of type %d, corner %d is at %v, want %v", sculptType, i, c.Hull[place], want[i])
			}
		}
	}
}

func TestASculptHasTheCellsThatViewersDraw(t *testing.T) {
	for size, want := range map[[2]int][2]int{
		{64, 64}: {32, 32}, {256, 256}: {32, 32}, {16, 16}: {8, 8}, {32, 128}: {16, 64}, {8, 512}: {4, 256}, {128, 64}: {46, 22}, {1, 1}: {4, 1},
	} {
		columns, rows := cellsOf(size[0], size[1])
		verify.Equal(t, "columns and rows", [2]int{columns, rows}, want)
	}
}

func painted(side int, colour func() color.RGBA) []byte {
	picture := image.NewRGBA(image.Rect(0, 0, side, side))
	for i := range side * side {
		picture.SetRGBA(i%side, i/side, colour())
	}
	return jpeg2000.Encode(picture)
}

func TestAPlainTextureIsNoSculpt(t *testing.T) {
	_, err := ReadSculpt(painted(64, func() color.RGBA { return color.RGBA{9, 9, 9, 255} }), asSphere)
	verify.Equal(t, "the answer", err, errNoSurface)
}

func BenchmarkReadSculpt(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	noise := func() color.RGBA {
		return color.RGBA{uint8(random.Uint32()), uint8(random.Uint32()), uint8(random.Uint32()), 255}
	}
	for name, texture := range map[string][]byte{"usual": meshtest.SculptedRamp(), "largest": painted(1024, noise)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				verify.Must(ReadSculpt(texture, asSphere))(b)
			}
		})
	}
}
