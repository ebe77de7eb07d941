package server

import (
	"context"
	"errors"
	"net/netip"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/worldmap"
)

// addHypergrid plugs in travel to and from other grids.
func (s *Server) addHypergrid() {
	g := s.Grid
	own, _ := hypergrid.ParseGrid(s.URL) // the settings have been checked
	var withheld []asset.Type
	for _, name := range s.config.WithheldAssets {
		t, _ := asset.ParseType(name)
		withheld = append(withheld, t)
	}
	guard := s.config.GridGuard()
	guard.Dial = s.sockets.network.DialStream
	s.hypergrid = hypergrid.New(hypergrid.Config{
		Grid: own, Gate: s.gate, Guard: guard, Withheld: withheld,
		DB: g.DB, Cluster: s.cluster, Accounts: g.Accounts, Presence: g.Presence, Atlas: g.Atlas, Assets: g.Assets, Profiles: g.Profiles, Groups: g.Groups,
		Regions: s.Host, Guide: s.guide, Outfit: s.outfit, Alert: s.alertAgent,
	}, s.registry)
	s.mux.Handle("POST /{$}", s.hypergrid.OrProfiles(s.calls))
	s.hypergrid.Mount(s.mux, s.calls)
	s.guide.Abroad = s.hypergrid
	g.Assets.OnMissing(s.hypergrid.Fetch)
	g.Inventory.UseAbroad(inventory.Abroad{Secure: g.Assets.Secure, FindFolder: s.hypergrid.FindFolder})
	s.worldMap.Add(worldmap.Source{Search: s.searchAbroad})
	s.every(hypergrid.PatrolInterval, "the rules for visitors cannot be enforced", s.hypergrid.Patrol())
}

func (s *Server) gate() hypergrid.Gate {
	url, _ := hypergrid.ParseGrid(s.sockets.address.URL.String()) // the settings have been checked
	return hypergrid.Gate{Simulator: netip.AddrPortFrom(s.sockets.address.IP(), s.Host.Gate()), URL: url}
}

// border lets the host reach the Hypergrid, which is made after it.
type border struct{ s *Server }

func (b border) Admit(ctx context.Context, who agent.Identity, region uuid.UUID) error {
	return b.s.hypergrid.Admit(ctx, who, region)
}

func (b border) Left(who agent.Session, wentAbroad bool) {
	b.s.hypergrid.Left(who, wentAbroad)
	b.s.friends.Left(who.Identity, wentAbroad)
}

func (s *Server) outfit(ctx context.Context, resident uuid.UUID) (outfit hypergrid.Outfit, err error) {
	if outfit.Appearance, err = s.wardrobe.Load(ctx, resident); err == nil {
		outfit.Attachments, err = s.building.Attachments(ctx, resident)
	}
	return outfit, err
}

func (s *Server) alertAgent(agentID uuid.UUID, text string) bool {
	viewer := s.Host.Session(agentID)
	if viewer != nil {
		viewer.Alert(text)
	}
	return viewer != nil
}

// searchAbroad names a region as it was typed, since a viewer takes no other name to be the one it asked for.
func (s *Server) searchAbroad(ctx context.Context, _ agent.Session, typed string) ([]worldmap.Entry, error) {
	region, err := s.hypergrid.Search(ctx, typed)
	if errors.Is(err, atlas.ErrNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if at := len(typed) - len(region.Name); at >= 0 && strings.EqualFold(typed[at:], region.Name) {
		typed = typed[:at] + region.Name
	}
	return []worldmap.Entry{{Name: typed, Cell: region.Cell, Size: region.Size}}, nil
}
