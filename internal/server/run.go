package server

import (
	"context"
	"log/slog"
	"time"
)

const resaveInterval = time.Second

// Run closes the server once ctx has ended and its regions are stored. While they cannot be, it goes
// on serving, since their changes are nowhere else. It also ends if the server cannot go on.
func (s *Server) Run(ctx context.Context) error {
	stopping, stored := ctx.Done(), (<-chan struct{})(nil)
	for {
		select {
		case <-stopping:
			slog.Info("saving and stopping")
			stopping, stored = nil, s.saveUntilStored()
		case <-stored:
			return s.Close()
		case err := <-s.failed:
			_ = s.Close() // it can save nothing, for the same reason
			return err
		}
	}
}

func (s *Server) saveUntilStored() <-chan struct{} {
	const trouble = "the server will stop once its regions can be saved; a second signal stops it now, and loses their changes"
	saving, stored := context.WithCancel(s.life)
	s.everyUntil(saving, resaveInterval, trouble, func(ctx context.Context) error {
		err := s.Host.SaveAll(ctx)
		if err == nil {
			stored()
		}
		return err
	})
	return saving.Done()
}
