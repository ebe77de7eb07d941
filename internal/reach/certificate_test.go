package reach_test

import (
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/net/dns/dnsmessage"

	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/reach"
	"github.com/skerry-grid/skerry/internal/reach/reachtest"
	"github.com/skerry-grid/skerry/internal/verify"
)

func TestARenewedCertificateIsTakenUpAndABrokenOneIsNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir, settings := t.TempDir(), config.Config{Certificate: "grid.pem"}
		if _, err := reach.TLS(settings, dir); err == nil || !strings.Contains(err.Error(), "grid.pem") {
			t.Errorf("a missing file gave %v", err)
		}
		path := filepath.Join(dir, "grid.pem")
		reachtest.WriteCertificate(t, path, time.Hour)
		secure, err := reach.TLS(settings, dir)
		verify.OK(t, err)
		renewed := reachtest.WriteCertificate(t, path, 2*time.Hour)
		for range 2 {
			time.Sleep(time.Minute)
			if served, err := secure.GetCertificate(nil); err != nil || !served.Leaf.Equal(renewed) {
				t.Errorf("the renewed certificate is not served: %v", err)
			}
			verify.OK(t, os.WriteFile(path, []byte("half written"), 0o600))
		}
	})
}

// serveNames answers that every host is 127.0.0.1.
func serveNames(t *testing.T) (address string) {
	conn, err := net.ListenPacket("udp4", "127.0.0.1:0")
	verify.OK(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	go func() {
		for packet := make([]byte, 1500); ; {
			n, from, err := conn.ReadFrom(packet)
			var m dnsmessage.Message
			if err != nil || m.Unpack(packet[:n]) != nil {
				return
			}
			if m.Response = true; m.Questions[0].Type == dnsmessage.TypeA {
				header := dnsmessage.ResourceHeader{Name: m.Questions[0].Name, Class: dnsmessage.ClassINET}
				m.Answers = []dnsmessage.Resource{{Header: header, Body: &dnsmessage.AResource{A: [4]byte{127, 0, 0, 1}}}}
			}
			answer, _ := m.Pack()
			_, _ = conn.WriteTo(answer, from) // the test fails without it
		}
	}()
	return conn.LocalAddr().String()
}

// startPebble runs Let's Encrypt's test authority, which sends its challenges to a port of 127.0.0.1.
func startPebble(t *testing.T, challengePort int) (directory string) {
	if _, err := exec.LookPath("pebble"); err != nil {
		t.Skip("needs pebble, an ACME server")
	}
	dir, address := t.TempDir(), fmt.Sprint("127.0.0.1:", reachtest.FreePort(t))
	own, settings := filepath.Join(dir, "own.pem"), filepath.Join(dir, "pebble.json")
	reachtest.WriteCertificate(t, own, time.Hour)
	t.Setenv("SSL_CERT_FILE", own)
	verify.OK(t, os.WriteFile(settings, fmt.Appendf(nil, `{"pebble": {"listenAddress": %q, "certificate": %q, "privateKey": %[2]q, "tlsPort": %d}}`,
		address, own, challengePort), 0o600))
	pebble := exec.CommandContext(t.Context(), "pebble", "-config", settings, "-dnsserver", serveNames(t))
	pebble.Env = append(os.Environ(), "PEBBLE_VA_NOSLEEP=1", "PEBBLE_WFE_NONCEREJECT=0")
	verify.OK(t, pebble.Start())
	t.Cleanup(func() { _ = pebble.Wait() }) // reports the kill
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if conn, err := net.Dial("tcp", address); err == nil {
			verify.OK(t, conn.Close())
			break
		}
	}
	return "https://" + address + "/dir"
}

func TestACertificateIsIssuedForTheGridsHostAlone(t *testing.T) {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	verify.OK(t, err)
	defer listener.Close()
	dir, settings := t.TempDir(), config.Config{Certificate: config.Automatic, ACMEDirectory: startPebble(t, listener.Addr().(*net.TCPAddr).Port)}
	secure, err := reach.TLS(settings, dir, "grid.test")
	verify.OK(t, err)
	go func() { _ = http.Serve(tls.NewListener(listener, secure), nil) }() // ends with the listener
	dial := func(host string) (*tls.Conn, error) {
		return tls.Dial("tcp", listener.Addr().String(), &tls.Config{ServerName: host, InsecureSkipVerify: true}) // Pebble's root is new each time
	}
	conn, err := dial("grid.test")
	verify.OK(t, err)
	defer conn.Close()
	if issued := conn.ConnectionState().PeerCertificates[0]; issued.VerifyHostname("grid.test") != nil || !strings.Contains(issued.Issuer.CommonName, "Pebble") {
		t.Errorf("%s issued it for %q", issued.Issuer, issued.DNSNames)
	}
	if _, err := os.Stat(filepath.Join(dir, "certificates", "grid.test")); err != nil {
		t.Errorf("it is not kept for the next start: %v", err)
	}
	if _, err := dial("other.test"); err == nil {
		t.Error("a stranger had one issued for another host")
	}
}
