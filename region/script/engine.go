// Package script runs LSL scripts: their events, timers and states, and the
// fair sharing of time among their owners. It knows no world; a Host supplies
// that part of the library.
//
// An Engine and its scripts belong to one goroutine. A script that waits or
// sleeps is in no queue, and costs no time.
package script

import (
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/region/script/vm"
)

const (
	// turnFuel is how far a script runs before the next one has a turn.
	turnFuel = 8_000
	// mostFuelPerNanosecond is more than any processor burns.
	mostFuelPerNanosecond = 4
	// quantum is the time that an owner is given in each round.
	quantum = 50 * time.Microsecond
	// maxDebt keeps a pause of the whole process from being held against one owner.
	maxDebt = 20 * time.Millisecond
)

// Engine shares time among scripts by deficit round robin over their owners.
type Engine struct {
	now    time.Time
	alarms alarms
	ledger *Ledger
	owners map[uuid.UUID]*owner
	round  queue[*owner] // those with a script that can run
}

type owner struct {
	id       uuid.UUID
	programs map[*vm.Program]int // how many of their scripts run each
	bytes    *atomic.Int64       // their account in the ledger
	ready    queue[*Script]
	credit   time.Duration
	inRound  bool
}

// NewEngine returns an engine whose clock stands at now.
func NewEngine(now time.Time, ledger *Ledger) *Engine {
	return &Engine{now: now, ledger: ledger, owners: map[uuid.UUID]*owner{}}
}

// Now returns the time given to the latest Run.
func (e *Engine) Now() time.Time { return e.now }

// Busy reports whether a script could run now.
func (e *Engine) Busy() bool { return e.round.len() > 0 }

// Run rings the alarms that are due, and runs scripts until none can or the
// budget is spent. It returns the time that they took. A turn's fuel sets
// the least time that it counts as, so Run also ends on a fake clock.
func (e *Engine) Run(now time.Time, budget time.Duration) (spent time.Duration) {
	e.now = now
	e.ring()
	return e.Resume(now, budget)
}

// Resume is Run without the alarms, so that how often they ring does not depend on how often it is called.
func (e *Engine) Resume(now time.Time, budget time.Duration) (spent time.Duration) {
	if e.now = now; !e.Busy() {
		return 0
	}
	began, elapsed := time.Now(), time.Duration(0)
	for e.Busy() && spent < budget {
		o := e.round.pop()
		for o.credit += quantum; o.credit > 0 && o.ready.len() > 0; {
			s := o.ready.pop()
			burnt := s.turn()
			before := elapsed
			elapsed = time.Since(began)
			cost := max(elapsed-before, time.Duration(burnt/mostFuelPerNanosecond+1))
			s.Charge(cost)
			spent += cost
		}
		if o.inRound = o.ready.len() > 0; o.inRound {
			e.round.push(o)
		} else {
			o.credit = min(o.credit, 0)
		}
	}
	return spent
}

func (e *Engine) enqueue(s *Script) {
	s.owner.ready.push(s)
	if !s.owner.inRound {
		s.owner.inRound = true
		e.round.push(s.owner)
	}
}
