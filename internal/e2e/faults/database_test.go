package faults_test

import (
	"net/http"
	"testing"

	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/store/storetest"
	"github.com/skerry-grid/skerry/internal/verify"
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
	e2e.Eventually(t, "the cube is stored", func() bool { return g.Host.SaveAll(e2e.Context(t)) == nil })
	if !g.DoctorSays("The database failed") {
		t.Error("the operator is not told")
	}
	ann.Must(ann.Logout(ann.Ctx()))
	g.Restart()
	seesOnly(g.Login(g.Admin), cube.FullID)
}

// The caller of a write must learn what became of it however long that takes, or else what it was
// moving ends up in both places or in neither.
func TestACommitThatWasNotAnsweredIsAskedAfter(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ arrives, abandoned, want bool }{
		"it arrived": {arrives: true, want: true}, "it was lost": {}, "the server stops first": {abandoned: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := startProxy(t, storetest.Postgres(t))
			db, err := store.OpenPostgres(t.Context(), p.address)
			verify.OK(t, err)
			defer db.Close()
			cut, result := make(chan struct{}), make(chan error, 1)
			p.upon("commit\x00", func(pipe *pipe, data []byte) (err error) {
				if _ = pipe.near.Close(); c.arrives { // first, so that no answer gets through
					_, err = pipe.far.Write(data)
				}
				p.cut()
				close(cut)
				return err
			})
			go func() { result <- db.Exec(t.Context(), "INSERT INTO checkpoints (id, machine_id) VALUES ('a', 'b')") }()
			if <-cut; c.abandoned {
				db.Abandon()
			} else {
				p.restore()
			}
			if err := <-result; (err == nil) != c.want {
				t.Error("the write gave", err)
			}
			rows, err := store.GetOne[int](t.Context(), db, "SELECT count(*) FROM checkpoints")
			if (err != nil) != c.abandoned || (rows == 1) != c.want {
				t.Errorf("%d rows are stored, %v", rows, err)
			}
		})
	}
}
