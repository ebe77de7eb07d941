package web_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid/webapp"
	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/server/servertest"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
)

const loopback = "127.0.0.1"

// An application greets whoever arrives, and keeps the agents that it was sent.
type application struct {
	*httptest.Server
	mux    *http.ServeMux
	agents chan wire.Agent
}

func startApplication(t *testing.T, ip string) application {
	mux, agents := http.NewServeMux(), make(chan wire.Agent, 16)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Content-Encoding") == "gzip" {
			body, _ := io.ReadAll(r.Body)
			var a wire.Agent
			if text, err := gzip.NewReader(bytes.NewReader(body)); err == nil && json.NewDecoder(text).Decode(&a) == nil {
				agents <- a
			}
			r.Body = io.NopCloser(bytes.NewReader(body))
		}
		mux.ServeHTTP(w, r)
	}))
	verify.OK(t, server.Listener.Close())
	server.Listener = verify.Must(net.Listen("tcp", ip+":0"))(t)
	server.Start()
	t.Cleanup(server.Close)
	verify.OK(t, webapp.Mount(mux, webapp.Config{URL: server.URL, Welcome: func(w http.ResponseWriter, _ *http.Request, u webapp.User) {
		fmt.Fprintf(w, "Hello, %s, %s", u, u.ID)
	}}))
	return application{server, mux, agents}
}

// setOut returns the page at the user's home where the application sends them.
func (a application) setOut(c *client, home string) string {
	return c.post(a.URL+webapp.EnterPath, "", "home", home).url.String()
}

// approve returns where the home sends the browser, which does not go yet.
func (c *client) approve(consent string) string {
	c.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	defer func() { c.http.CheckRedirect = nil }()
	return c.post(consent, "introduce").header.Get("Location")
}

func TestAnApplicationAdmitsAResidentOnTheirHomesWord(t *testing.T) {
	t.Parallel()
	g, app := e2e.Start(t), startApplication(t, loopback)
	user, ann, host := g.AddUser("Ann Ash"), stranger(t, g), strings.TrimPrefix(g.URL, "http://")
	inWorld := g.Login(user)
	ann.post(app.URL+webapp.EnterPath, "", "home", "my grid").refuses("not a grid's address")
	signIn := app.setOut(ann, "Ann.Ash@"+host)
	consent := ann.post(signIn, "sign-in", "name", "Ann Ash", "password", servertest.Password).says(app.URL).url.String()
	if len(app.agents) > 0 {
		t.Fatal("the application was told before the resident agreed")
	}
	arrival := ann.approve(consent)
	ann.get(arrival).says("Hello, Ann.Ash @" + host + ", " + user.ID.String())
	ann.get(arrival).refuses("expired")
	inWorld.Say("still here")
	inWorld.Hears("still here")
}

func TestATicketServesOnlyTheBrowserThatSetOut(t *testing.T) {
	t.Parallel()
	g, elsewhere, app := e2e.Start(t), e2e.Start(t), startApplication(t, loopback)
	ann, bo := signedIn(t, g, g.AddUser("Ann Ash")), signedIn(t, g, g.AddUser("Bo Birch"))
	app.setOut(bo, g.URL)
	bo.get(ann.approve(app.setOut(ann, g.URL))).refuses("another browser")

	// Bo names one grid, and another answers.
	other := signedIn(t, elsewhere, elsewhere.Admin)
	bo.get(other.approve(strings.Replace(app.setOut(bo, g.URL), g.URL, elsewhere.URL, 1))).refuses("another address")
}

func TestAnIntroductionGivesAnApplicationNoRights(t *testing.T) {
	t.Parallel()
	g, elsewhere, app, second := e2e.Start(t), e2e.Start(t), startApplication(t, loopback), startApplication(t, loopback)
	ann := signedIn(t, g, g.AddUser("Ann Ash"))
	ann.approve(app.setOut(ann, g.URL))
	sent := <-app.agents
	pass := func(to, refusal string, edit func(*wire.Agent)) {
		t.Helper()
		a := sent
		edit(&a)
		ann.send(ann.request(http.MethodPost, to+a.ID.UUID().String()+"/", bytes.NewReader(verify.Must(json.Marshal(a))(t)))).says(refusal)
	}
	asItIs := func(*wire.Agent) {}
	pass(second.URL+"/foreignagent/", "not made out", asItIs)
	pass(elsewhere.URL+"/foreignagent/", "not made out", asItIs)
	pass(second.URL+"/foreignagent/", "did not vouch", func(a *wire.Agent) { a.ServiceKey = strings.Replace(a.ServiceKey, app.URL, second.URL, 1) })
	pass(app.URL+"/foreignagent/", "did not vouch", func(a *wire.Agent) { a.SecureSessionID = wire.ID(uuid.New()) })

	// A visited grid can have a home launch a journey at the application, which that home then confirms.
	journeys := xmlrpc.NewServer(nil)
	journeys.Handle("verify_agent", func(*http.Request, xmlrpc.Fields) any { return xmlrpc.Fields{"result": "True"} })
	home := httptest.NewServer(journeys)
	defer home.Close()
	pass(app.URL+"/foreignagent/", "did not vouch", func(a *wire.Agent) { a.Services = map[string]string{wire.HomeService: home.URL} })

	pass(g.URL+"/homeagent/", "no such visit", func(a *wire.Agent) { a.Gatekeeper = elsewhere.URL })
	ann.post(g.URL+"/xinventory", "", "METHOD", "GETROOTFOLDER", "PRINCIPAL", sent.ID.UUID().String()).refuses("no such visit")
}
