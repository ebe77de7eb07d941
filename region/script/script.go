package script

import (
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/region/script/lsl"
	"github.com/skerry-grid/skerry/region/script/vm"
)

// Host is a script's surroundings.
type Host interface {
	// Invoke carries out a call that needs a world, or reports that the function is not built.
	Invoke(c *vm.Call) bool
	// Complain tells the script's owner of a problem.
	Complain(problem string)
	// Changed follows a change of state, or a reset, before the new state_entry.
	Changed(reset bool)
	// Allows precedes each turn. A script that is not allowed to run waits for Wake.
	Allows() bool
	// Ran follows each turn, after which the script is worth saving again.
	Ran()
}

// phase is how far a script is on its way into a state. The values are stored.
type phase uint8

const (
	inState   phase = 0
	settingUp phase = 1 // its globals; state_entry follows
	exiting   phase = 2 // state_exit has begun
)

// eventFuel is the cost of starting an event.
const eventFuel = 50

// Script is one running copy of a program.
type Script struct {
	machine vm.Machine
	engine  *Engine
	owner   *owner
	host    Host

	events      queue[Event]
	queuedBytes int
	detected    []Detected // of the event under way

	storedBytes, billed int

	clock     time.Time // from which llGetTime counts
	sleep     *Alarm
	timer     *Alarm
	interval  time.Duration // of the timer
	eventGap  time.Duration // from llMinEventDelay
	timeUsed  time.Duration
	busySince int64    // Unix nanoseconds; 0 if it has paused since its last turn
	missed    []string // what the owner has been told is not built

	phase                               phase
	stopped, failed, waiting, reset     bool
	queued, inTurn, toldOfToil, retired bool
}

// Start adds a script, which begins to run at the next Run.
func (e *Engine) Start(program *vm.Program, owner uuid.UUID, host Host) *Script {
	s := &Script{engine: e, host: host, clock: e.now, phase: settingUp}
	s.machine.Load(program)
	s.join(owner)
	s.schedule()
	return s
}

// Remove ends the script for good. It may be called from the script's own call.
func (s *Script) Remove() {
	s.stopped, s.reset = true, false
	s.sleep.Cancel()
	s.timer.Cancel()
	s.Retire()
}

// Retire takes the script off its owner's account, for an engine that will not run again.
func (s *Script) Retire() {
	if !s.retired {
		s.retired = true
		s.leave()
	}
}

// SetOwner has the script's time and memory count against someone else.
func (s *Script) SetOwner(id uuid.UUID) {
	if !s.retired && id != s.owner.id {
		s.leave()
		s.join(id)
	}
}

// Charge counts time that was spent for the script, outside its turns, against its owner.
func (s *Script) Charge(cost time.Duration) {
	s.timeUsed += cost
	s.owner.credit = max(s.owner.credit-cost, -maxDebt)
}

// Program returns what the script runs.
func (s *Script) Program() *vm.Program { return s.machine.Program() }

// TimeUsed is how long the script has run since it was started.
func (s *Script) TimeUsed() time.Duration { return s.timeUsed }

// MemoryUsed measures the script's variables, in bytes.
func (s *Script) MemoryUsed() int { return s.machine.MemoryUsed() }

// Running reports whether the script has been neither stopped nor ended by a fault.
func (s *Script) Running() bool { return !s.stopped }

// Failed reports whether a fault has ended the script.
func (s *Script) Failed() bool { return s.failed }

// SetRunning stops the script where it is, or lets it go on. One that failed starts afresh.
func (s *Script) SetRunning(running bool) {
	switch {
	case running == s.Running():
	case !running:
		s.stopped = true
		s.timer.Cancel()
	case s.failed:
		s.Reset()
	default:
		s.stopped = false
		s.setTimer(s.interval, s.interval)
		s.schedule()
	}
}

// Reset starts the script afresh. One that was stopped on purpose stays so.
func (s *Script) Reset() {
	if s.reset = s.inTurn; s.reset {
		return
	}
	s.machine.Load(s.Program())
	s.clearEvents()
	s.sleep.Cancel()
	s.setTimer(0, 0)
	s.phase, s.clock, s.eventGap, s.detected = settingUp, s.engine.now, 0, nil
	s.stopped, s.failed, s.waiting = s.stopped && !s.failed, false, false
	s.bill()
	s.host.Changed(true)
	s.schedule()
}

// Sleep suspends the script, once the call under way returns.
func (s *Script) Sleep(d time.Duration) {
	if s.sleep == nil {
		s.sleep = s.engine.NewAlarm(s.schedule)
	}
	if d > s.sleep.Left() {
		s.sleep.Set(d)
	}
}

// Hold suspends the script until Wake, once the call under way returns.
func (s *Script) Hold() { s.waiting = true }

// Hurry gives the script a turn at once, even if it sleeps or is held. It is not for a script's own call.
func (s *Script) Hurry() {
	s.sleep.Cancel()
	s.waiting = false
	queued := s.queued
	s.queued = true // which keeps the turn from queueing it a second time
	s.work()
	s.queued = queued
	s.schedule()
}

// Wake ends a Hold.
func (s *Script) Wake() {
	s.waiting = false
	s.schedule()
}

func (s *Script) setTimer(interval, first time.Duration) {
	s.interval = interval
	s.timer.Cancel()
	if interval == 0 || s.stopped {
		return
	}
	if s.timer == nil {
		s.timer = s.engine.NewAlarm(func() {
			s.timer.Repeat(s.interval)
			s.PostOnce(Event{Kind: lsl.Timer})
		})
	}
	s.timer.Set(first)
}
