package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/internal/grid"
	"github.com/skerry-grid/skerry/internal/sharedmap"
)

type solipsisCommands struct {
	Publish   solipsisPublish   `cmd:"" help:"Put regions of this grid on the shared map."`
	StandIn   solipsisStandIn   `cmd:"" help:"Keep a region of an OpenSimulator grid on the shared map."`
	Unpublish solipsisUnpublish `cmd:"" help:"Take a region or a stand-in off the shared map."`
	Join      solipsisJoin      `cmd:"" help:"Name a peer through which to find the others."`
	Leave     solipsisLeave     `cmd:"" help:"Take everything off the shared map, and forget every peer and place."`
	List      solipsisList      `cmd:"" help:"List what is published, and the other grids' regions around it."`
	Place     solipsisPlace     `cmd:"" help:"Find a free place beside a region."`
	Peer      solipsisPeer      `cmd:"" help:"Run a lone entity that moves and chats."`
	Simulate  solipsisSimulate  `cmd:"" help:"Run many entities on a simulated network, and judge them."`
}

func (c *console) withSharedMap(ctx context.Context, work func(*grid.Grid, sharedmap.Store) error) error {
	return c.withGrid(ctx, func(g *grid.Grid) error { return work(g, sharedmap.Store{DB: g.DB}) })
}

type solipsisPublish struct {
	Regions []string `arg:"" help:"Their names."`
}

func (p solipsisPublish) Run(ctx context.Context, c *console) error {
	return c.withSharedMap(ctx, func(g *grid.Grid, store sharedmap.Store) error {
		var ids []uuid.UUID
		for _, name := range p.Regions {
			region, err := g.Atlas.ByName(ctx, name)
			if err != nil {
				return fmt.Errorf("%q: %w", name, err)
			}
			ids = append(ids, region.ID)
		}
		if err := store.Publish(ctx, ids...); err != nil {
			return err
		}
		fmt.Fprintln(c.out, "Published. While the server runs, anyone on the shared map can see that, and the grid's address.")
		return c.adviseOnSharedMap(ctx, store)
	})
}

type solipsisStandIn struct {
	Region string `arg:"" placeholder:"HOST:PORT:REGION" help:"Its Hypergrid address, as in grid.example:8002:Welcome."`
}

func (s solipsisStandIn) Run(ctx context.Context, c *console) error {
	address, _ := hypergrid.ParseAddress(s.Region)
	if address.Region == "" {
		return fmt.Errorf("%q does not name a grid and one of its regions, as grid.example:8002:Welcome does", s.Region)
	}
	outside, err := c.outside()
	if err != nil {
		return err
	}
	claim, err := outside.StandIn(ctx, address)
	if err != nil {
		return err
	}
	return c.withSharedMap(ctx, func(_ *grid.Grid, store sharedmap.Store) error {
		if err := store.StandIn(ctx, claim); err != nil {
			return err
		}
		fmt.Fprintf(c.out, "Standing in for %s at %d,%d (%d m).\n", claim.Label(), claim.X, claim.Y, claim.Size)
		return c.adviseOnSharedMap(ctx, store)
	})
}

type solipsisUnpublish struct {
	Region string `arg:"" help:"A region's name, or a stand-in's address as list shows it."`
}

func (u solipsisUnpublish) Run(ctx context.Context, c *console) error {
	return c.withSharedMap(ctx, func(g *grid.Grid, store sharedmap.Store) error {
		choices, err := store.Choices(ctx)
		if err != nil {
			return err
		}
		region, err := g.Atlas.ByName(ctx, u.Region)
		if err == nil {
			err = store.Unpublish(ctx, region.ID)
		} else if at := slices.IndexFunc(choices.StandIns, func(s sharedmap.Claim) bool { return s.IsLabelled(u.Region) }); at >= 0 {
			err = store.StandDown(ctx, hypergrid.Address{Grid: choices.StandIns[at].Gatekeeper, Region: choices.StandIns[at].Name})
		} else if address, isAddress := hypergrid.ParseAddress(u.Region); isAddress {
			err = store.StandDown(ctx, address)
		}
		if err != nil {
			return fmt.Errorf("%q: %w", u.Region, err)
		}
		return nil
	})
}

type solipsisJoin struct {
	Peer string `arg:"" placeholder:"ADDRESS" help:"A grid that is on the shared map, as in grid.example:9000, or udp://HOST:PORT."`
}

func (j solipsisJoin) Run(ctx context.Context, c *console) error {
	outside, err := c.outside()
	if err != nil {
		return err
	}
	peer, err := outside.peerAt(ctx, j.Peer)
	if err != nil {
		return err
	}
	return c.withSharedMap(ctx, func(_ *grid.Grid, store sharedmap.Store) error {
		if err := store.Name(ctx, peer); err != nil {
			return err
		}
		fmt.Fprintf(c.out, "The grid will enter the shared map through udp://%s\n", peer)
		return c.adviseOnSharedMap(ctx, store)
	})
}

// adviseOnSharedMap names the step that is still to be taken, if one is.
func (c *console) adviseOnSharedMap(ctx context.Context, store sharedmap.Store) error {
	choices, err := store.Choices(ctx)
	if err != nil {
		return err
	}
	peers, err := store.Peers(ctx)
	if choices.IsEmpty() {
		fmt.Fprintln(c.errOut, "It takes no part until you run: skerry solipsis publish REGION")
	} else if len(peers) == 0 && err == nil {
		fmt.Fprintln(c.errOut, "It knows no peer yet. Wait for another grid to join it, or run: skerry solipsis join ADDRESS")
	}
	return err
}

type solipsisLeave struct{}

func (solipsisLeave) Run(ctx context.Context, c *console) error {
	return c.withSharedMap(ctx, func(_ *grid.Grid, store sharedmap.Store) error { return store.Leave(ctx) })
}

type solipsisList struct{ listFlags }

type listedClaim struct {
	Name    string `json:"name"`
	X       uint32 `json:"x"`
	Y       uint32 `json:"y"`
	Size    uint32 `json:"size"`
	State   string `json:"state"` // published, stand-in, shown or hidden
	Problem string `json:"problem,omitempty"`
}

func (l solipsisList) Run(ctx context.Context, c *console) error {
	return c.withSharedMap(ctx, func(_ *grid.Grid, store sharedmap.Store) error {
		choices, err := store.Choices(ctx)
		if err != nil {
			return err
		}
		sightings, err := store.Sightings(ctx)
		if err != nil {
			return err
		}
		var rows []listedClaim
		for _, p := range choices.Published {
			rows = append(rows, listedClaim{p.Name, p.X, p.Y, p.Size, "published", ""})
		}
		standIns := map[sharedmap.Claim]int{} // rows
		for _, s := range choices.StandIns {
			standIns[s], rows = len(rows), append(rows, listedClaim{s.Label(), s.X, s.Y, s.Size, "stand-in", ""})
		}
		for _, s := range sightings {
			if row, isOurs := standIns[s.Claim]; isOurs {
				rows[row].Problem = s.Problem
			} else if s.Problem == "" {
				rows = append(rows, listedClaim{s.Label(), s.X, s.Y, s.Size, "shown", ""})
			} else {
				rows = append(rows, listedClaim{s.Label(), s.X, s.Y, s.Size, "hidden", s.Problem})
			}
		}
		return printList(c, l.listFlags, rows, "NAME\tAT\tSIZE\tSTATE\tPROBLEM", func(r listedClaim) string {
			return fmt.Sprintf("%s\t%d,%d\t%d\t%s\t%s", r.Name, r.X, r.Y, r.Size, r.State, r.Problem)
		})
	})
}
