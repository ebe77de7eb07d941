// Package server wires every part into a running grid. It is a package, and not part of the command,
// so that tests can run whole grids in their own process.
package server

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"time"

	"github.com/google/uuid"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/skerry-grid/skerry/caps"
	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/internal/allowance"
	"github.com/skerry-grid/skerry/internal/backup"
	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/internal/cluster"
	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/contain"
	"github.com/skerry-grid/skerry/internal/grid"
	"github.com/skerry-grid/skerry/internal/group/desk"
	"github.com/skerry-grid/skerry/internal/host"
	"github.com/skerry-grid/skerry/internal/reach"
	"github.com/skerry-grid/skerry/internal/route"
	"github.com/skerry-grid/skerry/internal/scripting"
	"github.com/skerry-grid/skerry/internal/social"
	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/internal/wardrobe"
	"github.com/skerry-grid/skerry/internal/web"
	"github.com/skerry-grid/skerry/internal/worldmap"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
	"github.com/skerry-grid/skerry/login"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/session"
)

// closeLimit is how long a shutdown waits for viewers' unfinished work.
const closeLimit = 20 * time.Second

// A Server is a running grid.
type Server struct {
	// URL is the grid's public address, with no trailing slash. MetricsURL is that of its monitoring.
	URL, MetricsURL string
	Grid            *grid.Grid
	Host            *host.Host
	Backups         *backup.Shelf

	failed   chan error // why the server cannot go on
	config   config.Config
	lock     *grid.Hold
	dataDir  string
	sockets  *sockets
	registry *prometheus.Registry
	cluster  *cluster.Cluster

	// Where features plug in.
	mux    *route.Mux
	calls  *xmlrpc.Server
	caps   *caps.Server
	router *session.Router

	wardrobe      *wardrobe.Service
	login         *login.Service
	site          *web.Site
	worldMap      *worldmap.Map
	hypergrid     *hypergrid.Service
	guide         *travel.Guide
	regionMetrics *region.Metrics
	scriptSecret  []byte
	building      *building.Service
	groups        *desk.Desk
	post          *social.Post
	returnsTold   allowance.Table[uuid.UUID] // by owner
	friends       *social.Friends
	chats         *social.Chats

	reachability        reachability
	health              health
	clock               *clockWatch
	shed                prometheus.Counter
	web, monitor, peers *http.Server
	// life ends at shutdown, and with it the background work.
	life       context.Context
	endLife    context.CancelFunc
	background contain.Group
}

// Start serves the grid of a data folder until Run or Close ends it. The caller closes the grid after that.
func Start(ctx context.Context, g *grid.Grid, dataDir string, settings config.Config, network Network) (_ *Server, err error) {
	s := &Server{Grid: g, failed: make(chan error, 1), config: settings, dataDir: dataDir}
	if s.lock, err = grid.Lock(dataDir); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, s.lock.Close())
		}
	}()
	if s.scriptSecret, err = scripting.Secret(ctx, g.DB); err != nil {
		return nil, err
	}
	if s.Backups, err = s.backupShelf(ctx); err != nil {
		return nil, err
	}
	if s.sockets, err = network.listen(ctx, dataDir, settings); err != nil {
		return nil, err
	}
	s.URL, s.MetricsURL = s.sockets.gridURL, "http://"+s.sockets.monitor.Addr().String()
	if err := s.join(ctx); err != nil {
		return nil, errors.Join(err, s.sockets.abandon())
	}
	s.life, s.endLife = context.WithCancel(context.Background())
	s.assemble()
	s.keepInTouch()
	proxies, _ := settings.ProxyNetworks() // the settings have been checked
	s.web = s.serveHTTP(s.sockets.web, publicAllotment, reach.SeeThrough(proxies, s.mux, s.registry))
	s.monitor = s.serveHTTP(s.sockets.monitor, privateAllotment, s.monitoring())
	if err := s.lock.Announce(s.sockets.monitor.Addr().String()); err != nil {
		slog.Warn("skerry doctor will need --metrics", "error", err)
	}
	return s, nil
}

// Close tells viewers why they are logged out, saves everything and stops.
func (s *Server) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), closeLimit)
	defer cancel()
	defer s.impatience()()
	reason := "The grid is shutting down."
	if !s.cluster.Alone() {
		reason = "The server of this region is shutting down."
	}
	err := s.Host.Close(ctx, reason)
	s.hypergrid.Close(ctx)
	s.endLife()
	err = errors.Join(err, stopHTTP(s.web), s.monitor.Close())
	if s.peers != nil {
		err = errors.Join(err, s.peers.Close())
	}
	s.background.Wait()
	s.reachability.mapping.Close()
	return errors.Join(err, s.leave(), s.lock.Close())
}
