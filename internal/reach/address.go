// Package reach makes a server reachable: it knows the server's addresses, holds its certificate,
// sees through its proxies and opens its ports on a home router.
package reach

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"sync/atomic"
	"time"

	"github.com/skerry-grid/skerry/internal/config"
)

// LookupInterval is how often the public host is looked up again, for a line whose address changes.
const LookupInterval = time.Minute

// A Resolver looks up hosts, as net.Resolver does.
type Resolver interface {
	LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error)
}

// An Address knows how each viewer can reach this machine. It is safe for concurrent use.
type Address struct {
	URL *url.URL

	resolver   Resolver
	interfaces func() ([]net.Addr, error)
	bound      netip.AddrPort
	isNamed    bool // by the operator

	ip atomic.Pointer[netip.Addr]
	// lans are this machine's addresses on private networks, where the server listens.
	lans atomic.Pointer[[]netip.Prefix]
}

// NewAddress looks up the public host of a server that listens at bound.
func NewAddress(ctx context.Context, settings config.Config, bound netip.AddrPort, resolver Resolver) (*Address, error) {
	base, err := settings.MachineURL(bound.Port())
	if err != nil {
		return nil, err
	}
	a := &Address{URL: base, resolver: resolver, interfaces: net.InterfaceAddrs, bound: bound, isNamed: settings.Public+settings.Machine != ""}
	if err := a.lookUpPublic(ctx); err != nil {
		return nil, err
	}
	return a, a.lookUpLANs()
}

// IP is the public IPv4 address.
func (a *Address) IP() netip.Addr { return *a.ip.Load() }

// LookUp follows the public address and the machine's own, either of which may be leased.
func (a *Address) LookUp(ctx context.Context) error {
	return errors.Join(a.lookUpPublic(ctx), a.lookUpLANs())
}

func (a *Address) lookUpLANs() error {
	var lans []netip.Prefix
	// An operator who names a private address means it, as for a container's published ports.
	if !a.isNamed || !a.IP().IsPrivate() && !a.IP().IsLoopback() {
		addresses, err := a.interfaces()
		if err != nil {
			return err
		}
		for _, address := range addresses {
			lan, _ := netip.ParsePrefix(address.String())
			if ip := lan.Addr(); ip.Is4() && ip.IsPrivate() && (a.bound.Addr().IsUnspecified() || a.bound.Addr() == ip) {
				lans = append(lans, lan)
			}
		}
	}
	a.lans.Store(&lans)
	return nil
}

// lookUpPublic keeps the address that it has for as long as the host still has it.
func (a *Address) lookUpPublic(ctx context.Context) error {
	ips, err := a.resolver.LookupNetIP(ctx, "ip4", a.URL.Hostname())
	if err != nil {
		return fmt.Errorf("the public host has no IPv4 address, which viewers need: %w", err)
	}
	known := a.ip.Load()
	if known != nil && slices.ContainsFunc(ips, func(ip netip.Addr) bool { return ip.Unmap() == *known }) {
		return nil
	}
	if a.ip.Store(new(ips[0].Unmap())); known != nil {
		slog.Info("the public address has changed", "from", *known, "to", a.IP())
	}
	return nil
}

// From gives a viewer on the server's own network the address there, so that the router need not
// turn its traffic around. An HTTPS address stays as it is, since the certificate names it.
func (a *Address) From(viewer netip.Addr) (ip netip.Addr, baseURL string) {
	lans := *a.lans.Load()
	i := slices.IndexFunc(lans, func(lan netip.Prefix) bool { return lan.Contains(viewer) })
	switch {
	case i < 0:
		return a.IP(), a.URL.String()
	case a.URL.Scheme == "https":
		return lans[i].Addr(), a.URL.String()
	}
	return lans[i].Addr(), "http://" + netip.AddrPortFrom(lans[i].Addr(), a.bound.Port()).String()
}
