package web_test

import (
	"encoding/xml"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/server/servertest"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/login"
)

func TestGridInfoLeadsToPages(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t)
	c := stranger(t, g)
	var info struct {
		Welcome  string `xml:"welcome"`
		Register string `xml:"register"`
		Password string `xml:"password"`
	}
	verify.OK(t, xml.Unmarshal([]byte(c.get(g.URL+"/get_grid_info").body), &info))
	c.get(info.Welcome + "?lang=en&firstlogin=TRUE").says("Welcome to Skerry.").lacks("Sign up")
	c.get(info.Register).says("takes no sign-ups")
	c.get(info.Password).says("reset link")
	g.Join("Ann Ash")
	c.get(g.URL).says(`id="online">1<`).lacks("Ann")
}

func TestAViewersSearchStaysOnTheGrid(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t)
	g.AddRegion("Émile's Harbour", 3, 0, 256)
	address, c := g.Join("Ann Harbour").Login.SearchURL, stranger(t, g)
	search := func(query string) page { return c.get(strings.Replace(address, "[QUERY]", url.PathEscape(query), 1)) }
	search("").says("Home").says("Émile's Harbour")
	search("harb ÉMILE").says("Émile's Harbour").says("hop://").lacks("Home").lacks("Ann")
	if found := search(`"><b>`).says("No region was found"); strings.Contains(found.body, "<b>") {
		t.Error("the query became markup")
	}
}

func (c *client) signUp(name string, fields ...string) page {
	c.t.Helper()
	return c.post("sign-up", "sign-up", append([]string{"name", name, "password", newPassword, "again", newPassword}, fields...)...)
}

func TestAnInvitationMakesOneAccount(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t)
	admin, guest := signedIn(t, g, g.Admin), stranger(t, g)
	guest.signUp("Ann Ash").refuses("does not take sign-ups")
	admin.post("admin/sign-ups", "mode", "mode", "invitation").says("Saved")
	link, spare := admin.post("admin/sign-ups", "invite").link(), admin.post("admin/sign-ups", "invite").link()

	guest.signUp("Ann Ash").refuses("does not take sign-ups")
	guest.signUp("Ann Ash", "code", "GUESS").refuses("code is wrong")
	guest.post("reset", "reset", "code", link, "password", newPassword, "again", newPassword).refuses("code is wrong")
	guest.signUp("Ann <b>", "code", link).refuses("cannot name a user")
	guest.signUp(strings.ToUpper(g.Admin.Name()), "code", link).refuses("already a user")
	guest.signUp("Ann Ash", "code", link, "again", "mistyped").refuses("differ").lacks(newPassword)
	guest.signUp("Ann Ash", "code", link, "password", "short").refuses("from 8")
	guest.signUp(" ann.Ash ", "code", " "+link+" ", "admin", "on").says("Welcome, ann Ash")
	verify.OK(t, logIn(t, g, "Ann Ash", newPassword))
	guest.signUp("Bo Birch", "code", link).refuses("has been used")
	guest.signIn("Ann Ash", newPassword).says("Account").lacks("Manage")

	admin.post("admin/sign-ups", "mode", "mode", "off").says("Saved")
	admin.post("admin/sign-ups", "mode", "mode", "invitation").says("Saved")
	guest.signUp("Bo Birch", "code", spare).refuses("code is wrong")
}

func TestApplicantsWaitForApproval(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t)
	admin, guest := signedIn(t, g, g.Admin), stranger(t, g)
	admin.post("admin/sign-ups", "mode", "mode", "approval").says("Saved")
	guest.signUp("Ann Ash", "note", "a\x00b").refuses("not text")
	guest.signUp("Ann Ash", "note", strings.Repeat("é", 501)).refuses("at most 500")
	guest.signUp("Ann Ash", "note", strings.Repeat("x", 20_000)).refuses("too long")
	guest.signUp("Ann Ash", "note", "from the choir").says("Thank you")
	guest.signUp("ANN ASH").refuses("already a user")
	guest.signUp("Bo Birch").says("Thank you")
	guest.signUp("Cy Cedar").says("Thank you")
	guest.signUp("Di Dogwood").refuses("Too many")
	if logIn(t, g, "Ann Ash", newPassword) == nil {
		t.Fatal("an applicant has logged in")
	}

	const first = `name="id" value="([^"]+)"`
	queue := admin.post("admin/sign-ups", "approve", "id", admin.get("admin/sign-ups").says("from the choir").find(first)).lacks("Ann Ash")
	admin.post("admin/sign-ups", "decline", "id", queue.find(first)).says("Cy Cedar").lacks("Bo Birch")
	verify.OK(t, logIn(t, g, "Ann Ash", newPassword))
	guest.signIn("Bo Birch", newPassword).refuses("Wrong name or password")
}

