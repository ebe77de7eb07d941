package hypergrid_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/verify"
)

// Each request is at a limit of docs/limits.md, and then one past it.
func TestTheEdgesOfAnotherGridsRequests(t *testing.T) {
	t.Parallel()
	home, m := sandbox(t), newMock(t)
	agent, _ := m.expects(join(home, "Ann Ash"))
	post := func(at, kind, body string) string {
		status, answer := fetch(m.http, http.MethodPost, at, http.Header{"Content-Type": {kind}}, []byte(body))
		verify.Equal(t, answer, status != 0, true)
		return answer
	}
	stranger := `{"agent_id":"` + uuid.NewString() + `","session_id":"` + uuid.NewString() + `","caps_path":"` + uuid.NewString() + `"`
	padded := func(start string, n int) string { return start + strings.Repeat(" ", n-len(start)-1) + "}" }
	for _, c := range []struct {
		limit int
		cause string
		ask   func(n int) string
	}{
		{1 << 20, "too large", func(n int) string { return post(home.URL+"/foreignagent/", "application/json", padded(stranger, n)) }},
		{1 << 15, "too large", func(n int) string {
			return post(home.URL+"/foreignagent/", "application/json", stranger+strings.Repeat(`,"a":0`, n-4)+"}")
		}},
		{32 << 10, "32 KiB", func(n int) string { return post(home.URL, "application/json-rpc", padded("{", n)) }},
		{20_000, "20,000 assets", func(n int) string {
			return post(agent.service("AssetServerURI")+"get_assets_exist", "text/xml", "<ArrayOfString>"+strings.Repeat("<string/>", n)+"</ArrayOfString>")
		}},
		{1000, "False", func(n int) string { return m.inventory(agent, "GETMULTIPLEITEMS", "ITEMS", strings.Repeat(",", n-1)) }},
	} {
		if answer := c.ask(c.limit); answer == "" || strings.Contains(answer, c.cause) {
			t.Errorf("%d gets %.200q", c.limit, answer)
		}
		if answer := c.ask(c.limit + 1); !strings.Contains(answer, c.cause) {
			t.Errorf("%d gets %.200q, want %q", c.limit+1, answer, c.cause)
		}
	}
}

func TestLargeVisitors(t *testing.T) {
	if os.Getenv("SKERRY_TEST_LARGE") == "" {
		t.Skip("SKERRY_TEST_LARGE is not set")
	}
	m, away := newMock(t), sandbox(t)
	agent := m.resident(away)
	m.change(func() {
		for range 20_000 { // and the suitcase itself is one more
			m.items = append(m.items, newItem(agent.text("agent_id"), m.suitcase, uuid.Nil, int(asset.Notecard)))
		}
	})
	// The update is padded to the byte. One that is refused leaves the visitor expected.
	region, update := m.regionOf(away), m.update(agent)
	verify.OK(t, m.post(away.URL, "foreignagent", agent))
	start, err := json.Marshal(update)
	verify.OK(t, err)
	put := func(n int) string {
		body := append(bytes.Repeat([]byte(" "), n-len(start)), start...)
		_, answer := fetch(m.http, http.MethodPut, region["server_uri"]+"agent/"+agent.text("agent_id")+"/", nil, body)
		return answer
	}
	verify.Equal(t, "an update of 64 MiB and a byte", put(64<<20+1), "False")
	mona, err := m.arrives(agent, region, nil, func() bool { return put(64<<20) == "True" })
	verify.OK(t, err)
	items := func() int { return rows(t, away, "inventory_items WHERE owner_id = $1 AND name = 'Thing'", mona.ID) }
	mona.Eventually("the suitcase is copied", func() bool { return items() > 0 })
	verify.Equal(t, "the items beside the suitcase", items(), 19_999)
}
