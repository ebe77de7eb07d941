package physics

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

// Solidity is how a body meets others.
type Solidity uint8

const (
	// Solid bodies stop characters and each other.
	Solid Solidity = iota
	// Phantom bodies meet only the ground and rays.
	Phantom
	// Sensor bodies stop nothing, but what enters them is reported.
	Sensor
)

// Part is one prim of a body.
type Part struct {
	ID uint32 // the caller's
	// The shape is Mesh if that is set, and otherwise Sweep.
	Sweep Sweep
	Mesh  *Shape
	// Convex fills in the shape's hollows and dents.
	Convex bool
	// Offset and Rotation are relative to the body.
	Offset, Scale mgl32.Vec3
	Rotation      mgl32.Quat
	Material
}

// Material is what a part is made of. Between two parts, the friction is the
// geometric mean of theirs and the restitution the product.
type Material struct {
	Density               float32 // kg/m³
	Friction, Restitution float32
}

// BodySpec is all that makes a body.
type BodySpec struct {
	ID       uint32 // the caller's
	Position mgl32.Vec3
	Rotation mgl32.Quat
	Parts    []Part // at least one
	Solidity Solidity
	// A body with a Drive moves by itself. One without stays where it is put.
	Drive *Drive
}

// Body is a set of parts that move as one.
type Body struct {
	position vec
	rotation quat
	parts    []part
	rigid    *rigid // nil unless driven
	changed  uint64 // World.changes when it last moved
	id       uint32
	leaf     int32 // in World.bodies; zero once removed
	solidity Solidity
}

type part struct {
	shape         *Shape
	offset, scale mgl32.Vec3
	rotation      mgl32.Quat
	bounds        packedBox // in the world
	Material
	id     uint32
	convex bool
}

const (
	minScale, maxScale = 0.001, 65536
	// farthest bounds every coordinate, so that sums of them stay finite.
	farthest = 1e6
)

// bounded makes a vector from outside safe to compute with.
func bounded(v mgl32.Vec3) vec { return finite(v).limit(farthest) }

// finite is bounded for forces, which may be far larger than any distance.
func finite(v mgl32.Vec3) vec {
	if wide := widen(v); wide.finite() {
		return wide
	}
	return vec{}
}

// Add puts a body in the world. No shape is built until something comes near.
func (w *World) Add(spec BodySpec) *Body {
	b := &Body{}
	w.Reshape(b, spec)
	return b
}

// Reshape makes b what spec says.
func (w *World) Reshape(b *Body, spec BodySpec) {
	parts := make([]part, len(spec.Parts))
	for i, p := range spec.Parts {
		if p.Mesh == nil {
			p.Mesh = w.sweeps.acquire(p.Sweep)
		}
		for axis, size := range p.Scale {
			p.Scale[axis] = float32(clamp(float64(size), minScale, maxScale))
		}
		parts[i] = part{
			shape: p.Mesh, id: p.ID, convex: p.Convex,
			offset: bounded(p.Offset).narrow(), scale: p.Scale, rotation: widenQuat(p.Rotation).narrow(),
			Material: Material{
				float32(clamp(float64(p.Density), 1, 22587)), float32(clamp(float64(p.Friction), 0, 255)), float32(clamp(float64(p.Restitution), 0, 1)),
			},
		}
	}
	w.releaseShapes(b)
	w.setDrive(b, spec.Drive)
	b.id, b.parts, b.solidity = spec.ID, parts, spec.Solidity
	w.Move(b, spec.Position, spec.Rotation)
}

// MeshOf returns the Mesh of one of b's parts, or nil, and whether that part is an Ellipsoid.
func (b *Body) MeshOf(partID uint32) (mesh *Shape, ball bool) {
	for i := range b.parts {
		if p := &b.parts[i]; p.id == partID && p.shape.users == 0 {
			return p.shape, false
		} else if p.id == partID {
			return nil, p.shape.sweep == Ellipsoid
		}
	}
	return nil, false
}

// Move puts b in another place at once. Characters on it go along.
func (w *World) Move(b *Body, position mgl32.Vec3, rotation mgl32.Quat) {
	w.wakeAround(b)
	b.position, b.rotation = bounded(position), widenQuat(rotation)
	if b.rigid != nil {
		b.rigid.laidOut = false
	}
	w.file(b, b.fitParts().pack())
	w.wakeAround(b)
	w.markChanged(b)
}

// Remove takes b out of the world for good.
func (w *World) Remove(b *Body) {
	w.wakeAround(b)
	w.setDrive(b, nil)
	w.bodies.remove(b.leaf)
	w.releaseShapes(b)
	b.leaf, b.parts = 0, nil
	w.markChanged(b)
}

func (w *World) releaseShapes(b *Body) {
	for i := range b.parts {
		w.sweeps.release(b.parts[i].shape)
	}
}

// Changes is a number that rises whenever any body comes, goes or moves.
func (w *World) Changes() uint64 { return w.changes }

func (w *World) markChanged(b *Body) {
	w.changes++
	b.changed = w.changes
}

func (w *World) file(b *Body, bounds packedBox) {
	if b.leaf != 0 {
		w.bodies.remove(b.leaf)
	}
	b.leaf = w.bodies.insert(bounds, b)
}

// fitParts brings the parts' boxes up to date and returns one round them all.
func (b *Body) fitParts() (all box) {
	for i := range b.parts {
		p := &b.parts[i]
		f := b.frameOf(p)
		bounds := f.bounds(p.shape.bounds)
		if p.bounds = bounds.pack(); i == 0 {
			all = bounds
		}
		all = all.union(bounds)
	}
	return all
}

func (b *Body) toWorld(local vec) vec { return b.position.add(b.rotation.rotate(local)) }
func (b *Body) toLocal(world vec) vec { return b.rotation.inverse().rotate(world.sub(b.position)) }

// frameOf takes p's shape to the world.
func (b *Body) frameOf(p *part) frame {
	m := b.rotation.mul(quat{widen(p.rotation.V), float64(p.rotation.W)}).matrix()
	size := widen(p.scale)
	return frame{matrix{m.x.scale(size.x), m.y.scale(size.y), m.z.scale(size.z)}, b.toWorld(widen(p.offset))}
}

// solid returns the shape by which p collides.
func (p *part) solid() *Shape {
	if p.convex {
		return p.shape.convex()
	}
	return p.shape.built()
}

// enclosed returns the shape that p has when it moves by itself: triangles have
// no inside, and so no mass.
func (p *part) enclosed() *Shape {
	if p.shape.surface {
		return p.shape.convex()
	}
	return p.solid()
}

// radius is that of a part which is a true ball, and otherwise zero.
func (p *part) radius() float64 {
	size := widen(p.scale)
	if p.shape.sweep != Ellipsoid || math.Abs(size.x-size.y)+math.Abs(size.x-size.z) > 0.01*size.x {
		return 0
	}
	return size.x / 2
}
