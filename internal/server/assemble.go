package server

import (
	"context"
	"log/slog"

	"github.com/skerry-grid/skerry/caps"
	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/internal/host"
	"github.com/skerry-grid/skerry/internal/route"
	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/internal/wardrobe"
	"github.com/skerry-grid/skerry/internal/web"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
	"github.com/skerry-grid/skerry/login"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/session"
)

// assemble makes the frame, and then has each feature plug itself in.
func (s *Server) assemble() {
	g := s.Grid
	s.registry = newRegistry(g)
	s.mux, s.calls = new(route.Mux), xmlrpc.NewServer(s.registry)
	s.caps, s.router = caps.NewServer(s.registry), session.NewRouter(s.registry)
	s.mux.Handle(caps.Prefix, s.caps)
	s.wardrobe, s.regionMetrics = wardrobe.NewService(g.DB), region.NewMetrics(s.registry)
	s.guide = &travel.Guide{Atlas: g.Atlas, Homes: g.Accounts, Assets: g.Assets}
	s.building = building.NewService(g.DB, g.Assets, s.tradeTeller())
	s.building.Later = func(work func(context.Context)) { s.background.Go(func() { work(s.life) }) }
	s.Host = host.New(host.Config{
		Atlas: g.Atlas, Accounts: g.Accounts, Presence: g.Presence, Wardrobe: s.wardrobe, Building: s.building,
		Cluster: s.cluster, Caps: s.caps, Router: s.router, Sockets: s.sockets.viewers, Reach: s.sockets.address.From, Load: s.loadRegion,
		Border: border{s}, Affiliation: g.Groups.Affiliation,
	}, s.registry)

	s.addMap()
	s.addHypergrid()
	s.addSharedMap()
	s.addSocial()
	s.addGroups()
	s.addLogin()
	s.addAvatars()
	s.addThings()
	s.addObjects()
	s.addScripts()
	s.addLand()
	s.addPhysics()
	s.addProfiles()
	s.addReach()
	s.addUpkeep()
	s.addHealth()
	s.addWeb()
}

func (s *Server) addLogin() {
	g := s.Grid
	s.login = login.NewService(login.Config{
		GridName: s.config.GridName, Welcome: s.config.Welcome, BaseURL: s.URL, Pages: web.ViewerPages(s.URL), MapAddress: s.worldMap.AddressFor,
		Accounts: g.Accounts, Presence: g.Presence, Atlas: g.Atlas, Inventory: g.Inventory,
		Destination: s.Host, Evictor: s.hypergrid, Friends: s.friends.List, Abroad: s.hypergrid, StartAbroad: s.config.StartAbroad,
	}, s.registry)
	s.login.Mount(s.mux, s.calls)
	s.every(login.DismissInterval, "residents cannot be logged out after a ban or a new password", s.login.Dismiss)
}

func (s *Server) addAvatars() {
	caps.Features{GridURL: s.URL, MapAddress: s.worldMap.AddressFor}.Offer(s.caps)
	caps.OfferReports(s.caps, slog.Default())
	session.Names{Directory: s.Grid.Accounts}.Route(s.router)
	session.Appearances{Wardrobe: s.wardrobe, Assets: s.Grid.Assets}.Route(s.router)
	s.assembleTeleports()
}
