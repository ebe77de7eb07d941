package region

import (
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/region/land"
	"github.com/skerry-grid/skerry/region/physics"
	"github.com/skerry-grid/skerry/region/prim"
)

const (
	// A moving object is stored this often, and when it stops.
	movingSaveInterval = 10 * time.Second
	// longestUntold is how far, in metres, an object goes before viewers that it nears hear of it.
	longestUntold = 16
)

// movers is the state of the objects that move by themselves.
type movers struct {
	// listed are those that need a look each tick even if physics does not move them.
	listed        []*mover
	wornMovers    int
	wornDrive     physics.Drive        // scratch
	grabs         map[uuid.UUID]*mover // by avatar
	awaited       map[uuid.UUID]awaitedRider
	groundVersion uint32 // of the terrain that the sleeping bodies lie on
}

// A mover is the state of one such object.
type mover struct {
	Dynamics
	object       *prim.Object // nil once it has left
	acceleration mgl32.Vec3
	// moving means that the object's velocity and spin are physics' or its keyframes'.
	moving bool
	told   telling
	saved  time.Time
	dirty  bool // changed since it was saved
	listed bool

	selected bool
	paused   bool // with all of the region's physics
	playback playback
	border   borderState
}

func (tx *Tx) moverOf(o *prim.Object) *mover {
	slot := tx.slotOf(o)
	if slot.mover == nil {
		slot.mover = &mover{object: o, saved: tx.now}
		slot.mover.told.tell(slot.mover.motion(), tx.now)
		if o.Attachment.Worn {
			tx.bodies.wornMovers++
		}
	}
	return slot.mover
}

func (tx *Tx) forgetMover(m *mover) {
	if m != nil {
		if m.object.Attachment.Worn {
			tx.bodies.wornMovers--
		}
		m.object = nil
	}
}

// held reports whether the object keeps its velocity but goes nowhere.
func (m *mover) held() bool { return m.selected || m.border.crossing }

// MotionOf returns a prim's motion relative to its parent, as viewers are told it.
func (tx *Tx) MotionOf(p *prim.Prim) Motion {
	if o := p.Object; p.IsRoot() && !o.Attachment.Worn && tx.slotOf(o).mover != nil {
		return tx.slotOf(o).mover.motion()
	}
	position, rotation := p.LocalPose()
	return Motion{Position: position, Rotation: rotation, Spin: p.Spin}
}

func (m *mover) motion() Motion {
	o := m.object
	motion := Motion{Position: o.Position, Rotation: o.Rotation, Spin: o.Root().Spin}
	switch {
	case m.moving && (m.border.waiting || m.paused):
		motion.Spin = mgl32.Vec3{}
	case m.moving:
		motion.Velocity, motion.Acceleration = o.Velocity, m.acceleration
	}
	return motion
}

// noteEdit follows a change that did not come from the object's own motion.
func (tx *Tx) noteEdit(o *prim.Object) {
	if m := tx.slotOf(o).mover; m != nil {
		if !o.Is(prim.Physical) && !m.Keyframes.Playing {
			m.halt()
		}
		m.told.tell(m.motion(), tx.now)
	}
}

func (m *mover) halt() {
	if m.moving {
		m.moving, m.object.Velocity, m.acceleration, m.object.Root().Spin = false, mgl32.Vec3{}, mgl32.Vec3{}, mgl32.Vec3{}
	}
}

// HoldStill stops an object while it is being edited. It goes on from rest when it is let go.
func (tx *Tx) HoldStill(o *prim.Object, held bool) {
	if o.Attachment.Worn || !held && tx.slotOf(o).mover == nil {
		return
	}
	m := tx.moverOf(o)
	changed := m.selected != held
	if m.selected = held; changed && (m.moving || o.Is(prim.Physical)) {
		m.halt()
		tx.outdate(o, PrimShape)
		tx.tell(m)
	}
}

