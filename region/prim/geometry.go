package prim

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// Bounds is a box with its sides along the region's axes.
type Bounds struct{ Min, Max mgl32.Vec3 }

// Around is the box that reaches a distance from a point in each direction.
func Around(centre mgl32.Vec3, reach float32) Bounds {
	half := mgl32.Vec3{reach, reach, reach}
	return Bounds{centre.Sub(half), centre.Add(half)}
}

// Centre is the middle of the box.
func (b Bounds) Centre() mgl32.Vec3 { return b.Min.Add(b.Max).Mul(0.5) }

// Size is the length of each side.
func (b Bounds) Size() mgl32.Vec3 { return b.Max.Sub(b.Min) }

// Union is the least box that holds both.
func (b Bounds) Union(other Bounds) Bounds {
	for i := range 3 {
		b.Min[i], b.Max[i] = min(b.Min[i], other.Min[i]), max(b.Max[i], other.Max[i])
	}
	return b
}

// Overlaps reports whether the boxes share a point.
func (b Bounds) Overlaps(other Bounds) bool {
	for i := range 3 {
		if b.Min[i] > other.Max[i] || other.Min[i] > b.Max[i] {
			return false
		}
	}
	return true
}

// Distance is how far a point is from the box: zero inside it.
func (b Bounds) Distance(point mgl32.Vec3) float32 {
	var gap mgl32.Vec3
	for i := range 3 {
		gap[i] = max(b.Min[i]-point[i], point[i]-b.Max[i], 0)
	}
	return gap.Len()
}

// Pose is the prim's position and rotation in the space of its object's: the region, unless worn.
func (p *Prim) Pose() (mgl32.Vec3, mgl32.Quat) {
	o := p.Object
	if p.IsRoot() {
		return o.Position, o.Rotation
	}
	return o.Position.Add(o.Rotation.Rotate(p.Offset)), o.Rotation.Mul(p.Rotation)
}

// LocalPose is the prim's pose relative to its parent, as viewers and scripts see it.
func (p *Prim) LocalPose() (mgl32.Vec3, mgl32.Quat) {
	if p.IsRoot() {
		return p.Pose()
	}
	return p.Offset, p.Rotation
}

// SetLocalPose moves one prim. Moving the root this way leaves the other prims where they are.
func (p *Prim) SetLocalPose(position mgl32.Vec3, rotation mgl32.Quat) {
	if !p.IsRoot() {
		p.Offset, p.Rotation = position, rotation
		return
	}
	for _, child := range p.Object.Prims[1:] {
		child.rebase(position, rotation)
	}
	p.Object.Position, p.Object.Rotation = position, rotation
}

// rebase restates the prim's present pose relative to a new root pose.
func (p *Prim) rebase(rootPosition mgl32.Vec3, rootRotation mgl32.Quat) {
	position, rotation := p.Pose()
	back := rootRotation.Conjugate()
	p.Offset, p.Rotation = back.Rotate(position.Sub(rootPosition)), Unit(back.Mul(rotation))
}

// Bounds holds the prim, whatever its shape.
func (p *Prim) Bounds() Bounds {
	position, rotation := p.Pose()
	turn := rotation.Mat4()
	var half mgl32.Vec3
	for row := range 3 {
		for column := range 3 {
			half[row] += mgl32.Abs(turn[column*4+row]) * p.Scale[column] / 2
		}
	}
	return Bounds{position.Sub(half), position.Add(half)}
}

// Bounds holds all of the object's prims.
func (o *Object) Bounds() Bounds {
	bounds := o.Root().Bounds()
	for _, p := range o.Prims[1:] {
		bounds = bounds.Union(p.Bounds())
	}
	return bounds
}

// BoundsOf holds all of one or more objects.
func BoundsOf(objects []*Object) Bounds {
	bounds := objects[0].Bounds()
	for _, o := range objects[1:] {
		bounds = bounds.Union(o.Bounds())
	}
	return bounds
}

// Reach is how far objects extend from a point along a unit direction, with each prim taken as a box.
func Reach(objects []*Object, from, along mgl32.Vec3) float32 {
	reach := float32(-math.MaxFloat32)
	for _, o := range objects {
		for _, p := range o.Prims {
			position, rotation := p.Pose()
			far := position.Sub(from).Dot(along)
			for axis, share := range rotation.Conjugate().Rotate(along) {
				far += mgl32.Abs(share) * p.Scale[axis] / 2
			}
			reach = max(reach, far)
		}
	}
	return reach
}

// TurnTogether turns objects about the first, until that has a rotation.
func TurnTogether(objects []*Object, to mgl32.Quat) {
	pivot, turn := objects[0].Position, to.Mul(objects[0].Rotation.Conjugate())
	for _, o := range objects {
		o.Position, o.Rotation = pivot.Add(turn.Rotate(o.Position.Sub(pivot))), Unit(turn.Mul(o.Rotation))
	}
}

// Resize scales the whole object about its root, by as much of a finite factor as keeps every prim
// within the limits.
func (o *Object) Resize(factor float32) {
	low, high := o.ResizeLimits()
	factor = mgl32.Clamp(factor, min(low, 1), max(high, 1))
	for _, p := range o.Prims {
		p.Scale, p.Offset = p.Scale.Mul(factor), p.Offset.Mul(factor)
	}
}

// ResizeLimits are the least and the greatest factor that keep every prim within the limits.
func (o *Object) ResizeLimits() (low, high float32) {
	high = MaxScale / MinScale
	for _, p := range o.Prims {
		low = max(low, MinScale/min(p.Scale[0], p.Scale[1], p.Scale[2]))
		high = min(high, MaxScale/max(p.Scale[0], p.Scale[1], p.Scale[2]), MaxOffset/p.Offset.Len())
	}
	return low, high
}
