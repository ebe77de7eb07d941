package hypergrid_test

import (
	"maps"
	"net/http"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/content"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
	"github.com/skerry-grid/skerry/lludp"
)

const elsewhere = "127.0.0.2"

func with(d document, changes document) document {
	changed := maps.Clone(d)
	maps.Copy(changed, changes)
	return changed
}

func refusals(g *e2e.Grid, reason string) float64 {
	return g.Metric(`skerry_hypergrid_refusals_total{reason="` + reason + `"`)
}

func untouched(t *testing.T, g *e2e.Grid) {
	t.Helper()
	verify.Equal(t, "visitors and their traces", rows(t, g, "foreigners")+rows(t, g, "luggage")+rows(t, g, "presence WHERE home_url <> ''"), 0)
}

func TestAForgedAgentIsRefused(t *testing.T) {
	t.Parallel()
	g, victim, m := e2e.Start(t), e2e.Start(t), newMock(t)
	ann := join(victim, "Ann Ash")
	for name, changes := range map[string]document{
		"a key that its home never made": {"service_session_id": g.URL + "/;" + uuid.NewString()},
		"no key":                         {"service_session_id": ""},
		"another grid's resident": {
			"agent_id": ann.ID.String(), "session_id": ann.SessionID.String(), "serviceurls": document{"HomeURI": victim.URL},
		},
		"this grid's resident": {"agent_id": g.Admin.ID.String(), "serviceurls": document{"HomeURI": g.URL}},
		"no home":              {"serviceurls": document{}},
		"a name with a grid":   {"last_name": "Mock @other.example"},
		"a name of two lines":  {"first_name": "Mona\nTitle STRING RW SV Owner"},
	} {
		contains(t, name, m.post(g.URL, "foreignagent", with(m.resident(g), changes)), `"success":false`)
	}
	untouched(t, g)
}

func TestAVisitorWithSomeoneElsesIDIsRefusedAndChangesNothing(t *testing.T) {
	t.Parallel()
	g, m, other := e2e.Start(t), newMock(t), newMock(t)
	ann := join(g, "Ann Ash")
	items := rows(t, g, "inventory_items")
	for _, id := range []uuid.UUID{ann.ID, content.LibraryOwner} {
		contains(t, "a resident's id", m.post(g.URL, "foreignagent", with(m.resident(g), document{"agent_id": id.String()})), "belongs to someone else")
	}
	untouched(t, g)
	verify.Equal(t, "items", rows(t, g, "inventory_items"), items)
	ann.Say("still here")
	ann.Hears("still here")

	mona, err := m.logsIn(m.resident(g), g, nil)
	verify.OK(m.t, err)
	contains(t, "a visitor's id", other.post(g.URL, "foreignagent", with(other.resident(g), document{"agent_id": mona.ID.String()})), "belongs to someone else")
	mona.Say("me too")
	verify.Equal(t, "her name", ann.Hears("me too").ChatData.FromName, "Mona.Mock @"+e2e.HostOf(m.url))
}

func TestAKeyIsGoodAtOneGatekeeperOnce(t *testing.T) {
	t.Parallel()
	home, other, m := e2e.Start(t), e2e.Start(t), newMock(t)
	m.skipsVerify = true // so that the key is still good
	agent, _ := m.expects(join(home, "Ann Ash"))
	key := agent.text("service_session_id")
	replayed := with(agent, document{"destination_uuid": other.Home.ID})
	contains(t, "the key as it is", m.post(other.URL, "foreignagent", replayed), "not made out to")
	replayed["service_session_id"] = strings.Replace(key, m.url, other.URL+"/", 1)
	contains(t, "the key made out anew", m.post(other.URL, "foreignagent", replayed), "did not vouch")
	untouched(t, other)
	verify.Equal(t, "its first use", m.verifies(agent, "verify_agent", key), true)
	verify.Equal(t, "its second use", m.verifies(agent, "verify_agent", key), false)
	verify.Equal(t, "no key", m.verifies(agent, "verify_agent", ""), false)
}

