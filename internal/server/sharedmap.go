package server

import (
	"cmp"
	"context"
	"net"
	"net/netip"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/sharedmap"
	"github.com/skerry-grid/skerry/internal/travel"
)

// addSharedMap plugs in Solipsis, which sends nothing until the operator publishes a region.
func (s *Server) addSharedMap() {
	own, _ := hypergrid.ParseGrid(s.URL) // the settings have been checked
	guard := s.config.GridGuard()
	service := sharedmap.NewService(sharedmap.Config{
		Store: sharedmap.Store{DB: s.Grid.DB}, Atlas: s.Grid.Atlas, Rules: hypergrid.Rules{DB: s.Grid.DB},
		Gatekeeper: own, Machine: s.sockets.address.URL.String(), Listen: s.solipsisAddress(),
		Guard: guard, Inquirer: sharedmap.NewInquirer(s.hypergrid.Client, guard),
	})
	service.Register(s.registry)
	s.mux.Handle("GET "+sharedmap.RosterPath, service)
	s.worldMap.Add(service.Source())
	s.guide.Abroad = sharedAbroad{s.hypergrid, service}
	s.keep(service.Run)
}

// solipsisAddress has by default the port after the viewers', or any port if theirs are any.
func (s *Server) solipsisAddress() netip.AddrPort {
	web, usual := s.sockets.web.Addr().(*net.TCPAddr).AddrPort(), 0
	if _, port, _ := net.SplitHostPort(s.config.Listen); port != "0" {
		usual = int(web.Port()) + s.config.UDPPorts
	}
	return netip.AddrPortFrom(web.Addr().Unmap(), uint16(cmp.Or(s.config.SolipsisPort, usual)))
}

// sharedAbroad is the Hypergrid, with the shared map's regions at their own places.
type sharedAbroad struct {
	*hypergrid.Service
	shared *sharedmap.Service
}

func (a sharedAbroad) Place(ctx context.Context, who agent.Session, cell atlas.Cell, position, lookAt mgl32.Vec3) (travel.Goal, error) {
	r, isShown := a.shared.At(cell)
	if !isShown {
		return a.Service.Place(ctx, who, cell, position, lookAt)
	}
	return a.Goal(ctx, who, r.Gatekeeper, r.ID, position.Sub(cell.OffsetOf(atlas.Region{Cell: r.Cell})), lookAt)
}
