package main

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/grid"
	"github.com/skerry-grid/skerry/internal/sharedmap"
)

type solipsisPlace struct {
	Beside string `arg:"" placeholder:"REGION" help:"A name that list shows, or a Hypergrid address."`
	Size   uint32 `default:"256" placeholder:"METRES" help:"The side of the region that is to go there (default: 256)."`
}

// Run prints X,Y alone, so that it can be given to region add --at.
func (p solipsisPlace) Run(ctx context.Context, c *console) error {
	if err := atlas.CheckSize(p.Size); err != nil {
		return err
	}
	outside, err := c.outside()
	if err != nil {
		return err
	}
	return c.withSharedMap(ctx, func(g *grid.Grid, shared sharedmap.Store) error {
		known, err := knownRegions(ctx, g, shared)
		if err != nil {
			return err
		}
		beside, err := p.find(ctx, outside, known)
		if err != nil {
			return err
		}
		peers, err := shared.Peers(ctx)
		if err != nil {
			return err
		}
		if len(peers) == 0 {
			return errors.New("the grid knows no peer to ask: run skerry solipsis join ADDRESS")
		}
		node, _, entries, err := outside.visit(ctx, netip.AddrPort{}, peers)
		if err != nil {
			return err
		}
		defer node.Close()
		fmt.Fprintf(c.errOut, "Looking around %s at %d,%d.\n", beside.Name, beside.X, beside.Y)
		around, err := sharedmap.Scout(ctx, node, entries, beside)
		if err != nil {
			return err
		}
		held, err := shared.Places(ctx)
		if err != nil {
			return err
		}
		cell, err := sharedmap.FreePlace(beside, p.Size, slices.Concat(known, around, held))
		if err == nil {
			fmt.Fprintf(c.out, "%d,%d\n", cell.X, cell.Y)
		}
		return err
	})
}

// knownRegions returns this grid's own, which have no gatekeeper, and the others on its map.
func knownRegions(ctx context.Context, g *grid.Grid, shared sharedmap.Store) (known []sharedmap.Claim, err error) {
	own, err := g.Atlas.List(ctx)
	if err != nil {
		return nil, err
	}
	for _, r := range own {
		known = append(known, sharedmap.Claim{Name: r.Name, Cell: r.Cell, Size: r.Size})
	}
	sightings, err := shared.Sightings(ctx)
	for _, s := range sightings {
		if s.Problem == "" {
			known = append(known, s.Claim)
		}
	}
	return known, err
}

func (p solipsisPlace) find(ctx context.Context, outside outside, known []sharedmap.Claim) (sharedmap.Claim, error) {
	key := atlas.NameKey(p.Beside)
	named := slices.DeleteFunc(slices.Clone(known), func(c sharedmap.Claim) bool { return atlas.NameKey(c.Name) != key && !c.IsLabelled(p.Beside) })
	address, isAddress := hypergrid.ParseAddress(p.Beside)
	switch {
	case len(named) == 1 || len(named) > 1 && named[0].Gatekeeper == "":
		return named[0], nil
	case len(named) > 1:
		return sharedmap.Claim{}, fmt.Errorf("several grids have a region called %q: write %s or %s", p.Beside, named[0].Label(), named[1].Label())
	case isAddress:
		return outside.Locate(ctx, address)
	}
	return sharedmap.Claim{}, fmt.Errorf("no region on the map is called %q: give its address, as in grid.example:9000:Home", p.Beside)
}
