// Package physics keeps bodies out of the ground and out of each other.
//
// Units are metres, kilograms and seconds, and z is up. A World belongs to one
// goroutine, moves only when it is stepped, and gives the same results for the
// same calls.
package physics

import "github.com/go-gl/mathgl/mgl32"

const (
	// Gravity is the acceleration of a fall, in m/s².
	Gravity = 9.8
	// TerminalSpeed is the fastest that a character falls, in m/s.
	TerminalSpeed = 54
)

// Ground is the terrain. It must answer for any point, also outside the region.
type Ground interface {
	Height(x, y float32) float32
	Normal(x, y float32) mgl32.Vec3
}

// World is everything solid in one region.
type World struct {
	// WaterHeight is what vehicles and hovering bodies float over.
	WaterHeight float32

	ground  Ground
	bodies  tree[*Body]
	sweeps  sweeps
	changes uint64 // counts every change to a body

	rigids        int // how many bodies are driven
	awake         []*Body
	steps         uint64
	work          int // in this step
	moved, frozen []*Body
	weigher       builder // for steps alone, so that no floor waits behind them

	// Scratch space, kept to save allocation.
	found  []*Body
	near   neighbourhood
	walk   walk
	patch  patch
	solver solver
}

// Replenish allows more shapes to be built. It is for each tick, stepped or not.
func (w *World) Replenish() { w.near.spent, w.weigher.spent = 0, 0 }

// NewWorld returns a world with nothing in it but ground.
func NewWorld(ground Ground) *World {
	return &World{ground: ground, sweeps: sweeps{}}
}

func (w *World) groundHeight(p vec) float64 {
	return float64(w.ground.Height(float32(p.x), float32(p.y)))
}

func (w *World) groundNormal(p vec) vec {
	return widen(w.ground.Normal(float32(p.x), float32(p.y)))
}
