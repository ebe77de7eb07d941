package web

import (
	"fmt"
	"image"
	"slices"

	"github.com/skerry-grid/skerry/internal/atlas"
)

const (
	// The chart is a square of so many units, and from 4 to 512 cells.
	chartSide, minSpan, maxSpan = 1024, 4, 512
	// tilesAcross is the number of the viewers' map tiles that fill it.
	tilesAcross = 4
	// A first look takes in the regions that lie within so many cells of the oldest.
	nearby = 12
	// A region is outlined, and named, if it is at least so many units wide.
	outlinedFrom, namedFrom = 32, 128
	letterWidth             = 19 // units
	// listed is how many of the nearest regions each list beside the chart has.
	listed = 40
)

// A chart is the part of the map around a cell.
type chart struct {
	X, Y, Span  int // cells
	Tiles       []tile
	Plots       []plot
	Own, Others []place
}

// A square is placed in the chart's units, from its top left corner.
type square struct{ Left, Top, Side int }

type tile struct {
	square
	Path string
}

type plot struct {
	square
	Place place
	Label string
}

func cellsOf(r atlas.Region) image.Rectangle {
	return image.Rect(int(r.X), int(r.Y), int(r.X+r.Cells()), int(r.Y+r.Cells()))
}

func showMap(v *visit) (err error) {
	var c chart
	if c.Own, err = v.ownPlaces(); err != nil {
		return err
	}
	if c.Others, err = v.neighbours(); err != nil {
		return err
	}
	all := slices.Concat(c.Own, c.Others)
	if len(c.Own) > 0 {
		oldest, err := v.grid.Atlas.Default(v.ctx)
		if err != nil {
			return err
		}
		c.frame(oldest, all)
	}
	c.X, c.Y = v.number("x", c.X, atlas.MaxCell), v.number("y", c.Y, atlas.MaxCell)
	c.Span = spanOf(v.number("span", c.Span, maxSpan))
	c.draw(all)
	c.Own, c.Others = c.nearest(c.Own), c.nearest(c.Others)
	return render(v, "map", c)
}

// spanOf rounds up to a span that whole tiles fill.
func spanOf(cells int) int {
	span := minSpan
	for span < min(cells, maxSpan) {
		span *= 2
	}
	return span
}

func (c *chart) frame(oldest atlas.Region, all []place) {
	bounds := cellsOf(oldest)
	around := bounds.Inset(-nearby)
	for _, p := range all {
		if cells := cellsOf(p.Region); cells.Overlaps(around) {
			bounds = bounds.Union(cells)
		}
	}
	centre := bounds.Min.Add(bounds.Max).Div(2)
	c.X, c.Y, c.Span = centre.X, centre.Y, max(bounds.Dx(), bounds.Dy())
}

// draw asks only for the tiles that have land on them, since there are no others.
func (c *chart) draw(all []place) {
	area := image.Rect(c.X, c.Y, c.X, c.Y).Inset(-c.Span / 2)
	unit, step, zoom := chartSide/c.Span, c.Span/tilesAcross, 1
	for 1<<(zoom-1) < step {
		zoom++
	}
	squareOf := func(cells image.Rectangle) square {
		return square{(cells.Min.X - area.Min.X) * unit, (area.Max.Y - cells.Max.Y) * unit, cells.Dx() * unit}
	}
	for _, p := range all {
		cells := cellsOf(p.Region)
		seen := cells.Intersect(area)
		if seen.Empty() {
			continue
		}
		if at := squareOf(cells); at.Side >= outlinedFrom {
			c.Plots = append(c.Plots, plot{at, p, labelOf(p.Name, at.Side)})
		}
		for x := seen.Min.X / step * step; x < seen.Max.X; x += step {
			for y := seen.Min.Y / step * step; y < seen.Max.Y; y += step {
				t := tile{squareOf(image.Rect(x, y, x+step, y+step)), fmt.Sprintf("/map-%d-%d-%d-objects.jpg", zoom, x, y)}
				if !slices.Contains(c.Tiles, t) {
					c.Tiles = append(c.Tiles, t)
				}
			}
		}
	}
}

func (c *chart) nearest(places []place) []place {
	distance := func(p place) int {
		east, north := int(p.X+p.Cells()/2)-c.X, int(p.Y+p.Cells()/2)-c.Y
		return max(east, -east, north, -north)
	}
	slices.SortStableFunc(places, func(a, b place) int { return distance(a) - distance(b) })
	return places[:min(len(places), listed)]
}

func labelOf(name string, width int) string {
	letters, room := []rune(name), width/letterWidth-1
	if width < namedFrom {
		return ""
	} else if len(letters) > room {
		return string(letters[:room-1]) + "…"
	}
	return name
}

func chartAt(x, y, span int) string { return fmt.Sprintf("%smap?x=%d&y=%d&span=%d", root, x, y, span) }

// Moved returns the link to the chart that lies half a span away.
func (c chart) Moved(east, north int) string {
	return chartAt(c.X+east*c.Span/2, c.Y+north*c.Span/2, c.Span)
}

// Closer returns the link to a chart of half the span.
func (c chart) Closer() string { return chartAt(c.X, c.Y, c.Span/2) }

// Wider returns the link to a chart of twice the span.
func (c chart) Wider() string { return chartAt(c.X, c.Y, c.Span*2) }

// Chart returns the link to the chart around a place.
func (p place) Chart() string {
	return chartAt(int(p.X+p.Cells()/2), int(p.Y+p.Cells()/2), int(p.Cells())+2)
}
