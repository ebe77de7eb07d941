package main

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/grid"
)

type userSpent struct {
	userName
	listFlags
}

type listedForfeit struct {
	ID   uuid.UUID `json:"id"`
	Item string    `json:"item"`
	Grid string    `json:"grid"`
	At   time.Time `json:"at"`
}

func (u userSpent) Run(ctx context.Context, c *console) error {
	return c.withUser(ctx, u.String(), func(g *grid.Grid, user account.Account) error {
		forfeits, err := hypergrid.Forfeits{DB: g.DB}.Of(ctx, user.ID)
		if err != nil {
			return err
		}
		var rows []listedForfeit
		for _, f := range forfeits {
			rows = append(rows, listedForfeit{f.ID, f.Item.Name, f.Grid.Host(), f.At.UTC()})
		}
		return printList(c, u.listFlags, rows, "ID\tITEM\tGRID\tWHEN", func(r listedForfeit) string {
			return fmt.Sprintf("%s\t%s\t%s\t%s", r.ID, r.Item, r.Grid, r.At.Format(time.DateTime))
		})
	})
}

type userGiveBack struct {
	IDs []uuid.UUID `arg:"" name:"id" help:"As 'skerry user spent' lists them."`
}

func (u userGiveBack) Run(ctx context.Context, c *console) error {
	return c.withGrid(ctx, func(g *grid.Grid) error {
		for _, id := range u.IDs {
			item, err := hypergrid.Forfeits{DB: g.DB}.Restore(ctx, id)
			if err != nil {
				return err
			}
			fmt.Fprintf(c.out, "Put %s in its owner's Lost And Found.\n", item.Name)
		}
		return nil
	})
}
