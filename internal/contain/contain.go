// Package contain keeps a panic from ending the server. It fails the one piece of work, and is logged
// and counted. Every goroutine and timer of a server begins here.
package contain

import (
	"errors"
	"log/slog"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"
)

// ErrPanic is the result of work that panicked.
var ErrPanic = errors.New("a fault in Skerry stopped this work; the log has its stack")

// A site is the top of a stack that panicked.
type site [8]uintptr

var (
	panics atomic.Uint64
	logged sync.Map // site to *rate.Sometimes
)

// Panics counts those of the whole process.
func Panics() uint64 { return panics.Load() }

// Report takes what a deferred function has recovered. It logs each site once a minute at most, since
// a panic in a tick comes back 30 times a second.
func Report(fault any, attributes ...any) {
	panics.Add(1)
	var at site
	runtime.Callers(2, at[:])
	sometimes, _ := logged.LoadOrStore(at, &rate.Sometimes{Interval: time.Minute})
	sometimes.(*rate.Sometimes).Do(func() {
		slog.With(attributes...).Error("some work panicked, and the rest goes on", "panic", fault, "stack", string(debug.Stack()))
	})
}

// Do runs work, and reports whether it came to its end.
func Do(work func()) (finished bool) {
	defer func() {
		if fault := recover(); fault != nil {
			Report(fault)
		}
	}()
	work()
	return true
}

// Call is Do for work that can fail.
func Call(work func() error) error {
	err := ErrPanic
	Do(func() { err = work() })
	return err
}

// Go is Do on a goroutine of its own.
func Go(work func()) { go Do(work) }

// AfterFunc is Do on a timer.
func AfterFunc(delay time.Duration, work func()) *time.Timer {
	return time.AfterFunc(delay, func() { Do(work) })
}

// A Group is goroutines that can be waited for. The zero value is ready.
type Group struct{ running sync.WaitGroup }

// Go is the package's Go within the group.
func (g *Group) Go(work func()) { g.running.Go(func() { Do(work) }) }

// Wait returns once all the group's work has ended.
func (g *Group) Wait() { g.running.Wait() }
