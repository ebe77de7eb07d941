package lludp

import (
	"sync"
	"sync/atomic"
	"time"
)

// A sharedTimer runs one function by the earliest time that anybody asks for,
// but does not fire twice within timerGrain. Unasked, it does not run.
type sharedTimer struct {
	now func() time.Duration
	run func()

	next atomic.Int64 // written under mu

	mu      sync.Mutex
	timer   *time.Timer
	lastRun time.Duration
	pause   time.Duration // from lastRun, before the timer may fire
	stopped bool
}

func (t *sharedTimer) start(now func() time.Duration, run func()) {
	t.now, t.run, t.lastRun = now, run, -timerGrain
	t.next.Store(int64(never))
	t.timer = time.AfterFunc(never, t.fire)
	t.timer.Stop()
}

func (t *sharedTimer) runBy(when time.Duration) {
	if int64(when) >= t.next.Load() {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if when = max(when, t.lastRun+t.pause); int64(when) < t.next.Load() && !t.stopped {
		t.next.Store(int64(when))
		t.timer.Reset(when - t.now())
	}
}

func (t *sharedTimer) fire() {
	t.mu.Lock()
	t.begin(timerGrain)
	t.mu.Unlock()
	t.run()
}

// standIn runs the function on the caller's goroutine, which is expected back within standInPause.
func (t *sharedTimer) standIn() {
	t.mu.Lock()
	if t.now()-t.lastRun < timerGrain && t.pause == standInPause {
		t.mu.Unlock()
		return
	}
	t.timer.Stop()
	t.begin(standInPause)
	t.mu.Unlock()
	t.run()
}

func (t *sharedTimer) begin(pause time.Duration) {
	t.lastRun, t.pause = t.now(), pause
	t.next.Store(int64(never))
}

func (t *sharedTimer) stop() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.stopped = true
	t.timer.Stop()
}
