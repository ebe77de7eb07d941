package physics

import (
	"cmp"
	"math"
	"slices"
)

const (
	// longestStep is in seconds. A later tick takes two, and loses the rest.
	longestStep = 1.0 / 20
	// maxWork is the budget of one step. A unit is one point of a shape that is
	// tested against another, with its share of solving: about 60 ns. Counting
	// work, not time, keeps a run repeatable and a busy machine from freezing
	// anything.
	maxWork = 400_000
	// A body sleeps once no point of it has moved restDistance in restTime.
	restDistance, restTime = 0.01, 0.5
)

// Step moves the driven bodies on by dt seconds. It returns those that moved or
// came to rest, and those that it froze, for good, to keep within its budget.
// Both slices are valid until the next Step.
func (w *World) Step(dt float32) (moved, frozen []*Body) {
	w.moved, w.frozen = w.moved[:0], w.frozen[:0]
	seconds, first := float64(dt), w.steps+1
	if seconds > longestStep {
		seconds = min(seconds/2, longestStep)
		w.step(seconds, first)
	}
	w.step(seconds, first)
	return w.moved, w.frozen
}

func (w *World) step(dt float64, first uint64) {
	if len(w.awake) == 0 || !(dt > 0) {
		return
	}
	w.steps++
	w.work = 0
	w.solver.reset()
	for _, b := range w.awake {
		if w.work < maxWork {
			w.begin(b, dt)
		}
	}
	for i := 0; i < len(w.awake) && w.work < maxWork; i++ { // contacts wake more
		w.collide(w.awake[i], dt)
	}
	stepped := w.solver.solve(w.steps, dt)
	for i := range stepped {
		m := &stepped[i]
		if m.body.rigid.reported < first {
			m.body.rigid.reported = w.steps
			w.moved = append(w.moved, m.body)
		}
		w.finish(m, dt)
	}
	if waiting := len(w.awake) - len(stepped); w.work >= maxWork {
		w.freezeCostliest(1 + waiting/8)
	} else {
		w.sleep(stepped)
	}
}

// begin applies b's drive and files it under all the room that it may need.
// A body whose shapes are still being built waits where it is.
func (w *World) begin(b *Body, dt float64) {
	r := b.rigid
	if r.begun == w.steps {
		return
	}
	if r.work = 0; !r.weighed {
		if !w.weigher.affordWeighing(b) {
			return
		}
		b.weighOnce()
	}
	r.begun = w.steps
	b.laidOut()
	w.spend(r, len(r.layout.points))
	r.inverseInertia = b.inverseInertia()
	w.applyDrive(b, &r.inverseInertia, dt)
	r.slack = margin + r.acceleration.length()*dt*dt + min(r.spin.length()*dt, 1)*r.reach
	r.room = r.bounds.swept(r.velocity.scale(dt)).grown(r.slack)
	w.refile(b, r.room)
}

// refile leaves some space round bounds, so that a slow body is seldom refiled.
func (w *World) refile(b *Body, bounds box) {
	filed, needed := &w.bodies.nodes[b.leaf].bounds, bounds.pack()
	if roomy := bounds.grown(0.1).pack(); !filed.contains(&needed) || filed.area() > 2*roomy.area() {
		w.file(b, roomy)
	}
}

func (w *World) spend(r *rigid, work int) {
	r.work += work
	w.work += work
}

// finish gives a body the motion that the solver found for it.
func (w *World) finish(m *mover, dt float64) {
	b, r := m.body, m.body.rigid
	r.velocity, r.spin = m.velocity.limit(MaxSpeed), m.spin.limit(MaxSpin)
	if m.pressed {
		r.coasting = false
		r.spin = r.spin.scale(1 - dt*r.grip/2) // rolling comes to an end
	}
	if !m.shift.add(m.turn).add(r.velocity).add(r.spin).finite() {
		m.shift, m.turn, r.velocity, r.spin = vec{}, vec{}, vec{}, vec{}
	}
	if m.pressed {
		w.stopAtWalls(b, &m.shift)
	}
	b.rotation = b.rotation.turned(m.turn)
	b.position = r.centre.add(m.shift).sub(b.rotation.rotate(r.localCentre))
	r.laidOut = false
	w.refile(b, b.fitParts())
	w.markChanged(b)

	swing := 2 * b.rotation.mul(r.restRotation.inverse()).v.length() * r.reach
	pushed := !m.pressed && (r.seeking || r.acceleration != vec{} || r.torque != vec{})
	if r.restFor += dt; pushed || b.position.sub(r.restAt).length()+swing > restDistance {
		r.restFor, r.restAt, r.restRotation = 0, b.position, b.rotation
	}
}

// stopAtWalls shortens a shift that would take a body through something fixed:
// a blow may send it where it looked for no contacts, and something far heavier
// may crush it.
func (w *World) stopAtWalls(b *Body, shift *vec) {
	r := b.rigid
	start := mean(r.layout.obstacles[0].points)
	room, reached := r.room.pack(), r.bounds.swept(*shift).pack()
	walled := slices.ContainsFunc(r.contacts, func(c contact) bool { return c.pressed && c.other != nil && c.other.rigid == nil })
	if b.solidity != Solid || !walled && room.contains(&reached) {
		return
	}
	w.found, w.near.pierced = w.bodies.crossed(w.found[:0], w.bodies.root, start, *shift, math.MaxInt), 0
	for _, other := range w.found {
		for i := 0; other.rigid == nil && other.solidity == Solid && i < len(other.parts); i++ {
			if fraction, _, hit := w.near.pierce(other, &other.parts[i], start, *shift, maxObstacles); hit {
				*shift = shift.scale(max(0, fraction-r.reach/shift.length()))
			}
		}
	}
	w.spend(r, w.near.pierced)
}

// sleep puts to sleep each island of touching bodies that are all at rest.
func (w *World) sleep(stepped []mover) {
	for i := range stepped {
		if r := stepped[i].body.rigid; r.restFor < restTime {
			w.solver.island(r.slot).restless = true
		}
	}
	for i := range stepped {
		b := stepped[i].body
		if island := w.solver.island(b.rigid.slot); !island.restless {
			island.sleepers = append(island.sleepers, b)
		}
	}
	for i := range stepped {
		for _, b := range stepped[i].sleepers {
			r := b.rigid
			r.awake, r.bedfellows, r.velocity, r.spin = false, stepped[i].sleepers, vec{}, vec{}
		}
	}
	w.awake = slices.DeleteFunc(w.awake, func(b *Body) bool { return !b.rigid.awake })
}

// freezeCostliest also freezes whatever has its origin inside one of them,
// since every body of a heap in one place is as bad as the next.
func (w *World) freezeCostliest(count int) {
	ranked := slices.Clone(w.awake)
	slices.SortStableFunc(ranked, func(a, b *Body) int { return cmp.Compare(b.rigid.work, a.rigid.work) })
	for _, worst := range ranked[:min(count, len(ranked))] {
		if worst.rigid == nil {
			continue
		}
		bounds := worst.fitParts()
		inside := bounds.pack()
		for _, b := range w.bodiesWithin(bounds) {
			if origin := boxAround(b.position).pack(); b.rigid != nil && (b == worst || inside.overlaps(&origin)) {
				w.setDrive(b, nil)
				w.frozen = append(w.frozen, b)
			}
		}
	}
}
