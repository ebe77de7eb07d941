package scripts_test

import (
	"testing"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
)

func TestTheSeventeenthURLIsDenied(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u := admin(g)
		u.run(`integer granted; default {
			state_entry() { llRequestURL(); }
			http_request(key id, string method, string body) {
				if (method == URL_REQUEST_DENIED) llOwnerSay("denied after " + (string)granted);
				else if (++granted < 20) llRequestURL();
			}
		}`)
		verify.Equal(t, "URLs", u.hearsOf("denied after "), "16")
	})
}
