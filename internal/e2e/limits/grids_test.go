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
		// atOnce makes n calls after a pause that refills the allowance. Only a refusal of their pace counts.
		atOnce := func(path, kind, body string) func(int) error {
			return func(n int) error {
				time.Sleep(110 * time.Second)
				return counted(0, func(int) error {
					response, err := u.Do(t.Context(), http.MethodPost, g.URL+path, http.Header{"Content-Type": {kind}}, []byte(body))
					if answer := string(response.Body); strings.Contains(answer, "too fast") {
						return errors.New(answer)
					}
					return err
				})(n)
			}
		}
		const form = "application/x-www-form-urlencoded"
		message, err := xmlrpc.EncodeCall("grid_instant_message", xmlrpc.Fields{
			"from_agent_id": uuid.NewString(), "from_agent_name": "Some One", "to_agent_id": u.ID.String(), "message": "x", "dialog": "AA==",
		})
		must(t, err)
		hold(t,
			edge{"calls about friends", 500, "sending too fast", atOnce("/hgfriends", form, "METHOD=none")},
			edge{"offers", 100, "sending too fast", atOnce("/hgfriends", form, "METHOD=offer_gift")},
			edge{"one sender's messages", 100, "sending too fast", atOnce("/", "text/xml", string(message))},
			edge{"calls about groups", 200, "asking too fast", atOnce("/hg-groups", form, "METHOD=none")},
		)
	})
}
