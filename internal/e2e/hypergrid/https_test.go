package hypergrid_test

import (
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/reach/reachtest"
)

// behindTLS starts a grid whose public address is that of a proxy.
func behindTLS(t *testing.T) (*e2e.Grid, *httptest.Server) {
	inside := fmt.Sprint("127.0.0.1:", reachtest.FreePort(t))
	proxy := httptest.NewTLSServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(&url.URL{Scheme: "http", Host: inside}) }})
	t.Cleanup(proxy.Close)
	return sandbox(t, func(c *config.Config) { c.Listen, c.Public, c.UDPPorts = inside, proxy.URL, 1 }), proxy
}

func TestThereAndBackOverHTTPS(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs SSL_CERT_FILE, which only Linux honours")
	}
	home, proxy := behindTLS(t)
	away, _ := behindTLS(t)
	roots := filepath.Join(t.TempDir(), "roots.pem")
	if err := os.WriteFile(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: proxy.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("SSL_CERT_FILE", roots)
	ann, local := join(home, "Ann Ash"), join(away, "Lou Local")
	k := ann.pack(ann)
	ann.GoTo(away.URL + " Home")
	ann.showsOff(k, local, home.URL)
	ann.GoHome()
}
