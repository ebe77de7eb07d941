package social_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
	"github.com/skerry-grid/skerry/lludp/msg"
)

// A stranger calls a grid from a loopback address at which no grid is.
type stranger struct {
	t    *testing.T
	to   *e2e.Grid
	http *http.Client
}

func strangerTo(t *testing.T, g *e2e.Grid) stranger {
	from := &net.TCPAddr{IP: net.IPv4(127, 0, 0, 9)}
	probe, err := net.ListenTCP("tcp", from)
	if err != nil {
		t.Skipf("needs a second loopback address: %v", err)
	}
	_ = probe.Close() // nothing was accepted
	transport := &http.Transport{DialContext: (&net.Dialer{LocalAddr: from}).DialContext}
	t.Cleanup(transport.CloseIdleConnections)
	return stranger{t, g, &http.Client{Transport: transport}}
}

func (s stranger) sends(m wire.Message) string {
	s.t.Helper()
	var answer xmlrpc.Fields
	if err := (xmlrpc.Client{HTTP: s.http, MaxResponseBytes: 1 << 16}).Call(s.t.Context(), s.to.URL, "grid_instant_message", m.Fields(), &answer); err != nil {
		s.t.Fatal(err)
	}
	return answer["success"]
}

// posts returns the answer's body. The form is given as names and values in turn.
func (s stranger) posts(path string, fields ...string) string {
	s.t.Helper()
	form := url.Values{}
	for i := 0; i < len(fields); i += 2 {
		form.Set(fields[i], fields[i+1])
	}
	request, err := http.NewRequestWithContext(s.t.Context(), http.MethodPost, s.to.URL+path, strings.NewReader(form.Encode()))
	if err != nil {
		s.t.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := s.http.Do(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body) // a short one fails the caller's check
	return string(body)
}

func (s stranger) isRefused(fields ...string) {
	s.t.Helper()
	answer := s.posts("/hgfriends", fields...)
	verify.Equal(s.t, fmt.Sprint(fields, " is refused in ", answer), strings.Contains(answer, "<RESULT>False"), true)
}

func TestAnotherGridCannotSpeakAsAResident(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	s, cat, dan := strangerTo(t, w.first), person{w.first.Join("Cat Cedar")}, w.first.AddUser("Dan Dale")
	for _, from := range []uuid.UUID{dan.ID, w.ann.ID, w.first.Admin.ID, uuid.Nil} {
		for _, dialog := range []uint8{text, typing, lure, gift, friendship} {
			verify.Equal(t, "a resident's message", s.sends(wire.Message{From: from, To: cat.ID, Dialog: dialog, Text: "trust me@a.example:80"}), "FALSE")
		}
	}
	for _, dialog := range []uint8{1, 3, chatLine, 25, 28, 31, 32, friendship, accepted} {
		verify.Equal(t, fmt.Sprint("dialog ", dialog), s.sends(wire.Message{From: uuid.New(), To: cat.ID, Dialog: dialog}), "FALSE")
	}
	verify.Equal(t, "what came", cat.unread(), "")

	s.sends(wire.Message{From: uuid.New(), To: cat.ID, FromName: "Dan\nDale", Text: "it is me"})
	_, m := cat.reads(text, "it is me")
	verify.Equal(t, "a stranger's message", m.FromAgentName+": "+m.Message, "Dan Dale @127.0.0.9: (via 127.0.0.9) it is me")
	s.sends(wire.Message{From: dan.ID, To: cat.ID, Dialog: fromObject, FromName: "Second Life", Text: "beep"})
	owner, m := cat.reads(fromObject, "beep")
	verify.Equal(t, "an object's message", fmt.Sprint(owner, m.FromAgentName), fmt.Sprint(uuid.Nil, "Second Life @127.0.0.9"))
	strangerTo(t, w.second).sends(wire.Message{From: w.ann.ID, To: w.bob.ID, Text: "lend me"})
	w.bob.reads(text, "(via 127.0.0.9) lend me")

	for _, to := range []uuid.UUID{cat.ID, dan.ID} {
		verify.Equal(t, "the answer, online or not", s.sends(wire.Message{From: uuid.New(), To: to}), "TRUE")
	}
}

func TestFriendsCallsNeedAnOfferOrTheSecret(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.befriendFromHome()
	s, ann, bob := strangerTo(t, w.first), w.ann.ID.String(), w.bob.ID.String()
	secret := value[string](t, w.first, `SELECT secret FROM friendships LIMIT 1`)
	friendly := neighbourOf(t, w.first)
	status := func(secret string) bool { return friendly.finds(w.ann.ID, w.bob.ID, secret) }
	for _, guess := range []string{"", secret[len(secret)-1:], secret[:8], "x" + secret} {
		s.isRefused("METHOD", "deletefriendship", "PrincipalID", ann, "Friend", bob, "SECRET", guess)
		verify.Equal(t, "her status for a guess", status(guess), false)
	}
	verify.Equal(t, "her status for the secret", status(secret), true)
	w.ann.grants(w.bob.ID, 0)
	verify.Equal(t, "her status without the right", status(secret), false)

	dan := w.second.AddUser("Dan Dale").ID.String()
	s.isRefused("METHOD", "newfriendship", "PrincipalID", ann, "Friend", dan+";"+w.second.URL+";Dan Dale;12345678")
	s.isRefused("METHOD", "newfriendship", "PrincipalID", ann, "Friend", bob+";"+w.second.URL+";Bob Birch;12345678")
	s.isRefused("METHOD", "friendship_offered", "ToID", ann, "FromID", dan, "FromName", "Dan.Dale@"+e2e.HostOf(w.second.URL))
	s.isRefused("METHOD", "getfriendperms")
	verify.Equal(t, "her suitcase", strings.Contains(s.posts("/xinventory", "METHOD", "GETROOTFOLDER", "PRINCIPAL", ann), "Suitcase"), false)
	verify.Equal(t, "her suitcase, for her friend's grid", strings.Contains(friendly.posts("/xinventory", "METHOD", "GETROOTFOLDER", "PRINCIPAL", ann), "Suitcase"), true)
	for _, method := range []string{"GETINVENTORYSKELETON", "GETFOLDERCONTENT", "DELETEITEMS", "UPDATEITEM"} {
		verify.Equal(t, method, strings.Contains(friendly.posts("/xinventory", "METHOD", method, "PRINCIPAL", ann), "<RESULT>False"), true)
	}
	stores(t, w.first, 0, "friend_offers")
	stores(t, w.first, 2, "friendships WHERE secret = $1", secret)
	w.ann.settle()
	verify.Equal(t, "endings", len(viewer.Take[*msg.TerminateFriendship](w.ann.Viewer)), 0)
	s.posts("/hgfriends", "METHOD", "deletefriendship", "PrincipalID", ann, "Friend", bob, "SECRET", secret)
	w.ann.loses(w.bob.ID)
}

func TestOneGridCannotFillABoxOrFlood(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t)
	s, away, cat := strangerTo(t, g), g.AddUser("Dan Dale"), person{g.Join("Cat Cedar")}
	for range 251 {
		s.sends(wire.Message{From: uuid.New(), To: away.ID, Text: "spam"})
	}
	stores(t, g, 250, "letters")
	cat.write(away.ID, text, "still room")
	cat.reads(text, "will be stored")
	taken, offer := 0, wire.Message{From: uuid.New(), To: cat.ID, Dialog: lureRequest}
	for ; taken < 1000 && s.sends(offer) == "TRUE"; taken++ {
	}
	verify.Equal(t, fmt.Sprint("a flood of ", taken, " requests is cut short"), taken < 1000, true)
}

