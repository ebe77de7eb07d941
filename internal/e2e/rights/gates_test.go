package rights_test

import (
	"crypto/ed25519"
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"strings"
	"testing"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/store/storetest"
	"github.com/skerry-grid/skerry/internal/verify"
)

// gatedDoors returns the method and path of each door of a kind.
func gatedDoors(t *testing.T, g *e2e.Grid, kind string) (doors [][]string) {
	for _, door := range g.Surface() {
		if words := strings.Fields(door); words[0] == kind {
			doors = append(doors, words[1:])
		}
	}
	if doors == nil {
		t.Fatalf("the server has no %s", kind)
	}
	return doors
}

// status is 0 for a request that gets no answer.
func status(t *testing.T, transport http.RoundTripper, method, url string) int {
	response, err := transport.RoundTrip(verify.Must(http.NewRequestWithContext(e2e.Context(t), method, url, nil))(t))
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	return response.StatusCode
}

func TestMonitoringAndOtherMachinesAreNotServedAtThePublicAddress(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		for _, door := range append(gatedDoors(t, g, "monitoring"), gatedDoors(t, g, "cluster")...) {
			if got := status(t, g.HTTP.Transport, door[0], g.URL+door[1]); got != http.StatusNotFound && got != http.StatusMethodNotAllowed {
				t.Errorf("%v gives %d", door, got)
			}
		}
	})
}

// machineKey is what the machines of a grid show each other. No user has a way to it.
func machineKey(t *testing.T, g *e2e.Grid) (address string, key tls.Certificate) {
	var certificate, seed []byte
	if err := g.Grid.Grid.DB.Read(t.Context(), func(q store.Querier) error {
		return q.QueryRowContext(t.Context(), `SELECT address, certificate, seed FROM machines, machine_key`).Scan(&address, &certificate, &seed)
	}); err != nil {
		t.Fatal(err)
	}
	return address, tls.Certificate{Certificate: [][]byte{certificate}, PrivateKey: ed25519.NewKeyFromSeed(seed)}
}

func TestOnlyTheGridsOwnMachinesCallEachOther(t *testing.T) {
	storetest.Postgres(t)
	g := e2e.Start(t)
	address, own := machineKey(t, g)
	_, foreign := machineKey(t, g.Another())
	trusted := x509.NewCertPool()
	trusted.AddCert(verify.Must(x509.ParseCertificate(own.Certificate[0]))(t))

	for who, key := range map[string]tls.Certificate{
		"no key": {}, "another grid's key": foreign, "the certificate alone": {Certificate: own.Certificate, PrivateKey: foreign.PrivateKey}, "the key": own,
	} {
		transport := &http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{
			RootCAs: trusted, ServerName: "machine.invalid",
			GetClientCertificate: func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return &key, nil },
		}}
		want := 0
		if who == "the key" {
			want = http.StatusInternalServerError // the method has been reached, and finds no request
		}
		for _, door := range gatedDoors(t, g, "cluster") {
			if got := status(t, transport, door[0], "https://"+address+door[1]); got != want {
				t.Errorf("%v with %s gives %d, want %d", door, who, got, want)
			}
		}
	}
}
