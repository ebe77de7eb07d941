package reach

import (
	"net"
	"net/netip"
	"testing"

	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/verify"
)

func TestAChangedAddressAtHomeIsFollowed(t *testing.T) {
	a := verify.Must(NewAddress(t.Context(), config.Config{Public: "203.0.113.1"}, netip.MustParseAddrPort("0.0.0.0:9000"), net.DefaultResolver))(t)
	for _, leased := range []string{"192.168.77.20", "192.168.77.21"} {
		a.interfaces = func() ([]net.Addr, error) {
			return []net.Addr{&net.IPNet{IP: net.ParseIP(leased), Mask: net.CIDRMask(24, 32)}}, nil
		}
		verify.OK(t, a.LookUp(t.Context()))
		if ip, url := a.From(netip.MustParseAddr("192.168.77.5")); ip.String() != leased || url != "http://"+leased+":9000" {
			t.Errorf("a viewer at home is sent to %v and %s, want %s", ip, url, leased)
		}
	}
}
