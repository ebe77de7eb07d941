// Package land is who owns which part of a region and what they allow there: its parcels and its
// estate settings. It knows nothing of packets or SQL.
//
// A Land never changes once it is shared, so any goroutine may read it. Edit makes the next one.
package land

import (
	"iter"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
)

const (
	// PlotSize is the side of the squares that parcels are made of, in metres.
	PlotSize = 4
	// MaxParcels is how many parcels a region may have.
	MaxParcels = 4096
	// maxSkyBytes bounds the day cycles of a region and all its parcels together.
	maxSkyBytes = 16 << 20
)

// ErrTooManySkies refuses one more day cycle to a region that is full of them.
const ErrTooManySkies = agent.Refusal("This region has no room for more day cycles.")

// Land is the parcels and estate of one region.
type Land struct {
	Region atlas.Region
	Estate Estate
	// Revision counts the edits that made this land of a fresh one.
	Revision int64

	parcels []*Parcel // by ID; unused IDs hold nil
	// plots has each plot's parcel ID, row by row from the south-west. It is nil while the first
	// parcel covers the region, and is replaced rather than written to.
	plots []uint16
	side  int // plots
}

// New returns a fresh region's land: one parcel, on which only the region's owner may build.
// It is shown in search.
func New(region atlas.Region) *Land {
	l := &Land{Region: region, Estate: newEstate(region.Name), side: int(region.Size) / PlotSize}
	l.parcels = []*Parcel{nil, newParcel(1, region.Name, region.Owner)}
	l.parcels[1].Flags |= InSearch
	l.measure()
	return l
}

// Restore rebuilds stored land. It reports false if a plot names no parcel.
func Restore(region atlas.Region, estate Estate, parcels []*Parcel, plots []uint16) (*Land, bool) {
	l := &Land{Region: region, Estate: estate, plots: plots, side: int(region.Size) / PlotSize}
	for _, p := range parcels {
		if p.ID < 1 || p.ID > MaxParcels {
			return nil, false
		}
		l.put(p)
	}
	orphan := func(id uint16) bool { return l.Parcel(int32(id)) == nil }
	if plots == nil && orphan(1) || plots != nil && len(plots) != l.side*l.side || slices.ContainsFunc(plots, orphan) {
		return nil, false
	}
	l.measure()
	return l, true
}

// A Draft is the next Land while it is being changed. Replace its slices; never write to them.
type Draft struct {
	*Land
	// By is who makes the change. The methods that change a draft refuse what they may not do.
	By  agent.Identity
	Now time.Time
}

// Edit returns the land as change leaves it, or change's error.
func (l *Land) Edit(by agent.Identity, now time.Time, change func(Draft) error) (*Land, error) {
	next := *l
	next.parcels, next.Revision = slices.Clone(l.parcels), l.Revision+1
	if err := change(Draft{&next, by, now}); err != nil {
		return nil, err
	}
	skies := next.Estate.Environment.Size()
	for p := range next.Parcels() {
		skies += p.Environment.Size()
	}
	if skies > maxSkyBytes {
		return nil, ErrTooManySkies
	}
	return &next, nil
}

// Parcels yields each parcel in the order of their IDs. One that an edit left alone is the same
// pointer afterwards.
func (l *Land) Parcels() iter.Seq[*Parcel] {
	return func(yield func(*Parcel) bool) {
		for _, p := range l.parcels {
			if p != nil && !yield(p) {
				return
			}
		}
	}
}

// Parcel returns the parcel with an ID, or nil.
func (l *Land) Parcel(id int32) *Parcel {
	if id < 0 || int(id) >= len(l.parcels) {
		return nil
	}
	return l.parcels[id]
}

// At returns the parcel under a point, or nearest to one outside the region. It is never nil.
func (l *Land) At(point mgl32.Vec3) *Parcel {
	return l.parcels[l.idAt(l.plotOf(point[1])*l.side+l.plotOf(point[0]))]
}

// Plots returns what Restore needs of the parcels' shapes. The caller must not change it.
func (l *Land) Plots() []uint16 { return l.plots }

func (l *Land) plotOf(metres float32) int {
	if metres > 0 { // false for NaN
		return int(min(metres/PlotSize, float32(l.side-1)))
	}
	return 0
}

func (l *Land) idAt(plot int) uint16 {
	if l.plots == nil {
		return 1
	}
	return l.plots[plot]
}

func (l *Land) put(p *Parcel) {
	for len(l.parcels) <= int(p.ID) {
		l.parcels = append(l.parcels, nil)
	}
	l.parcels[p.ID] = p
}

// own gives a draft its own copy of a parcel, to change.
func (l *Land) own(p *Parcel) *Parcel {
	changed := *p
	l.put(&changed)
	return &changed
}

// measure brings each parcel's area and bounds up to date with the plots.
func (l *Land) measure() {
	areas, bounds := make([]int32, len(l.parcels)), make([]Rect, len(l.parcels))
	if l.plots == nil {
		areas[1], bounds[1] = int32(l.side*l.side*PlotSize*PlotSize), Rect{0, 0, l.side * PlotSize, l.side * PlotSize}
	}
	for plot, id := range l.plots {
		x, y, b := plot%l.side*PlotSize, plot/l.side*PlotSize, &bounds[id]
		if areas[id] == 0 {
			b.West, b.South = x, y
		}
		b.West, b.East, b.North = min(b.West, x), max(b.East, x+PlotSize), y+PlotSize
		areas[id] += PlotSize * PlotSize
	}
	for p := range l.Parcels() {
		if p.Area != areas[p.ID] || p.Bounds != bounds[p.ID] {
			p = l.own(p)
			p.Area, p.Bounds = areas[p.ID], bounds[p.ID]
		}
	}
}

// is reports whether id is this person's own on this grid. Another grid's word is not enough to
// hold land or office here.
func is(who agent.Identity, id uuid.UUID) bool {
	return who.ID == id && id != uuid.Nil && !who.IsVisitor()
}
