package archive

import (
	"context"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/dependency"
	"github.com/skerry-grid/skerry/internal/store"
)

// needs are the assets that an archive being saved names, each once.
type needs struct {
	waiting []dependency.Need
	seen    map[dependency.Need]bool
}

func (n *needs) add(more ...dependency.Need) {
	if n.seen == nil {
		n.seen = map[dependency.Need]bool{}
	}
	for _, need := range more {
		if need.ID != uuid.Nil && !n.seen[need] {
			n.waiting, n.seen[need] = append(n.waiting, need), true
		}
	}
}

func (n *needs) mention(ids ...uuid.UUID) {
	for _, id := range ids {
		n.add(dependency.Need{ID: id})
	}
}

// addAssets writes what is needed, and what that needs in turn.
func (s Service) addAssets(ctx context.Context, q store.Querier, p *packer, n *needs, rights *rights, report *Report) error {
	aliases, err := dependency.ReadAliases(ctx, q)
	if err != nil {
		return err
	}
	var ids []uuid.UUID
	storedAs, lost := map[uuid.UUID]uuid.UUID{}, 0
	for ; len(n.waiting) > 0; n.waiting = n.waiting[1:] {
		need := n.waiting[0]
		if storedAs[need.ID] != uuid.Nil {
			continue
		}
		stored := dependency.Need{ID: need.ID, Held: rights.opens(need.ID)}
		reached, more, err := dependency.Follow(ctx, q, stored)
		if !reached && err == nil && rights == nil && !need.Held { // an attachment of a saved appearance goes by its alias
			stored.ID = aliases.Asset(need.ID)
			reached, more, err = dependency.Follow(ctx, q, stored)
		}
		if n.add(more...); err != nil {
			return err
		} else if reached {
			ids, storedAs[need.ID] = append(ids, need.ID), stored.ID
		} else if need.Held {
			lost++
		}
	}
	report.noteCount("Assets of items that this grid does not have", lost)
	step := s.progress("Writing assets", len(ids))
	for _, id := range ids {
		a, err := asset.GetTx(ctx, q, storedAs[id])
		if step(); err != nil {
			return err
		} else if endings[a.Type] == "" {
			report.note("The asset %s was left out, since archives have no name for its type %s.", id, a.Type)
			continue
		}
		if p.add(assetsPath+id.String()+"_"+endings[a.Type], a.Data); p.err != nil {
			return p.err
		}
		report.Assets++
	}
	return nil
}
