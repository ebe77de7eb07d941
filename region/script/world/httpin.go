package world

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

const (
	// URLPrefix is the path under which scripts are reached.
	URLPrefix = "/lslhttp/"

	maxURLsOfScript, maxURLsOfOwner = 16, 1000
	// maxOpenRequests is how many one script may have yet to answer.
	maxOpenRequests = 32
	answerLimit     = 25 * time.Second
)

// contentTypes are what the CONTENT_TYPE_ constants stand for.
var contentTypes = []string{
	"text/plain", "text/html", "application/xml", "application/xhtml+xml", "application/atom+xml", "application/json",
	"application/llsd+xml", "application/x-www-form-urlencoded", "application/rss+xml",
}

// A Request has come to a script's URL.
type Request struct {
	Method, Body string
	Headers      map[string]string // by names in lower case
	// Respond is called at most once, and must not block.
	Respond func(status int, contentType, body string)

	contentType string
	receiver    *instance
	expires     time.Time
}

// urls are those of one region. They outlast its sleep, but not a restart or a move.
type urls struct {
	receivers map[uuid.UUID]*instance // by the id in the URL
	owned     map[uuid.UUID]int
	open      map[uuid.UUID]*Request
	early     []func() // requests that woke the region, and wait for its scripts
}

func defineHTTPIn(l functions) {
	for _, name := range []string{"llRequestURL", "osRequestURL"} {
		l.ID(name, func(c call) uuid.UUID { return c.requestURL(true) })
	}
	for _, name := range []string{"llRequestSecureURL", "osRequestSecureURL"} {
		l.ID(name, func(c call) uuid.UUID { return c.requestURL(strings.HasPrefix(c.services.MachineURL, "https:")) })
	}
	l.Void("llReleaseURL", func(c call) {
		if i := slices.IndexFunc(c.URLs, func(id uuid.UUID) bool { return c.address(id) == c.Text(0) }); i >= 0 {
			c.closeURL(c.URLs[i], c.owner())
			c.URLs = slices.Delete(c.URLs, i, i+1)
		}
	})
	l.Int("llGetFreeURLs", func(c call) int32 { return int32(c.freeURLs()) })
	l.Text("llGetHTTPHeader", func(c call) string { return c.openRequest().Headers[strings.ToLower(c.Text(1))] })
	l.Void("llSetContentType", func(c call) {
		if kind := c.Int(1); kind >= 0 && int(kind) < len(contentTypes) {
			c.openRequest().contentType = contentTypes[kind]
		}
	})
	l.Void("osSetContentType", func(c call) { c.openRequest().contentType = strings.Map(printable, prim.Cut(c.Text(1), 100)) })
	l.Void("llHTTPResponse", func(c call) {
		if r := c.openRequest(); r.Respond != nil {
			delete(c.urls.open, c.ID(0))
			r.receiver.unanswered--
			r.Respond(int(c.Int(1)), cmp.Or(r.contentType, contentTypes[0]), c.Text(2))
		}
	})
}

// openRequest returns the one that the first argument names, or a blank one.
func (c call) openRequest() *Request {
	if r := c.urls.open[c.ID(0)]; r != nil && r.receiver.owner() == c.owner() {
		return r
	}
	return &Request{}
}

func (in *instance) address(id uuid.UUID) string {
	return in.services.MachineURL + URLPrefix + id.String() + "/"
}

func (in *instance) freeURLs() int {
	return min(maxURLsOfScript-len(in.URLs), maxURLsOfOwner-in.urls.owned[in.owner()])
}

func (c call) requestURL(possible bool) uuid.UUID {
	query, verdict, address := uuid.New(), "URL_REQUEST_DENIED", ""
	if possible && c.services.Grid != nil && c.freeURLs() > 0 {
		id := uuid.New()
		c.services.addresses.Store(id, c.tx.Info().ID)
		c.openURL(id)
		verdict, address = "URL_REQUEST_GRANTED", c.address(id)
	}
	c.post(script.NewEvent(lsl.HTTPRequest, lsl.ID(query), lsl.String(verdict), lsl.String(address)))
	return query
}

func (in *instance) openURL(id uuid.UUID) {
	in.URLs, in.urls.receivers[id] = append(in.URLs, id), in
	in.urls.owned[in.owner()]++
}

func (in *instance) closeURL(id, owner uuid.UUID) {
	in.services.addresses.Delete(id)
	delete(in.urls.receivers, id)
	if in.urls.owned[owner]--; in.urls.owned[owner] == 0 {
		delete(in.urls.owned, owner)
	}
}

func (in *instance) closeURLs(owner uuid.UUID) {
	for _, id := range in.URLs {
		in.closeURL(id, owner)
	}
	in.URLs = nil
}

// restoreURLs takes up those that this server gave out in this region and that nobody holds. A script
// that has lost one, as when the region's last machine has stopped, is told of a start, at which it asks anew.
func (in *instance) restoreURLs(ids []uuid.UUID) {
	for _, id := range ids {
		if home, open := in.services.RegionOf(id); open && home == in.tx.Info().ID && in.urls.receivers[id] == nil {
			in.openURL(id)
		}
	}
	if in.slept && len(in.URLs) < len(ids) {
		in.early = append(in.early, changed(changedRegionStart))
	}
}

// RegionOf returns the region in which the URL with an id was given out.
func (s *Services) RegionOf(url uuid.UUID) (id uuid.UUID, open bool) {
	found, open := s.addresses.Load(url)
	id, _ = found.(uuid.UUID)
	return id, open
}

// Receive passes a request to the script that holds a URL, once the region's scripts have loaded.
func (s *Scripts) Receive(tx *region.Tx, url uuid.UUID, r *Request) {
	s.tx = tx
	maps.DeleteFunc(s.urls.open, func(_ uuid.UUID, old *Request) bool {
		expired := tx.Now().After(old.expires)
		if expired {
			old.receiver.unanswered--
		}
		return expired
	})
	switch in := s.urls.receivers[url]; {
	case in == nil && s.loaders > 0 && len(s.urls.early) < maxOpenRequests:
		s.urls.early = append(s.urls.early, func() { s.Receive(s.tx, url, r) })
	case in == nil:
		r.Respond(http.StatusNotFound, contentTypes[0], "No script has this address.")
	case in.unanswered >= maxOpenRequests || !in.script.Handles(lsl.HTTPRequest):
		r.Respond(http.StatusServiceUnavailable, contentTypes[0], "The script is not taking requests.")
	default:
		id := uuid.New()
		r.Headers["x-script-url"], r.receiver, r.expires = in.address(url), in, tx.Now().Add(answerLimit)
		s.urls.open[id] = r
		in.unanswered++
		in.post(script.NewEvent(lsl.HTTPRequest, lsl.ID(id), lsl.String(r.Method), lsl.String(r.Body)))
	}
}

func (s *Scripts) passEarlyRequests() {
	if early := s.urls.early; s.loaders == 0 {
		s.urls.early = nil
		for _, receive := range early {
			receive()
		}
	}
}
