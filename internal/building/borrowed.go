package building

import (
	"context"
	"log/slog"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/contain"
	"github.com/skerry-grid/skerry/internal/dependency"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

// securingLimit bounds the wait for a visitor's home.
const securingLimit = 2 * time.Minute

// secureVisitorsWork fetches the textures and the like that visitors have put on their objects. No
// viewer need ask for those while their home still gives them, since the builder's has them cached.
func (s *Service) secureVisitorsWork(tx *region.Tx, changed []*prim.Object) {
	for _, o := range changed {
		if a := tx.Avatar(o.Owner()); a == nil || !a.IsVisitor() {
			continue
		}
		for id := range o.Assets() {
			if _, begun := s.securing.LoadOrStore(id, true); !begun {
				contain.Go(func() { s.secure(id) })
			}
		}
	}
}

// secure also goes through what is here already, as a material that was made here is.
func (s *Service) secure(id uuid.UUID) {
	defer s.securing.Delete(id)
	ctx, cancel := context.WithTimeout(context.Background(), securingLimit)
	defer cancel()
	var named []dependency.Need
	err := s.db.Read(ctx, func(q store.Querier) (err error) {
		_, named, err = dependency.Follow(ctx, q, dependency.Need{ID: id})
		return err
	})
	for _, need := range append(named, dependency.Need{ID: id}) {
		if err == nil {
			err = s.assets.Secure(ctx, need.ID)
		}
	}
	if err != nil {
		slog.Info("an asset of a visitor's object is out of reach", "asset", id, "error", err)
	}
}
