package script

import (
	"errors"
	"time"

	"github.com/skerry-grid/skerry/internal/contain"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

func (s *Script) suspended() bool { return s.stopped || s.waiting || s.sleep.Left() > 0 }

func (s *Script) runnable() bool {
	return !s.suspended() && (s.machine.Busy() || s.machine.Leaving() || s.phase != inState || s.events.len() > 0)
}

func (s *Script) schedule() {
	if !s.queued && s.runnable() {
		s.queued = true
		s.engine.enqueue(s)
	}
}

func (s *Script) turn() (burnt int) {
	burnt = s.work()
	s.queued = false
	s.schedule()
	return burnt
}

func (s *Script) work() (burnt int) {
	if s.runnable() && !s.host.Allows() {
		s.waiting = true
	}
	if s.runnable() {
		burnt = s.run()
		if s.reset {
			s.Reset()
		}
		if s.failed { // it can only start afresh, so its variables are let go
			s.machine.Load(s.Program())
		}
		s.bill()
		s.noteToil()
		s.host.Ran()
	}
	return burnt
}

// noteToil tells the owner, once, of what looks like an endless loop.
func (s *Script) noteToil() {
	const endless = 5 * time.Second
	switch {
	case s.toldOfToil:
	case !s.runnable():
		s.busySince = 0
	case s.busySince == 0:
		s.busySince = s.engine.now.UnixNano()
	case s.engine.now.UnixNano()-s.busySince > int64(endless):
		s.toldOfToil = true
		s.host.Complain("The script has been running without a pause, and gets only its share of time.")
	}
}

func (s *Script) run() (burnt int) {
	s.inTurn = true
	defer func() {
		s.inTurn = false
		if fault := recover(); fault != nil {
			contain.Report(fault)
			s.fail(errors.New("the server failed at this script's work"))
		}
	}()
	for burnt < turnFuel && !s.reset && s.runnable() {
		if !s.machine.Busy() {
			s.beginNext()
			burnt += eventFuel
			continue
		}
		fuel, err := s.machine.Run(turnFuel-burnt, (*caller)(s))
		burnt += fuel
		if err != nil {
			s.fail(err)
		} else if !s.machine.Busy() && s.eventGap > 0 {
			s.Sleep(s.eventGap)
		}
	}
	return burnt
}

func (s *Script) fail(err error) {
	s.SetRunning(false)
	s.failed = true
	s.clearEvents()
	s.host.Complain("The script has stopped: " + err.Error() + ".")
}

func (s *Script) beginNext() {
	event := Event{Kind: lsl.StateEntry}
	switch {
	case s.phase == settingUp:
		s.phase = inState
	case s.phase == exiting:
		s.phase = inState
		s.machine.EnterNextState()
		s.clearEvents()
		s.host.Changed(false)
	case s.machine.Leaving():
		s.phase, event.Kind = exiting, lsl.StateExit
	default:
		event = s.events.pop()
		s.queuedBytes -= event.size()
	}
	s.detected = event.Detected
	s.machine.Begin(event.Kind, event.Args, event.List)
}
