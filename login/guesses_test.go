package login

import (
	"context"
	"net/netip"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/skerry-grid/skerry/internal/account"
)

func TestGuessesAreSlowedAndNobodyElseIs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var limiter guessLimiter
		var checked atomic.Int32
		var guessers sync.WaitGroup
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		network := netip.MustParseAddr("2001:db8::1")
		for from, n := network, 0; n < 500; from, n = from.Next(), n+1 {
			guessers.Go(func() {
				_ = limiter.try(ctx, from, func() error { checked.Add(1); return account.ErrCredentials })
			})
		}
		synctest.Wait()
		if n := checked.Load(); n != 10+4 {
			t.Errorf("%d guesses were checked at once", n)
		}
		isPrompt := func(from netip.Addr) bool {
			began := time.Now()
			return limiter.try(t.Context(), from, func() error { return nil }) == nil && time.Since(began) == 0
		}
		if !isPrompt(netip.MustParseAddr("192.0.2.1")) {
			t.Error("another address was held up")
		}
		guessers.Wait()
		if n := checked.Load(); n < 30 || n > 45 {
			t.Errorf("%d guesses were checked in a minute", n)
		}
		if !isPrompt(network) {
			t.Error("the right password was held up once the guessing had stopped")
		}
	})
}
