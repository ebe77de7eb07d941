package machines_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/region"
)

// serve leaves a cube in a region that has its URL for its description, as such scripts are written.
func serve(m *e2e.Grid, in atlas.Region) uuid.UUID {
	u := m.Login(m.Admin, e2e.At(in.Name+"&128&128&0"))
	cube := run(u, site, `default {
		state_entry() { llRequestURL(); }
		changed(integer what) { if (what & CHANGED_REGION_START) llRequestURL(); }
		http_request(key id, string method, string body) {
			if (method == URL_REQUEST_GRANTED) { llSetObjectDesc(body); llOwnerSay("serving"); }
			else llHTTPResponse(id, 201, "");
		}
	}`)
	u.Hears("serving")
	u.Must(u.Logout(u.Ctx()))
	return cube.FullID
}

func urlOf(m *e2e.Grid, in atlas.Region, cube uuid.UUID) (url string) {
	m.InRegion(in, func(tx *region.Tx) error {
		url = tx.Prim(cube).Description
		return nil
	})
	return url
}

func answers(t *testing.T, url string) {
	t.Helper()
	response, err := http.Get(url)
	verify.OK(t, err)
	defer response.Body.Close()
	verify.Equal(t, "the script's answer", response.StatusCode, http.StatusCreated)
}

// This is one test, since it waits for regions to fall asleep by the real clock.
func TestScriptsStayWithTheirMachineUntilItStops(t *testing.T) {
	t.Parallel()
	g := start(t, 2)
	first, second := g.machines[0], g.machines[1]
	second.InRegion(g.far, func(*region.Tx) error { return nil }) // so that it will not start there for the first time
	holdOn(t, second, g.east)
	url := urlOf(first, g.home, serve(first, g.home))
	e2e.Eventually(t, "Home sleeps", func() bool { return first.Host.Awake(g.home.ID) == nil })
	sees(second.Join("Bo Birch", e2e.At("East&6&128&0")), 2)
	answers(t, url)

	e2e.Eventually(t, "Far sleeps", func() bool { return second.Host.Awake(g.far.ID) == nil })
	holdOn(t, first, g.far)
	cube := serve(first, g.far)
	first.Stop()
	e2e.Eventually(t, "Far runs again", func() bool { return second.Host.Awake(g.far.ID) != nil })
	e2e.Eventually(t, "its script has a new URL", func() bool { return strings.HasPrefix(urlOf(second, g.far, cube), second.URL+"/") })
	answers(t, urlOf(second, g.far, cube))
}
