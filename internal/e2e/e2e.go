// Package e2e puts strict viewers on a grid inside a test. Its subfolders hold the tests, by subject.
// Whatever waits here fails the test when the wait fails.
package e2e

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/server/servertest"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

// patience bounds each wait. It is generous, since only a failing test waits it out.
const patience = 45 * time.Second

// A Grid runs until its test ends.
type Grid struct {
	*servertest.Grid
	// Network is nil unless the grid is simulated.
	Network *servertest.Network

	t testing.TB
}

// Start runs a fresh grid.
func Start(t testing.TB, edits ...func(*config.Config)) *Grid {
	t.Helper()
	return &Grid{Grid: servertest.Start(t, edits...), t: t}
}

// InMemory runs a fresh grid on a network in memory.
func InMemory(t testing.TB, edits ...func(*config.Config)) *Grid {
	t.Helper()
	network := servertest.NewNetwork()
	return &Grid{network.Start(t, edits...), network, t}
}

// Simulate runs a test on a fresh grid in memory and on a fake clock, where waiting takes no time.
func Simulate(t *testing.T, test func(*testing.T, *Grid), edits ...func(*config.Config)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) { test(t, InMemory(t, edits...)) })
}

// Another starts a second grid, which this one's people can travel to.
func (g *Grid) Another(edits ...func(*config.Config)) *Grid {
	g.t.Helper()
	if g.Network == nil {
		return Start(g.t, edits...)
	}
	return &Grid{g.Network.Start(g.t, edits...), g.Network, g.t}
}

// DoctorSays reports whether some finding about the grid has the words.
func (g *Grid) DoctorSays(words string) bool {
	return strings.Contains(fmt.Sprint(g.Diagnose(g.t.Context())), words)
}

// A User is a logged-in viewer. The test fails at its end if the server broke one of the viewer's rules.
type User struct {
	*viewer.Viewer
	T testing.TB
}

// Join makes the account "First Last" and logs it in.
func (g *Grid) Join(name string, edits ...func(*viewer.Options)) *User {
	g.t.Helper()
	return g.Login(g.AddUser(name), edits...)
}

// Options are those that log an account in.
func (g *Grid) Options(user account.Account) viewer.Options {
	options := viewer.Options{LoginURL: g.URL, Name: user.First + " " + user.Last, Password: servertest.Password}
	if g.Network != nil {
		options.Listen, options.Transport = g.Network.Listen, g.Network.Transport()
	}
	return options
}

// Login logs in an account that exists, such as g.Admin.
func (g *Grid) Login(user account.Account, edits ...func(*viewer.Options)) *User {
	g.t.Helper()
	options := g.Options(user)
	for _, edit := range edits {
		edit(&options)
	}
	return Login(g.t, options)
}

// At is an edit that starts the user at "Region&x&y&z".
func At(place string) func(*viewer.Options) {
	return func(o *viewer.Options) { o.Start = "uri:" + place }
}

// Login logs in to any grid.
func Login(t testing.TB, options viewer.Options) *User {
	t.Helper()
	u := connect(t, options)
	t.Cleanup(func() {
		for _, violation := range u.Violations() {
			t.Errorf("%s's viewer: %v", options.Name, violation)
		}
		u.quitWithin(time.Second)
	})
	return u
}

func connect(t testing.TB, options viewer.Options) *User {
	t.Helper()
	v, err := viewer.Login(Context(t), options)
	if err != nil {
		t.Fatalf("%s cannot log in: %v", options.Name, err)
	}
	return &User{v, t}
}

// quitWithin logs out, since a grid that stops would otherwise wait for this viewer's acks.
func (u *User) quitWithin(limit time.Duration) {
	if u.Err() == nil {
		ctx, cancel := context.WithTimeout(context.Background(), limit)
		defer cancel()
		_ = u.Logout(ctx) // the test may have cut the viewer off
	}
	u.Close()
}

// Context is for one step of a test.
func Context(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeoutCause(t.Context(), patience, errors.New("nothing came in "+patience.String()))
	t.Cleanup(cancel)
	return ctx
}

// Eventually polls until a condition holds. User.Eventually is for what a viewer sees.
func Eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for ctx := Context(t); !condition(); time.Sleep(20 * time.Millisecond) {
		if ctx.Err() != nil {
			t.Fatalf("waiting until %s: %v", what, context.Cause(ctx))
		}
	}
}

// Ctx is for one step, as in u.Must(u.Teleport(u.Ctx(), handle, position)).
func (u *User) Ctx() context.Context { return Context(u.T) }

// Must ends the test on an error.
func (u *User) Must(err error) {
	u.T.Helper()
	if err != nil {
		u.T.Fatalf("%s: %v", u.Login.FirstName, err)
	}
}

// Eventually waits until a condition holds.
func (u *User) Eventually(what string, condition func() bool) {
	u.T.Helper()
	if err := u.Until(u.Ctx(), condition); err != nil {
		u.T.Fatalf("%s, waiting until %s: %v", u.Login.FirstName, what, err)
	}
}

// Sees waits for a prim or an avatar of which a condition holds. A nil condition always does.
func (u *User) Sees(id uuid.UUID, condition func(viewer.Object) bool) (o viewer.Object) {
	u.T.Helper()
	u.Eventually(id.String()+" is seen as wanted", func() (found bool) {
		o, found = u.Object(id)
		return found && (condition == nil || condition(o))
	})
	return o
}

// Hears waits for a line of chat.
func (u *User) Hears(text string) *msg.ChatFromSimulator {
	u.T.Helper()
	return Await(u, func(m *msg.ChatFromSimulator) bool { return m.ChatData.Message == text })
}

// Alerted waits for an alert that has the words.
func (u *User) Alerted(words string) {
	u.T.Helper()
	Await(u, func(m *msg.AlertMessage) bool { return strings.Contains(m.AlertData.Message, words) })
}

// Await is viewer.Await, and ends the test if nothing comes.
func Await[M msg.Message](u *User, match func(M) bool) M {
	u.T.Helper()
	m, err := viewer.Await(u.Ctx(), u.Viewer, match)
	u.Must(err)
	return m
}

// Ask is viewer.Ask, and ends the test if nothing comes.
func Ask[M msg.Message](u *User, request msg.Message, match func(M) bool) M {
	u.T.Helper()
	m, err := viewer.Ask(u.Ctx(), u.Viewer, request, match)
	u.Must(err)
	return m
}
