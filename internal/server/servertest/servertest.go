// Package servertest runs a whole grid inside a test, on loopback and a real database.
package servertest

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/audit"
	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/contain"
	"github.com/skerry-grid/skerry/internal/grid"
	"github.com/skerry-grid/skerry/internal/reach/reachtest"
	"github.com/skerry-grid/skerry/internal/server"
	"github.com/skerry-grid/skerry/internal/store/storetest"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/region"
)

// Password is that of every user whom a test adds.
const Password = "secret-password"

// A Grid runs until its test ends.
type Grid struct {
	*server.Server
	Dir  string
	Home atlas.Region
	// Admin owns Home, and is the only one who may build there at first.
	Admin account.Account
	// HTTP reaches the grid.
	HTTP *http.Client
	// MayPanic is for a test that causes panics, which otherwise fail it and all that run beside it.
	MayPanic bool

	t        testing.TB
	network  server.Network
	settings config.Config
}

// Start runs a fresh grid, with the default settings as the edits leave them.
func Start(t testing.TB, edits ...func(*config.Config)) *Grid {
	t.Helper()
	onTestDatabase := func(c *config.Config) { c.Database = storetest.Address(t) }
	return start(t, server.System, http.DefaultClient, slices.Insert(edits, 0, onTestDatabase))
}

// FixedAddress is an edit for a grid that must have the same address after a restart.
func FixedAddress(t testing.TB) func(*config.Config) {
	address := fmt.Sprint("127.0.0.1:", reachtest.FreePort(t))
	return func(c *config.Config) { c.Listen = address }
}

func start(t testing.TB, network server.Network, client *http.Client, edits []func(*config.Config)) *Grid {
	t.Helper()
	g := &Grid{t: t, Dir: t.TempDir(), settings: config.Default(), network: network, HTTP: client}
	g.settings.Listen, g.settings.Metrics = "127.0.0.1:0", "127.0.0.1:0"
	g.settings.BackupHours = 0
	g.start(edits)
	panics := contain.Panics()
	t.Cleanup(func() {
		if g.Stop(); contain.Panics() > panics && !g.MayPanic {
			t.Error("a server of this process panicked: see the log")
		}
	})

	var err error
	g.Home, err = g.Grid.Atlas.Default(t.Context())
	verify.OK(g.t, err)
	g.Admin, err = g.Grid.Accounts.Administrator(t.Context())
	verify.OK(g.t, err)
	verify.OK(g.t, g.Grid.Accounts.SetPassword(t.Context(), g.Admin.ID, Password))
	return g
}

func (g *Grid) start(edits []func(*config.Config)) {
	g.t.Helper()
	for _, edit := range edits {
		edit(&g.settings)
	}
	folder, err := grid.OpenWith(g.t.Context(), g.Dir, g.settings)
	verify.OK(g.t, err)
	if g.Server, err = server.Start(g.t.Context(), folder, g.Dir, g.settings, g.network); err != nil {
		verify.OK(g.t, errors.Join(err, folder.Close()))
	}
}

// Stop shuts the grid down as SIGTERM does, unless it has stopped.
func (g *Grid) Stop() {
	g.t.Helper()
	if running := g.Server; running != nil {
		g.Server = nil
		verify.OK(g.t, errors.Join(running.Close(), running.Grid.Close()))
	}
}

// Restart stops the grid and starts it again from its folder, at a new URL.
func (g *Grid) Restart(edits ...func(*config.Config)) {
	g.t.Helper()
	g.Stop()
	g.start(edits)
}

// AddUser makes the account "First Last".
func (g *Grid) AddUser(name string) account.Account {
	g.t.Helper()
	first, last := account.SplitName(name)
	user, err := g.Grid.Accounts.Create(g.t.Context(), account.Application{First: first, Last: last, Password: Password})
	verify.OK(g.t, err)
	return user
}

// AddRegion adds one of the administrator's regions, so many cells east and north of Home.
func (g *Grid) AddRegion(name string, east, north int, size uint32) atlas.Region {
	g.t.Helper()
	cell := atlas.Cell{X: uint32(int(g.Home.X) + east), Y: uint32(int(g.Home.Y) + north)}
	added, err := g.Grid.Atlas.Add(g.t.Context(), atlas.Region{Name: name, Cell: cell, Size: size, Owner: g.Admin.ID})
	verify.OK(g.t, err)
	return added
}

// InRegion runs work on a region's goroutine, waking the region if need be.
func (g *Grid) InRegion(in atlas.Region, work func(*region.Tx) error) {
	g.t.Helper()
	hub, release, err := g.Host.Hold(g.t.Context(), in.ID)
	verify.OK(g.t, err)
	defer release()
	verify.OK(g.t, hub.Region().Call(g.t.Context(), work))
}

// Metric scrapes the grid and sums the samples that start with prefix, such as `name{label="x"`.
func (g *Grid) Metric(prefix string) float64 {
	g.t.Helper()
	return sumSamples(g.t, fetch(g.t, g.HTTP, g.MetricsURL+"/metrics"), prefix)
}

func fetch(t testing.TB, client *http.Client, url string) string {
	t.Helper()
	response, err := client.Get(url)
	verify.OK(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	verify.OK(t, err)
	return string(body)
}

func sumSamples(t testing.TB, metrics, prefix string) (sum float64) {
	t.Helper()
	for line := range strings.SplitSeq(metrics, "\n") {
		if strings.HasPrefix(line, prefix) {
			value, err := strconv.ParseFloat(line[strings.LastIndexByte(line, ' ')+1:], 64)
			verify.OK(t, err)
			sum += value
		}
	}
	return sum
}

// PassesCheck fails the test if "skerry check" would find a fault.
func (g *Grid) PassesCheck() {
	g.t.Helper()
	if report, err := audit.Check(g.t.Context(), g.Grid.DB, func(string, int) func() { return func() {} }); err != nil || len(report.Faults) > 0 {
		g.t.Errorf("the grid has the faults %q, %v", report.Faults, err)
	}
}
