package asset

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"

	"github.com/skerry-grid/skerry/internal/store"
)

// An upload is committed to the database like any other write. Its bytes move to the database's annex
// afterwards, so an annex that is down loses nothing.

const shelfBatch = 100

// Shelve moves the larger images, sounds and meshes to the annex, and returns how many it moved.
// Bakes stay, since they soon go.
func Shelve(ctx context.Context, db *store.DB) (moved int, err error) {
	for after := ""; ; {
		hashes, err := store.GetAll(ctx, db, store.One[string], `SELECT hash FROM asset_blobs b
			WHERE annex_key IS NULL AND encoding = 'raw' AND size >= 8192 AND hash > $1
			AND NOT EXISTS (SELECT 1 FROM assets JOIN asset_bakes ON asset_id = id WHERE hash = b.hash)
			AND NOT EXISTS (SELECT 1 FROM assets JOIN asset_drawings ON asset_id = id WHERE hash = b.hash) ORDER BY hash LIMIT $2`, after, shelfBatch)
		if err != nil || len(hashes) == 0 {
			return moved, err
		}
		for _, after = range hashes {
			if err := shelve(ctx, db, after); err != nil {
				return moved, err
			}
			moved++
		}
	}
}

func shelve(ctx context.Context, db *store.DB, hash string) error {
	data, err := store.Get(ctx, db, func(q store.Querier) ([]byte, error) { return readBlob(ctx, q, hash) })
	if err != nil {
		return err
	}
	// A key is never used twice, so a late deletion cannot hit bytes that were stored again.
	key := hash + "-" + rand.Text()[:8]
	if err := db.Annex().Put(ctx, key, data); err != nil {
		return err
	}
	taken, err := store.Put(ctx, db, func(tx store.Tx) (int64, error) {
		return tx.Change(ctx, `UPDATE asset_blobs SET data = NULL, annex_key = $2 WHERE hash = $1 AND annex_key IS NULL`, hash, key)
	})
	if err == nil && taken == 0 { // another machine was quicker
		return db.Annex().Delete(ctx, key)
	}
	return err
}

// Unshelve brings into a database all the bytes that it has in an annex, and leaves the annex as it is.
// Those that the annex has lost or damaged keep their keys, and are each described in lost. So are
// all if there is no annex, as in a grid that was restored without them.
func Unshelve(ctx context.Context, db *store.DB) (lost []error, err error) {
	err = db.Write(ctx, func(tx store.Tx) error {
		hashes, err := store.All(ctx, tx, store.One[string], `SELECT hash FROM asset_blobs WHERE annex_key IS NOT NULL`)
		if err != nil {
			return err
		}
		for _, hash := range hashes {
			data, err := readBlob(ctx, tx, hash)
			if errors.Is(err, fs.ErrNotExist) || errors.Is(err, errDamaged) || errors.Is(err, errNoAnnex) {
				lost = append(lost, err)
				continue
			} else if err == nil {
				_, err = tx.ExecContext(ctx, `UPDATE asset_blobs SET data = $2, annex_key = NULL WHERE hash = $1`, hash, data)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	return lost, err
}

var errNoAnnex = errors.New("it is in a bucket, and the settings name none")

// fromShelf trusts the annex for nothing.
func fromShelf(ctx context.Context, annex store.Annex, key, hash string) ([]byte, error) {
	if annex == nil {
		return nil, errNoAnnex
	}
	data, err := annex.Get(ctx, key)
	if err == nil && hashOf(data) != hash {
		err = errDamaged
	}
	if err != nil {
		return nil, fmt.Errorf("%s in the bucket: %w", key, err)
	}
	return data, nil
}
