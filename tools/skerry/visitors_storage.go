package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/grid"
	"github.com/skerry-grid/skerry/internal/quota"
	"github.com/skerry-grid/skerry/internal/store"
)

type visitorsLimit struct {
	Scope quota.Scope `arg:"" enum:"visitor,grid,all" help:"visitor for each of them, grid for the people of each grid, or all."`
	MiB   uint32      `arg:"" name:"mib" help:"The most that they may store here, in MiB."`
}

func (v visitorsLimit) Run(ctx context.Context, c *console) error {
	return c.withGrid(ctx, func(g *grid.Grid) error {
		err := g.DB.Write(ctx, func(tx store.Tx) error { return quota.SetLimit(ctx, tx, v.Scope, int64(v.MiB)<<20) })
		if err == nil {
			fmt.Fprintf(c.out, "The %s limit is now %d MiB.\n", v.Scope, v.MiB)
		}
		return err
	})
}

type visitorsStorage struct{ listFlags }

type listedUse struct {
	Scope quota.Scope `json:"scope"`
	Who   string      `json:"who"`
	Bytes int64       `json:"bytes"`
	Limit int64       `json:"limit"`
}

func (v visitorsStorage) Run(ctx context.Context, c *console) error {
	return c.withGrid(ctx, func(g *grid.Grid) error {
		rows, err := store.Get(ctx, g.DB, func(q store.Querier) ([]listedUse, error) { return listUses(ctx, q) })
		if err != nil {
			return err
		}
		return printList(c, v.listFlags, rows, "SCOPE\tWHO\tMiB\tLIMIT", func(r listedUse) string {
			return fmt.Sprintf("%s\t%s\t%.1f\t%d", r.Scope, r.Who, float64(r.Bytes)/(1<<20), r.Limit>>20)
		})
	})
}

// listUses has a row for a scope in which nothing is stored, to show its limit.
func listUses(ctx context.Context, q store.Querier) (rows []listedUse, err error) {
	const shown = 10
	for _, scope := range []quota.Scope{quota.All, quota.Grid, quota.Visitor} {
		limit, limitErr := quota.Limit(ctx, q, scope)
		uses, err := quota.Heaviest(ctx, q, scope, shown)
		if err = errors.Join(limitErr, err); err != nil {
			return nil, err
		} else if len(uses) == 0 {
			uses = []quota.Use{{}}
		}
		for _, use := range uses {
			if id, err := uuid.Parse(use.Name); err == nil {
				who, err := account.Person(ctx, q, id)
				if err != nil {
					return nil, err
				}
				use.Name = who.Name()
			}
			rows = append(rows, listedUse{scope, use.Name, use.Bytes, limit})
		}
	}
	return rows, nil
}
