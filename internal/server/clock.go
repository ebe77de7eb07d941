package server

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/sharedmap"
	"github.com/skerry-grid/skerry/internal/social"
	"github.com/skerry-grid/skerry/internal/worldmap"
)

const (
	clockInterval = 5 * time.Second
	// leastJump is more than a time service corrects a running clock by.
	leastJump = time.Minute
)

// A clockWatch mends stored times when the wall clock jumps. Times in memory are monotonic, and need nothing.
type clockWatch struct {
	server *Server
	jumps  prometheus.Counter
	began  time.Time
	// skew is how far the wall clock had run ahead of the monotonic one when all was last mended.
	skew   time.Duration
	mended bool
}

func (s *Server) watchClock() {
	s.clock = &clockWatch{server: s, began: time.Now(), jumps: promauto.With(s.registry).NewCounter(
		prometheus.CounterOpts{Name: clockJumpsMetric, Help: "Times that the wall clock was set by a minute or more."})}
	s.every(clockInterval, "stored times cannot be brought in line with the clock", func(ctx context.Context) error {
		now := time.Now()
		return s.clock.look(ctx, now.Round(0).Sub(s.clock.began)-now.Sub(s.clock.began))
	})
}

// look also mends at the start, since the clock may have been set while no server ran.
func (c *clockWatch) look(ctx context.Context, skew time.Duration) error {
	db, jump := c.server.Grid.DB, skew-c.skew
	jumped := jump.Abs() >= leastJump
	if jump >= leastJump {
		if err := asset.ProlongQuarantine(ctx, db, jump); err != nil {
			return err
		}
	} else if jumped || !c.mended {
		if err := db.Rewind(ctx, slices.Concat(account.Deadlines, hypergrid.Deadlines, sharedmap.Deadlines, social.Deadlines, worldmap.Deadlines)); err != nil {
			return err
		}
		c.mended = true
	}
	if c.skew = skew; jumped {
		c.jumps.Inc()
		slog.Warn("the clock has jumped", "by", jump.Round(time.Second))
	}
	return nil
}
