package hypergrid

import (
	"bytes"
	"context"
	"errors"
	"net/http"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/dependency"
	"github.com/skerry-grid/skerry/internal/quota"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region/prim"
)

const (
	// maxCarried is the most bytes of assets that a resident's journey, or a visitor's stay, may bring to this grid.
	maxCarried = 1 << 30
	// maxNeeds is the most ids that one asset may name, and that one query may ask about.
	maxNeeds = 20_000

	errTooMuch   = agent.Refusal("One journey may bring at most 1 GiB of assets.")
	errBadAssets = agent.Refusal("The request is not a readable asset or list of at most 20,000 assets.")
)

func statusOf(err error) int {
	switch _, refused := agent.Explain(err); {
	case errors.Is(err, asset.ErrNotFound):
		return http.StatusNotFound
	case refused:
		return http.StatusBadRequest
	}
	return http.StatusInternalServerError
}

// serveAsset does not tell an asset that is not exposed from one that is not here.
func (s *Service) serveAsset(w http.ResponseWriter, r *http.Request, visits []visit) error {
	defer s.noteFetch(visits)
	ctx, id := r.Context(), agent.ParseID(r.PathValue("id"))
	if open, err := s.exposed(ctx, visits, id); err != nil {
		return err
	} else if !open {
		return s.refuse("not_exposed", asset.ErrNotFound)
	}
	document, err := s.document(ctx, id)
	if err == nil {
		reply(w, "text/xml", document)
	}
	return err
}

func (s *Service) document(ctx context.Context, id uuid.UUID) ([]byte, error) {
	return store.Get(ctx, s.config.DB, func(q store.Querier) ([]byte, error) { return s.customs(q, uuid.Nil).document(ctx, id) })
}

func (s *Service) serveAssetsExist(w http.ResponseWriter, r *http.Request, visits []visit) error {
	var query wire.AssetIDs
	if err := wire.Decode(http.MaxBytesReader(w, r.Body, 2*maxAgent), &query); err != nil || len(query.IDs) > maxNeeds {
		return s.refuse("malformed", errBadAssets)
	}
	var answer wire.AssetsExist
	for _, id := range query.IDs {
		open, err := s.exposed(r.Context(), visits, id.UUID())
		if err != nil {
			return err
		}
		answer.Exist = append(answer.Exist, open)
	}
	reply(w, "text/xml", wire.Document(answer))
	return nil
}

// takeAsset stores an asset that is new. For one that is not, it keeps what it has and says no more,
// since grids rewrite objects on the way and differ in their built-in textures.
func (s *Service) takeAsset(w http.ResponseWriter, r *http.Request, visits []visit) error {
	ctx := r.Context()
	body := s.crane.lift(r.Context(), http.MaxBytesReader(w, r.Body, wire.MaxAssetDocument))
	defer body.drop()
	a, err := wire.DecodeAsset(body)
	needs := dependency.Of(a)
	if err != nil || len(needs) > maxNeeds {
		return s.refuse("malformed", errBadAssets)
	}
	if err := s.charge(visits[0], int64(len(a.Data)+quota.AssetOverhead)); err != nil {
		return err
	}
	p := openParcel(a)
	marks, err := s.unproven(ctx, visits, needs)
	if err = errors.Join(err, s.grantExposed(ctx, visits, p.claims)); err != nil {
		return err
	}
	// Grids that share an address cannot be told apart here, as they can when they add the item.
	done := map[Grid]bool{}
	for _, v := range visits {
		if !done[v.grid] {
			if err := s.keepUpload(ctx, visits, v, p, marks); err != nil {
				return err
			}
		}
		done[v.grid] = true
	}
	reply(w, "text/xml", wire.Document(wire.StoredAsset{ID: wire.ID(a.ID)}))
	return nil
}

func (s *Service) keepUpload(ctx context.Context, visits []visit, from visit, p parcel, unproven []uuid.UUID) error {
	var a asset.Asset
	shown := true
	err := s.config.DB.Write(ctx, func(tx store.Tx) error {
		r, err := s.admitFrom(ctx, tx, from, p.claims)
		if err != nil {
			return err
		}
		a = p.renamed(r)
		ours, err := asset.GetTx(ctx, tx, a.ID)
		switch {
		case errors.Is(err, asset.ErrNotFound):
			return errors.Join(from.payer().Put(ctx, tx, a), asset.NoteForeign(ctx, tx, a), from.markUnproven(ctx, tx, a.ID, unproven), s.noteCreators(ctx, tx, prim.Makers(p.objects...)))
		case err != nil:
			return err
		case !bytes.Equal(ours.Data, a.Data):
			shown = false
			return nil
		}
		for _, v := range visits {
			err = errors.Join(err, execute(ctx, tx, do(`DELETE FROM unproven_needs WHERE asset_id = $1 AND visit_key = $2`, a.ID, v.key)))
		}
		return err
	})
	if err == nil && shown {
		s.exposureOf(from).grant(a.ID)
	} else if err == nil {
		s.refusals.WithLabelValues("replacement").Inc()
	}
	return err
}
