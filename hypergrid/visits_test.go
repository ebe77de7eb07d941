package hypergrid

import (
	"errors"
	"net/netip"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/store"
)

func TestVisitsLapse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx := t.Context()
		db, err := store.Open(ctx, t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		defer db.Close()
		table, who := visits{db}, agent.Session{Identity: agent.Identity{ID: uuid.New()}, SessionID: uuid.New()}
		begin := func(from string) visit {
			v, err := table.begin(ctx, who, farRegion{grid: "http://grid.example:80/"}, from)
			if err != nil {
				t.Fatal(err)
			}
			return v
		}
		want := func(what string, v visit, reads, sendsOn bool) {
			t.Helper()
			open, err := table.open(ctx, "visit_key = $2", v.key)
			if _, keyErr := table.byKey(ctx, v.key); err != nil || len(open) > 0 != reads || errors.Is(keyErr, errNoVisit) == sendsOn {
				t.Errorf("%s: %d open, %v, %v", what, len(open), err, keyErr)
			}
		}
		arrive := func(v visit) {
			if err := commit(ctx, db, knock(v.key)...); err != nil {
				t.Fatal(err)
			}
		}

		never := begin("")
		time.Sleep(expectedLife + time.Second)
		want("a hop that nobody took", never, false, false)
		if table.spendServiceKey(ctx, who.SessionID, never.serviceKey, netip.IPv6Loopback()) == nil {
			t.Error("its service key is still good")
		}

		first := begin("")
		arrive(first)
		second := begin(first.key)
		want("a grid that is being left", first, true, true)
		arrive(second)
		want("a grid that seems to have been left", first, false, true)

		undo := func(to visit, inDoubt bool) {
			if _, err := table.undo(ctx, first.key, to.key, inDoubt); err != nil {
				t.Fatal(err)
			}
		}
		undo(second, true)
		want("a grid that may have been left", first, false, true)
		undo(second, false)
		want("a grid that was not left after all", first, true, true)
		want("a grid that was only knocked at", second, false, false)
		second = begin(first.key)
		arrive(second)

		third := begin(first.key)
		want("a grid that tries again", first, true, true)
		want("the hop that failed", second, false, false)
		arrive(third)
		time.Sleep(leftLife + time.Second)
		want("a grid that was left a while ago", first, false, false)
		want("the present grid", third, true, true)
		time.Sleep(presentLife)
		want("a grid that never reported a logout", third, false, false)
	})
}
