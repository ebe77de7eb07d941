package server

import (
	"container/list"
	"crypto/tls"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/time/rate"

	"github.com/skerry-grid/skerry/internal/system"
)

// An allotment bounds the connections of one listener: by a count, and by a part of the files that the
// process may open, so that the database and the other listeners always have theirs.
type allotment struct{ most, oneFileIn int }

var publicAllotment, privateAllotment = allotment{16384, 2}, allotment{256, 16}

// callers are one listener's connections. When there are too many, the address with the most loses
// the one that has been still for longest. So a newcomer always gets in, and a crowd behind one
// address is limited only while there is no room.
type callers struct {
	allotment
	shed    prometheus.Counter
	warning rate.Sometimes

	mu     sync.Mutex
	byHost map[string]*list.List // of net.Conn, in the order of their last change of state
	places map[net.Conn]*list.Element
}

func newCallers(room allotment, shed prometheus.Counter) *callers {
	return &callers{
		allotment: room, shed: shed, warning: rate.Sometimes{Interval: time.Minute},
		byHost: map[string]*list.List{}, places: map[net.Conn]*list.Element{},
	}
}

// note is an http.Server's ConnState.
func (c *callers) note(conn net.Conn, state http.ConnState) {
	host, _, _ := net.SplitHostPort(conn.RemoteAddr().String())
	c.mu.Lock()
	defer c.mu.Unlock()
	switch place := c.places[conn]; {
	case state == http.StateNew:
		if len(c.places) >= min(c.most, system.MaxOpenFiles()/c.oneFileIn) {
			c.shedOne()
		}
		if c.byHost[host] == nil {
			c.byHost[host] = list.New()
		}
		c.places[conn] = c.byHost[host].PushBack(conn)
	case place == nil: // it has been shed
	case state == http.StateClosed || state == http.StateHijacked:
		c.forget(host, place)
	default:
		c.byHost[host].MoveToBack(place)
	}
}

func (c *callers) forget(host string, place *list.Element) net.Conn {
	conn := c.byHost[host].Remove(place).(net.Conn)
	if delete(c.places, conn); c.byHost[host].Len() == 0 {
		delete(c.byHost, host)
	}
	return conn
}

func (c *callers) shedOne() {
	greediest, most := "", 0
	for host, conns := range c.byHost {
		if conns.Len() > most {
			greediest, most = host, conns.Len()
		}
	}
	conn := c.forget(greediest, c.byHost[greediest].Front())
	if secure, ok := conn.(*tls.Conn); ok { // whose own Close waits for the other end to read
		conn = secure.NetConn()
	}
	_ = conn.Close() // it may have ended by itself
	c.shed.Inc()
	c.warning.Do(func() {
		slog.Warn("HTTP connections are too many, so the stillest are closed", "listener", conn.LocalAddr(), "address", greediest, "its_connections", most)
	})
}
