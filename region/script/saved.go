package script

import (
	"errors"
	"slices"
	"time"

	"github.com/skerry-grid/skerry/region/script/vm"
)

// maxDetected is the most that one event reports.
const maxDetected = 32

// Saved is all that a script remembers, in a form that lasts as JSON. Time
// stands still for a script while it is saved. Spans are in nanoseconds.
type Saved struct {
	vm.Snapshot
	Phase     phase         `json:"phase,omitempty"`
	Stopped   bool          `json:"stopped,omitempty"`
	Failed    bool          `json:"failed,omitempty"`
	Events    []Event       `json:"events,omitempty"`
	Detected  []Detected    `json:"detected,omitempty"`
	Clock     time.Duration `json:"clock,omitempty"`
	SleepLeft time.Duration `json:"sleep_left,omitempty"`
	Timer     time.Duration `json:"timer,omitempty"`
	TimerLeft time.Duration `json:"timer_left,omitempty"`
	EventGap  time.Duration `json:"event_gap,omitempty"`
}

// Pass shortens the waits by time that went by for the script's region too.
func (s *Saved) Pass(elapsed time.Duration) {
	if elapsed > 0 {
		s.Clock, s.SleepLeft, s.TimerLeft = s.Clock+elapsed, s.SleepLeft-elapsed, s.TimerLeft-elapsed
	}
}

// HasAlarm reports whether the script sleeps or has a timer.
func (s *Script) HasAlarm() bool { return s.sleep.Left() > 0 || s.timer.Left() > 0 }

// Save copies what the script remembers. It may be called from the script's own call.
func (s *Script) Save() Saved {
	snapshot, err := s.machine.Snapshot()
	if err != nil && !s.failed {
		s.fail(err)
	}
	if s.failed || s.reset {
		return Saved{Phase: settingUp, Stopped: s.stopped, Failed: s.failed}
	}
	return Saved{
		Snapshot: snapshot, Phase: s.phase, Stopped: s.stopped, Events: slices.Clone(s.events.all()), Detected: s.detected,
		Clock: s.engine.now.Sub(s.clock), SleepLeft: s.sleep.Left(),
		Timer: s.interval, TimerLeft: s.timer.Left(), EventGap: s.eventGap,
	}
}

// Restore gives a script that has just been started its saved memory, which
// need not be trusted. After an error the script starts afresh.
func (s *Script) Restore(saved Saved) error {
	s.stopped, s.failed = saved.Stopped || saved.Failed, saved.Failed
	if saved.Phase == settingUp {
		s.restoreEvents(saved.Events)
		return nil
	}
	if saved.Phase > exiting || saved.Phase == exiting && saved.NextState == "" {
		return errors.New("the saved state is in no known phase")
	}
	if err := s.machine.Restore(s.Program(), saved.Snapshot); err != nil {
		return err
	}
	s.phase, s.clock, s.eventGap = saved.Phase, s.engine.now.Add(-saved.Clock), saved.EventGap
	s.detected = saved.Detected[:min(len(saved.Detected), maxDetected)]
	s.bill()
	s.restoreEvents(saved.Events)
	s.setTimer(max(saved.Timer, 0), saved.TimerLeft)
	if saved.SleepLeft > 0 {
		s.Sleep(saved.SleepLeft)
	}
	return nil
}

func (s *Script) restoreEvents(events []Event) {
	for _, event := range events {
		if vm.WellFormed(event.List) && len(event.Detected) <= maxDetected {
			s.push(event)
		}
	}
}
