package servertest

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"net/netip"
	"sync"
	"syscall"
	"testing"

	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/server"
	"github.com/skerry-grid/skerry/lludp/memnet"
)

// A Network carries a grid's datagrams and HTTP in memory, and so works on the fake clock of
// testing/synctest. Its conditions apply to datagrams only.
type Network struct {
	*memnet.Network

	mu        sync.Mutex
	listeners []*listener // by port, from 1
	between   string      // the address that takes every grid's calls, if any does
}

// NewNetwork returns a network whose misfortunes are the same in every run.
func NewNetwork() *Network { return &Network{Network: memnet.New(1)} }

// Start is the package's Start on this network.
func (n *Network) Start(t testing.TB, edits ...func(*config.Config)) *Grid {
	t.Helper()
	client := &http.Client{Transport: n.Transport()}
	return start(t, server.Network{ListenStream: n.listenStream, ListenDatagram: n.Listen, DialStream: n.dialGrid}, client, edits)
}

// Transport returns a new set of connections to the network's servers.
func (n *Network) Transport() *http.Transport {
	return &http.Transport{DialContext: n.dial, DisableCompression: true}
}

// Intercept has the calls that grids make to each other from now on go by way of a transport, until
// the test ends. Its error is a broken connection.
func (n *Network) Intercept(t testing.TB, by http.RoundTripper) {
	l, _ := n.listenStream("", "") // it cannot fail
	proxy := &http.Server{Handler: &httputil.ReverseProxy{
		Transport: by,
		Rewrite: func(r *httputil.ProxyRequest) {
			body, _ := io.ReadAll(r.In.Body) // now, since an answer closes it; one that is cut short fails further on
			r.Out.URL.Scheme, r.Out.URL.Host, r.Out.Body = "http", r.In.Host, io.NopCloser(bytes.NewReader(body))
		},
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	}}
	go func() { _ = proxy.Serve(l) }() // it ends with an error
	t.Cleanup(func() { _ = proxy.Close() })
	n.mu.Lock()
	defer n.mu.Unlock()
	n.between = l.Addr().String()
}

func (n *Network) dialGrid(ctx context.Context, network, address string) (net.Conn, error) {
	n.mu.Lock()
	address = cmp.Or(n.between, address)
	n.mu.Unlock()
	return n.dial(ctx, network, address)
}

// listenStream takes the next port of 127.0.0.1, whichever was asked for.
func (n *Network) listenStream(_, _ string) (net.Listener, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	l := &listener{addr: &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: len(n.listeners) + 1}, callers: make(chan net.Conn)}
	l.open, l.close = context.WithCancel(context.Background())
	n.listeners = append(n.listeners, l)
	return l, nil
}

func (n *Network) dial(_ context.Context, _, address string) (net.Conn, error) {
	to, err := netip.ParseAddrPort(address)
	if err != nil {
		return nil, err
	}
	n.mu.Lock()
	listeners := n.listeners
	n.mu.Unlock()
	if to.Port() == 0 || int(to.Port()) > len(listeners) {
		return nil, syscall.ECONNREFUSED
	}
	l := listeners[to.Port()-1]
	near, far := net.Pipe()
	select {
	case l.callers <- caller{far, l.addr}:
		return near, nil
	case <-l.open.Done():
		return nil, syscall.ECONNREFUSED
	}
}

type listener struct {
	addr    net.Addr
	callers chan net.Conn
	open    context.Context
	close   context.CancelFunc
}

func (l *listener) Addr() net.Addr { return l.addr }

func (l *listener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.callers:
		return conn, nil
	case <-l.open.Done():
		return nil, net.ErrClosed
	}
}

func (l *listener) Close() error {
	l.close()
	return nil
}

// caller gives a pipe the IP address that a login needs.
type caller struct {
	net.Conn
	addr net.Addr
}

func (c caller) RemoteAddr() net.Addr { return c.addr }
