package arrival

import (
	"encoding/xml"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/server/servertest"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
	"github.com/skerry-grid/skerry/lludp/msg"
)

func refusalOf(t *testing.T, options viewer.Options) *viewer.Refusal {
	t.Helper()
	v, err := viewer.Login(t.Context(), options)
	refusal, refused := errors.AsType[*viewer.Refusal](err)
	if !refused {
		if err == nil {
			v.Close()
		}
		t.Fatalf("%q was not refused: %v", options.Name, err)
	}
	return refusal
}

func awaitKick(u *e2e.User, words string) {
	u.T.Helper()
	u.Eventually("the viewer is logged out", func() bool { return u.Err() != nil })
	if kicked, _ := errors.AsType[viewer.Kicked](u.Err()); !strings.Contains(string(kicked), words) {
		u.T.Errorf("the viewer ended with %v", u.Err())
	}
}

func TestGridInfoLeadsToTheLogin(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t, func(c *config.Config) { c.GridName, c.Welcome = "Fish & <Chips>", `"Mind" the <gap> & more` })
	response, err := http.Get(g.URL + "/get_grid_info")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	var info struct {
		Login string `xml:"login"`
		Name  string `xml:"gridname"`
	}
	if err := xml.NewDecoder(response.Body).Decode(&info); err != nil || info.Name != "Fish & <Chips>" {
		t.Fatal(info, err)
	}
	u := g.Login(g.Admin, func(o *viewer.Options) { o.LoginURL = info.Login })
	if u.Login.Message != `"Mind" the <gap> & more` {
		t.Errorf("the welcome is %q", u.Login.Message)
	}
}

func TestNamesAsPeopleTypeThem(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		ann, solo := g.AddUser("Ann Ash"), g.AddUser("Solo")
		for typed, want := range map[string]account.Account{
			"Ann Ash": ann, "aNN aSH": ann, "ann.ash": ann, "Ann Ash@grid.example": ann, "ann.ash@grid.example:8002": ann,
			"solo": solo, "Solo Resident": solo,
		} {
			u := g.Login(want, func(o *viewer.Options) { o.Name = typed })
			if u.ID != want.ID || u.Login.FirstName != want.First || u.Login.LastName != want.Last {
				t.Errorf("%q logged in as %s %s", typed, u.Login.FirstName, u.Login.LastName)
			}
			u.Must(u.Logout(u.Ctx()))
		}
	})
}

func TestAPasswordIsTheSameInBothNameForms(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		ann := g.AddUser("Ann Ash")
		for _, password := range []string{`<&>"' päß 密码`, " spaces round it ", "12345678", "$1$nearly-a-digest"} {
			if err := g.Grid.Grid.Accounts.SetPassword(t.Context(), ann.ID, password); err != nil {
				t.Fatal(err)
			}
			for _, name := range []string{"Ann Ash", "ann.ash"} {
				g.Login(ann, func(o *viewer.Options) { o.Name, o.Password = name, password })
			}
		}
	})
}

func TestAWrongNameAndAWrongPasswordLookAlike(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		user := g.AddUser("Ann Ash")
		ann, options := g.Login(user), g.Options(user)
		options.Password = "wrong"
		wrongPassword := *refusalOf(t, options)
		for _, name := range []string{"No Body", "", "Ann ", "Ann Ash' OR '1'='1", strings.Repeat("x", 30_000)} {
			options.Name, options.Password = name, servertest.Password
			if refusal := *refusalOf(t, options); refusal != wrongPassword || refusal.Reason != "key" {
				t.Errorf("%.20q gets %v, and a wrong password %v", name, refusal, wrongPassword)
			}
		}
		if wrong, ok := g.Metric(`skerry_logins_total{result="wrong_credentials"`), g.Metric(`skerry_logins_total{result="ok"`); wrong != 6 || ok != 1 {
			t.Errorf("counted %v wrong and %v right", wrong, ok)
		}
		ann.Say("still here")
		ann.Hears("still here")
	})
}

func TestGuessingIsSlowAndLocksNobodyOut(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		options, began := g.Options(g.Admin), time.Now()
		for i := range 20 {
			options.Password = fmt.Sprint("guess ", i)
			_ = refusalOf(t, options)
		}
		if took := time.Since(began); took < 15*time.Second {
			t.Errorf("20 guesses took %v", took)
		}
		began = time.Now()
		if g.Login(g.Admin); time.Since(began) > time.Second {
			t.Errorf("the owner waited %v", time.Since(began))
		}
	})
}

