package contain

import (
	"context"
	"time"
)

// Every runs work now and at each interval, until ctx ends. Turned hears of the first of a run of
// failures, and with nil of the success that ends it.
func Every(ctx context.Context, interval time.Duration, work func(context.Context) error, turned func(error)) {
	for ticks, failing := time.Tick(interval), false; ctx.Err() == nil; {
		err := Call(func() error { return work(ctx) })
		if failing != (err != nil) && ctx.Err() == nil {
			failing = err != nil
			turned(err)
		}
		select {
		case <-ctx.Done():
		case <-ticks:
		}
	}
}