func TestAnEarlierHopHasNoRightsLeft(t *testing.T) {
	t.Parallel()
	home, third, m := sandbox(t), e2e.Start(t), newMock(t)
	m.skipsVerify = true
	ann := join(home, "Ann Ash")
	k := ann.pack(ann)
	agent, _ := m.expects(ann)
	m.sendsOn(ann, agent, third)
	ann.Eventually("her home knows that she is there", func() bool { return visitsOf(t, home) == 1 })

	verify.Equal(t, "its service key", m.verifies(agent, "verify_agent", agent.text("service_session_id")), false)
	contains(t, "sending her on", m.post(home.URL, "homeagent", onward(agent, m.url, xmlrpc.Fields{"uuid": m.region.String()})), "no such visit")
	contains(t, "bringing her home", m.post(home.URL, "homeagent", onward(agent, home.URL, m.regionOf(home))), "no such visit")
	status, _ := m.asset(agent, k.packed.picture.id)
	verify.Equal(t, "reading an asset", status, http.StatusForbidden)
	verify.Equal(t, "reading an item", element("Name", m.inventory(agent, "GETITEM", "ID", k.packed.item.String())), "")
	logout := xmlrpc.Fields{"sessionID": agent.text("session_id"), "userID": agent.text("agent_id")}
	verify.Equal(t, "logging her out", m.call(home.URL, "logout_agent", logout).True("result"), false)
	ann.GoHome()
}

func TestAHomecomingEndsTheHopsThatWereNeverTaken(t *testing.T) {
	t.Parallel()
	home, m := e2e.Start(t), newMock(t)
	ann := join(home, "Ann Ash")
	packed := ann.upload(ann.suitcase())
	agent, _ := m.expects(ann)
	verify.OK(m.t, m.post(home.URL, "homeagent", onward(agent, m.url, xmlrpc.Fields{"uuid": m.region.String()})))
	spare := m.next(m.agents)
	m.sendsOn(ann, agent, home)
	ann.Eventually("no visit is left", func() bool { return visitsOf(t, home) == 0 })
	verify.Equal(t, "a read by the spare visit", m.reads(spare, packed.id), false)
}

func TestAHopThatIsHeldUpDoesNotOutliveItsVisit(t *testing.T) {
	t.Parallel()
	home, m := e2e.Start(t), newMock(t)
	ann := join(home, "Ann Ash")
	account, err := home.Grid.Grid.Accounts.ByID(t.Context(), ann.ID)
	verify.OK(m.t, err)
	agent, _ := m.expects(ann)
	asked, answer, outcome := make(chan document, 1), make(chan document, 1), make(chan error, 1)
	m.change(func() {
		m.tamper = func(_ http.ResponseWriter, r *http.Request, body []byte) bool {
			if strings.Contains(string(body), "get_region") {
				asked <- nil
				select {
				case <-answer:
				case <-r.Context().Done():
				}
			}
			return false
		}
	})
	go func() {
		outcome <- m.post(home.URL, "homeagent", onward(agent, m.url, xmlrpc.Fields{"uuid": m.region.String()}))
	}()
	m.next(asked)
	home.Login(account)
	answer <- nil
	contains(t, "the hop", <-outcome, `"success":false`)
	verify.Equal(t, "visits after a new login", visitsOf(t, home), 0)
}

func TestAnAgentSentStraightToARegionIsRefused(t *testing.T) {
	t.Parallel()
	g, m := e2e.Start(t), newMock(t)
	agent, region := m.resident(g), m.regionOf(g)
	contains(t, "the agent", m.post(g.URL, "agent", agent), "only through its gatekeeper")
	verify.Equal(t, "its update", m.put(region, m.update(agent)), false)
	status, _ := fetch(m.http, http.MethodPost, seedURL(region, agent), nil, []byte("<llsd><array/></llsd>"))
	verify.Equal(t, "its seed", status, http.StatusNotFound)
	verify.Equal(t, "refusals", refusals(g, "past_gatekeeper"), 2)
	untouched(t, g)
}

