package hypergrid_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/google/uuid"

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
		{1 << 20, "cannot be read", func(n int) string { return post(home.URL+"/foreignagent/", "application/json", padded(stranger, n)) }},
		{1 << 15, "cannot be read", func(n int) string {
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
