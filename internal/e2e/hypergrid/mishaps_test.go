package hypergrid_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/lludp/msg"
)

type tampering = func(http.ResponseWriter, *http.Request, []byte) bool

func answerAll(status int, answer string) tampering { return answerTo("", status, answer) }

// answerTo answers the requests whose method, path or body has some words.
func answerTo(words string, status int, answer string) tampering {
	return func(w http.ResponseWriter, r *http.Request, body []byte) bool {
		meant := strings.Contains(r.Method+" "+r.URL.Path, words) || bytes.Contains(body, []byte(words))
		if meant {
			w.WriteHeader(status)
			fmt.Fprint(w, answer)
		}
		return meant
	}
}

// lieAboutRegion changes one member of the answer to get_region.
func (m *mock) lieAboutRegion(member, value string) tampering {
	return func(w http.ResponseWriter, _ *http.Request, body []byte) bool {
		if !bytes.Contains(body, []byte("get_region")) {
			return false
		}
		truth := httptest.NewRecorder()
		m.serveCall(truth, body)
		before, after, _ := strings.Cut(truth.Body.String(), "<name>"+member+"</name><value><string>")
		_, after, _ = strings.Cut(after, "<")
		fmt.Fprintf(w, "%s<name>%s</name><value><string>%s<%s", before, member, value, after)
		return true
	}
}

func TestABadGridLeavesTheTravellerInPlace(t *testing.T) {
	t.Parallel()
	home, m := sandbox(t), newMock(t)
	ann, neighbour := join(home, "Ann Ash"), join(home, "Ned Near")
	k := ann.pack(neighbour)
	hangUp := func(http.ResponseWriter, *http.Request, []byte) bool { panic(http.ErrAbortHandler) }
	handle, err := ann.FindRegion(ann.Ctx(), m.address())
	ann.Must(err)
	for _, mishap := range []struct {
		tamper tampering
		words  string
	}{
		{hangUp, "describe the region: it cannot be reached"},
		{answerAll(http.StatusOK, "<html>Under construction</html>"), "describe the region: its answer makes no sense"},
		{answerAll(http.StatusOK, strings.Repeat("<value><array><data>", 100_000)), "describe the region: its answer makes no sense"},
		{m.lieAboutRegion("size_x", "100"), "describe the region: its answer makes no sense"},
		{m.lieAboutRegion("internal_port", "0"), "describe the region: its answer makes no sense"},
		{m.lieAboutRegion("server_uri", "file:///"), "describe the region: its answer makes no sense"},
		{answerTo("foreignagent", http.StatusInternalServerError, ""), "let you in: it answers with HTTP status 500"},
		{answerTo("foreignagent", http.StatusOK, "[1, 2"), "let you in: its answer makes no sense"},
		{answerTo("foreignagent", http.StatusOK, `{"reason":"Closed\nfor `+strings.Repeat("ever ", 500)+`"}`), "let you in: Closed for ever"},
	} {
		m.change(func() { m.tamper = mishap.tamper })
		contains(t, mishap.words, ann.Teleport(ann.Ctx(), handle, ann.beside()), "The grid "+e2e.HostOf(m.url)+" did not "+mishap.words)
		verify.Equal(t, "visits after "+mishap.words, visitsOf(t, home), 0)
	}

	// This grid takes the agent, but the viewer finds nobody at the port that it named.
	deaf, refuse := m.lieAboutRegion("internal_port", fmt.Sprint(deafPort(t))), answerTo("PUT /agent", http.StatusOK, "False")
	m.change(func() {
		m.tamper = func(w http.ResponseWriter, r *http.Request, body []byte) bool {
			return deaf(w, r, body) || refuse(w, r, body)
		}
	})
	contains(t, "no arrival", ann.Teleport(ann.Ctx(), handle, ann.beside()), e2e.HostOf(m.url)+" did not see your viewer arrive")
	verify.Equal(t, "what that grid may still read", m.reads(m.next(m.agents), k.packed.picture.id), false)
	neighbour.findsPicture(k.worn.picture, ann.ID)
	ann.Say("still here")
	neighbour.Hears("still here")

	m.change(func() { m.tamper = nil })
	m.expects(ann)
	neighbour.Loses(ann.ID)
}

func TestAStalledGridDelaysNobodyElseAndCanBeGivenUp(t *testing.T) {
	t.Parallel()
	home, m := e2e.Start(t), newMock(t)
	ann, stalled := join(home, "Ann Ash"), make(chan document, 1)
	m.change(func() {
		m.tamper = func(_ http.ResponseWriter, r *http.Request, _ []byte) bool {
			stalls := strings.HasPrefix(r.URL.Path, "/foreignagent")
			if stalls {
				stalled <- nil
				<-r.Context().Done()
			}
			return stalls
		}
	})
	failed := make(chan error)
	go func() { failed <- ann.TryGoTo(m.address()) }()
	m.next(stalled)
	join(home, "Bob Birch").Say("hello")
	ann.Hears("hello")
	ann.Send(&msg.TeleportCancel{})
	contains(t, "giving up", <-failed, "cancelled")
	verify.Equal(t, "visits", visitsOf(t, home), 0)
}

func TestLandmarksThatLeadNowhere(t *testing.T) {
	t.Parallel()
	home, gone := e2e.Start(t), e2e.Start(t)
	goneURL := gone.URL
	gone.Stop()
	ann := join(home, "Ann Ash")
	for gatekeeper, words := range map[string]string{
		"not an address": "landmark cannot be read", goneURL: e2e.HostOf(goneURL) + " did not describe the region: it cannot be reached", home.URL: "no region",
	} {
		landmark := atlas.Landmark{Spot: atlas.Spot{Region: uuid.New()}, Gatekeeper: gatekeeper}
		item := keep(t, home, ann.ID, uuid.Nil, asset.Landmark, string(landmark.Encode()))
		contains(t, gatekeeper, ann.Travel(ann.Ctx(), &msg.TeleportLandmarkRequest{Info: msg.TeleportLandmarkRequestInfo{LandmarkID: item.AssetID}}), words)
	}
}

// deafPort is a UDP port that never answers.
func deafPort(t *testing.T) int {
	socket, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = socket.Close() })
	return socket.LocalAddr().(*net.UDPAddr).Port
}

func TestACallbackIsAsGoodAsAnAnswer(t *testing.T) {
	t.Parallel()
	home, m := e2e.Start(t), newMock(t)
	ann, neighbour := join(home, "Ann Ash"), join(home, "Ned Near")
	m.change(func() {
		m.tamper = func(_ http.ResponseWriter, r *http.Request, body []byte) bool {
			var update document
			if r.Method == http.MethodPut && json.Unmarshal(body, &update) == nil {
				m.updates <- update
				<-r.Context().Done()
			}
			return update != nil
		}
	})
	neighbour.Sees(ann.ID, nil)
	_, update := m.expects(ann)
	fetch(m.http, http.MethodDelete, update.text("cb_uri"), nil, nil)
	neighbour.Loses(ann.ID)
}
