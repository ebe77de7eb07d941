package faults_test

import (
	"bytes"
	"io"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/skerry-grid/skerry/internal/verify"
)

// A proxy stands between a grid and PostgreSQL.
type proxy struct {
	// address is the database setting that leads through it.
	address string

	mu      sync.Mutex
	down    bool
	pipes   []*pipe
	awaited []byte
	seen    func(*pipe, []byte) error
}

type pipe struct {
	near, far net.Conn
	silent    atomic.Bool // the near end is told nothing more, not even of an end
}

func startProxy(t *testing.T, database string) *proxy {
	target, err := pgconn.ParseConfig(database)
	verify.OK(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	verify.OK(t, err)
	address, err := url.Parse(database)
	verify.OK(t, err)
	address.Host, address.RawQuery = listener.Addr().String(), address.RawQuery+"&sslmode=disable"
	p := &proxy{address: address.String()}
	t.Cleanup(func() {
		verify.OK(t, listener.Close())
		p.cut()
	})
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			far, err := net.Dial(pgconn.NetworkAddress(target.Host, target.Port))
			if err != nil {
				t.Error(err)
				return
			}
			p.join(&pipe{near: near, far: far})
		}
	}()
	return p
}

func (p *proxy) join(c *pipe) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.down {
		c.close()
		return
	}
	p.pipes = append(p.pipes, c)
	go func() {
		_, _ = io.Copy(writerFunc(func(data []byte) (int, error) { return p.forward(c, data) }), c.near) // until either end closes
		c.close()
	}()
	go func() {
		if _, _ = io.Copy(c.near, c.far); !c.silent.Load() { // likewise
			c.close()
		}
	}()
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }

func (p *proxy) forward(c *pipe, data []byte) (int, error) {
	if c.silent.Load() {
		return len(data), nil
	}
	p.mu.Lock()
	seen := p.seen
	if seen == nil || !bytes.Contains(data, p.awaited) {
		p.mu.Unlock()
		return c.far.Write(data)
	}
	p.seen = nil
	p.mu.Unlock()
	return len(data), seen(c, data)
}

func (c *pipe) close() { _, _ = c.near.Close(), c.far.Close() } // either may be closed already

// upon has seen decide the fate of the next bytes from the grid that hold the text.
func (p *proxy) upon(text string, seen func(c *pipe, data []byte) error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.awaited, p.seen = []byte(text), seen
}

// cut ends all connections and refuses new ones, as a database server that has stopped does.
func (p *proxy) cut() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.down = true
	for _, c := range p.pipes {
		c.close()
	}
}

func (p *proxy) restore() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.down = false
}

// failOver leaves the grid's connections open to nobody. New ones work.
func (p *proxy) failOver() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range p.pipes {
		c.silent.Store(true)
		_ = c.far.Close() // it may be closed already
	}
}
