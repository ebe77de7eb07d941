package dependency

import (
	"context"
	"errors"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/store"
)

// A Follower is Follow, or a stricter function.
type Follower func(context.Context, store.Querier, Need) (reached bool, more []Need, err error)

// Closure lists the stored assets that an item's asset needs, however indirectly, after that asset itself.
func Closure(ctx context.Context, q store.Querier, first Need, follow Follower) (ids []uuid.UUID, err error) {
	seen := map[uuid.UUID]bool{}
	for waiting := []Need{first}; len(waiting) > 0; waiting = waiting[1:] {
		need := waiting[0]
		if seen[need.ID] {
			continue
		}
		reached, more, err := follow(ctx, q, need)
		if err != nil {
			return nil, err
		} else if reached {
			seen[need.ID], ids, waiting = true, append(ids, need.ID), append(waiting, more...)
		}
	}
	return ids, nil
}

// Follow reports whether a need reaches a stored asset, and lists what that needs in turn.
func Follow(ctx context.Context, q store.Querier, need Need) (reached bool, more []Need, err error) {
	t, err := asset.TypeOf(ctx, q, need.ID)
	if errors.Is(err, asset.ErrNotFound) {
		return false, nil, nil
	} else if reached = err == nil && need.reaches(t); !reached || !possible(t) {
		return reached, nil, err
	}
	a, err := asset.GetTx(ctx, q, need.ID)
	return err == nil, Of(a), err
}
