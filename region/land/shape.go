package land

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/agent"
)

// Why land is not divided or joined.
const (
	ErrDivide         = agent.Refusal("To divide land, select a part of one parcel.")
	ErrJoin           = agent.Refusal("To join land, select two or more parcels that have the same owner.")
	ErrTooManyParcels = agent.Refusal("A region holds at most 4,096 parcels.")
)

// A Rect is an area in whole metres. Its east and north edges are outside it.
type Rect struct{ West, South, East, North int }

// Select returns the whole plots that a selection touches: at least one, and all in the region.
func (l *Land) Select(west, south, east, north float32) Rect {
	span := func(low, high float32) (from, to int) {
		from = l.plotOf(min(low, high))
		return from * PlotSize, (max(from, l.plotOf(max(low, high)-0.01)) + 1) * PlotSize
	}
	var r Rect
	r.West, r.East = span(west, east)
	r.South, r.North = span(south, north)
	return r
}

func (l *Land) eachPlot(r Rect, visit func(plot int)) {
	for y := r.South / PlotSize; y < r.North/PlotSize; y++ {
		for x := r.West / PlotSize; x < r.East/PlotSize; x++ {
			visit(y*l.side + x)
		}
	}
}

// Within returns the parcels that a selection touches, from the south-west.
func (l *Land) Within(r Rect) (parcels []*Parcel) {
	seen := make([]bool, len(l.parcels))
	l.eachPlot(r, func(plot int) {
		if id := l.idAt(plot); !seen[id] {
			seen[id], parcels = true, append(parcels, l.parcels[id])
		}
	})
	return parcels
}

func (d Draft) mayReshape(p *Parcel) error {
	if !d.Empowers(d.By, p, agent.MayReshapeLand) {
		return ErrNotYourLand
	} else if d.Estate.Flags&AllowParcelChanges == 0 && !d.Manages(d.By) {
		return ErrEstateForbids
	}
	return nil
}

// Divide makes a new parcel of a selection. It starts with the settings of the one it was part of.
func (d Draft) Divide(r Rect) error {
	touched := d.Within(r)
	whole := touched[0]
	if err := d.mayReshape(whole); err != nil {
		return err
	}
	if len(touched) > 1 || int(whole.Area) == (r.East-r.West)*(r.North-r.South) {
		return ErrDivide
	}
	part := *whole
	for part.ID = 1; d.Parcel(part.ID) != nil; {
		part.ID++
	}
	if part.ID > MaxParcels {
		return ErrTooManyParcels
	}
	part.Flags &^= ForSale
	d.put(&part)
	plots := make([]uint16, d.side*d.side)
	for plot := range plots {
		plots[plot] = d.idAt(plot)
	}
	d.eachPlot(r, func(plot int) { plots[plot] = uint16(part.ID) })
	d.plots = plots
	d.measure()
	for _, id := range []int32{whole.ID, part.ID} {
		if p := d.Parcel(id); !d.covers(p, p.Point) {
			d.own(p).Point = mgl32.Vec3{}
		}
	}
	return nil
}

// Join merges every parcel that a selection touches into the largest, whose settings remain.
func (d Draft) Join(r Rect) error {
	touched := d.Within(r)
	largest := slices.MaxFunc(touched, func(a, b *Parcel) int { return int(a.Area - b.Area) })
	if err := d.mayReshape(largest); err != nil {
		return err
	}
	if len(touched) < 2 || slices.ContainsFunc(touched, func(p *Parcel) bool { return p.Owner != largest.Owner }) {
		return ErrJoin
	}
	for _, p := range touched {
		d.parcels[p.ID] = nil
	}
	d.own(largest).Flags &^= ForSale
	d.plots = slices.Clone(d.plots)
	for plot, id := range d.plots {
		if d.parcels[id] == nil {
			d.plots[plot] = uint16(largest.ID)
		}
	}
	d.measure()
	return nil
}

// Nearest returns the point closest to from, at its height, on a parcel that suits.
func (l *Land) Nearest(from mgl32.Vec3, suits func(*Parcel) bool) (nearest mgl32.Vec3, found bool) {
	const margin = 0.5 // metres clear of the plot's edge
	least := float32(math.MaxFloat32)
	for p := range l.Parcels() {
		if !suits(p) {
			continue
		}
		l.eachPlot(p.Bounds, func(plot int) {
			west, south := float32(plot%l.side*PlotSize), float32(plot/l.side*PlotSize)
			dx := mgl32.Clamp(from[0], west+margin, west+PlotSize-margin) - from[0]
			dy := mgl32.Clamp(from[1], south+margin, south+PlotSize-margin) - from[1]
			if distance := dx*dx + dy*dy; distance < least && int32(l.idAt(plot)) == p.ID {
				least, nearest, found = distance, from.Add(mgl32.Vec3{dx, dy}), true
			}
		})
	}
	return nearest, found
}
