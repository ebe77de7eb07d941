package audit

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/dependency"
	"github.com/skerry-grid/skerry/internal/quota"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region/prim"
)

// verdictsPerCommit keeps a running grid's writers from waiting long.
const verdictsPerCommit = 200

// A Verdict is what becomes of an asset.
type Verdict string

// The verdicts.
const (
	Quarantine Verdict = "quarantine" // it is newly unused
	Wait       Verdict = "wait"       // its time has not passed, or that of one which names it
	Delete     Verdict = "delete"
	Reprieve   Verdict = "reprieve" // it is named again
)

// A Case is an asset that is unused, or was.
type Case struct {
	ID      uuid.UUID `json:"id"`
	Name    string    `json:"name"`
	Size    int64     `json:"bytes"`
	Verdict Verdict   `json:"verdict"`
}

// Unused judges every asset, and changes nothing. An asset is used if its id, in any spelling, is in
// any other table or in an asset that is used. So no table can be forgotten.
func Unused(ctx context.Context, db *store.DB) ([]Case, error) {
	return store.Get(ctx, db, func(q store.Querier) (cases []Case, err error) {
		ids, err := store.All(ctx, q, store.One[uuid.UUID], "SELECT id FROM assets")
		if err != nil {
			return nil, err
		}
		s := newSearch(ids)
		if err := markUsed(ctx, q, s); err != nil {
			return nil, err
		}
		err = store.Each(ctx, q, func(row store.Row) error {
			var c Case
			var since sql.Null[int64]
			err := row.Scan(&c.ID, &c.Name, &c.Size, &since)
			if c.Verdict = judge(s.unseen[c.ID], since); c.Verdict != "" {
				cases = append(cases, c)
			}
			return err
		}, "SELECT id, name, size, since FROM assets JOIN asset_blobs USING (hash) LEFT JOIN asset_quarantine ON asset_id = id ORDER BY id")
		if err == nil {
			err = spareNeeded(ctx, q, s, cases)
		}
		return cases, err
	})
}

// spareNeeded keeps what a quarantined asset names for as long as that one stays, so it comes back whole.
func spareNeeded(ctx context.Context, q store.Querier, s *search, cases []Case) error {
	for _, c := range cases {
		if c.Verdict != Delete {
			s.see(c.ID)
		}
	}
	err := s.lookInFound(ctx, q)
	for i, c := range cases {
		if c.Verdict == Delete && !s.unseen[c.ID] {
			cases[i].Verdict = Wait
		}
	}
	return err
}

func judge(unused bool, since sql.Null[int64]) Verdict {
	switch {
	case !unused && since.Valid:
		return Reprieve
	case !unused:
		return ""
	case !since.Valid:
		return Quarantine
	case time.Since(time.Unix(since.V, 0)) < asset.QuarantineTime:
		return Wait
	}
	return Delete
}

// markUsed looks in every table, and in the assets that it finds there or that have been seen before.
func markUsed(ctx context.Context, q store.Querier, s *search) error {
	tables, err := store.Tables()
	if err == nil {
		s.aliases, err = dependency.ReadAliases(ctx, q)
	}
	if err != nil {
		return err
	}
	for _, table := range tables {
		if slices.Contains([]string{"assets", "asset_blobs", "asset_drawings", "asset_quarantine", "foreign_names", "quota_assets", "text_origins"}, table.Name) {
			continue
		}
		if err := table.Each(ctx, q, s.lookInRow); err != nil {
			return err
		}
	}
	return s.lookInFound(ctx, q)
}

func (s *search) lookInFound(ctx context.Context, q store.Querier) error {
	for len(s.found) > 0 {
		id := s.found[0]
		s.found = s.found[1:]
		if err := s.lookInAsset(ctx, q, id); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) lookInRow(row []any) error {
	for _, column := range row {
		switch value := column.(type) {
		case *sql.Null[string]:
			s.lookIn([]byte(value.V))
		case *sql.Null[[]byte]:
			s.lookIn(value.V)
		}
	}
	return nil
}

func (s *search) lookInAsset(ctx context.Context, q store.Querier, id uuid.UUID) error {
	if t, err := asset.TypeOf(ctx, q, id); err != nil || t.IsMedia() {
		return err
	}
	a, err := asset.GetTx(ctx, q, id)
	s.lookIn(a.Data)
	for _, need := range dependency.Of(a) {
		if s.see(need.ID); a.Type == asset.Notecard {
			s.see(s.aliases.Asset(need.ID))
		}
	}
	if a.Type == asset.Object { // its XML has scripts' states and more in base64
		objects, _ := prim.ReadXML(a.Data) // a damaged one cannot be rezzed either
		for _, o := range objects {
			s.lookIn(o.Marshal())
		}
	}
	return err
}

// Collect carries out the verdicts. An asset that has been read since it was judged is not deleted.
func Collect(ctx context.Context, db *store.DB, cases []Case) error {
	for some := range slices.Chunk(cases, verdictsPerCommit) {
		var shelved []string
		err := db.Write(ctx, func(tx store.Tx) error {
			for _, c := range some {
				key, err := carryOut(ctx, tx, c)
				if err != nil {
					return err
				} else if key != "" && db.Annex() == nil {
					return errors.New("some assets are in a bucket, and the settings name none")
				} else if key != "" {
					shelved = append(shelved, key)
				}
			}
			return nil
		})
		for _, key := range shelved {
			if err == nil {
				err = db.Annex().Delete(ctx, key)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func carryOut(ctx context.Context, tx store.Tx, c Case) (annexKey string, err error) {
	switch c.Verdict {
	case Quarantine:
		return "", asset.Quarantine(ctx, tx, c.ID)
	case Reprieve:
		return "", asset.Reprieve(ctx, tx, c.ID)
	case Delete:
		annexKey, err = asset.Purge(ctx, tx, c.ID)
		return annexKey, errors.Join(err, quota.Refund(ctx, tx, c.ID))
	}
	return "", nil
}
