// Package faults_test takes away what a grid relies on, and gives it back. In each case nothing that
// was acknowledged is lost, the rest keeps running, and the operator is told.
package faults_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/presence"
	"github.com/skerry-grid/skerry/internal/server/servertest"
	"github.com/skerry-grid/skerry/internal/viewer"
)

func TestMain(m *testing.M) { servertest.Main(m) }

var site = mgl32.Vec3{130, 128, 25}

func inDataFolder(c *config.Config) { c.Database = "" }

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
	ann.Alerted("cannot be saved")
	ann.Send(viewer.Derezzing(e2e.Take, before))
	ann.Alerted("nothing was changed")
	ann.Say("still here")
	bob.Hears("still here")
	bob.Must(bob.WalkTo(bob.Ctx(), 126, 126))
	cy.Must(cy.Logout(cy.Ctx()))
	if _, err := viewer.Login(e2e.Context(t), viewer.Options{LoginURL: g.URL, Name: "Cy Cedar", Password: servertest.Password}); err == nil {
		t.Error("a login that could not be stored was let in")
	}
	if g.Metric("skerry_store_errors_total") == 0 || !g.DoctorSays("The database failed") {
		t.Error("the operator is not told:", g.Diagnose(t.Context()))
	}
	e2e.Eventually(t, "the failing work is counted", func() bool { return g.Metric("skerry_troubles") > 0 && g.DoctorSays("logouts cannot be stored") })

	mend()
	ann.Alerted("is being saved again")
	e2e.Eventually(t, "the logout is stored", func() bool {
		_, err := g.Grid.Grid.Presence.Of(t.Context(), cy.ID)
		return errors.Is(err, presence.ErrNotFound) && !g.DoctorSays("logouts cannot be stored")
	})
	seesOnly(g.Join("Di Dale"), before.FullID, during.FullID)

	g.Restart()
	g.PassesCheck()
	ann = g.Login(g.Admin)
	seesOnly(ann, before.FullID, during.FullID)
	ann.Rez(item.ItemID, site)
}
