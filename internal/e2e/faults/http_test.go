package faults_test

import (
	"io"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
)

// stalls are the ways in which a client stops half-way, and how long each is borne.
var stalls = []struct {
	name, sent string
	limit      time.Duration
}{
	{"silent", "", 20 * time.Second},
	{"within its headers", "GET / HTTP/1.1\r\nHost: gri", 20 * time.Second},
	{"within its body", "POST / HTTP/1.1\r\nHost: grid\r\nContent-Type: text/xml\r\nContent-Length: 900\r\n\r\n<?xml", 5 * time.Minute},
	{"between chunks", "POST /web/sign-in HTTP/1.1\r\nHost: grid\r\nContent-Type: application/x-www-form-urlencoded\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n", 5 * time.Minute},
	{"not reading the answer", "GET /metrics HTTP/1.1\r\nHost: grid\r\n\r\n", 5 * time.Minute},
}

// The network in memory has no buffers, so an answer that is not read holds its handler up.
func TestSlowClientsHoldNobodyUpAndAreLetGo(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		const each = 10 // more than the database has connections
		began, open := time.Now(), map[string][]net.Conn{}
		for _, stall := range stalls {
			for _, listener := range slices.Repeat([]string{g.URL, g.MetricsURL}, each) {
				conn, err := g.Network.Transport().DialContext(t.Context(), "tcp", strings.TrimPrefix(listener, "http://"))
				verify.OK(t, err)
				if open[stall.name] = append(open[stall.name], conn); stall.sent != "" {
					_, err = io.WriteString(conn, stall.sent)
					verify.OK(t, err)
				}
			}
		}
		ann := g.Login(g.Admin)
		ann.Derez(e2e.Take, ann.Build(site))
		ann.Must(ann.Logout(ann.Ctx()))

		for _, stall := range stalls {
			time.Sleep(time.Until(began.Add(stall.limit + 5*time.Second)))
			for _, conn := range open[stall.name] {
				_ = conn.SetReadDeadline(time.Now().Add(time.Millisecond)) // which fails once the other end has closed
				if _, err := io.ReadAll(conn); err != nil {
					t.Fatalf("a client that is %s is still served after %v: %v", stall.name, stall.limit, err)
				}
			}
		}
	})
}
