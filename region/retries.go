package region

import (
	"iter"
	"time"
)

// firstRetry is the pause after a first failure. Each later one is four times the last.
const firstRetry = 15 * time.Second

// Retries says when to read again what could not be read. The zero one is empty.
type Retries[K comparable] struct {
	failed map[K]retry
	looked time.Time
}

type retry struct {
	pause time.Duration
	due   time.Time // zero while a try is under way
}

// Fail notes a failed try.
func (r *Retries[K]) Fail(key K, now time.Time) {
	if r.failed == nil {
		r.failed = map[K]retry{}
	}
	pause := max(firstRetry, 4*r.failed[key].pause)
	r.failed[key] = retry{pause, now.Add(pause)}
}

// Forget ends the tries, and reports whether one had failed.
func (r *Retries[K]) Forget(key K) bool {
	_, failed := r.failed[key]
	delete(r.failed, key)
	return failed
}

// Due yields each key once for each Fail, when its pause is over.
func (r *Retries[K]) Due(now time.Time) iter.Seq[K] {
	return func(yield func(K) bool) {
		if now.Sub(r.looked) < time.Second {
			return
		}
		r.looked = now
		for key, next := range r.failed {
			if next.due.IsZero() || now.Before(next.due) {
				continue
			}
			if r.failed[key] = (retry{pause: next.pause}); !yield(key) {
				return
			}
		}
	}
}
