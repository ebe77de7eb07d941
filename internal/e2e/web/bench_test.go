package web_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/verify"
)

// populate adds the users "Bot N00000" and on, and regions in rows of 32 beside Home.
func populate(t testing.TB, g *e2e.Grid, users, regions int) {
	model := verify.Must(account.Application{First: "Bot", Last: "N", Password: newPassword}.Prepare(t.Context()))(t)
	unfurnished := account.NewService(g.Server.Grid.DB, nil)
	verify.OK(t, g.Server.Grid.DB.Write(t.Context(), func(tx store.Tx) (err error) {
		for i := 0; i < users && err == nil; i++ {
			model.ID, model.Last = uuid.New(), fmt.Sprintf("N%05d", i)
			err = unfurnished.AddTx(t.Context(), tx, model)
		}
		for i := uint32(0); i < uint32(regions) && err == nil; i++ {
			cell := atlas.Cell{X: g.Home.X + 1 + i%32, Y: g.Home.Y + i/32}
			_, err = atlas.AddTx(t.Context(), tx, atlas.Region{Name: fmt.Sprint("Plot ", i), Cell: cell, Owner: g.Admin.ID})
		}
		return err
	}))
}

func BenchmarkPages(b *testing.B) {
	for _, size := range []struct{ users, regions int }{{10, 3}, {50_000, 1000}} {
		g := e2e.Start(b)
		populate(b, g, size.users, size.regions)
		admin := signedIn(b, g, g.Admin)
		for _, path := range []string{"splash", "map", "admin/users?find=n49", "admin/regions"} {
			b.Run(fmt.Sprintf("%d users/%s", size.users, path), func(b *testing.B) {
				for b.Loop() {
					if p := admin.get(path); p.status != http.StatusOK {
						b.Fatal(p.body)
					}
				}
			})
		}
	}
}