func TestStartLocations(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		g.AddRegion("Big Isle", 10, 0, 512)
		g.AddRegion("Third", 20, 0, 256)
		visit := func(start, kind, region string, x, y float32) *e2e.User {
			t.Helper()
			u := g.Login(g.Admin, func(o *viewer.Options) { o.Start = start })
			if at := u.Self().Position; u.Login.StartLocation != kind || u.Region().Name() != region || at.Vec2().Sub(mgl32.Vec2{x, y}).Len() > 1.5 {
				t.Errorf("%q led to %q at %v, as %q", start, u.Region().Name(), at, u.Login.StartLocation)
			}
			return u
		}
		visit("last", "last", "Home", 128, 128)
		visit("home", "home", "Home", 128, 128)
		u := visit("uri:big isle&300.5&270&0", "url", "Big Isle", 300.5, 270)
		if u.Region().Size != 512 {
			t.Errorf("the region measures %d m", u.Region().Size)
		}
		e2e.Ask[*msg.AlertMessage](u, &msg.SetStartLocationRequest{}, nil)
		visit("uri:Third&amp;120&amp;130&amp;0", "url", "Third", 120, 130)
		visit("last", "last", "Third", 120, 130)
		visit("uri:Nowhere&1&2&3", "last", "Third", 120, 130)
		visit("uri:Third", "url", "Third", 128, 128)
		visit("uri:Third&NaN&1e99&-Inf", "url", "Third", 128, 128)
		visit("uri:Third&-5&9000&0", "url", "Third", 0, 255)
		u = visit("home", "home", "Big Isle", 300.5, 270)
		home, err := llsd.ParseNotation([]byte(u.Login.Home))
		if corner := llsd.AsMap(home).Array("region_handle"); err != nil || int(corner.Float(0)) != u.Login.RegionX {
			t.Errorf("home is %q: %v", u.Login.Home, err)
		}
	})
}

func TestASecondLoginReplacesTheFirstAtOnce(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		bob, first := g.Join("Bob Birch"), g.Login(g.Admin)
		first.Must(first.WalkTo(first.Ctx(), 128, 138))
		second := g.Login(g.Admin)
		awaitKick(first, "somewhere else")
		if at := second.Self().Position; at.Y() < 135 {
			t.Errorf("the second login began at %v", at)
		}
		_, err := second.Exchange(t.Context(), http.MethodPost, first.Login.SeedURL, llsd.Array{})
		if status, _ := errors.AsType[*viewer.StatusError](err); status == nil || status.Status != http.StatusNotFound {
			t.Errorf("the first login's seed answers %v", err)
		}

		const bodyPart = 13
		for range 64 { // it crashes while saving an outfit, with uploads announced and not sent
			second.Send(&msg.CreateInventoryItem{InventoryBlock: msg.CreateInventoryItemInventoryBlock{
				FolderID: second.Login.Folder(bodyPart), TransactionID: uuid.New(), Type: bodyPart, Name: "New",
			}})
		}
		second.Close()
		began := time.Now()
		third := g.Login(g.Admin)
		if took := time.Since(began); took > time.Second {
			t.Errorf("the login after a crash took %v", took)
		}
		third.Say("back")
		bob.Hears("back")
		if avatars := g.Metric("skerry_avatars"); avatars != 2 {
			t.Errorf("there are %v avatars", avatars)
		}
	})
}

// callLogin logs in as far as the reply, and no further.
func callLogin(t *testing.T, options viewer.Options) (err error) {
	var reply xmlrpc.Fields
	client := xmlrpc.Client{HTTP: &http.Client{Transport: options.Transport}, MaxResponseBytes: 1 << 20}
	defer client.HTTP.CloseIdleConnections()
	request := xmlrpc.Fields{"username": options.Name, "passwd": options.Password}
	if err = client.Call(t.Context(), options.LoginURL, "login_to_simulator", request, &reply); err == nil && !reply.True("login") {
		err = errors.New(reply["message"])
	}
	return err
}

func TestLoginsToOneAccountAtOnceAllSucceedAndLeaveOneSession(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t)
	var logins errgroup.Group
	for range 8 {
		logins.Go(func() error { return callLogin(t, g.Options(g.Admin)) })
	}
	if err := logins.Wait(); err != nil {
		t.Fatal(err)
	}
	u := g.Login(g.Admin)
	u.Eventually("there is one avatar", func() bool { return g.Metric("skerry_avatars") == 1 })
}

func TestALoginThatNeverArrivesIsForgotten(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		if err := callLogin(t, g.Options(g.Admin)); err != nil {
			t.Fatal(err)
		}
		time.Sleep(6 * time.Minute)
		if awake := g.Metric("skerry_regions_awake"); awake != 0 {
			t.Errorf("%v regions are still awake for it", awake)
		}
	})
}

func TestABanEndsTheSessionAndBarsTheNext(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		user := g.AddUser("Ann Ash")
		ann, accounts := g.Login(user), g.Grid.Grid.Accounts
		ann.Must(accounts.SetBanned(t.Context(), user.ID, true))
		awaitKick(ann, "banned")
		// The reason "key" would make the viewer forget the password.
		if refusal := refusalOf(t, g.Options(user)); refusal.Reason != "presence" || !strings.Contains(refusal.Message, "banned") {
			t.Error(refusal)
		}
		ann.Must(accounts.SetBanned(t.Context(), user.ID, false))
		g.Login(user)
	})
}

// The fake clock begins on 1 January 2000, and California's summer time on 2 April.
func TestAViewersClockFollowsSummerTime(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		winter := g.Join("Ann Ash")
		winter.Must(winter.Logout(winter.Ctx()))
		g.Stop()
		time.Sleep(time.Until(time.Date(2000, time.April, 2, 10, 0, 0, 0, time.UTC)))
		g.Restart()
		if before, after := winter.Login.Flags[0], g.Join("Bob Birch").Login.Flags[0]; before.DaylightSavings != "N" || after.DaylightSavings != "Y" {
			t.Errorf("summer time is %v in January and %v in April", before, after)
		}
	})
}
