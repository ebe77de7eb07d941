package social_test

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/reach/reachtest"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
)

// A mock is a grid that answers about friends and messages as OpenSimulator 0.9.3.1 does.
type mock struct {
	url string
	// mute is the number of messages that it will take without answering.
	mute atomic.Int32

	mu      sync.Mutex
	secrets map[uuid.UUID]string // of its people who are online and have a friend
	heard   []string
}

func newMock(t *testing.T) *mock {
	m, mux, calls := &mock{secrets: map[uuid.UUID]string{}}, http.NewServeMux(), xmlrpc.NewServer(nil)
	calls.Handle("get_server_urls", func(*http.Request, xmlrpc.Fields) any { return xmlrpc.Fields{"SRV_HomeURI": m.url} })
	calls.Handle("get_user_info", func(*http.Request, xmlrpc.Fields) any {
		return xmlrpc.Fields{"user_firstname": "Olga", "user_lastname": "Open"}
	})
	calls.Handle("grid_instant_message", func(_ *http.Request, call xmlrpc.Fields) any {
		if m.hear(call["message"]); m.mute.Add(-1) >= 0 {
			panic(http.ErrAbortHandler)
		}
		return xmlrpc.Fields{"success": "TRUE"}
	})
	mux.Handle("/", calls)
	mux.HandleFunc("/hgfriends", m.serveFriends)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	m.url = server.URL + "/"
	return m
}

// serveFriends reads the friends of a status only while they come in order, and tells the first who is online.
func (m *mock) serveFriends(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // a short one fails the test's check
	form, _ := url.ParseQuery(string(body))
	answer, next := wire.Text("RESULT", "Failure"), 0
	for member := range strings.SplitSeq(string(body), "&") {
		if name := "friend_" + strconv.Itoa(next); strings.HasPrefix(member, name+"=") {
			next++
			if claim := wire.ParseFriend(form.Get(name)); m.knows(claim) {
				if m.hear(fmt.Sprint(claim.ID, form.Get("online"))); form.Get("online") == "true" {
					answer = wire.Text("friend_0", claim.ID.String())
				}
				break
			}
		}
	}
	_, _ = w.Write(wire.Answer(answer))
}

func (m *mock) knows(claim wire.Friend) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.secrets[claim.ID] != "" && strings.HasSuffix("Ann Ashwood;"+m.secrets[claim.ID], claim.Secret)
}

func (m *mock) keep(id uuid.UUID, secret string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.secrets[id] = secret
}

func (m *mock) hear(what string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.heard = append(m.heard, what)
}

func (m *mock) log() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return strings.Join(m.heard, "|")
}

func (m *mock) hears(t *testing.T, what ...any) {
	t.Helper()
	e2e.Eventually(t, fmt.Sprint("the mock hears ", what), func() bool { return strings.Contains(m.log(), fmt.Sprint(what...)) })
}

// person makes one of the mock's people known to a grid, as the maker of a thing is.
func (m *mock) person(t *testing.T, g *e2e.Grid) uuid.UUID {
	id := uuid.New()
	execute(t, g, func(do func(string, ...any)) {
		do(`INSERT INTO foreigners (id, first_name, last_name, home_url, visited) VALUES ($1, 'Olga', 'Open', $2, FALSE)`, id, m.url)
	})
	return id
}

// friendOf makes one of the mock's people a resident's friend, with the secret 0123abcd.
func (m *mock) friendOf(t *testing.T, g *e2e.Grid, resident uuid.UUID) uuid.UUID {
	id := m.person(t, g)
	execute(t, g, func(do func(string, ...any)) {
		do(`INSERT INTO friendships (owner_id, friend_id, rights, secret) VALUES ($1, $2, 1, '0123abcd'), ($2, $1, 1, '0123abcd')`, resident, id)
	})
	return id
}

// neighbourOf calls a grid from the address that all other grids of a test have, as a script on one could.
func neighbourOf(t *testing.T, g *e2e.Grid) stranger {
	transport := new(http.Transport)
	t.Cleanup(transport.CloseIdleConnections)
	return stranger{t, g, &http.Client{Transport: transport}}
}

// A lossy line is a proxy that drops a grid's answers to the requests that hold some words.
type lossy struct {
	words atomic.Pointer[string]
	lost  atomic.Int32
}

func (l *lossy) before(t *testing.T) func(*config.Config) {
	inside := fmt.Sprint("127.0.0.1:", reachtest.FreePort(t))
	forward := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: inside})
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // the grid refuses a short one
		r.Body = io.NopCloser(bytes.NewReader(body))
		if words := *cmp.Or(l.words.Load(), new("")); words == "" || !bytes.Contains(body, []byte(words)) {
			forward.ServeHTTP(w, r)
			return
		}
		forward.ServeHTTP(httptest.NewRecorder(), r)
		l.lost.Add(1)
		panic(http.ErrAbortHandler)
	}))
	t.Cleanup(proxy.Close)
	return func(c *config.Config) {
		c.Listen, c.Public, c.UDPPorts, c.Proxies = inside, proxy.URL, 1, []string{"127.0.0.1"}
	}
}

// loses drops the answers to what send causes, until the returned function is called.
func (l *lossy) loses(t *testing.T, words string, send func()) (mend func()) {
	t.Helper()
	l.lost.Store(0)
	l.words.Store(&words)
	send()
	e2e.Eventually(t, "an answer is lost", func() bool { return l.lost.Load() > 0 })
	return func() { l.words.Store(nil) }
}
