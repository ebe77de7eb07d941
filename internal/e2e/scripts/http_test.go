package scripts_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
)

func TestAScriptReachesOnlyWhatTheGuardAllows(t *testing.T) {
	t.Parallel()
	var asked atomic.Int32
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked.Add(1)
		body, _ := io.ReadAll(r.Body)
		w.WriteHeader(http.StatusAccepted)
		fmt.Fprintf(w, "%s %s %s %s %s", r.Method, body, r.Header.Get("X-Mine"), r.Header.Get("X-SecondLife-Object-Name"), strings.Repeat("x", 5000))
	}))
	defer mock.Close()
	script := `default {
		state_entry() { llHTTPRequest("` + mock.URL + `", [HTTP_METHOD, "POST", HTTP_CUSTOM_HEADER, "X-Mine", "yes", HTTP_BODY_MAXLENGTH, 22], "hi"); }
		http_response(key id, integer status, list meta, string body) { if (body != "") llOwnerSay(llList2CSV([status, body] + meta)); }
		touch_start(integer n) {
			llHTTPRequest("` + mock.URL + `", [HTTP_CUSTOM_HEADER, "X-SecondLife-Owner-Key", "forged"], "");
			for (n = 0; llHTTPRequest("` + mock.URL + `", [HTTP_METHOD, "HEAD"], ""); ++n);
			llOwnerSay("sent " + (string)n);
		}
	}`
	u := admin(e2e.Start(t))
	u.run(script)
	u.Hears("499, Scripts may reach only public addresses.")
	verify.Equal(t, "requests under the default settings", asked.Load(), 0)

	u = admin(e2e.Start(t, func(c *config.Config) { c.AllowPrivate = []string{"127.0.0.1/32"} }))
	cube := u.run(script)
	u.Hears("202, POST hi yes Object xxx, 0, 22")
	u.touch(cube)
	u.hearsOf(`The header "X-Secondlife-Owner-Key" cannot be set`)
	if sent, _ := strconv.Atoi(u.hearsOf("sent ")); sent < 20 || sent > 30 {
		t.Errorf("a burst of %d requests was let through", sent)
	}
}

func TestAScriptAnswersAtItsURLAndWakesItsRegion(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u := admin(g)
		u.run(`integer hits; default {
			state_entry() { llRequestURL(); }
			http_request(key id, string method, string body) {
				if (method == URL_REQUEST_GRANTED) { llOwnerSay("at " + body); return; }
				if (body == "last") llReleaseURL(llGetHTTPHeader(id, "x-script-url"));
				llSetContentType(id, CONTENT_TYPE_HTML);
				llHTTPResponse(id, 201, llList2CSV([++hits, method, body, llGetHTTPHeader(id, "x-path-info"), llGetHTTPHeader(id, "x-query-string"), llGetHTTPHeader(id, "cookie")]));
			}
		}`)
		address, client := u.hearsOf("at "), &http.Client{Transport: g.Network.Transport()}
		defer client.CloseIdleConnections()
		post := func(body string) string {
			request, err := http.NewRequest(http.MethodPost, address+"a/b?c=d", strings.NewReader(body))
			u.Must(err)
			request.Header.Set("Cookie", "session=secret")
			response, err := client.Do(request)
			u.Must(err)
			defer response.Body.Close()
			text, err := io.ReadAll(response.Body)
			if u.Must(err); response.StatusCode != http.StatusCreated {
				return response.Status
			}
			verify.Equal(t, "the page is sandboxed", strings.HasPrefix(response.Header.Get("Content-Security-Policy"), "sandbox"), true)
			return string(text)
		}
		verify.Equal(t, "the first answer", post("one"), "1, POST, one, /a/b, c=d, ")
		verify.Equal(t, "the longest request", post(strings.Repeat("x", 16<<10))[:9], "2, POST, ")
		verify.Equal(t, "a longer one", post(strings.Repeat("x", 16<<10+1)), "413 Request Entity Too Large")
		u.Must(u.Logout(u.Ctx()))
		time.Sleep(5 * time.Minute)
		verify.Equal(t, "asleep", g.Host.Awake(g.Home.ID) == nil, true)
		verify.Equal(t, "the answer that woke it", post("last"), "3, POST, last, /a/b, c=d, ")
		time.Sleep(time.Second)
		verify.Equal(t, "once released", post(""), "404 Not Found")
	})
}

func TestAScriptsURLLeadsToItsOwnMachine(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t, func(c *config.Config) { c.Public, c.Machine = "localhost", "127.0.0.1" })
	u := admin(g)
	u.run(`default { state_entry() { llRequestURL(); } http_request(key id, string method, string body) { llOwnerSay("at " + body); } }`)
	address := u.hearsOf("at ")
	if own := strings.Replace(g.URL, "localhost", "127.0.0.1", 1); own == g.URL || !strings.HasPrefix(address, own+"/lslhttp/") {
		t.Errorf("the grid at %s gave out %s", g.URL, address)
	}
}