func TestAChangeOfPasswordSignsTheViewerAndOtherBrowsersOut(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t)
	ann := g.AddUser("Ann Ash")
	here, elsewhere := signedIn(t, g, ann), signedIn(t, g, ann)
	thief := g.Login(ann)
	here.post("account", "password", "current", "wrong", "password", newPassword, "again", newPassword).refuses("Wrong")
	here.post("account", "password", "current", servertest.Password, "password", newPassword, "again", newPassword).says("has been changed")
	isKicked(thief, "password has been changed")
	here.get("account").says("Ann Ash")
	elsewhere.get("account").asksToSignIn()
	verify.OK(t, logIn(t, g, "Ann Ash", newPassword))

	kept := here.get("account").url
	cookies := here.http.Jar.Cookies(kept)
	here.post("sign-in", "sign-out").says("Sign in")
	here.http.Jar.SetCookies(kept, cookies)
	here.get("account").asksToSignIn()
}

func TestAResetLinkSetsAPasswordOnce(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t)
	user := g.AddUser("Ann Ash")
	thief, thiefsBrowser := g.Login(user), signedIn(t, g, user)
	link := signedIn(t, g, g.Admin).post("admin/users", "reset", "user", "Ann Ash").link()
	ann := stranger(t, g)
	ann.post("reset", "reset", "code", link, "password", newPassword, "again", newPassword).says("Ann Ash has been set")
	isKicked(thief, "password has been changed")
	thiefsBrowser.get("account").asksToSignIn()
	ann.post("reset", "reset", "code", link, "password", "a-third-password", "again", "a-third-password").refuses("has been used")
	verify.OK(t, logIn(t, g, "Ann Ash", newPassword))
}

func TestSessionsAndLinksExpire(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		// The server's own timers would make a day slow, so the passes are shortened instead.
		issue := func(p account.Pass) string {
			p.Life = time.Minute
			return verify.Must(g.Server.Grid.Accounts.Issue(t.Context(), p, verify.Must(g.Server.Grid.Accounts.ByID(t.Context(), g.Admin.ID))(t)))(t)
		}
		session, reset := issue(account.SessionPass), issue(account.ResetPass)
		c := stranger(t, g)
		ask := func() page {
			request := c.request(http.MethodGet, "account", nil)
			request.Header.Set("Cookie", fmt.Sprintf("skerry-%s=%s", request.URL.Port(), session))
			return c.send(request)
		}
		ask().says(g.Admin.Name())
		time.Sleep(time.Minute)
		ask().asksToSignIn()
		c.post("reset", "reset", "code", reset, "password", newPassword, "again", newPassword).refuses("expired")
	})
}

// A command only writes to the database, as this test does.
func TestACommandsNewPasswordOrBanEndsSessionsHereAndAbroad(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		far := g.Another()
		ann, bob, cat := g.Join("Ann Ash"), g.Join("Bob Birch", e2e.At(strings.TrimPrefix(far.URL, "http://")+":Home")), g.AddUser("Cat Cedar")
		g.Login(cat)
		banned := g.Join("Dan Dogwood", e2e.At(strings.TrimPrefix(far.URL, "http://")+":Home"))
		banned.Must(g.Server.Grid.Accounts.SetBanned(t.Context(), banned.ID, true))
		for _, id := range []uuid.UUID{ann.ID, bob.ID, cat.ID} {
			if err := g.Server.Grid.Accounts.SetPassword(t.Context(), id, newPassword); err != nil {
				t.Fatal(err)
			}
		}
		renewed := g.Login(cat, func(o *viewer.Options) { o.Password = newPassword })
		isKicked(ann, "password has been changed")
		isKicked(bob, "")
		isKicked(banned, "")
		time.Sleep(3 * login.DismissInterval)
		renewed.Say("still here")
		renewed.Hears("still here")
	})
}

func TestAnExpiredVisitEndsNoLaterSession(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		ann, stored := g.AddUser("Ann Ash"), g.Server.Grid
		err := stored.DB.Write(t.Context(), func(tx store.Tx) error {
			_, err := tx.ExecContext(t.Context(), `INSERT INTO visits (visit_key, service_key, journey, agent_id, session_id, session, gatekeeper, stage, by_address, expires_at)
				VALUES ('key', '', $1, $2, $1, '{}', 'http://far.example:80/', 'present', FALSE, $3)`, uuid.New(), ann.ID, time.Now().Unix()+1)
			return err
		})
		if err = errors.Join(err, stored.Accounts.SetPassword(t.Context(), ann.ID, servertest.Password)); err != nil {
			t.Fatal(err)
		}
		time.Sleep(2 * time.Second)
		later := g.Login(ann)
		time.Sleep(3 * login.DismissInterval)
		later.Say("still here")
		later.Hears("still here")
	})
}
