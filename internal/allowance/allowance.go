// Package allowance limits how often each of many people, addresses or scripts may do something.
package allowance

import (
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// A Rate is so many each second, and so many in one burst.
type Rate struct {
	PerSecond rate.Limit
	Burst     int
}

// A Table has an allowance that refills for each key, and forgets those that are full. A key always
// comes with the same rate. The zero value is ready, and safe for concurrent use.
type Table[Key comparable] struct {
	mu      sync.Mutex
	byKey   map[Key]*rate.Limiter
	sweepAt int // the size at which full allowances are next forgotten
}

// Take uses up an amount, or reports false and takes nothing.
func (t *Table[Key]) Take(key Key, r Rate, now time.Time, amount int) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.of(key, r, now).AllowN(now, amount)
}

// Has reports whether Take would succeed.
func (t *Table[Key]) Has(key Key, r Rate, now time.Time, amount int) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.of(key, r, now).TokensAt(now) >= float64(amount)
}

// Borrow uses up one even if none is left, and returns how long it takes to earn it.
func (t *Table[Key]) Borrow(key Key, r Rate, now time.Time) time.Duration {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.of(key, r, now).ReserveN(now, 1).DelayFrom(now)
}

func (t *Table[Key]) of(key Key, r Rate, now time.Time) *rate.Limiter {
	if known := t.byKey[key]; known != nil {
		return known
	} else if t.byKey == nil {
		t.byKey = map[Key]*rate.Limiter{}
	}
	if len(t.byKey) >= t.sweepAt {
		maps.DeleteFunc(t.byKey, func(_ Key, l *rate.Limiter) bool { return l.TokensAt(now) >= float64(l.Burst()) })
		t.sweepAt = 2*len(t.byKey) + 64
	}
	t.byKey[key] = rate.NewLimiter(r.PerSecond, r.Burst)
	return t.byKey[key]
}

// A Limiter is a Table with one rate, on the wall clock. Each machine keeps its own.
type Limiter[Key comparable] struct {
	table   Table[Key]
	rate    Rate
	refusal error
}

// New returns a limiter that refuses with the given error.
func New[Key comparable](perSecond rate.Limit, burst int, refusal error) *Limiter[Key] {
	return &Limiter[Key]{rate: Rate{perSecond, burst}, refusal: refusal}
}

// Spend uses up an amount, or refuses and takes nothing.
func (l *Limiter[Key]) Spend(key Key, amount int) error {
	if l.table.Take(key, l.rate, time.Now(), amount) {
		return nil
	}
	return l.refusal
}
