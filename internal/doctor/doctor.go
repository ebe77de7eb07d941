// Package doctor finds what keeps people from reaching a grid, and says how to mend it.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"

	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/outbound"
)

// A Finding is the result of one check. Only a fault has a Mend.
type Finding struct {
	Text string `json:"text"`
	Mend string `json:"mend,omitempty"`
}

func fine(format string, args ...any) Finding { return Finding{Text: fmt.Sprintf(format, args...)} }

func fault(mend, format string, args ...any) Finding {
	return Finding{fmt.Sprintf(format, args...), mend}
}

// Examine makes the checks that need no running server. The settings have been checked for form.
func Examine(ctx context.Context, settings config.Config, regions *atlas.Directory) []Finding {
	findings := append([]Finding{exposure(settings)}, position(ctx, regions))
	if host, _, _ := net.SplitHostPort(settings.Metrics); !outbound.IsLoopback(host) {
		if ip, err := netip.ParseAddr(host); err != nil || !ip.IsPrivate() {
			findings = append(findings, fault(`Set metrics = "127.0.0.1:9900", or an address on a private network.`,
				"Metrics and profiles at %s may be open to anyone.", settings.Metrics))
		}
	}
	return findings
}

func exposure(settings config.Config) Finding {
	public, _ := settings.MachineURL(1)
	listen, _, _ := net.SplitHostPort(settings.Listen)
	switch {
	case outbound.IsLoopback(listen) && outbound.IsLoopback(public.Hostname()):
		return fine("The grid is for this machine alone.")
	case outbound.IsLoopback(listen):
		return fault(`Set listen = "0.0.0.0:9000". Viewers' UDP cannot go through a web proxy.`,
			"The grid is known as %s, but listens only on %s.", public.Hostname(), listen)
	case outbound.IsLoopback(public.Hostname()):
		return fault("Set public to the host name by which others reach this machine.",
			"The grid listens for other machines, but tells other grids and viewers beyond its own network to go to %s.", public.Hostname())
	case public.Scheme == "https" && settings.Certificate == "" && len(settings.Proxies) == 0:
		return fault("Set certificate, or list the proxy that speaks HTTPS for the grid in proxies.",
			"The grid is known as %s, but has no certificate and knows of no proxy.", public)
	}
	return fine("The grid listens on %s, and is known as %s.", settings.Listen, public.Hostname())
}

func position(ctx context.Context, regions *atlas.Directory) Finding {
	usual := atlas.Cell{X: 1000, Y: 1000}
	r, err := regions.At(ctx, usual)
	switch {
	case err != nil && !errors.Is(err, atlas.ErrNotFound):
		return fault("Look at the disk, or at the database server's log.", "The database cannot be read: %v.", err)
	case err == nil && r.Cell == usual:
		return fault("Have travellers come and go by a region that lies elsewhere.",
			"%s lies at 1000,1000, as many OpenSimulator regions do, and viewers cannot teleport between two regions at the same position.", r.Name)
	}
	return fine("The database answers.")
}
