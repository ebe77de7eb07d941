package web_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/server/servertest"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
)

var operatorPages = []string{
	"admin/", "admin/users", "admin/sign-ups", "admin/bans", "admin/regions", "admin/hypergrid", "admin/archives", "admin/backups", "admin/health",
}

func TestOnlyAdministratorsOperate(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t)
	guest, ann, admin := stranger(t, g), signedIn(t, g, g.AddUser("Ann Ash")), signedIn(t, g, g.Admin)
	for _, path := range operatorPages {
		guest.get(path).asksToSignIn()
		ann.get(path).refuses("administrators")
		admin.get(path).says("Manage")
	}
	guest.post("admin/regions", "add", "name", "Mine").asksToSignIn()
	ann.post("admin/regions", "add", "name", "Mine").refuses("administrators")
	admin.get("admin/regions?do=add&name=Mine").lacks("Mine")
}

func TestOtherSitesCannotSendForms(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t)
	admin := signedIn(t, g, g.Admin)
	for _, header := range []http.Header{
		{"Sec-Fetch-Site": {"cross-site"}}, {"Sec-Fetch-Site": {"same-site"}},
		{"Origin": {"http://other.example"}}, {"Origin": {"null"}}, {"Origin": {"http://127.0.0.1:1"}},
	} {
		request := admin.form("admin/regions", "add", "name", "Forged")
		for name := range header {
			request.Header[name] = header[name]
		}
		admin.send(request).refuses("cross-origin")
	}
	admin.get("admin/regions").lacks("Forged")
}

func TestSignInLeadsOnlyToTheSitesOwnPages(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t)
	c := stranger(t, g)
	c.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	for next, want := range map[string]string{
		"/web/map?x=1": "/web/map?x=1", "//other.example/web/map": "/web/map", "https://other.example/": "/web/admin/",
		`/web/../\other.example`: "/web/admin/", "": "/web/admin/",
	} {
		p := c.post("sign-in", "sign-in", "name", g.Admin.Name(), "password", servertest.Password, "next", next)
		if got := p.header.Get("Location"); got != want {
			t.Errorf("%q leads to %q, not %q", next, got, want)
		}
		if cookie := p.header.Get("Set-Cookie"); !strings.Contains(cookie, "Path=/web/; Max-Age=43200; HttpOnly; SameSite=Lax") {
			t.Errorf("the cookie is %q", cookie)
		}
	}
}

func TestWrongGuessesAnywhereSlowTheRest(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		c, began := stranger(t, g), time.Now()
		for range 10 {
			if logIn(t, g, g.Admin.Name(), "wrong") == nil {
				t.Fatal("a wrong password has logged in")
			}
		}
		free := time.Since(began)
		c.signIn(g.Admin.Name(), "wrong").refuses("Wrong name or password")
		frontEnd{t, g, "wrong"}.fails("wrong password", "admin_broadcast", xmlrpc.Fields{"message": "hello"})
		if took := time.Since(began); free != 0 || took != 4*time.Second {
			t.Errorf("ten guesses took %v, and twelve %v", free, took)
		}
	}, withRemoteAdmin)
}
