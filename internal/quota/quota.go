// Package quota caps what people of other grids store here: each of them, each grid, and all together.
package quota

import (
	"context"
	"database/sql"
	"errors"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/store"
)

// AssetOverhead is the bytes that count for each asset beside its own, so that tiny ones are limited too.
const AssetOverhead = 16 << 10

// A Scope is whose bytes are added up.
type Scope string

// The scopes.
const (
	Visitor Scope = "visitor"
	Grid    Scope = "grid"
	All     Scope = "all"
)

var scopes = map[Scope]struct {
	usualLimit int64
	words      string
}{
	Visitor: {2 << 30, "each visitor"},
	Grid:    {16 << 30, "all the people of one other grid"},
	All:     {64 << 30, "all visitors together"},
}

// A Payer is who something is stored for. The person may be unknown. The zero Payer is not limited.
type Payer struct {
	Person uuid.UUID
	Grid   string
}

// PayerFor returns the zero Payer for a resident.
func PayerFor(ctx context.Context, q store.Querier, who uuid.UUID) (Payer, error) {
	home, err := store.One[string](q.QueryRowContext(ctx, `SELECT home_url FROM foreigners WHERE id = $1`, who))
	if errors.Is(err, sql.ErrNoRows) {
		return Payer{}, nil
	}
	return Payer{who, home}, err
}

// A Use is the total of one visitor, one grid or all, in bytes.
type Use struct {
	Scope Scope
	Name  string
	Bytes int64
}

// add returns the new totals.
func (p Payer) add(ctx context.Context, tx store.Tx, bytes int64) (uses []Use, err error) {
	if p.Grid == "" || bytes == 0 {
		return nil, nil
	} else if p.Person != uuid.Nil {
		uses = []Use{{Scope: Visitor, Name: p.Person.String()}}
	}
	uses = append(uses, Use{Scope: Grid, Name: p.Grid}, Use{Scope: All})
	for i, use := range uses {
		err = tx.QueryRowContext(ctx, `INSERT INTO quota_totals (scope, name, bytes) VALUES ($1, $2, $3)
			ON CONFLICT (scope, name) DO UPDATE SET bytes = quota_totals.bytes + $3 RETURNING bytes`, use.Scope, use.Name, bytes).Scan(&uses[i].Bytes)
		if err != nil {
			return nil, err
		}
	}
	return uses, nil
}

// Spend counts bytes for good. It refuses them if that passes a limit, and the caller then rolls back.
func (p Payer) Spend(ctx context.Context, tx store.Tx, bytes int64) error {
	uses, err := p.add(ctx, tx, bytes)
	for _, use := range uses {
		if limit, err := Limit(ctx, tx, use.Scope); err != nil {
			return err
		} else if use.Bytes > limit {
			return agent.Refusef("This grid stores at most %d MiB for %s, and that is used up. Its operator can allow more.", limit>>20, scopes[use.Scope].words)
		}
	}
	return err
}

// note returns what an asset costs, which is nothing if it has been paid for.
func (p Payer) note(ctx context.Context, tx store.Tx, a asset.Asset) (bytes int64, err error) {
	if err := asset.PutTx(ctx, tx, a); err != nil || p.Grid == "" {
		return 0, err
	}
	err = tx.QueryRowContext(ctx, `INSERT INTO quota_assets (asset_id, person_id, grid, bytes) VALUES ($1, $2, $3, $4)
		ON CONFLICT DO NOTHING RETURNING bytes`, a.ID, p.Person, p.Grid, len(a.Data)+AssetOverhead).Scan(&bytes)
	if errors.Is(err, sql.ErrNoRows) {
		err = nil
	}
	return bytes, err
}

// Put is asset.PutTx, with a Spend that lasts as long as the asset.
func (p Payer) Put(ctx context.Context, tx store.Tx, a asset.Asset) error {
	bytes, err := p.note(ctx, tx, a)
	if err != nil {
		return err
	}
	return p.Spend(ctx, tx, bytes)
}

// Keep is Put for what would be lost by a refusal. It counts, and passes any limit.
func (p Payer) Keep(ctx context.Context, tx store.Tx, a asset.Asset) error {
	bytes, err := p.note(ctx, tx, a)
	if err == nil {
		_, err = p.add(ctx, tx, bytes)
	}
	return err
}

// PutFor is Put for someone who may be a resident.
func PutFor(ctx context.Context, tx store.Tx, who uuid.UUID, a asset.Asset) error {
	payer, err := PayerFor(ctx, tx, who)
	if err != nil {
		return err
	}
	return payer.Put(ctx, tx, a)
}

// Refund stops counting an asset if it has been deleted.
func Refund(ctx context.Context, tx store.Tx, id uuid.UUID) error {
	var payer Payer
	var bytes int64
	err := tx.QueryRowContext(ctx, `DELETE FROM quota_assets WHERE asset_id = $1 AND NOT EXISTS (SELECT 1 FROM assets WHERE id = $1)
		RETURNING person_id, grid, bytes`, id).Scan(&payer.Person, &payer.Grid, &bytes)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	} else if err == nil {
		_, err = payer.add(ctx, tx, -bytes)
	}
	return err
}

// Limit is in bytes.
func Limit(ctx context.Context, q store.Querier, scope Scope) (int64, error) {
	limit, err := store.One[int64](q.QueryRowContext(ctx, `SELECT bytes FROM quota_limits WHERE scope = $1`, scope))
	if errors.Is(err, sql.ErrNoRows) {
		return scopes[scope].usualLimit, nil
	}
	return limit, err
}

// SetLimit counts from the next asset on. What is stored stays.
func SetLimit(ctx context.Context, tx store.Tx, scope Scope, bytes int64) error {
	_, err := tx.ExecContext(ctx, `INSERT INTO quota_limits (scope, bytes) VALUES ($1, $2) ON CONFLICT (scope) DO UPDATE SET bytes = $2`, scope, bytes)
	return err
}

// Heaviest returns some of a scope's totals, the largest first.
func Heaviest(ctx context.Context, q store.Querier, scope Scope, count int) ([]Use, error) {
	return store.All(ctx, q, func(row store.Row) (use Use, err error) {
		err = row.Scan(&use.Scope, &use.Name, &use.Bytes)
		return use, err
	}, `SELECT scope, name, bytes FROM quota_totals WHERE scope = $1 ORDER BY bytes DESC, name LIMIT $2`, scope, count)
}
