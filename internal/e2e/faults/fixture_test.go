// Package faults_test takes away what a grid relies on, and gives it back. In each case nothing that
// was acknowledged is lost, the rest keeps running, and the operator is told.
package faults_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/presence"
	"github.com/skerry-grid/skerry/internal/server/servertest"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

func TestMain(m *testing.M) { servertest.Main(m) }

var site = mgl32.Vec3{130, 128, 25}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func inDataFolder(c *config.Config) { c.Database = "" }

func eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for ctx := e2e.Context(t); !condition(); time.Sleep(20 * time.Millisecond) {
		if ctx.Err() != nil {
			t.Fatal("it never came to pass that", what)
		}
	}
}

func isTold(u *e2e.User, words string) {
	u.T.Helper()
	e2e.Await(u, func(m *msg.AlertMessage) bool { return strings.Contains(m.AlertData.Message, words) })
}

// doctorSays reports whether "skerry doctor" and the operator's page would have the words.
func doctorSays(t testing.TB, g *e2e.Grid, words string) bool {
	return strings.Contains(fmt.Sprint(g.Diagnose(t.Context())), words)
}

// seesOnly waits until the prims in sight are those with the ids, and so also finds a copy.
func seesOnly(u *e2e.User, ids ...uuid.UUID) {
	u.T.Helper()
	u.Eventually(fmt.Sprint("just ", ids, " are seen"), func() bool {
		prims := u.Region().Prims()
		return len(prims) == len(ids) && !slices.ContainsFunc(prims, func(o viewer.Object) bool { return !slices.Contains(ids, o.FullID) })
	})
}

// livesThrough has residents go on while nothing can be stored, from spoil until mend.
func livesThrough(t *testing.T, g *e2e.Grid, spoil, mend func()) {
	ann, bob, cy := g.Login(g.Admin), g.Join("Bob Birch"), g.Join("Cy Cedar")
	item := ann.Derez(e2e.Take, ann.Build(site))
	before := ann.Rez(item.ItemID, site)

	spoil()
	during := ann.Build(site.Add(mgl32.Vec3{2, 0, 0}))
	isTold(ann, "cannot be saved")
	ann.Send(viewer.Derezzing(e2e.Take, before))
	isTold(ann, "nothing was changed")
	ann.Say("still here")
	bob.Hears("still here")
	bob.Must(bob.WalkTo(bob.Ctx(), 126, 126))
	cy.Must(cy.Logout(cy.Ctx()))
	if _, err := viewer.Login(e2e.Context(t), viewer.Options{LoginURL: g.URL, Name: "Cy Cedar", Password: servertest.Password}); err == nil {
		t.Error("a login that could not be stored was let in")
	}
	if g.Metric("skerry_store_errors_total") == 0 || !doctorSays(t, g, "The database failed") {
		t.Error("the operator is not told:", g.Diagnose(t.Context()))
	}
	eventually(t, "the failing work is counted", func() bool { return g.Metric("skerry_troubles") > 0 && doctorSays(t, g, "logouts cannot be stored") })

	mend()
	isTold(ann, "is being saved again")
	eventually(t, "the logout is stored", func() bool {
		_, err := g.Grid.Grid.Presence.Of(t.Context(), cy.ID)
		return errors.Is(err, presence.ErrNotFound) && !doctorSays(t, g, "logouts cannot be stored")
	})
	seesOnly(g.Join("Di Dale"), before.FullID, during.FullID)

	g.Restart()
	g.PassesCheck()
	ann = g.Login(g.Admin)
	seesOnly(ann, before.FullID, during.FullID)
	ann.Rez(item.ItemID, site)
}
