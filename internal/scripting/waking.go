package scripting

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/contain"
	"github.com/skerry-grid/skerry/internal/host"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/session"
)

const (
	// nudgeGap is how often a region with work ahead is kept from falling asleep.
	nudgeGap = 10 * time.Second
	// worthSleeping is how far off a script's next work must be for its region to sleep until then.
	worthSleeping = 5 * time.Minute
	// startGap spaces the regions that are woken when the server starts.
	startGap = 200 * time.Millisecond
	// adoptionInterval is how soon the regions of another machine that has stopped are woken.
	adoptionInterval = 5 * time.Second
)

// A Waker has regions awake when their scripts have work. It is safe for concurrent use.
type Waker struct {
	DB   *store.DB
	Host *host.Host
	// Life ends at shutdown.
	Life context.Context

	mu     sync.Mutex
	alarms map[uuid.UUID]*alarm
}

type alarm struct {
	timer *time.Timer
	due   time.Time
}

// Run wakes the regions whose scripts had work when their server stopped, and lasts for Life.
func (w *Waker) Run() {
	report := func(err error) {
		if err != nil && w.Life.Err() == nil {
			slog.Error("the regions with scripts at work cannot be listed", "error", err)
		}
	}
	if w.DB.Shared() {
		contain.Every(w.Life, adoptionInterval, w.adopt, report)
	} else {
		report(w.adopt(w.Life))
	}
	<-w.Life.Done()
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, a := range w.alarms {
		a.timer.Stop()
	}
}

func (w *Waker) adopt(ctx context.Context) error {
	ids, err := store.GetAll(ctx, w.DB, store.One[uuid.UUID], `SELECT region_id FROM scripted_regions WHERE region_id NOT IN (SELECT region_id FROM leases)`)
	for i, id := range ids {
		w.wakeBy(id, time.Now().Add(time.Duration(i)*startGap))
	}
	return err
}

// Watch follows the scripts of a region that has just woken.
func (w *Waker) Watch(tx *region.Tx, hub *session.Hub) {
	id, listed, resting := tx.Info().ID, false, false
	tx.Events().Resting.Listen(func(*region.Tx, struct{}) { resting = true })
	tx.Keep(func(tx *region.Tx) region.Write {
		due, waits, atStart := hub.Scripts(tx).NextWork(tx)
		if waits && due.Sub(tx.Now()) < worthSleeping {
			w.wakeBy(id, tx.Now().Add(nudgeGap))
		} else if waits {
			w.wakeBy(id, due.Add(-nudgeGap))
		}
		switch {
		case atStart && !listed:
			listed = true
			return w.write(`INSERT INTO scripted_regions (region_id) VALUES ($1) ON CONFLICT (region_id) DO NOTHING`, id)
		case !atStart && resting: // and not before, so that a passing lull costs no write
			listed, resting = false, false
			return w.write(`DELETE FROM scripted_regions WHERE region_id = $1`, id)
		}
		return nil
	})
}

func (w *Waker) write(query string, id uuid.UUID) region.Write {
	return func(ctx context.Context) error { return w.DB.Exec(ctx, query, id) }
}

// wakeBy sees to it that a region is woken, or kept awake a while longer, no later than due.
func (w *Waker) wakeBy(id uuid.UUID, due time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch set := w.alarms[id]; {
	case w.Life.Err() != nil || set != nil && !set.due.After(due):
		return
	case set != nil:
		set.timer.Stop()
	case w.alarms == nil:
		w.alarms = map[uuid.UUID]*alarm{}
	}
	w.alarms[id] = &alarm{contain.AfterFunc(time.Until(due), func() { w.wake(id) }), due}
}

func (w *Waker) wake(id uuid.UUID) {
	w.mu.Lock()
	delete(w.alarms, id)
	w.mu.Unlock()
	if _, release, err := w.Host.Hold(w.Life, id); err == nil {
		release()
	} else if _, refused := agent.Explain(err); !refused && !errors.Is(err, atlas.ErrNotFound) && w.Life.Err() == nil {
		slog.Warn("a region cannot be woken for its scripts", "region", id, "error", err)
	}
}
