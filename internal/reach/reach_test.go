package reach_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"sync/atomic"
	"testing"

	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/reach"
	"github.com/skerry-grid/skerry/internal/verify"
)

// A nameServer has one answer for every host, or none.
type nameServer struct{ answer atomic.Pointer[netip.Addr] }

func (n *nameServer) LookupNetIP(context.Context, string, string) ([]netip.Addr, error) {
	if ip := n.answer.Load(); ip != nil {
		return []netip.Addr{*ip}, nil
	}
	return nil, errors.New("no answer")
}

func TestAChangedPublicAddressIsFollowed(t *testing.T) {
	first, second := netip.MustParseAddr("203.0.113.1"), netip.MustParseAddr("203.0.113.2")
	var names nameServer
	names.answer.Store(&first)
	a, err := reach.NewAddress(t.Context(), config.Config{Public: "Grid.Example"}, netip.MustParseAddrPort("127.0.0.1:9000"), &names)
	verify.OK(t, err)
	for _, step := range []struct {
		answer *netip.Addr
		want   netip.Addr
	}{{nil, first}, {&second, second}} {
		names.answer.Store(step.answer)
		if err := a.LookUp(t.Context()); (err == nil) != (step.answer != nil) {
			t.Errorf("the answer %v gives %v", step.answer, err)
		}
		if ip, url := a.From(netip.MustParseAddr("198.51.100.7")); ip != step.want || url != "http://grid.example:9000" {
			t.Errorf("viewers are sent to %v and %s, want %v", ip, url, step.want)
		}
	}
}

func TestOnlyAListedProxyIsBelieved(t *testing.T) {
	proxies := []netip.Prefix{netip.MustParsePrefix("10.0.0.0/24")}
	for _, c := range []struct {
		peer    string
		headers []string
		want    string
	}{
		{"198.51.100.7:5", []string{"203.0.113.1"}, "198.51.100.7:5"},
		{"127.0.0.1:5", []string{"203.0.113.1"}, ""},
		{"10.0.1.1:5", []string{"203.0.113.1"}, ""},
		{"10.0.0.1:5", nil, "10.0.0.1:5"},
		{"10.0.0.1:5", []string{"203.0.113.1"}, "203.0.113.1:5"},
		{"10.0.0.1:5", []string{"a forgery, 192.0.2.66, 203.0.113.1, 10.0.0.2"}, "203.0.113.1:5"},
		{"10.0.0.1:5", []string{"192.0.2.66", "::ffff:203.0.113.1"}, "203.0.113.1:5"},
		{"10.0.0.1:5", []string{"unknown"}, ""},
	} {
		var seen string
		request := httptest.NewRequest(http.MethodGet, "/", nil)
		request.RemoteAddr, request.Header["X-Forwarded-For"] = c.peer, c.headers
		next := http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { seen = r.RemoteAddr })
		if reach.SeeThrough(proxies, next, nil).ServeHTTP(httptest.NewRecorder(), request); seen != c.want {
			t.Errorf("%s with %q is seen as %q, want %q", c.peer, c.headers, seen, c.want)
		}
	}
}
