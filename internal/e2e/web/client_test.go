package web_test

import (
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/server/servertest"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
)

const newPassword = "another-password"

// A client uses the pages as a browser with no scripts would.
type client struct {
	t    testing.TB
	http *http.Client
	root string
}

func stranger(t testing.TB, g *e2e.Grid) *client {
	return &client{t, &http.Client{Transport: g.HTTP.Transport, Jar: verify.Must(cookiejar.New(nil))(t)}, g.URL + "/web/"}
}

func signedIn(t testing.TB, g *e2e.Grid, user account.Account) *client {
	t.Helper()
	c := stranger(t, g)
	c.signIn(user.Name(), servertest.Password).says("Account")
	return c
}

func (c *client) signIn(name, password string) page {
	c.t.Helper()
	return c.post("sign-in", "sign-in", "name", name, "password", password)
}

// A page is where a request ended, after any redirects.
type page struct {
	t      testing.TB
	status int
	header http.Header
	url    *url.URL
	body   string
}

func (c *client) send(request *http.Request) page {
	c.t.Helper()
	response, err := c.http.Do(request)
	verify.OK(c.t, err)
	defer response.Body.Close()
	return page{c.t, response.StatusCode, response.Header, response.Request.URL, string(verify.Must(io.ReadAll(response.Body))(c.t))}
}

// request takes a URL, or the name of a page.
func (c *client) request(method, path string, body io.Reader) *http.Request {
	c.t.Helper()
	if !strings.HasPrefix(path, "http") {
		path = c.root + path
	}
	return verify.Must(http.NewRequestWithContext(e2e.Context(c.t), method, path, body))(c.t)
}

func (c *client) get(path string) page {
	c.t.Helper()
	return c.send(c.request(http.MethodGet, path, nil))
}

// form takes the fields as names and values in turn.
func (c *client) form(path, action string, fields ...string) *http.Request {
	values := url.Values{"do": {action}}
	for i := 0; i < len(fields); i += 2 {
		values.Set(fields[i], fields[i+1])
	}
	request := c.request(http.MethodPost, path, strings.NewReader(values.Encode()))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return request
}

func (c *client) post(path, action string, fields ...string) page {
	c.t.Helper()
	return c.send(c.form(path, action, fields...))
}

func (p page) has(words string) bool { return strings.Contains(html.UnescapeString(p.body), words) }

func (p page) says(words string) page {
	p.t.Helper()
	if p.status != http.StatusOK || !p.has(words) {
		p.t.Fatalf("%s gives %d, and should say %q:\n%s", p.url, p.status, words, p.body)
	}
	return p
}

func (p page) lacks(words string) page {
	p.t.Helper()
	if p.has(words) {
		p.t.Fatalf("%s should not say %q:\n%s", p.url, words, p.body)
	}
	return p
}

func (p page) refuses(words string) page {
	p.t.Helper()
	if p.status/100 != 4 || !p.has(words) {
		p.t.Fatalf("%s gives %d, and should refuse with %q:\n%s", p.url, p.status, words, p.body)
	}
	return p
}

func (p page) find(pattern string) string {
	p.t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(p.body)
	if match == nil {
		p.t.Fatalf("%s has no %s:\n%s", p.url, pattern, p.body)
	}
	return html.UnescapeString(match[1])
}

func (p page) link() string {
	p.t.Helper()
	return p.find(`id="link">([^<]+)<`)
}

func (p page) asksToSignIn() {
	p.t.Helper()
	if p.url.Path != "/web/sign-in" {
		p.t.Fatalf("%s is shown with no sign-in", p.url)
	}
}

// logIn tries a name and password from a viewer.
func logIn(t testing.TB, g *e2e.Grid, name, password string) error {
	options := g.Options(g.Admin)
	options.Name, options.Password = name, password
	v, err := viewer.Login(e2e.Context(t), options)
	if err == nil {
		defer v.Close()
		return v.Logout(e2e.Context(t))
	}
	return err
}

func isKicked(u *e2e.User, words string) {
	u.T.Helper()
	select {
	case <-u.Done():
	case <-u.Ctx().Done():
	}
	if err := u.Err(); err == nil || !strings.Contains(err.Error(), words) {
		u.T.Fatalf("the viewer ended with %v, not %q", err, words)
	}
}
