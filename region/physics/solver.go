package physics

import "math"

// The solver is sequential impulses over substeps, with contacts as stiff,
// heavily damped springs whose push is taken out again after each substep (as
// Erin Catto describes in "Solver2D").
const (
	substeps = 4
	// The stiffest spring, in hertz, and its damping ratio.
	contactFrequency, contactDamping = 30, 10
	// maxPushSpeed is how fast an overlap is undone, in m/s.
	maxPushSpeed = 3
	// leastBounce is the slowest impact that bounces, in m/s.
	leastBounce = 1
)

// A mover is a body in the solver. The one in slot 0 stands for all that is fixed.
type mover struct {
	velocity, spin vec
	shift, turn    vec // so far in this step
	inverseMass    float64
	body           *Body
	constrained    bool
	pressed        bool

	// A forest of islands. The other two count only at a root.
	parent   int32
	restless bool
	sleepers []*Body
}

type solver struct {
	movers      []mover
	constraints []constraint
	rows        []row
	rowsNeeded  int
}

func (s *solver) reset() { s.movers, s.rowsNeeded = append(s.movers[:0], mover{}), 0 }

func (s *solver) add(b *Body) {
	r := b.rigid
	r.slot = int32(len(s.movers))
	s.movers = append(s.movers, mover{velocity: r.velocity, spin: r.spin, inverseMass: 1 / r.mass, body: b, parent: r.slot})
	for i := range r.contacts {
		s.rowsNeeded += r.contacts[i].count + 3
	}
}

func (s *solver) island(slot int32) *mover {
	for s.movers[slot].parent != slot {
		parent := s.movers[slot].parent
		s.movers[slot].parent, slot = s.movers[parent].parent, parent
	}
	return &s.movers[slot]
}

// solve moves the movers on by dt, and returns them.
func (s *solver) solve(step uint64, dt float64) []mover {
	h, movers := dt/substeps, s.movers[1:]
	s.prepare(step, h)
	omega := 2 * math.Pi * min(contactFrequency, 0.25/h)
	softness := h * omega * (2*contactDamping + h*omega)
	spring := spring{1 / h, omega / (2*contactDamping + h*omega), softness / (1 + softness)}
	for range substeps {
		for i := range movers {
			m := &movers[i]
			m.velocity, m.spin = m.velocity.along(m.body.rigid.acceleration, h), m.spin.along(m.body.rigid.torque, h)
		}
		for i := range s.constraints {
			s.constraints[i].warmUp()
		}
		for i := range s.constraints {
			for range s.constraints[i].rounds {
				s.constraints[i].press(&spring, true)
			}
		}
		for i := range movers {
			m := &movers[i]
			m.shift, m.turn = m.shift.along(m.velocity, h), m.turn.along(m.spin, h)
			if !m.constrained { // exactly the parabola that viewers draw
				m.shift = m.shift.along(m.body.rigid.acceleration, -h*h/2)
			}
		}
		for i := range s.constraints {
			for range s.constraints[i].rounds {
				s.constraints[i].rub(s.constraints[i].press(&spring, false))
			}
		}
	}
	for i := range s.constraints {
		k := &s.constraints[i]
		if k.conclude(); k.contact.pressed && k.b.body != nil {
			s.island(k.a.parent).parent = s.island(k.b.parent).parent
		}
	}
	return movers
}

func (s *solver) prepare(step uint64, h float64) {
	s.constraints = s.constraints[:0]
	if cap(s.rows) < s.rowsNeeded {
		s.rows = make([]row, 2*s.rowsNeeded)
	}
	rows := s.rows
	for i := 1; i < len(s.movers); i++ {
		a := &s.movers[i]
		r := a.body.rigid
		warmth := 0.0
		if r.substep > 0 {
			warmth = h / r.substep
		}
		r.substep = h
		for j := range r.contacts {
			c, b := &r.contacts[j], &s.movers[0]
			if c.sensing {
				continue
			}
			if c.other != nil && c.other.rigid != nil && c.other.rigid.collided == step {
				b = &s.movers[c.other.rigid.slot]
			}
			a.constrained, b.constrained = true, true
			s.constraints = append(s.constraints, constraint{a: a, b: b, contact: c, rows: rows[:c.count+3], rounds: 1})
			s.constraints[len(s.constraints)-1].prepare(warmth)
			rows = rows[c.count+3:]
		}
	}
}
