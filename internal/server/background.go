package server

import (
	"context"
	"log/slog"
	"time"

	"github.com/skerry-grid/skerry/internal/contain"
)

// restartDelay is the least time between two starts of a loop that panics.
const restartDelay = time.Second

// every runs work now and at each interval, until shutdown. Trouble says what its failure means.
func (s *Server) every(interval time.Duration, trouble string, work func(context.Context) error) {
	s.everyUntil(s.life, interval, trouble, work)
}

// everyUntil is every for work that may end sooner, with ctx.
func (s *Server) everyUntil(ctx context.Context, interval time.Duration, trouble string, work func(context.Context) error) {
	s.background.Go(func() {
		contain.Every(ctx, interval, work, func(err error) {
			if err != nil {
				slog.Error(trouble, "error", err)
				s.health.troubles.Store(trouble, err)
			} else {
				slog.Info("this is no longer so: " + trouble)
				s.health.troubles.Delete(trouble)
			}
		})
	})
}

// keep runs a loop that lasts until shutdown, and starts it again after a panic.
func (s *Server) keep(loop func(context.Context)) {
	s.background.Go(func() {
		contain.Every(s.life, restartDelay, func(ctx context.Context) error {
			loop(ctx)
			return nil
		}, func(error) {})
	})
}
