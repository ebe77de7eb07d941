package faults_test

import (
	"context"
	"net/http"
	"testing"

	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/store/storetest"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/region"
)

func behindProxy(t *testing.T) (*e2e.Grid, *proxy) {
	p := startProxy(t, storetest.Postgres(t))
	return e2e.Start(t, func(c *config.Config) { c.Database = p.address }), p
}

func TestALostDatabaseLosesNothingAndIsOutlived(t *testing.T) {
	t.Parallel()
	g, p := behindProxy(t)
	livesThrough(t, g, p.cut, func() {
		response, err := g.HTTP.Get(g.MetricsURL + "/healthz")
		verify.OK(t, err)
		defer response.Body.Close()
		if response.StatusCode != http.StatusServiceUnavailable {
			t.Error("the health check gives", response.Status)
		}
		p.restore()
	})
}

func TestConnectionsThatFallSilentAreReplaced(t *testing.T) {
	t.Parallel()
	g, p := behindProxy(t)
	ann := g.Login(g.Admin)
	p.failOver()
	cube := ann.Build(site)
	spare := context.AfterFunc(e2e.Context(t), p.cut) // or a failure would hang
	e2e.Eventually(t, "the cube is stored", func() bool { return g.Host.SaveAll(t.Context()) == nil })
	spare()
	e2e.Eventually(t, "the operator is told", func() bool { return g.DoctorSays("The database failed") })
	ann.Must(ann.Logout(ann.Ctx()))
	g.Restart()
	seesOnly(g.Login(g.Admin), cube.FullID)
}

// The caller of a write must learn what became of it however long that takes, or else what it was
// moving ends up in both places or in neither.
func TestACommitThatWasNotAnsweredIsAskedAfter(t *testing.T) {
	t.Parallel()
	for name, arrives := range map[string]bool{"it arrived": true, "it was lost": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := startProxy(t, storetest.Postgres(t))
			db, err := store.OpenPostgres(t.Context(), p.address)
			verify.OK(t, err)
			defer db.Close()
			result := writeInDoubt(t, db, p, arrives)
			p.restore()
			if err := <-result; (err == nil) != arrives {
				t.Error("the write gave", err)
			}
			rows, err := store.GetOne[int](t.Context(), db, "SELECT count(*) FROM checkpoints")
			if err != nil || (rows == 1) != arrives {
				t.Errorf("%d rows are stored, %v", rows, err)
			}
		})
	}
}

// writeInDoubt begins a write, and cuts the database off at its commit.
func writeInDoubt(t *testing.T, db *store.DB, p *proxy, commitArrives bool) <-chan error {
	cut, result := make(chan struct{}), make(chan error, 1)
	go func() {
		result <- db.Write(t.Context(), func(tx store.Tx) error {
			_, err := tx.ExecContext(t.Context(), "INSERT INTO checkpoints (id, machine_id) VALUES ('a', 'b')")
			p.upon("commit\x00", func(c *pipe, data []byte) (err error) {
				if _ = c.near.Close(); commitArrives { // first, so that no answer gets through
					_, err = c.far.Write(data)
				}
				p.cut()
				close(cut)
				return err
			})
			return err
		})
	}()
	<-cut
	return result
}

func TestAServerCanStopWithoutItsDatabase(t *testing.T) {
	t.Parallel()
	g, p := behindProxy(t)
	running := g.Server
	_, release, err := g.Host.Hold(t.Context(), g.Home.ID)
	verify.OK(t, err)
	defer release()
	result := make(chan error, 1) // that of a save which is in doubt
	g.InRegion(g.Home, func(tx *region.Tx) error {
		tx.Keep(func(*region.Tx) region.Write {
			return func(context.Context) error { return <-result }
		})
		return nil
	})
	doubt := writeInDoubt(t, running.Grid.DB, p, false)
	go func() {
		result <- <-doubt
		close(result)
	}()
	g.Server = nil
	if err := running.Close(); err == nil {
		t.Error("it does not say that it could not save")
	}
	_ = running.Grid.Close() // its connections have been cut
}