// moveBodies advances all that moves by itself.
func (tx *Tx) moveBodies(dt float32) {
	b := &tx.bodies
	tx.physics.Replenish()
	tx.refreshBodies()
	tx.readMeshes()
	tx.giveUpOnLateRiders()
	estate := &tx.Land().Estate
	if b.groundVersion != tx.terrain.Version() || tx.physics.WaterHeight != estate.WaterHeight {
		b.groundVersion, tx.physics.WaterHeight = tx.terrain.Version(), estate.WaterHeight
		tx.physics.WakeAll()
	}
	paused := b.meshes.warming || estate.Flags&land.SkipPhysics != 0
	if !paused {
		tx.stepBodies(dt)
	}
	for i := 0; i < len(b.listed); i++ { // listeners may list more
		if m := b.listed[i]; m.object != nil {
			m.paused = paused && m.object.Is(prim.Physical)
			tx.attend(m, dt)
		}
	}
	b.listed = slices.DeleteFunc(b.listed, func(m *mover) bool {
		m.listed = m.object != nil && (m.dirty || m.told.refresh > 0 || m.Keyframes.Playing || m.border.crossing)
		return !m.listed
	})
	tx.refreshBodies()
}

func (tx *Tx) stepBodies(dt float32) {
	moved, frozen := tx.physics.Step(dt)
	for _, body := range moved {
		if o := tx.objectOf(body.ID()); o != nil && tx.slotOf(o).body == body && tx.slotOf(o).stale == 0 {
			tx.follow(tx.moverOf(o), body)
		}
	}
	for _, body := range frozen {
		if o := tx.objectOf(body.ID()); o != nil && tx.slotOf(o).body == body {
			o.Set(prim.Physical, false)
			tx.ChangeObject(o, PrimShape|PrimMotion)
			tx.region.metrics.frozen.Inc()
			tx.events.Frozen.raise(tx, o)
		}
	}
}

// follow takes an object to where its body has gone, or holds the body back.
func (tx *Tx) follow(m *mover, body *physics.Body) {
	o := m.object
	position, rotation := body.Pose()
	allowed, leaving := tx.allowedPlace(m, position)
	if allowed != position && !leaving {
		tx.physics.Restrain(body, allowed)
	}
	o.Velocity, m.acceleration, o.Root().Spin = body.Motion()
	tx.advance(m, allowed, rotation)
	if leaving && m.object != nil {
		tx.beginCrossing(m, position)
	}
}

// advance moves an object without a word, unless viewers need one.
func (tx *Tx) advance(m *mover, position mgl32.Vec3, rotation mgl32.Quat) {
	o := m.object
	newParcel := tx.Land().At(position) != tx.Land().At(o.Position)
	o.Position, o.Rotation, m.moving = position, rotation, true
	o.Root().Touch()
	tx.scene.unfiled[o] = true
	tx.carrySitters(o)
	tx.saveSometime(m)
	if newParcel || position.Sub(m.told.Position).LenSqr() > longestUntold*longestUntold {
		tx.tell(m)
	}
}

func (tx *Tx) saveSometime(m *mover) {
	m.dirty = true
	tx.enlist(m)
}

func (tx *Tx) saveMover(m *mover) {
	m.dirty, m.saved = false, tx.now
	tx.scene.unsaved.note(m.object, PrimState)
}

func (tx *Tx) saveMovers(struct{}) {
	for _, m := range tx.bodies.listed {
		if m.dirty && m.object != nil {
			tx.saveMover(m)
		}
	}
}

func (tx *Tx) enlist(m *mover) {
	if !m.listed {
		m.listed, tx.bodies.listed = true, append(tx.bodies.listed, m)
	}
}

func (tx *Tx) attend(m *mover, dt float32) {
	o := m.object
	if m.border.crossing {
		m.border.waiting = tx.now.Sub(m.border.since) > crossingPatience
	} else if !o.Is(prim.Physical) && !o.Attachment.Worn {
		if m.Keyframes.Playing && !m.selected {
			tx.playKeyframes(m, dt)
		} else if m.moving {
			m.halt()
			tx.tell(m)
		}
	}
	if m.object == nil {
		return
	}
	truth := m.motion()
	if m.dirty && (truth.atRest() || !m.moving || tx.now.Sub(m.saved) >= movingSaveInterval) {
		tx.saveMover(m)
	}
	if !m.moving && !truth.atRest() {
		m.told.refresh = 0 // a spin that only viewers show
	} else if (!m.border.crossing || m.border.waiting) && m.told.wrong(&truth, tx.now) {
		tx.tell(m)
	}
}

func (tx *Tx) tell(m *mover) {
	o := m.object
	m.told.tell(m.motion(), tx.now)
	tx.enlist(m)
	o.Root().Touch()
	tx.bodies.announcing = o
	tx.events.ObjectChanged.raise(tx, ObjectChange{o, o.Root(), PrimMotion})
	tx.bodies.announcing = nil
}
