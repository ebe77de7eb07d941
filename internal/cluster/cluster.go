// Package cluster makes one grid of the servers that share a PostgreSQL database. The database is
// their only coordinator: it says which machines live and which of them runs each region.
//
// A server on SQLite is a cluster of one, for which all of this is free.
package cluster

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/route"
	"github.com/skerry-grid/skerry/internal/store"
)

// A Machine is one run of one server.
type Machine struct {
	ID      uuid.UUID
	Address string
}

// A Cluster is one machine's view of its grid. It is safe for concurrent use.
type Cluster struct {
	Self Machine
	// Calls serves the other machines, over TLS with the configuration that Join returns.
	Calls *route.Mux

	db     *store.DB
	client *http.Client
}

// New returns a cluster that this machine has yet to join.
func New(db *store.DB) *Cluster {
	return &Cluster{Self: Machine{ID: uuid.New()}, Calls: new(route.Mux), db: db}
}

// Alone reports whether no other machine can ever take part.
func (c *Cluster) Alone() bool { return !c.db.Shared() }

// Join makes this a live machine that the others call at address. From then on the database takes
// its writes only for as long as it is one, so the caller must call Beat.
func (c *Cluster) Join(ctx context.Context, address string) (config *tls.Config, err error) {
	c.Self.Address = address
	if err := c.refuseNamesake(ctx); err != nil {
		return nil, err
	}
	err = c.db.Write(ctx, func(tx store.Tx) error {
		if config, err = gridKey(ctx, tx); err != nil {
			return err
		}
		// Whoever had the address before has ended.
		_, err := tx.ExecContext(ctx, "UPDATE machines SET alive_until = 0 WHERE address = $1", address)
		if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `INSERT INTO machines (id, address, alive_until, steady_from)
			VALUES ($1, $2, `+now+` + $3, `+now+` + $3)`,
			c.Self.ID, address, lifeSpan.Milliseconds())
		return err
	})
	if err != nil {
		return nil, err
	}
	// All calls to a machine share one connection, so pings must find out if its other end has vanished.
	c.client = &http.Client{Transport: &http.Transport{
		TLSClientConfig: config.Clone(), TLSHandshakeTimeout: lifeSpan,
		ForceAttemptHTTP2: true, HTTP2: &http.HTTP2Config{SendPingTimeout: lifeSpan, PingTimeout: lifeSpan},
	}}
	c.db.SetFence(c.fence)
	return config, nil
}

// refuseNamesake fails if a machine that still beats has this one's address, as when two computers
// have the same settings. Each would otherwise expel the other, again and again.
func (c *Cluster) refuseNamesake(ctx context.Context) error {
	lastBeat := func() (int64, error) {
		return store.GetOne[int64](ctx, c.db,
			"SELECT COALESCE(max(alive_until), 0) FROM machines WHERE address = $1 AND alive_until > "+now, c.Self.Address)
	}
	before, err := lastBeat()
	if err != nil || before == 0 {
		return err
	}
	time.Sleep(2 * BeatInterval)
	after, err := lastBeat()
	if after > before {
		return fmt.Errorf("another running machine of the grid has the address %s: set machine and peers to this one's own", c.Self.Address)
	}
	return err
}

// Leave gives up this machine's leases. It can write nothing afterwards.
func (c *Cluster) Leave(ctx context.Context) error {
	c.client.CloseIdleConnections()
	err := c.db.Exec(ctx, "DELETE FROM machines WHERE id = $1", c.Self.ID)
	if errors.Is(err, ErrExpelled) {
		return nil
	}
	return err
}

// Others returns the live machines but this one.
func (c *Cluster) Others(ctx context.Context) ([]Machine, error) {
	if c.Alone() {
		return nil, nil
	}
	return store.Get(ctx, c.db, func(q store.Querier) ([]Machine, error) {
		return machines(ctx, q, "WHERE alive_until > "+now+" AND id <> $1", c.Self.ID)
	})
}

func machines(ctx context.Context, q store.Querier, clause string, args ...any) ([]Machine, error) {
	scan := func(row store.Row) (m Machine, err error) {
		err = row.Scan(&m.ID, &m.Address)
		return m, err
	}
	return store.All(ctx, q, scan, "SELECT id, address FROM machines "+clause, args...)
}
