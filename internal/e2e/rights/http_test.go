package rights_test

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"maps"
	"mime/multipart"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
)

func gridURL(s *scene) string { return s.grid.URL }

// secret is what the owner knows, and what the others try in its place.
func secret(truth, guess value) func(*scene) value {
	return func(s *scene) value {
		if known := s.resolve(truth); s.actor.role == owner {
			return known
		}
		return guess
	}
}

// callers are new for each row, so that no refusal is due to the wrong passwords of earlier rows. They
// are only named in a header, as a proxy would.
var callers = fresh(func(s *scene) int {
	s.serial++
	return s.serial
})

func (s *scene) addressOf(role people) string {
	return netip.AddrFrom4([4]byte{10, byte(callers(s) >> 8), byte(callers(s)), byte(role)}).String()
}

// cookies are signed in. The visitor's is from their own grid.
var cookies = fresh(func(s *scene) map[people]string {
	issue := func(g *e2e.Grid, u *person) string {
		accounts := g.Grid.Grid.Accounts
		return verify.Must(accounts.Issue(s.t.Context(), account.SessionPass, verify.Must(accounts.ByID(s.t.Context(), u.ID))(s.t)))(s.t)
	}
	return map[people]string{stranger: rand.Text(), visitor: issue(s.abroad, s.visitor), resident: issue(s.grid, s.resident), owner: issue(s.grid, s.owner)}
})

// visit makes a request to a URL, or to a path on the grid.
func visit(method string, address, body value) request {
	return visitAs("application/x-www-form-urlencoded", method, address, body)
}

func visitAs(contentType, method string, address, body value) request {
	return custom(func(s *scene) func() {
		grid := verify.Must(url.Parse(s.grid.URL))(s.t)
		target, content := verify.Must(grid.Parse(s.text(address)))(s.t), s.text(body)
		header := http.Header{"Content-Type": {contentType}, "X-Forwarded-For": {s.addressOf(s.actor.role)}}
		if s.props[abroadMark] != nil && s.actor.role == owner {
			header.Set("X-Forwarded-For", verify.Must(url.Parse(s.abroad.URL))(s.t).Hostname())
		}
		if s.props[scriptMark] != nil {
			header.Set("X-SecondLife-Object-Key", uuid.NewString())
		}
		if kind, _ := s.kindAndName(); kind == "page" || strings.HasPrefix(target.Path, "/web/") {
			header.Set("Cookie", "skerry-"+grid.Port()+"="+cookies(s)[s.actor.role])
			s.secrets.add("a cookie", ownCookie(s))
		}
		return func() {
			if answer := s.fetch(method, target.String(), header, []byte(content)); header.Get("Cookie") != "" && !strings.Contains(content, "code=") {
				s.secrets.mustNotBeIn(s.t, s.door, string(answer)) // a form that fails is given its code again
			}
		}
	})
}

var scriptMark, abroadMark = new(int), new(int)

func marked(mark *int, r request) request {
	return given(func(s *scene) bool {
		s.props[mark] = true
		return true
	}, r)
}

// byScript makes a request from the actor's address, as llHTTPRequest would.
func byScript(r request) request { return marked(scriptMark, r) }

// fromAbroad makes the owner's request from the address of the other grid.
func fromAbroad(r request) request { return marked(abroadMark, r) }

func look(address ...value) request { return visit(http.MethodGet, joined(address...), "") }

// fields are the members of a form or of an XML-RPC call.
type fields map[string]value

func (s *scene) texts(f fields) xmlrpc.Fields {
	texts := xmlrpc.Fields{}
	for _, name := range slices.Sorted(maps.Keys(f)) {
		texts[name] = s.text(f[name])
	}
	return texts
}

func (f fields) encoded(s *scene) string {
	values := url.Values{}
	for name, text := range s.texts(f) {
		values.Set(name, text)
	}
	return values.Encode()
}

func (f fields) calling(method string) func(*scene) string {
	return func(s *scene) string { return string(verify.Must(xmlrpc.EncodeCall(method, s.texts(f)))(s.t)) }
}

// prepare opens the page, takes the action or makes the call that the door names.
func (f fields) prepare(s *scene) func() {
	kind, name := s.kindAndName()
	page, action, _ := strings.Cut(strings.Replace(name, "{$}", "", 1), " ")
	switch {
	case kind == "xmlrpc":
		return visit(http.MethodPost, "/", f.calling(name)).prepare(s)
	case kind == "xinventory":
		return submit(joined(keyed, "/xinventory"), ofOwner(name, maps.Clone(f))).prepare(s)
	case kind == "hgfriends" || kind == "hg-groups":
		f = maps.Clone(f)
		f["METHOD"] = name
		return submit("/"+kind, f).prepare(s)
	case kind == "profile":
		call := wire.ProfileCall[xmlrpc.Fields]{Version: "2.0", ID: "1", Method: name, Params: s.texts(f)}
		return visitAs("application/json-rpc", http.MethodPost, "/", string(verify.Must(json.Marshal(call))(s.t))).prepare(s)
	case action == "":
		return look(page, "?", f.encoded).prepare(s)
	}
	return visit(http.MethodPost, page, joined("do=", action, "&", f.encoded)).prepare(s)
}

// withFile takes an action whose form ends with a file.
func withFile(f fields, file func(*scene) []byte) request {
	return custom(func(s *scene) func() {
		_, name := s.kindAndName()
		page, action, _ := strings.Cut(name, " ")
		var body bytes.Buffer
		form := multipart.NewWriter(&body)
		verify.OK(s.t, form.WriteField("do", action))
		for name, text := range s.texts(f) {
			verify.OK(s.t, form.WriteField(name, text))
		}
		verify.Must(verify.Must(form.CreateFormFile("file", "archive"))(s.t).Write(file(s)))(s.t)
		verify.OK(s.t, form.Close())
		return visitAs(form.FormDataContentType(), http.MethodPost, page, body.String()).prepare(s)
	})
}

func inJSON[T any](build func(*scene) T) func(*scene) string {
	return func(s *scene) string { return string(verify.Must(json.Marshal(build(s)))(s.t)) }
}
