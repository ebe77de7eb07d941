package web_test

import (
	"strings"
	"testing"

	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/server/servertest"
	"github.com/skerry-grid/skerry/internal/store/storetest"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
	"github.com/skerry-grid/skerry/lludp/msg"
)

func isTold(u *e2e.User, text string) {
	u.T.Helper()
	e2e.Await(u, func(m *msg.AlertMessage) bool { return m.AlertData.Message == text })
}

func TestTheOperatorSeesTellsAndBans(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t)
	user := g.AddUser("Ann Ash")
	admin, annsBrowser, ann, bo := signedIn(t, g, g.Admin), signedIn(t, g, user), g.Login(user), g.Join("Bo Birch")
	admin.get("admin/").says("Ann Ash").says("in Home")
	admin.post("admin/", "broadcast", "message", strings.Repeat("é", 128)).refuses("254 bytes")
	admin.post("admin/", "broadcast", "message", "Tea at five").says("has been told")
	isTold(ann, "Tea at five")
	isTold(bo, "Tea at five")

	admin.post("admin/", "log-out", "id", bo.ID.String()).says("logged out")
	isKicked(bo, "administrator")
	admin.post("admin/", "ban", "id", ann.ID.String()).says("Nobody is here")
	isKicked(ann, "banned")
	annsBrowser.get("account").asksToSignIn()
	annsBrowser.signIn("Ann Ash", servertest.Password).refuses("banned")
	admin.get("admin/bans").says("Ann Ash").lacks("Bo Birch")
	admin.post("admin/bans", "ban", "user", g.Admin.Name()).refuses("yourself")
	admin.post("admin/bans", "ban", "user", "No Body").refuses("no such user")
	admin.post("admin/bans", "unban", "user", "ann.ash").says("No resident is banned")
	verify.OK(t, logIn(t, g, "Ann Ash", servertest.Password))
}

func TestUsersAreFoundAndPaged(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t)
	populate(t, g, 60, 0)
	admin := signedIn(t, g, g.Admin)
	admin.get("admin/users?find=BOT").says("Bot N00049").lacks("Bot N00050").says("page=2")
	admin.get("admin/users?find=BOT&page=2").says("Bot N00059").lacks("Bot N00049").lacks("page=3")
	admin.get("admin/users?find=%25").says("Nobody has such a name")
}

func TestRegionsAreAddedAndRemoved(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t)
	admin := signedIn(t, g, g.Admin)
	admin.post("admin/regions", "add", "name", "Harbour", "at", "2000, 2000", "size", "512").says("512 m, at 2000,2000")
	admin.post("admin/regions", "add", "name", "Wreck", "at", "2001,2001").refuses("would overlap").refuses(`value="Wreck"`)
	admin.post("admin/regions", "add", "name", "Spare").says("Added Spare")
	g.Join("Ann Ash", e2e.At("Harbour&9&9&0"))
	admin.post("admin/regions", "remove", "region", "Harbour").refuses("in use").refuses("1 here")
	admin.post("admin/regions", "remove", "region", "spare").says("Removed Spare")
	stranger(t, g).get("map?x=2001&y=2001&span=8").says("/map-2-2000-2000-objects.jpg").lacks("Spare")
}

func TestRulesAndBansKeepVisitorsOut(t *testing.T) {
	t.Parallel()
	g, abroad := e2e.Start(t), e2e.Start(t)
	admin, host := signedIn(t, g, g.Admin), strings.TrimPrefix(g.URL, "http://")
	abroad.Restart(func(c *config.Config) { c.StartAbroad = host })
	verify.OK(t, abroad.Server.Grid.Atlas.Remove(t.Context(), abroad.Home.ID))
	user, home := abroad.AddUser("Vi Visitor"), strings.TrimPrefix(abroad.URL, "http://")
	isRefused := func() {
		t.Helper()
		if err := logIn(t, abroad, user.Name(), servertest.Password); err == nil || !strings.Contains(err.Error(), "rules") {
			t.Fatalf("the visitor's login gives %v", err)
		}
	}
	admin.post("admin/hypergrid", "deny", "who", "no grid").refuses("not a grid's address")
	admin.post("admin/hypergrid", "deny", "who", abroad.URL).says(home)
	isRefused()
	admin.post("admin/hypergrid", "forget", "grid", home).says("There are no rules")

	vi := abroad.Login(user)
	admin.get("admin/").says("Vi.Visitor @" + home)
	admin.post("admin/", "ban", "id", user.ID.String()).says("is banned")
	isKicked(vi, "banned")
	admin.get("admin/hypergrid").says("Vi.Visitor @" + home)
	isRefused()
}

func TestBackupsAndHealth(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t)
	admin := signedIn(t, g, g.Admin)
	made := admin.post("admin/backups", "back-up").says("whole and on disk")
	made.says(verify.Must(g.Backups.List())(t)[0].Path)
	admin.get("admin/health").says("The database answers.").lacks("fault")
}

func TestAnyMachineServesAnyPage(t *testing.T) {
	t.Parallel()
	database := storetest.Postgres(t)
	shared := func(c *config.Config) { c.Database = database }
	one, two := e2e.Start(t, shared, withRemoteAdmin), e2e.Start(t, shared)
	_, release, err := two.Host.Hold(t.Context(), two.Home.ID)
	verify.OK(t, err)
	defer release()
	ann, atOne, atTwo := two.Join("Ann Ash"), signedIn(t, one, one.Admin), stranger(t, two)

	// These machines have an address each, where a real grid's share one, so the cookie is carried over.
	here, there := atOne.get("account").url, atTwo.get("map").url
	cookie := atOne.http.Jar.Cookies(here)[0]
	cookie.Name = "skerry-" + there.Port()
	atTwo.http.Jar.SetCookies(there, append(atOne.http.Jar.Cookies(here), cookie))
	made := atTwo.post("admin/backups", "back-up").find(`(skerry-[\d-]+\.backup on [\d.:]+)`)

	atOne.get("admin/backups").says(made)
	atOne.get("admin/health").says("<h2>" + here.Host).says("<h2>" + there.Host)
	atOne.post("admin/", "broadcast", "message", "Tea at five").says("Ann Ash")
	isTold(ann, "Tea at five")
	if got := (frontEnd{t, one, adminPassword}).call("admin_get_agent_count", xmlrpc.Fields{"region_name": "Home"}); got["count"] != "1" {
		t.Errorf("the other machine's avatars are counted as %v", got)
	}
	atOne.post("admin/", "log-out", "id", ann.ID.String()).says("Nobody is here")
	isKicked(ann, "administrator")
}
