package drawing

import (
	"image"
	"image/color"
	"image/draw"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"golang.org/x/image/vector"
)

const (
	// maxWork bounds one drawing to about a second. It is in pixels that shapes' bounds cover.
	maxWork = 100 << 20
	// cornerWork is what each corner of a shape counts for.
	cornerWork = 64
)

type (
	point   = mgl32.Vec2
	polygon = []point
)

// A canvas fills polygons. Those that turn opposite ways cancel where they overlap.
type canvas struct {
	picture          *image.RGBA
	plain, transform mgl32.Mat3 // to pixels
	colour           color.NRGBA
	raster           vector.Rasterizer
	work             int
}

func newCanvas(o Order) *canvas {
	side := o.side()
	c := &canvas{picture: image.NewRGBA(image.Rect(0, 0, side, side)), colour: color.NRGBA{A: 255}}
	c.plain = mgl32.Scale2D(float32(side)/float32(o.width), float32(side)/float32(o.height))
	c.transform = c.plain
	draw.Draw(c.picture, c.picture.Rect, image.NewUniform(o.background), image.Point{}, draw.Src)
	return c
}

func (c *canvas) fill(shapes ...polygon) {
	var bounds image.Rectangle
	for i, shape := range shapes {
		if c.work += cornerWork * len(shape); c.work > maxWork {
			return
		}
		shapes[i] = c.place(shape)
		for _, p := range shapes[i] {
			bounds = bounds.Union(image.Rect(int(p[0]), int(p[1]), int(p[0])+1, int(p[1])+1))
		}
	}
	bounds = bounds.Intersect(c.picture.Rect)
	if c.work += bounds.Dx() * bounds.Dy(); bounds.Empty() {
		return
	}
	c.raster.Reset(bounds.Dx(), bounds.Dy())
	corner := point{float32(bounds.Min.X), float32(bounds.Min.Y)}
	for _, shape := range shapes {
		for i, p := range shape {
			if c.work += int(p.Sub(shape[(i+1)%len(shape)]).Len()); c.work > maxWork {
				return
			} else if p = p.Sub(corner); i == 0 {
				c.raster.MoveTo(p[0], p[1])
			} else {
				c.raster.LineTo(p[0], p[1])
			}
		}
		c.raster.ClosePath()
	}
	c.raster.Draw(c.picture, bounds, image.NewUniform(c.colour), image.Point{})
}

// place returns, in pixels, the part of a shape that is on the picture. The rasterizer's time grows
// with the length of a side, seen or not.
func (c *canvas) place(shape polygon) (placed polygon) {
	const far = 1e9
	for _, p := range shape {
		if p = c.transform.Mul3x1(p.Vec3(1)).Vec2(); !(p.Len() < far) {
			return nil
		}
		placed = append(placed, p)
	}
	for axis := range 2 {
		placed = clip(clip(placed, axis, 0, 1), axis, float32(c.picture.Rect.Dx()), -1)
	}
	return placed
}

// clip keeps the part of a shape that is on one side of a limit: above it if side is 1.
func clip(shape polygon, axis int, limit, side float32) (kept polygon) {
	for i, from := range shape {
		to := shape[(i+1)%len(shape)]
		here, there := side*(from[axis]-limit), side*(to[axis]-limit)
		if here >= 0 {
			kept = append(kept, from)
		}
		if here >= 0 != (there >= 0) {
			crossing := from.Add(to.Sub(from).Mul(here / (here - there)))
			crossing[1-axis] = mgl32.Clamp(crossing[1-axis], min(from[1-axis], to[1-axis]), max(from[1-axis], to[1-axis]))
			crossing[axis] = limit
			kept = append(kept, crossing)
		}
	}
	return kept
}

func rectangle(corner, size point) polygon {
	return polygon{corner, corner.Add(point{size[0], 0}), corner.Add(size), corner.Add(point{0, size[1]})}
}

// ellipse fills a rectangle.
func ellipse(corner, size point) polygon {
	shape := make(polygon, min(12+int(size.Len()/4), 128))
	for i := range shape {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(len(shape)))
		shape[i] = corner.Add(point{size[0] * float32(1+cos) / 2, size[1] * float32(1+sin) / 2})
	}
	return shape
}

func line(from, to point, width float32) []polygon {
	if from == to {
		return nil
	}
	ahead := to.Sub(from).Normalize().Mul(width / 2)
	across := point{-ahead[1], ahead[0]}
	return []polygon{{from.Sub(across), to.Sub(across), to.Add(across), from.Add(across)}}
}

// outline has round corners.
func outline(shape polygon, width float32) (parts []polygon) {
	const mostCorners = 10_000
	shape = shape[:min(len(shape), mostCorners)]
	for i, from := range shape {
		parts = append(append(parts, line(from, shape[(i+1)%len(shape)], width)...), ellipse(from.Sub(point{width / 2, width / 2}), point{width, width}))
	}
	return parts
}
