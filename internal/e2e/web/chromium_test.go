package web_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/hypergrid/webapp"
	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/outbound"
	"github.com/skerry-grid/skerry/internal/server/servertest"
	"github.com/skerry-grid/skerry/internal/sharedmap"
	"github.com/skerry-grid/skerry/internal/verify"
)

// markup would show as a broken picture, or end an attribute, if a page let it.
const markup = `"><img src=x>'<i>`

func await(t *testing.T, g *e2e.Grid, metric string) {
	for ctx, poll := e2e.Context(t), time.Tick(100*time.Millisecond); g.Metric(metric) == 0; <-poll {
		verify.OK(t, ctx.Err())
	}
}

// addNeighbour puts another grid's region beside Home on the shared map.
func addNeighbour(t *testing.T, g *e2e.Grid, name string) {
	other := e2e.Start(t)
	region := other.AddRegion(name, int(g.Home.X)-int(other.Home.X)-1, int(g.Home.Y)-int(other.Home.Y)+1, 256)
	ours, theirs := sharedmap.Store{DB: g.Server.Grid.DB}, sharedmap.Store{DB: other.Server.Grid.DB}
	verify.OK(t, ours.Publish(t.Context(), g.Home.ID))
	verify.OK(t, theirs.Publish(t.Context(), region.ID))
	await(t, other, "skerry_solipsis_entities")
	guard := outbound.Guard{}.ForGrids(loopback)
	peer := verify.Must(sharedmap.NewInquirer(hypergrid.NewClient(guard, nil), guard).Peer(t.Context(), hypergrid.Grid(other.URL+"/")))(t)
	verify.OK(t, ours.Name(t.Context(), peer))
	for ctx, poll := e2e.Context(t), time.Tick(100*time.Millisecond); !stranger(t, g).get("map").has(name); <-poll {
		verify.OK(t, ctx.Err())
	}
}

func (b browser) signIn(name, password string) browser {
	b.t.Helper()
	return b.fill("name", name, "password", password).follow("[value=sign-in]")
}

func TestInChromiumEveryPageFitsAPhoneAndADesk(t *testing.T) {
	b := openBrowser(t)
	g := e2e.Start(t)
	g.AddRegion("Harbour", 1, 0, 256)
	g.AddRegion("Long Sands", 0, -2, 512)
	g.AddRegion("Lighthouse", 1, 1, 256)
	addNeighbour(t, g, "Far Shore")
	g.Join("Bot N1")
	verify.OK(t, g.Server.Grid.Accounts.SetSignUpMode(t.Context(), "approval"))
	verify.OK(t, g.BackUp(t.Context()))
	b.open(g.URL+"/web/sign-in").signIn(g.Admin.Name(), servertest.Password).shows("Bot N1")
	for device, size := range map[string][2]int64{"phone": {360, 720}, "desk": {1000, 720}} {
		b.resize(size[0], size[1])
		for _, path := range slices.Concat([]string{"", "splash", "join", "map", "search", "sign-in", "sign-up", "reset", "account"}, operatorPages) {
			b.open(g.URL + "/web/" + path).picture(device + "-" + strings.ReplaceAll(path, "/", "-"))
			if width := evaluate[int64](b, "document.documentElement.scrollWidth"); width > size[0] {
				t.Errorf("%q is %d pixels wide on a %s", path, width, device)
			}
			loaded := evaluate[[]string](b, `performance.getEntriesByType("resource").map(entry => entry.name)`)
			if len(loaded) == 0 || slices.ContainsFunc(loaded, func(url string) bool { return !strings.HasPrefix(url, g.URL+"/") }) {
				t.Errorf("%q loads %v", path, loaded)
			}
		}
	}
	b.open(g.URL + "/web/map").shows("Neighbours").follow(".chart .foreign rect")
	if query := evaluate[string](b, "location.search"); query != fmt.Sprintf("?x=%d&y=%d&span=3", g.Home.X-1, g.Home.Y+1) {
		t.Errorf("a click on the neighbour leads to %s", query)
	}
}

func TestInChromiumPeopleJoinAndTheirTextStaysText(t *testing.T) {
	b := openBrowser(t)
	g := e2e.Start(t, func(c *config.Config) { c.GridName, c.Welcome = markup, markup })
	at, region := g.URL+"/web/", `"><img src>'<i>`
	isText := func(b browser, text string) {
		t.Helper()
		if b.shows(text); evaluate[int](b, `document.querySelectorAll("i").length`) > 0 {
			t.Error("text has become markup")
		}
	}
	b.open(at+"admin/regions").signIn(g.Admin.Name(), servertest.Password)
	isText(b.fill("name", region).follow("[value=add]"), "Added "+region)
	isText(b.open(at+"map"), region)
	isText(b.open(at+"splash"), markup)

	file := filepath.Join(t.TempDir(), "home.oar")
	verify.OK(t, os.WriteFile(file, []byte(signedIn(t, g, g.Admin).post("admin/archives", "save-region", "region", "Home").file(".oar")), 0o600))
	b.open(at + "admin/archives").click("[value=replace]")
	verify.OK(t, chromedp.Do(b.ctx, chromedp.SetValue(chromedp.CSS("#load-region select"), region), chromedp.SetUploadFiles(chromedp.CSS("#load-region [type=file]"), []string{file})))
	isText(b.follow("#load-region button"), "Loaded into "+region)

	b.open(at + "admin/sign-ups").click("[value=approval]").follow("[value=mode]").follow("[value=invite]")
	invitation := evaluate[string](b, `document.getElementById("link").innerText`)
	b.open(at+"sign-up").fill("name", "Bo Birch", "password", newPassword, "again", newPassword, "note", markup).follow("[value=sign-up]")
	isText(b.open(at+"admin/sign-ups"), markup)
	b.open(at + "account").follow("[value=sign-out]")
	b.open(invitation).fill("name", "Ann Ash", "password", newPassword, "again", newPassword).follow("[value=sign-up]").shows("Welcome, Ann Ash")
	verify.OK(t, logIn(t, g, "Ann Ash", newPassword))

	// Another loopback address is another site, to which the browser applies its rules for cookies.
	app := startApplication(t, "127.0.0.2")
	app.mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><form method=post action=%s><input name=home><button>Go</button></form>`, webapp.EnterPath)
	})
	b.open(app.URL).fill("home", g.URL).follow("button").signIn("Ann Ash", newPassword).follow("[value=introduce]").shows("Hello, Ann.Ash")
}

func TestInChromiumAnotherSitesFormDoesNothing(t *testing.T) {
	b := openBrowser(t, "403")
	g := e2e.Start(t)
	// It is on the grid's host, so the browser does send the cookie.
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><form method=post action="%s/web/admin/regions"><input name=name value=Forged><button name=do value=add>Go</button></form>`, g.URL)
	}))
	defer other.Close()
	b.open(g.URL+"/web/admin/").signIn(g.Admin.Name(), servertest.Password)
	b.open(other.URL).follow("button").shows("cross-origin")
	signedIn(t, g, g.Admin).get("admin/regions").lacks("Forged")
}
