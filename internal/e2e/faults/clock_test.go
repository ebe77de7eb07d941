package faults_test

import (
	"errors"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/server/servertest"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/lludp/msg"
)

// Each fake clock begins in the year 2000, so a grid's second life is years before its first.
func TestAClockThatWasSetBackStrandsNothing(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	live := func(wait time.Duration, life func(*testing.T, *e2e.Grid)) {
		e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
			g.Stop()
			time.Sleep(wait)
			g.Dir = dir
			g.Restart(func(c *config.Config) { c.BackupHours, c.BackupsKept = 24, 2 })
			var err error
			g.Admin, err = g.Grid.Grid.Accounts.Administrator(t.Context())
			verify.OK(t, err)
			life(t, g)
		})
	}
	var cookie string
	var cube uuid.UUID
	var bob account.Account
	live(10*365*24*time.Hour, func(t *testing.T, g *e2e.Grid) {
		accounts := g.Grid.Grid.Accounts
		verify.OK(t, accounts.SetPassword(t.Context(), g.Admin.ID, servertest.Password))
		bob = g.AddUser("Bob Birch")
		var err error
		cookie, err = accounts.Issue(t.Context(), account.SessionPass, bob)
		verify.OK(t, err)
		ann := g.Login(g.Admin)
		cube = ann.Build(site).FullID
		ann.Send(&msg.ImprovedInstantMessage{MessageBlock: msg.ImprovedInstantMessageMessageBlock{ToAgentID: bob.ID, Message: "from the future"}})
		time.Sleep(time.Second)
		ann.Must(ann.Logout(ann.Ctx()))
		// As a courier leaves a letter that it has in hand when the server stops.
		verify.OK(t, g.Grid.Grid.DB.Exec(t.Context(), "UPDATE letters SET held_until = $1", time.Now().Add(5*time.Minute).Unix()))
		for range 2 {
			verify.OK(t, g.BackUp(t.Context()))
			time.Sleep(time.Second)
		}
	})
	live(0, func(t *testing.T, g *e2e.Grid) {
		time.Sleep(11 * time.Minute)
		u := g.Login(bob)
		seesOnly(u, cube)
		u.Send(&msg.RetrieveInstantMessages{})
		e2e.Await(u, func(m *msg.ImprovedInstantMessage) bool { return m.MessageBlock.Message == "from the future" })
		u.Must(u.Logout(u.Ctx()))

		verify.OK(t, g.BackUp(t.Context()))
		if files, err := g.Backups.List(); len(files) != 2 || files[1].Taken.After(time.Now()) {
			t.Errorf("a scheduled backup and one more leave %v, %v", files, err)
		}
		g.Stop()
		time.Sleep(account.SessionPass.Life)
		g.Restart()
		if _, err := g.Grid.Grid.Accounts.Holder(t.Context(), account.SessionPass, cookie); !errors.Is(err, account.ErrNoPass) {
			t.Error("a browser's session that has had its time gives", err)
		}
	})
}
