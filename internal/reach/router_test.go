package reach_test

import (
	"encoding/xml"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/skerry-grid/skerry/internal/reach"
	"github.com/skerry-grid/skerry/internal/verify"
)

const (
	routerService = "urn:schemas-upnp-org:service:WANIPConnection:1"
	// privateNetwork leads nowhere, so that the search for a router meets only the mock.
	privateNetwork = "ip link set lo up && ip link add lan type veth peer name wall && ip addr add 192.168.77.2/24 dev lan && " +
		"ip link set lan up && ip link set wall up && ip route add default dev lan"
)

// inPrivateNetwork runs the calling test again in a network namespace, and reports true in that run.
func inPrivateNetwork(t *testing.T) bool {
	const inside = "SKERRY_TEST_IN_NAMESPACE"
	if os.Getenv(inside) != "" {
		return true
	}
	if err := exec.Command("unshare", "--net", "sh", "-c", privateNetwork).Run(); err != nil {
		t.Skip("needs unshare, ip and the right to make a network namespace")
	}
	again := exec.Command("unshare", "--net", "sh", "-c", privateNetwork+` && exec "$0" -test.run "$1"`, os.Args[0], t.Name())
	again.Env = append(os.Environ(), inside+"=1")
	if output, err := again.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
	return false
}

// mockRouter answers searches, and gives each request that it gets as a line.
func mockRouter(t *testing.T) <-chan string {
	requests := make(chan string, 100)
	listener, err := net.Listen("tcp4", "192.168.77.2:0")
	verify.OK(t, err)
	mux := http.NewServeMux()
	mux.HandleFunc("GET /", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<root xmlns="urn:schemas-upnp-org:device-1-0"><device><serviceList><service><serviceType>%s</serviceType>
			<controlURL>/control</controlURL></service></serviceList></device></root>`, routerService)
	})
	mux.HandleFunc("POST /control", func(w http.ResponseWriter, r *http.Request) {
		var envelope struct {
			Body struct {
				Action struct {
					XMLName                                                          xml.Name
					NewProtocol, NewExternalPort, NewInternalClient, NewInternalPort string
				} `xml:",any"`
			}
		}
		_ = xml.NewDecoder(r.Body).Decode(&envelope) // what is missing shows in the line
		a := envelope.Body.Action
		requests <- strings.TrimSpace(fmt.Sprintln(a.XMLName.Local, a.NewProtocol, a.NewExternalPort, a.NewInternalClient, a.NewInternalPort))
		fmt.Fprint(w, `<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body/></s:Envelope>`)
	})
	go func() { _ = http.Serve(listener, mux) }() // ends with the process

	searches, err := net.ListenMulticastUDP("udp4", nil, &net.UDPAddr{IP: net.IPv4(239, 255, 255, 250), Port: 1900})
	verify.OK(t, err)
	go func() {
		for packet := make([]byte, 1500); ; {
			if _, from, err := searches.ReadFrom(packet); err == nil {
				answer := fmt.Appendf(nil, "HTTP/1.1 200 OK\r\nST: %s\r\nUSN: uuid:mock\r\nLOCATION: http://%s/\r\n\r\n", routerService, listener.Addr())
				_, _ = searches.WriteTo(answer, from) // the test fails without it
			}
		}
	}()
	return requests
}

func TestPortsAreMappedWhileTheServerRuns(t *testing.T) {
	if !inPrivateNetwork(t) {
		return
	}
	requests := mockRouter(t)
	mapping := reach.Mapping{Ports: []reach.Port{{Protocol: "TCP", Number: 9000}, {Protocol: "UDP", Number: 9001}}}
	verify.OK(t, mapping.Renew(t.Context()))
	mapping.Close()
	var got []string
	for range len(requests) {
		got = append(got, <-requests)
	}
	if want := []string{
		"AddPortMapping TCP 9000 192.168.77.2 9000", "AddPortMapping UDP 9001 192.168.77.2 9001",
		"DeletePortMapping TCP 9000", "DeletePortMapping UDP 9001",
	}; !slices.Equal(got, want) {
		t.Errorf("the router was asked %q, want %q", got, want)
	}
}
