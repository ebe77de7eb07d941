package hypergrid

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/outbound"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
)

const (
	maxAnswer = 256 << 10 // bytes, unless an asset or an inventory is asked for
	maxReason = 150       // bytes; a viewer is sent 254 in all
)

// A step is one thing that another grid is asked to do.
type step struct {
	label string // in metrics
	words string // after "The grid host:port did not"
	limit time.Duration
}

// A step that has the other grid call a third has time for that.
var (
	stepLink         = step{"link_region", "find the region", 8 * time.Second}
	stepRegion       = step{"get_region", "describe the region", 8 * time.Second}
	stepHome         = step{"get_home_region", "say where your home is", 8 * time.Second}
	stepLaunch       = step{"launch", "send you on", 25 * time.Second}
	stepAdmit        = step{"admit", "let you in", 18 * time.Second}
	stepVerifyAgent  = step{"verify_agent", "vouch for you", 8 * time.Second}
	stepVerifyClient = step{"verify_client", "vouch for your viewer", 8 * time.Second}
	stepUpdate       = step{"update", "see your viewer arrive", time.Minute}
	stepNotice       = step{"notice", "take a notice", 8 * time.Second}
	stepLocate       = step{"locate", "say whether you are there", 4 * time.Second}
	stepInventory    = step{"inventory", "open your suitcase", 20 * time.Second}
	stepAsset        = step{"asset", "hand over an asset", time.Minute}
	stepCall         = step{"call", "answer", 8 * time.Second}
)

// declined is another grid's own "no", with its reason.
type declined string

func (d declined) Error() string { return string(d) }

// A Client calls other grids through the guard. Its errors are refusals that name the grid and the step.
type Client struct {
	guard outbound.Guard
	http  *http.Client
	crane crane
	steps *prometheus.HistogramVec
}

// NewClient returns a client. The registerer may be nil.
func NewClient(guard outbound.Guard, registerer prometheus.Registerer) *Client {
	return &Client{guard, guard.Client(), make(crane, maxHeavy), promauto.With(registerer).NewHistogramVec(prometheus.HistogramOpts{
		Name: "skerry_hypergrid_step_seconds", Help: "Time that each call to another grid took.",
		Buckets: prometheus.ExponentialBuckets(0.001, 4, 9),
	}, []string{"step", "result"})}
}

// do carries out a step at a URL.
func (c *Client) do(ctx context.Context, s step, at string, work func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, s.limit)
	defer cancel()
	began, result := time.Now(), "done"
	err := work(ctx)
	if _, isDeclined := errors.AsType[declined](err); isDeclined {
		result = "declined"
	} else if err != nil && !errors.Is(context.Cause(ctx), errReleased) {
		result = "failed"
	}
	c.steps.WithLabelValues(s.label, result).Observe(time.Since(began).Seconds())
	if err == nil {
		return nil
	}
	grid, _ := ParseAddress(at) // the rest of the URL may hold a key
	refusal := agent.Refusef("The grid %s did not %s: %s.", grid.Grid.Host(), s.words, cause(err))
	if withURL, hasURL := errors.AsType[*url.Error](err); hasURL {
		err = withURL.Err
	}
	slog.Debug("a call to another grid failed", "grid", grid.Grid, "step", s.label, "error", err)
	return errors.Join(refusal, err)
}

func cause(err error) string {
	no, isDeclined := errors.AsType[declined](err)
	status, isStatus := errors.AsType[xmlrpc.StatusError](err)
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	_, unnamed := errors.AsType[*net.DNSError](err)
	_, disconnected := errors.AsType[*net.OpError](err)
	call, unanswered := errors.AsType[*url.Error](err) // a grid that stops hangs up in several ways
	switch {
	case isDeclined:
		return strings.TrimRight(wire.Line(string(no), maxReason), ".")
	case isStatus:
		return "it answers with " + status.Error()
	case errors.Is(err, outbound.ErrForbidden):
		return "its address is a private one, which this grid may not reach"
	case errors.Is(err, context.DeadlineExceeded):
		return "it took too long"
	case badCertificate:
		return "its certificate is not valid"
	case unnamed:
		return "its host name is unknown"
	case disconnected, unanswered && call.Op != "parse":
		return "it cannot be reached"
	}
	return "its answer makes no sense"
}

// Call makes an XML-RPC call to a service of another grid.
func (c *Client) Call(ctx context.Context, serviceURL, method string, parameter xmlrpc.Fields) (answer xmlrpc.Fields, err error) {
	err = c.do(ctx, stepCall, serviceURL, func(ctx context.Context) (err error) {
		answer, err = c.call(ctx, serviceURL, method, parameter)
		return err
	})
	return answer, err
}

func (c *Client) call(ctx context.Context, at, method string, parameter xmlrpc.Fields) (answer xmlrpc.Fields, err error) {
	err = xmlrpc.Client{HTTP: c.http, MaxResponseBytes: maxAnswer}.Call(ctx, at, method, parameter, &answer)
	return answer, err
}

// A request is an exchange over plain HTTP.
type request struct {
	method, url string
	header      http.Header
	body        []byte
	maxAnswer   int64
}

func (c *Client) exchange(ctx context.Context, r request, read func(io.Reader) error) error {
	outgoing, err := http.NewRequestWithContext(ctx, r.method, r.url, bytes.NewReader(r.body))
	if err != nil {
		return err
	}
	if r.header != nil {
		outgoing.Header = r.header
	}
	response, err := c.http.Do(outgoing)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return xmlrpc.StatusError(response.StatusCode)
	}
	answer := c.crane.lift(ctx, http.MaxBytesReader(nil, response.Body, max(r.maxAnswer, maxAnswer)))
	defer answer.drop()
	return read(answer)
}

// jsonRequest compresses an agent or an update, and says so in OpenSimulator's own header.
func jsonRequest[T any](method, at string, value T) request {
	var body bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&body, gzip.StatelessCompression) // a valid level, and one that needs no large tables
	text, _ := json.Marshal(value)                                     // the wire's types hold only finite numbers
	_, _ = packer.Write(text)                                          // a Buffer does not fail
	_ = packer.Close()
	header := http.Header{"Content-Type": {"application/json"}, "X-Content-Encoding": {"gzip"}}
	return request{method: method, url: at, header: header, body: body.Bytes()}
}

// notify tells another grid something that needs no answer.
func (c *Client) notify(ctx context.Context, method, at string) error {
	return c.do(ctx, stepNotice, at, func(ctx context.Context) error {
		return c.exchange(ctx, request{method: method, url: at}, func(io.Reader) error { return nil })
	})
}

// resolve returns the IPv4 addresses of a host, all of which the guard allows.
func (c *Client) resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	addresses, err := net.DefaultResolver.LookupNetIP(ctx, "ip4", host)
	for i := range addresses {
		addresses[i] = addresses[i].Unmap()
		err = errors.Join(err, c.guard.Check(addresses[i]))
	}
	return addresses, err
}
