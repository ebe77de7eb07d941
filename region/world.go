package region

import (
	"math/rand/v2"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/region/physics"
	"github.com/skerry-grid/skerry/region/terrain"
)

const (
	// Ceiling is the greatest height, in metres, that anything reaches.
	Ceiling = 10000
	// edgeMargin keeps things strictly inside the region, in metres.
	edgeMargin = 0.05
	// maxStep bounds the time that one late tick makes up for.
	maxStep = 250 * time.Millisecond
	// firstPassingID starts the local ids of what is never stored, clear of those that viewers cache.
	firstPassingID = 1 << 30
)

// Tx is the right to touch the world. It is valid only during the call that was given it.
type Tx struct{ *world }

// world is the state that the region's goroutine owns. A subject keeps its own in a type and a file
// of its own, and has one field here.
type world struct {
	region  *Region
	now     time.Time
	events  Events
	terrain *terrain.Terrain
	physics *physics.World
	roster  roster
	grounds grounds
	scene   scene
	bodies  bodies
	seats   seats

	// lastPassingID starts at random. When its attachments come with new ids, as on another grid,
	// Firestorm asks the new region to detach them by the local ids that they had in the old one.
	lastPassingID uint32
}

func newWorld(r *Region, config Config) *world {
	return &world{
		region: r, now: time.Now(), lastPassingID: firstPassingID + rand.Uint32N(firstPassingID/2), scene: newScene(),
		terrain: config.Terrain, physics: physics.NewWorld(config.Terrain),
	}
}

// Region returns the handle that may be kept and passed to other goroutines.
func (tx *Tx) Region() *Region { return tx.region }

// Info returns the region's entry on the map.
func (tx *Tx) Info() atlas.Region { return tx.region.info }

// Now is the time of the latest tick.
func (tx *Tx) Now() time.Time { return tx.now }

// Events returns the signals that the world raises.
func (tx *Tx) Events() *Events { return &tx.events }

// Terrain returns the ground.
func (tx *Tx) Terrain() *terrain.Terrain { return tx.terrain }

// NewPassingID returns an unused local id for something that is not stored with the region.
func (tx *Tx) NewPassingID() uint32 {
	tx.lastPassingID++
	return tx.lastPassingID
}

// Confine returns the point of the region that is nearest to p.
func (tx *Tx) Confine(p mgl32.Vec3) mgl32.Vec3 {
	far := float32(tx.region.info.Size) - edgeMargin
	return mgl32.Vec3{mgl32.Clamp(p[0], edgeMargin, far), mgl32.Clamp(p[1], edgeMargin, far), min(p[2], Ceiling)}
}

// tick moves the world on to now, by the time that really passed, since viewers extrapolate by it.
func (tx *Tx) tick(now time.Time) {
	step := min(max(now.Sub(tx.now), time.Millisecond), maxStep)
	tx.now = now
	seconds := float32(step.Seconds())
	tx.events.Stirring.raise(tx, struct{}{})
	tx.apart(func() { tx.moveBodies(seconds) })
	for _, a := range tx.roster.all {
		tx.apart(func() { tx.move(a, seconds) })
	}
	tx.apart(func() { tx.reportCollisions(seconds) })
	tx.apart(tx.expireObjects)
	tx.events.Tick.raise(tx, step)
	for _, a := range tx.roster.all {
		tx.noteDrift(a)
	}
	tx.events.Publish.raise(tx, now)
	tx.roster.forgetChanges()
}

// apart runs one part of some work, so that a panic which comes back at every tick stops only that part.
func (tx *Tx) apart(part func()) {
	defer tx.region.outlivePanic()
	part()
}
