package login

import (
	"context"
	"errors"
	"net/netip"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/allowance"
)

const (
	freeGuesses   = 10
	guessInterval = 2 * time.Second
	// An address has a few turns, which its logins queue for. A wrong guess keeps its turn until the
	// address has earned it, so guessing in parallel or hanging up early gains nothing.
	turnsPerAddress   = 4
	waitersPerAddress = 2048
)

const errThrottled = agent.Refusal("There have been too many logins from your address. Try again in a minute.")

// A guessLimiter slows the addresses that guess wrongly. It never counts against an account, so a
// stranger cannot lock one out.
type guessLimiter struct {
	mu      sync.Mutex
	sources map[netip.Prefix]*source // those with a login under way
	guesses allowance.Table[netip.Prefix]
}

type source struct {
	turns   chan struct{}
	waiters int // guarded by the guessLimiter
}

// try runs check when it is the address's turn.
func (l *guessLimiter) try(ctx context.Context, from netip.Addr, check func() error) error {
	network := account.NetworkOf(from)
	s, admitted := l.enter(network)
	defer l.leave(network, s)
	if !admitted {
		return errThrottled
	}
	select {
	case s.turns <- struct{}{}:
		defer func() { <-s.turns }()
	case <-ctx.Done():
		return errThrottled
	}
	err := check()
	if errors.Is(err, account.ErrCredentials) {
		time.Sleep(l.guesses.Borrow(network, allowance.Rate{PerSecond: rate.Every(guessInterval), Burst: freeGuesses}, time.Now()))
	}
	return err
}

func (l *guessLimiter) enter(network netip.Prefix) (s *source, admitted bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.sources == nil {
		l.sources = map[netip.Prefix]*source{}
	}
	if s = l.sources[network]; s == nil {
		s = &source{turns: make(chan struct{}, turnsPerAddress)}
		l.sources[network] = s
	}
	s.waiters++
	return s, s.waiters <= waitersPerAddress
}

func (l *guessLimiter) leave(network netip.Prefix, s *source) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if s.waiters--; s.waiters == 0 {
		delete(l.sources, network)
	}
}