func TestAViewerFromAnotherAddressIsRefused(t *testing.T) {
	t.Parallel()
	stranger := clientAt(t, elsewhere)
	g, m := e2e.Start(t), newMock(t)
	local := join(g, "Lou Local")

	_, err := m.logsIn(m.resident(g), g, func(o *viewer.Options) { o.Transport = stranger.Transport })
	contains(t, "capabilities from elsewhere", err, "404")
	_, err = m.logsIn(m.resident(g), g, func(o *viewer.Options) {
		o.Patience = 2 * time.Second
		o.Listen = func(netip.AddrPort) (lludp.Socket, error) {
			return lludp.Listen(netip.MustParseAddrPort(elsewhere + ":0"))
		}
	})
	contains(t, "a circuit from elsewhere", err, "start-up waited")
	local.Eventually("both are refused", func() bool { return refusals(g, "wrong_viewer") == 2 })
	verify.Equal(t, "avatars", len(local.Region().Avatars()), 1)

	// A visited grid knows all of a resident's secrets, and chooses the seed of their homecoming.
	agent, _ := m.expects(local)
	verify.Equal(t, "the home vouches for another address", m.verifies(agent, "verify_client", elsewhere), false)
	region := m.regionOf(g)
	back := onward(agent, g.URL, region)
	verify.OK(m.t, m.post(g.URL, "homeagent", back))
	status, _ := fetch(stranger, http.MethodPost, seedURL(region, back), nil, []byte("<llsd><array/></llsd>"))
	verify.Equal(t, "the seed of a homecoming", status, http.StatusNotFound)
	m.sendsOn(local, agent, g)
}

func TestAVisitedGridCannotTamperWithAnAgent(t *testing.T) {
	t.Parallel()
	home, m, next := sandbox(t), newMock(t), newMock(t)
	ann, neighbour := join(home, "Ann Ash"), join(home, "Ned Near")
	k := ann.pack(neighbour)
	agent, _ := m.expects(ann)
	honest := onward(agent, next.url, xmlrpc.Fields{"uuid": next.region.String()})
	contains(t, "as someone else", m.post(home.URL, "homeagent", with(honest, document{"agent_id": home.Admin.ID.String()})), "no such visit")
	contains(t, "in another session", m.post(home.URL, "homeagent", with(honest, document{"session_id": uuid.NewString()})), "no such visit")

	verify.OK(m.t, m.post(home.URL, "homeagent", with(honest, document{
		"first_name": "Grid", "last_name": "Admin", "client_ip": elsewhere, "circuit_code": "1", "secure_session_id": uuid.NewString(), "mac": "none",
		"serviceurls": with(agent.child("serviceurls"), document{"HomeURI": m.url, "AssetServerURI": m.url, "IMServerURI": m.url}),
	})))
	sent := next.next(next.agents)
	for _, member := range []string{"agent_id", "first_name", "last_name", "client_ip", "circuit_code", "secure_session_id", "mac"} {
		verify.Equal(t, member, sent.text(member), agent.text(member))
	}
	for name := range sent.child("serviceurls") {
		verify.Equal(t, name+" is at home", strings.HasPrefix(sent.service(name), home.URL), true)
	}
	verify.Equal(t, "the key is new", sent.service("InventoryServerURI") != agent.service("InventoryServerURI"), true)

	// That hop came to nothing. She comes home in another shape, wearing something else.
	planted, _ := newCube(agent.text("agent_id"))
	m.sendsOn(ann, agent, home, worn(planted))
	neighbour.seesDressed(ann, k.bakes)
	neighbour.findsPicture(k.worn.picture, ann.ID)
	verify.Equal(t, "prims", len(neighbour.Region().Prims()), 1)
}

func TestAGridThatVouchesForAnyoneCannotFillTheGate(t *testing.T) {
	t.Parallel()
	g, flood, other := e2e.Start(t), newMock(t), newMock(t)
	for range 100 {
		verify.OK(flood.t, flood.post(g.URL, "foreignagent", flood.resident(g)))
	}
	contains(t, "one too many", flood.post(g.URL, "foreignagent", flood.resident(g)), "busy")
	_, err := other.logsIn(other.resident(g), g, nil)
	verify.OK(other.t, err)
}
