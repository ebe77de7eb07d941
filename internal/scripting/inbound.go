package scripting

import (
	"context"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/host"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/world"
)

const (
	maxRequestBytes = 16 << 10
	// answerLimit is how long a script has to answer.
	answerLimit = 25 * time.Second
)

// Inbound serves the URLs that scripts have asked for, under world.URLPrefix.
type Inbound struct {
	Services *world.Services
	Host     *host.Host
}

type answer struct {
	status            int
	contentType, body string
}

func (in Inbound) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name, path, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, world.URLPrefix), "/")
	address := agent.ParseID(name) // what is no id is no script's
	regionID, open := in.Services.RegionOf(address)
	if !open {
		http.NotFound(w, r)
		return
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBytes))
	if err != nil {
		http.Error(w, "A script takes at most 16 KiB.", http.StatusRequestEntityTooLarge)
		return
	}
	ctx, cancel := context.WithTimeout(r.Context(), answerLimit)
	defer cancel()
	got := in.pass(ctx, regionID, address, &world.Request{Method: r.Method, Body: prim.Cut(string(body), len(body)), Headers: headersOf(r, path)})
	if got.status < http.StatusOK || got.status > 599 {
		got.status = http.StatusInternalServerError
	}
	// The page is a resident's, and must not act as one of the grid's own.
	w.Header().Set("Content-Security-Policy", "sandbox allow-scripts allow-forms allow-popups")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Access-Control-Allow-Origin", "*")
	w.Header().Set("Content-Type", got.contentType+"; charset=utf-8")
	w.WriteHeader(got.status)
	_, _ = io.WriteString(w, got.body) // a client that has gone needs no answer
}

func (in Inbound) pass(ctx context.Context, regionID, address uuid.UUID, request *world.Request) answer {
	answers := make(chan answer, 1)
	request.Respond = func(status int, contentType, body string) { answers <- answer{status, contentType, body} }
	hub, release, err := in.Host.Hold(ctx, regionID)
	if err == nil {
		defer release()
	}
	if err != nil || !hub.Region().Post(func(tx *region.Tx) { hub.Scripts(tx).Receive(tx, address, request) }) {
		return answer{http.StatusServiceUnavailable, "text/plain", "The region is not taking requests."}
	}
	select {
	case got := <-answers:
		return got
	case <-ctx.Done():
		return answer{http.StatusGatewayTimeout, "text/plain", "The script did not answer."}
	}
}

// headersOf leaves out cookies, which are the grid's own.
func headersOf(r *http.Request, path string) map[string]string {
	const mostBytes = 2048
	headers := map[string]string{}
	for name := range r.Header {
		headers[strings.ToLower(name)] = prim.Cut(r.Header.Get(name), mostBytes)
	}
	delete(headers, "cookie")
	headers["x-remote-ip"], _, _ = net.SplitHostPort(r.RemoteAddr)
	headers["x-path-info"], headers["x-query-string"] = prim.Cut("/"+path, mostBytes), prim.Cut(r.URL.RawQuery, mostBytes)
	return headers
}
