package faults_test

import (
	"bytes"
	"fmt"
	"io"
	"net"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/reach/reachtest"
	"github.com/skerry-grid/skerry/internal/server/servertest"
	"github.com/skerry-grid/skerry/internal/store/storetest"
	"github.com/skerry-grid/skerry/internal/verify"
)

func TestMoreIdleConnectionsThanTheServerHasFilesShutNobodyOut(t *testing.T) {
	t.Parallel()
	const files = 256
	g := e2e.Start(t, inDataFolder)
	admin, settings, listeners := g.Options(g.Admin), []string{}, []string{}
	if g.Stop(); storetest.Address(t) != "" { // only a machine of several has a listener for the others
		peers := fmt.Sprint("127.0.0.1:", reachtest.FreePort(t))
		database := storetest.Address(t)
		e2e.Start(t, func(c *config.Config) { c.Database = database }).Stop()
		settings, listeners = []string{"SKERRY_DATABASE=" + database, "SKERRY_PEERS=" + peers}, []string{peers}
	}
	server := servertest.StartProcess(t, g.Dir, settings...)
	verify.OK(t, unix.Prlimit(server.ID, unix.RLIMIT_NOFILE, &unix.Rlimit{Cur: files, Max: files}, nil))
	public := strings.TrimPrefix(server.URL, "http://")
	neighbour, err := net.Dial("tcp", public)
	verify.OK(t, err)
	defer neighbour.Close()

	elsewhere := net.Dialer{LocalAddr: &net.TCPAddr{IP: net.IPv4(127, 0, 0, 2)}}
	for _, listener := range append(listeners, public, strings.TrimPrefix(server.MetricsURL, "http://")) {
		for range files + 50 {
			conn, err := elsewhere.Dial("tcp", listener)
			verify.OK(t, err)
			defer conn.Close()
		}
	}
	_, err = io.WriteString(neighbour, "GET /get_grid_info HTTP/1.0\r\n\r\n")
	verify.OK(t, err)
	if answer, err := io.ReadAll(neighbour); !bytes.Contains(answer, []byte("200 OK")) {
		t.Errorf("the oldest connection, from another address, was answered %q, %v", answer, err)
	}
	admin.LoginURL = server.URL
	ann := e2e.Login(t, admin)
	ann.Derez(e2e.Take, ann.Build(site))
	if server.Metric("skerry_http_connections_shed_total") < files || !strings.Contains(server.Log(), "address=127.0.0.2") ||
		!strings.Contains(server.Monitor("/doctor"), "connections were too many") {
		t.Error("the operator is not told")
	}
}
