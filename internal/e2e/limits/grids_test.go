package limits

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
)

func TestRatesOfAnotherGridsCalls(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u := g.Join("Ann Ash")
		// Only a refusal of their pace counts.
		calling := func(path, kind, body string) func(int) error {
			return times(func() error {
				response, err := u.Do(t.Context(), http.MethodPost, g.URL+path, http.Header{"Content-Type": {kind}}, []byte(body))
				if answer := string(response.Body); strings.Contains(answer, "too fast") {
					return errors.New(answer)
				}
				return err
			})
		}
		const form = "application/x-www-form-urlencoded"
		message, err := xmlrpc.EncodeCall("grid_instant_message", xmlrpc.Fields{
			"from_agent_id": uuid.NewString(), "from_agent_name": "Some One", "to_agent_id": u.ID.String(), "message": "x", "dialog": "AA==",
		})
		must(t, err)
		keep(t,
			pace{"calls about friends", 500, 250, 5 * time.Second, "sending too fast", calling("/hgfriends", form, "METHOD=none")},
			pace{"offers", 100, 5, 5 * time.Second, "sending too fast", calling("/hgfriends", form, "METHOD=offer_gift")},
			pace{"one sender's messages", 100, 25, 5 * time.Second, "sending too fast", calling("/", "text/xml", string(message))},
			pace{"calls about groups", 200, 10, 5 * time.Second, "asking too fast", calling("/hg-groups", form, "METHOD=none")},
		)
	})
}
