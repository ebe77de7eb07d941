package mesh

import (
	"errors"
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/jpeg2000"
)

// The low bits of a sculpt's type say which of its edges are joined.
const (
	stitching, mirrored           = 7, 128
	asSphere, asTorus, asCylinder = 1, 2, 4
)

const (
	// sculptPixels is the most that is read of a sculpt's texture. One that has more is read at a coarser level.
	sculptPixels = 256 * 256
	// Viewers draw at most sculptCells, and draw a ball instead of a surface whose area is out of bounds.
	sculptCells, leastArea, mostArea = 32 * 32, 0.002, 384
)

var errNoSurface = errors.New("the texture describes no surface that viewers draw")

// ReadSculpt gives the surface that viewers draw for a sculpt from near by. Each colour in its texture is a point.
func ReadSculpt(texture []byte, sculptType uint8) (c Collision, _ error) {
	picture, err := jpeg2000.Decode(texture, sculptPixels)
	if err != nil {
		return c, err
	}
	columns, rows := cellsOf(picture.Rect.Dx(), picture.Rect.Dy())
	for row := range rows + 1 {
		for column := range columns + 1 {
			c.Hull = append(c.Hull, pointAt(picture, column*picture.Rect.Dx()/columns, row*picture.Rect.Dy()/rows, sculptType))
		}
	}
	var area float32
	for cell := range rows * columns {
		below := c.Hull[cell+cell/columns:]
		above := below[columns+1:]
		for _, t := range [2][3]mgl32.Vec3{{below[0], above[1], above[0]}, {below[0], below[1], above[1]}} {
			c.Triangles, area = append(c.Triangles, t[:]...), area+t[1].Sub(t[0]).Cross(t[2].Sub(t[0])).Len()/2
		}
	}
	if area < leastArea || area > mostArea {
		return Collision{}, errNoSurface
	}
	return c, nil
}

// cellsOf keeps the texture's proportions, with at most one cell for four pixels.
func cellsOf(width, height int) (columns, rows int) {
	const least = 4
	cells := min(width*height/4, sculptCells)
	rows = max(int(math.Sqrt(float64(cells*height)/float64(width))), least)
	columns = max(cells/rows, least)
	return columns, max(cells/columns, 1)
}

// pointAt counts y from the bottom. Both x and y run to one past the picture, which is the seam.
func pointAt(picture *image.NRGBA, x, y int, sculptType uint8) mgl32.Vec3 {
	width, height, joined := picture.Rect.Dx(), picture.Rect.Dy(), sculptType&stitching
	if joined == asSphere && y%height == 0 {
		x = width / 2
	} else if joined == asSphere || joined == asTorus || joined == asCylinder {
		x %= width
	}
	if joined == asTorus {
		y %= height
	}
	colour := picture.NRGBAAt(min(x, width-1), max(height-1-y, 0))
	if sculptType&mirrored != 0 {
		colour.R = 255 - colour.R
	}
	return mgl32.Vec3{float32(colour.R)/255 - 0.5, float32(colour.G)/255 - 0.5, float32(colour.B)/255 - 0.5}
}
