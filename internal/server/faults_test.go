package server_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/audit"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/session"
)

func TestAPanicStopsOnlyItsOwnWork(t *testing.T) {
	fails := func(u *e2e.User, request msg.Message) {
		e2e.Ask(u, request, func(m *msg.AlertMessage) bool { return strings.Contains(m.AlertData.Message, "could not do that") })
	}
	for name, cause := range map[string]func(*testing.T, *e2e.Grid, *e2e.User){
		"in a handler on the region's goroutine": func(_ *testing.T, _ *e2e.Grid, u *e2e.User) { fails(u, &msg.TeleportProgress{}) },
		"in a handler aside":                     func(_ *testing.T, _ *e2e.Grid, u *e2e.User) { fails(u, &msg.MeanCollisionAlert{}) },
		"in an HTTP request": func(t *testing.T, g *e2e.Grid, _ *e2e.User) {
			g.HandleFunc("GET /faulty", func(http.ResponseWriter, *http.Request) { panic("faulty") })
			if response, err := g.HTTP.Get(g.URL + "/faulty"); err == nil {
				t.Error("it was answered", response.Status)
				verify.OK(t, response.Body.Close())
			}
		},
		"in every tick": func(_ *testing.T, g *e2e.Grid, _ *e2e.User) {
			g.InRegion(g.Home, func(tx *region.Tx) error {
				tx.Events().Tick.Listen(func(*region.Tx, time.Duration) { panic("faulty") })
				return nil
			})
		},
		"in a region's save": func(_ *testing.T, g *e2e.Grid, u *e2e.User) {
			var tries atomic.Int32
			g.InRegion(g.Home, func(tx *region.Tx) error {
				tx.Keep(func(*region.Tx) region.Write {
					return func(context.Context) error {
						if tries.Add(1) == 1 {
							panic("faulty")
						}
						return nil
					}
				})
				return nil
			})
			e2e.Await(u, func(m *msg.AlertMessage) bool { return strings.Contains(m.AlertData.Message, "saved again") })
		},
		"in a teleport": func(_ *testing.T, g *e2e.Grid, u *e2e.User) {
			g.Host.Teleport(u.ID, 0, func(context.Context, agent.Session) (travel.Goal, error) { panic("faulty") })
			e2e.Await[*msg.TeleportFailed](u, nil)
			u.Must(u.Teleport(u.Ctx(), uint64(g.Home.Handle()), mgl32.Vec3{128, 130, 0}))
		},
		"in a loop": func(_ *testing.T, g *e2e.Grid, u *e2e.User) {
			var starts atomic.Int32
			g.Keep(func(ctx context.Context) {
				if starts.Add(1) == 1 {
					panic("faulty")
				}
				<-ctx.Done()
			})
			u.Eventually("it starts again", func() bool { return starts.Load() == 2 })
		},
		"in a round of background work": func(_ *testing.T, g *e2e.Grid, u *e2e.User) {
			var mended atomic.Bool
			g.Every("the cat cannot be fed", func(context.Context) error {
				if !mended.Load() {
					panic("faulty")
				}
				return nil
			})
			u.Eventually("the doctor speaks of it", func() bool { return g.DoctorSays("the cat cannot be fed") })
			mended.Store(true)
			u.Eventually("it is over", func() bool { return !g.DoctorSays("the cat cannot be fed") })
		},
	} {
		t.Run(name, func(t *testing.T) {
			e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
				g.MayPanic = true
				session.InWorld(g.Router(), func(*region.Tx, *session.Session, *msg.TeleportProgress) error { panic("faulty") })
				session.Aside(g.Router(), func(context.Context, *session.Session, *msg.MeanCollisionAlert) error { panic("faulty") })
				ann, bob, before := g.Login(g.Admin), g.Join("Bob Birch"), g.Metric("skerry_panics_total")
				cause(t, g, ann)

				cube := ann.Build(mgl32.Vec3{130, 128, 25})
				ann.Send(viewer.Moving(cube, mgl32.Vec3{131, 128, 30}))
				bob.Sees(cube.FullID, func(o viewer.Object) bool { return o.Position[2] == 30 })
				bob.Must(bob.WalkTo(bob.Ctx(), 124, 124))
				ann.Derez(e2e.Take, cube)
				if g.Metric("skerry_panics_total") == before || !g.DoctorSays("A fault in Skerry") {
					t.Error("the operator is not told")
				}
			})
		})
	}
}

func TestAClockThatJumpsNeitherProlongsAPassNorShortensAQuarantine(t *testing.T) {
	const jump = 100 * 24 * time.Hour
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		ctx, db, accounts := t.Context(), g.Grid.Grid.DB, g.Grid.Grid.Accounts
		verify.OK(t, db.Write(ctx, func(tx store.Tx) error {
			unused := asset.Asset{ID: uuid.New(), Type: asset.Notecard, Data: []byte("unused")}
			return errors.Join(asset.PutTx(ctx, tx, unused), asset.Quarantine(ctx, tx, unused.ID))
		}))
		cookie, err := accounts.Issue(ctx, account.SessionPass, g.AddUser("Ann Ash"))
		verify.OK(t, err)
		time.Sleep(time.Second)

		// The clock itself cannot be set, so what was stored is moved the other way.
		seeSkew := g.ClockWatch()
		verify.OK(t, db.Exec(ctx, "UPDATE asset_quarantine SET since = since - $1", jump.Seconds()))
		verify.OK(t, seeSkew(jump))
		if cases, err := audit.Unused(ctx, db); len(cases) != 1 || cases[0].Verdict != audit.Wait {
			t.Errorf("the verdicts are %v, %v", cases, err)
		}
		verify.OK(t, db.Exec(ctx, "UPDATE passes SET expires_at = expires_at + $1", jump.Seconds()))
		verify.OK(t, seeSkew(0))
		if g.Metric("skerry_clock_jumps_total") != 2 || !g.DoctorSays("The clock jumped") {
			t.Error("the operator is not told")
		}
		if _, err := accounts.Holder(ctx, account.SessionPass, cookie); err != nil {
			t.Error("a session that has time left gives", err)
		}
		g.Stop()
		time.Sleep(account.SessionPass.Life + time.Second)
		g.Restart()
		if _, err := g.Grid.Grid.Accounts.Holder(ctx, account.SessionPass, cookie); !errors.Is(err, account.ErrNoPass) {
			t.Error("a session that has had its time gives", err)
		}
	})
}
