package limits

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
)

func TestForms(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u, applicants := g.Login(g.Admin), 0
		must(t, g.Server.Grid.Accounts.SetSignUpMode(t.Context(), account.ByApproval))
		post := func(path, form, want string) error {
			response, err := u.Do(t.Context(), http.MethodPost, g.URL+path, http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}, []byte(form))
			return errors.Join(err, unless(strings.Contains(string(response.Body), want), string(response.Body)))
		}
		signUp := func(password, note string) error {
			applicants++
			form := url.Values{"do": {"sign-up"}, "name": {fmt.Sprint("Ann Ash", applicants)}, "password": {password}, "again": {password}, "note": {note}}.Encode()
			return post("/web/sign-up", form, "Thank you")
		}
		hold(t,
			edge{"a password", 255, "to 255 characters", func(n int) error { return signUp(letters(n), "") }},
			edge{"a note", 500, "at most 500", func(n int) error { return signUp(xs(8), letters(n)) }},
			edge{"a form", 16 * kib, "too long", func(n int) error {
				const start = "do=sign-up&name=Bob&password=xxxxxxxx&again=xxxxxxxx&padding="
				return post("/web/sign-up", start+xs(n-len(start)), "Thank you")
			}},
			edge{"a call about groups", 32 * kib, "32 KiB", func(n int) error { return post("/hg-groups", xs(n), "no such method") }},
		)
	})
}

// Go's server reads 4 KiB more than the limit, so this edge is not sharp.
func TestHeaders(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t)
	for size, want := range map[int]string{64 * kib: "200", 68*kib + 1: "431"} {
		conn := verify.Must(net.Dial("tcp", e2e.HostOf(g.URL)))(t)
		defer conn.Close()
		must(t, only(io.WriteString(conn, padded(size, "GET /get_grid_info HTTP/1.1\r\nHost: a\r\nA: a", "a\r\n\r\n"))))
		if status, err := bufio.NewReader(conn).ReadString('\n'); !strings.Contains(status, want) {
			t.Errorf("%d bytes of headers get %q, %v", size, status, err)
		}
	}
}
