package server

import (
	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/internal/archive"
	"github.com/skerry-grid/skerry/internal/remoteadmin"
	"github.com/skerry-grid/skerry/internal/steward"
	"github.com/skerry-grid/skerry/internal/web"
)

// addWeb plugs in the web pages and RemoteAdmin.
func (s *Server) addWeb() {
	own, _ := hypergrid.ParseGrid(s.URL) // the settings have been checked
	hands := steward.New(steward.Config{
		Grid: s.Grid, Host: s.Host, Guide: s.guide, Cluster: s.cluster, Machine: s.sockets.address.URL.Host, Shelf: s.Backups,
		Evict: s.hypergrid.Evict, Diagnose: s.Diagnose, BackUp: s.BackUp, Checkpoint: s.checkpoint,
		Archives: s.archives(), Life: s.life,
	})
	s.site = web.New(web.Config{
		Name: s.config.GridName, Welcome: s.config.Welcome, URL: s.URL, Gatekeeper: own,
		Steward: hands, Login: s.login, Hypergrid: s.hypergrid,
	})
	s.site.Mount(s.mux)
	remoteadmin.Service{Password: s.config.RemoteAdminPassword, Steward: hands, Login: s.login}.Mount(s.calls)
}

func (s *Server) archives() archive.Service {
	own, _ := hypergrid.ParseGrid(s.URL) // the settings have been checked
	return archive.Service{DB: s.Grid.DB, Dir: s.dataDir, Home: own}
}
