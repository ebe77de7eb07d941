package store

import (
	"context"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/skerry-grid/skerry/internal/contain"
)

// silenceLimit is how long a connection that is in doubt has to show that it lives.
const silenceLimit = 5 * time.Second

// lines are the open connections to PostgreSQL. One whose other end has vanished, as in a failover,
// would hold its work up until TCP gives in, which takes a quarter of an hour.
type lines struct {
	open    sync.Map // of *line
	beating atomic.Bool
}

type line struct {
	net.Conn
	all   *lines
	reads atomic.Uint64
}

func (ls *lines) dialing(dial pgconn.DialFunc) pgconn.DialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		l := &line{Conn: conn, all: ls}
		ls.open.Store(l, nil)
		return l, nil
	}
}

// noteHeartbeatLine hears of each new connection for the heartbeat, which alone has a time limit.
// Whatever ended the one before puts all the others in doubt.
func (ls *lines) noteHeartbeatLine(context.Context, *pgx.Conn) error {
	if ls.beating.Swap(true) {
		ls.hangUpOnSilent(silenceLimit)
	}
	return nil
}

// hangUpOnSilent closes those that bring nothing for a time from now. The pools open others.
func (ls *lines) hangUpOnSilent(after time.Duration) {
	for key := range ls.open.Range {
		l := key.(*line)
		before := l.reads.Load()
		contain.AfterFunc(after, func() {
			if l.reads.Load() == before {
				_ = l.Close() // its user gets the error
			}
		})
	}
}

func (l *line) Read(into []byte) (int, error) {
	n, err := l.Conn.Read(into)
	if n > 0 {
		l.reads.Add(1)
	}
	return n, err
}

func (l *line) Close() error {
	l.all.open.Delete(l)
	return l.Conn.Close()
}
