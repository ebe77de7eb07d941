package doctor

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/skerry-grid/skerry/internal/reach"
	"github.com/skerry-grid/skerry/internal/route"
)

const (
	probeLimit    = 10 * time.Second
	datagramLimit = 2 * time.Second
	// expiryNotice is well inside the month before its end in which a certificate is usually renewed.
	expiryNotice = 10 * 24 * time.Hour

	loopCaveat = " Some routers never turn traffic from inside around, so try from another network too."
)

// A Probe has a running server try its own public address.
type Probe struct {
	Address *reach.Address
	Ports   []uint16 // the viewers'
	// Count returns the sum of a metric's samples.
	Count func(metric string) float64

	path string // which no other server answers
}

// Mount has the server answer the probe.
func (p *Probe) Mount(mux *route.Mux) {
	p.path = "/probe/" + rand.Text()
	mux.HandleFunc("GET /probe/{secret}", func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == p.path {
			w.WriteHeader(http.StatusNoContent)
		} else {
			http.NotFound(w, r)
		}
	})
}

// Run makes the checks. It takes a few seconds if something is wrong.
func (p *Probe) Run(ctx context.Context) []Finding {
	findings := []Finding{p.call(ctx), p.knock()}
	if n := p.Count(reach.UntrustedMetric); n > 0 {
		findings = append(findings, fault("List its address in proxies. Until then its requests are refused.",
			"%s come through a proxy that is not in the settings.", english.Plural(int(n), "request has", "requests have")))
	}
	if n := p.Count("skerry_store_errors_total"); n > 0 {
		findings = append(findings, fault("See whether the disk is full, and read the server's log.",
			"The database has failed %s since the server started.", english.Plural(int(n), "time", "")))
	}
	return findings
}

func (p *Probe) call(ctx context.Context) Finding {
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	public := p.Address.URL
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, public.String()+p.path, nil) // both parts are well-formed
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if bad, isBad := errors.AsType[*tls.CertificateVerificationError](err); isBad {
		return fault("Give the server, or its proxy, a whole chain for that host from an authority that viewers trust.",
			"The certificate of %s is not accepted: %v.", public, bad.Err)
	} else if err != nil {
		return fault("Open its TCP port in the firewall, and forward it on the router or set map_ports = true."+loopCaveat,
			"%s does not answer: %v.", public, err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusNoContent {
		return fault("Point the host name, the router or the proxy at this machine's listen port.",
			"%s leads to some other server, which answers %s.", public, response.Status)
	}
	if response.TLS != nil {
		if end := response.TLS.PeerCertificates[0].NotAfter; time.Until(end) < expiryNotice {
			return fault("Renew it. The server reads its files again by itself.", "The certificate of %s ends on %s.", public, end.Format(time.DateOnly))
		}
	}
	return fine("%s leads to this server.", public)
}

// knock counts its datagrams among those that the server drops, since strangers get no answer.
func (p *Probe) knock() Finding {
	const drops = "skerry_udp_drops_total"
	ip, before := p.Address.IP(), p.Count(drops)
	for _, port := range p.Ports {
		if conn, err := net.DialUDP("udp4", nil, net.UDPAddrFromAddrPort(netip.AddrPortFrom(ip, port))); err == nil {
			_, _ = conn.Write([]byte("probe")) // a failure shows in the count
			_ = conn.Close()
		}
	}
	arrived := 0
	for began := time.Now(); time.Since(began) < datagramLimit; time.Sleep(datagramLimit / 50) {
		if arrived = int(p.Count(drops) - before); arrived >= len(p.Ports) {
			ports := english.PluralWord(len(p.Ports), "The UDP port", fmt.Sprint("All ", len(p.Ports), " UDP ports"))
			return fine("%s at %s %s to this server.", ports, ip, english.PluralWord(len(p.Ports), "leads", "lead"))
		}
	}
	return fault("Open them in the firewall, and forward them on the router under the same numbers or set map_ports = true."+loopCaveat,
		"Only %d of the UDP ports %d to %d at %s lead to this server.", arrived, p.Ports[0], p.Ports[len(p.Ports)-1], ip)
}
