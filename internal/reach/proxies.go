package reach

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// UntrustedMetric counts requests that some proxy has passed on, though it is not in the settings.
const UntrustedMetric = "skerry_http_untrusted_forwards_total"

// SeeThrough gives each request that comes by the listed proxies the address of whoever called them.
// That is the last entry of X-Forwarded-For which is no proxy: the caller wrote all before it. A nearby
// proxy that is not listed is refused, or all who came by it would share the rights of one address.
func SeeThrough(proxies []netip.Prefix, next http.Handler, registerer prometheus.Registerer) http.Handler {
	untrusted := promauto.With(registerer).NewCounter(prometheus.CounterOpts{
		Name: UntrustedMetric, Help: "Requests that were refused for having X-Forwarded-For from a nearby address that is not a listed proxy.",
	})
	isProxy := func(ip netip.Addr) bool {
		return slices.ContainsFunc(proxies, func(network netip.Prefix) bool { return network.Contains(ip) })
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if headers := r.Header.Values("X-Forwarded-For"); len(headers) > 0 {
			peer, _ := netip.ParseAddrPort(r.RemoteAddr)
			caller := peer.Addr().Unmap()
			if !isProxy(caller) && (caller.IsLoopback() || caller.IsPrivate()) {
				untrusted.Inc()
				http.Error(w, "this request came by "+caller.String()+", which is not among the proxies in the grid's settings", http.StatusForbidden)
				return
			}
			for _, entry := range slices.Backward(strings.Split(strings.Join(headers, ","), ",")) {
				if !isProxy(caller) {
					break
				}
				named, err := netip.ParseAddr(strings.TrimSpace(entry))
				if err != nil {
					http.Error(w, "the proxy's X-Forwarded-For does not end in an IP address", http.StatusBadRequest)
					return
				}
				caller = named.Unmap()
			}
			r.RemoteAddr = netip.AddrPortFrom(caller, peer.Port()).String()
		}
		next.ServeHTTP(w, r)
	})
}