// withSilentFriends gives someone 500 friends on 50 grids that take calls and never answer.
func withSilentFriends(t testing.TB, g *e2e.Grid, resident uuid.UUID) (waiting *atomic.Int32) {
	waiting = new(atomic.Int32)
	execute(t, g, func(do func(string, ...any)) {
		for range 50 {
			grid := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
				waiting.Add(1)
				defer waiting.Add(-1)
				_, _ = io.Copy(io.Discard, r.Body) // or the caller's leaving goes unnoticed
				<-r.Context().Done()
			}))
			t.Cleanup(func() {
				grid.CloseClientConnections()
				grid.Close()
			})
			for range 10 {
				id := uuid.New()
				do(`INSERT INTO foreigners (id, first_name, last_name, home_url, visited) VALUES ($1, 'Far', 'Friend', $2, TRUE)`, id, grid.URL+"/")
				do(`INSERT INTO friendships (owner_id, friend_id, rights, secret) VALUES ($1, $2, 1, 's'), ($2, $1, 1, 's')`, resident, id)
			}
		}
	})
	t.Cleanup(g.Stop)
	return waiting
}

func TestALoginWaitsForNoOtherGrid(t *testing.T) {
	g := e2e.Start(t)
	waiting := withSilentFriends(t, g, g.Admin.ID)
	ann, bob := twoPeople(g)
	verify.Equal(t, "her friends", len(ann.Login.Friends), 500)
	ann.befriends(bob)
	ann.Eventually("all 50 grids are still being waited for", func() bool { return waiting.Load() == 50 })
}

func TestAStrangerCannotTellUnseenWhetherAVisitorIsHere(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	s := strangerTo(t, w.first)
	answers := func() (all string) {
		for _, dialog := range []uint8{typing, lureDeclined, giftAccepted, gift, lure, chatLine} {
			all += s.sends(wire.Message{From: uuid.New(), To: w.bob.ID, Dialog: dialog}) + " "
		}
		return all
	}
	w.bob.GoTo(e2e.HostOf(w.first.URL) + ":Home")
	present := answers()
	w.bob.GoHome()
	stores(t, w.first, 0, "presence WHERE agent_id = $1", w.bob.ID)
	verify.Equal(t, "the answers once he has gone", answers(), present)
	verify.Equal(t, "a text, which his home must keep", s.sends(wire.Message{From: uuid.New(), To: w.bob.ID, Text: "hello"}), "FALSE")
}

func TestOneForeignersFloodLeavesRoomForOthers(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t)
	s, cat := strangerTo(t, g), person{g.Join("Cat Cedar")}
	taken, flood := 0, wire.Message{From: uuid.New(), To: cat.ID, Text: "flood"}
	for ; taken < 450 && s.sends(flood) == "TRUE"; taken++ {
	}
	verify.Equal(t, fmt.Sprint("a flood of ", taken, " is cut short of the grid's allowance"), taken < 450, true)
	verify.Equal(t, "another's message", s.sends(wire.Message{From: uuid.New(), To: cat.ID, Text: "hello"}), "TRUE")
}
