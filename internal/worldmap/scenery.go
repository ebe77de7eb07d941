package worldmap

import (
	"cmp"
	"context"
	"image"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/region/land"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/terrain"
)

const (
	// skyline is the height above the ground, in metres, beyond which buildings are left out.
	skyline = 256
	// leastSolid is the size in metres below which a prim is left out.
	leastSolid = 0.7
)

var foliage = mgl32.Vec3{0.16, 0.33, 0.13}

// scenery is what a region's picture shows.
type scenery struct {
	ground *terrain.Terrain
	land.Ground
	soils  [4]mgl32.Vec3 // the colours of the ground's textures
	solids []solid       // highest first
}

type form uint8

const (
	box form = iota
	cylinder
	ball
)

// A solid is a prim as the map draws it: a plain form of one colour.
type solid struct {
	form     form
	centre   mgl32.Vec3
	radii    mgl32.Vec3
	rotation mgl32.Quat
	bounds   prim.Bounds
	texture  uuid.UUID
	colour   mgl32.Vec4
}

// survey reads a region from storage, which is the same whether it sleeps or runs, here or elsewhere.
func (m *Map) survey(ctx context.Context, info atlas.Region) (*scenery, error) {
	l, err := m.config.Estates.Land(ctx, info)
	if err != nil {
		return nil, err
	}
	s := &scenery{Ground: l.Estate.Ground()}
	if s.ground, err = m.config.Estates.Terrain(ctx, info); err != nil {
		return nil, err
	}
	if err := m.config.Objects(ctx, info.ID, s.add); err != nil {
		return nil, err
	}
	m.palette.forgetUnknown()
	for i, texture := range s.Textures {
		s.soils[i] = m.palette.colourOf(ctx, texture).Vec3()
	}
	for i := range s.solids {
		if d := &s.solids[i]; d.texture != uuid.Nil {
			for channel, share := range m.palette.colourOf(ctx, d.texture) {
				d.colour[channel] *= share
			}
		}
	}
	s.solids = slices.DeleteFunc(s.solids, func(d solid) bool { return d.colour[3] < 0.3 })
	slices.SortFunc(s.solids, func(a, b solid) int { return cmp.Compare(b.bounds.Max[2], a.bounds.Max[2]) })
	return s, ctx.Err()
}

func (s *scenery) add(o *prim.Object) {
	if o.Position[2] > s.ground.Height(o.Position[0], o.Position[1])+skyline {
		return
	}
	for _, p := range o.Prims {
		if max(p.Scale[0], p.Scale[1], p.Scale[2]) >= leastSolid && p.Shape.Kind != prim.Grass {
			s.solids = append(s.solids, solidOf(p))
		}
	}
}

func solidOf(p *prim.Prim) solid {
	d := solid{radii: p.Scale.Mul(0.5), bounds: p.Bounds(), colour: foliage.Vec4(1)}
	d.centre, d.rotation = p.Pose()
	sculpt, _ := p.Extra.Sculpt()
	switch profile := p.Shape.ProfileCurve & 15; {
	case p.Shape.IsPlant():
		d.form, d.centre[2] = ball, d.centre[2]+d.radii[2] // a tree stands on its position
		return d
	case sculpt.IsMesh(): // its shape only counts its faces
	case profile == prim.ProfileHalfCircle:
		d.form = ball
	case profile == prim.ProfileCircle && p.Shape.PathCurve == prim.PathLine:
		d.form = cylinder
	}
	faces, _ := p.Texture.Faces() // a damaged entry is filled in as far as it goes
	top := faces[0]
	d.texture = top.Texture
	for channel, value := range top.Color {
		d.colour[channel] = float32(value) / 255
	}
	return d
}

// A probe measures one solid from above, in the space where that is two units across.
type probe struct {
	form    form
	centre  mgl32.Vec3
	toLocal mgl32.Mat3
}

func (d *solid) probe() probe {
	shrink := mgl32.Diag3(mgl32.Vec3{1 / d.radii[0], 1 / d.radii[1], 1 / d.radii[2]})
	return probe{d.form, d.centre, shrink.Mul3(d.rotation.Conjugate().Mat4().Mat3())}
}

// top returns the height of the solid over a point, if it is over it.
func (p *probe) top(x, y float32) (height float32, over bool) {
	from, up := p.toLocal.Mul3x1(mgl32.Vec3{x - p.centre[0], y - p.centre[1], 0}), p.toLocal.Col(2)
	low, high := float32(-math.MaxFloat32), float32(math.MaxFloat32)
	for _, axes := range formAxes[p.form] { // each set of axes keeps within a distance of 1
		var a, b, c float32 = 1e-12, 0, -1
		for _, i := range axes {
			a, b, c = a+up[i]*up[i], b+from[i]*up[i], c+from[i]*from[i]
		}
		if c > 0 && a < 1e-9 || b*b < a*c {
			return 0, false
		}
		root := float32(math.Sqrt(float64(b*b - a*c)))
		low, high = max(low, (-b-root)/a), min(high, (-b+root)/a)
	}
	return p.centre[2] + high, low <= high
}

var formAxes = [...][][]int{box: {{0}, {1}, {2}}, cylinder: {{0, 1}, {2}}, ball: {{0, 1, 2}}}

// footprint is the square metres whose middles the solid may cover.
func (d *solid) footprint() image.Rectangle {
	round := func(metres float32) int { return int(mgl32.Clamp(metres+0.5, 0, atlas.MaxSize)) }
	return image.Rect(round(d.bounds.Min[0]), round(d.bounds.Min[1]), round(d.bounds.Max[0]), round(d.bounds.Max[1]))
}
