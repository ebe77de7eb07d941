package building

import (
	"context"
	"log/slog"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/dependency"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

// maxBorrowed bounds what a region remembers having asked for.
const maxBorrowed = 1 << 14

// borrowed has the assets that visitors' objects in one region name. It belongs to the region's goroutine.
type borrowed map[uuid.UUID]bool

func (b borrowed) newIn(tx *region.Tx, changed []*prim.Object) (ids []uuid.UUID) {
	if len(b) > maxBorrowed {
		clear(b)
	}
	for _, o := range changed {
		if a := tx.Avatar(o.Owner()); a != nil && a.IsVisitor() {
			for id := range o.Assets() {
				if !b[id] {
					b[id], ids = true, append(ids, id)
				}
			}
		}
	}
	return ids
}

// secure fetches what visitors have built with. No viewer need ask for it while their home still
// gives it, since the builder's has it cached.
func (s *Service) secure(ctx context.Context, ids []uuid.UUID) {
	for _, id := range ids {
		var named []dependency.Need // as by a material that was made here
		err := s.db.Read(ctx, func(q store.Querier) (err error) {
			_, named, err = dependency.Follow(ctx, q, dependency.Need{ID: id})
			return err
		})
		for _, need := range append(named, dependency.Need{ID: id}) {
			if err == nil {
				err = s.assets.Secure(ctx, need.ID)
			}
		}
		if ctx.Err() != nil {
			return
		} else if err != nil {
			slog.Info("an asset of a visitor's object is out of reach", "asset", id, "error", err)
		}
	}
}
