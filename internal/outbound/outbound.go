// Package outbound guards every connection to an address that came from outside: a visitor's home,
// an asset server, a script's request. It keeps them off private, loopback and link-local networks.
package outbound

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"syscall"
	"time"

	"code.dny.dev/ssrf"
)

// ErrForbidden says that an address is not a public one, nor one that the operator allows.
var ErrForbidden = errors.New("not a public address")

var public = ssrf.New()

// A Guard decides which addresses may be reached. The zero Guard allows public ones only.
type Guard struct {
	// Allowed are the other networks that the operator lists.
	Allowed []netip.Prefix
	// Dial, if set, stands in for the machine's network. It is given no host names.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
}

// ForGrids returns the guard for reaching other grids from one with the given public host. A grid
// that lives on loopback may reach others there. Scripts never get this exception.
func (g Guard) ForGrids(publicHost string) Guard {
	if IsLoopback(publicHost) {
		g.Allowed = append(slices.Clip(g.Allowed), netip.MustParsePrefix("127.0.0.0/8"), netip.MustParsePrefix("::1/128"))
	}
	return g
}

// IsLoopback reports whether a host, as written in the settings, is this machine alone.
func IsLoopback(host string) bool {
	ip, _ := netip.ParseAddr(host)
	return ip.IsLoopback() || host == "localhost"
}

// Check returns ErrForbidden unless ip may be reached.
func (g Guard) Check(ip netip.Addr) error {
	ip = ip.Unmap()
	listed := slices.ContainsFunc(g.Allowed, func(network netip.Prefix) bool { return network.Contains(ip) })
	if listed || ip.IsValid() && public.SafeAddr(ip) == nil {
		return nil
	}
	return fmt.Errorf("%v is %w", ip, ErrForbidden)
}

func (g Guard) dial(ctx context.Context, network, address string) (net.Conn, error) {
	check := func(_, address string, _ syscall.RawConn) error {
		to, err := netip.ParseAddrPort(address)
		if err != nil {
			return err
		}
		return g.Check(to.Addr())
	}
	if g.Dial == nil {
		return (&net.Dialer{Timeout: 10 * time.Second, Control: check}).DialContext(ctx, network, address)
	} else if err := check(network, address, nil); err != nil {
		return nil, err
	}
	return g.Dial(ctx, network, address)
}

// Client returns an HTTP client that checks each address as it connects, after name resolution and
// after every redirect. It uses no proxy. Callers bound the size of the bodies that they read.
func (g Guard) Client() *http.Client {
	return &http.Client{
		Timeout: time.Minute,
		Transport: &http.Transport{
			DialContext:            g.dial,
			TLSHandshakeTimeout:    10 * time.Second,
			MaxResponseHeaderBytes: 32 << 10,
			DisableCompression:     true, // or a few kilobytes could stand for the largest body that is allowed
			MaxIdleConns:           64,
			MaxIdleConnsPerHost:    8,
			// Shorter than servers keep a connection, since a POST on one that has just closed is lost.
			IdleConnTimeout: 4 * time.Second,
		},
	}
}
