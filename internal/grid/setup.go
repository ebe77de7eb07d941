package grid

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/store"
)

// passwordLength gives 80 bits, and is as much of a password as some viewers send.
const passwordLength = 16

// setUp founds the grid in one commit, unless that has been done.
func (g *Grid) setUp(ctx context.Context) error {
	if _, err := g.Accounts.Administrator(ctx); !errors.Is(err, account.ErrNotFound) {
		return err
	}
	founder := account.Application{First: "Grid", Last: "Admin", Admin: true, Password: strings.ToLower(rand.Text()[:passwordLength])}
	admin, err := founder.Prepare(ctx)
	if err != nil {
		return err
	}
	err = g.DB.Write(ctx, func(tx store.Tx) error {
		if err := g.Accounts.AddTx(ctx, tx, admin); err != nil {
			return err
		}
		_, err := atlas.AddTx(ctx, tx, atlas.Region{Name: "Home", Owner: admin.ID})
		return err
	})
	if err == nil {
		g.Founder = &founder
	} else if errors.Is(err, account.ErrNameTaken) {
		return nil // another process was quicker
	}
	return err
}
