package store

import "context"

// An Annex keeps bulky bytes that the database only names.
type Annex interface {
	// Get gives fs.ErrNotExist if the annex answers that it has nothing under the key.
	Get(ctx context.Context, key string) ([]byte, error)
	Put(ctx context.Context, key string, data []byte) error
	Delete(ctx context.Context, key string) error
}

// SetAnnex must be called before the database is shared between goroutines.
func (db *DB) SetAnnex(annex Annex) { db.annex = annex }

// Annex returns nil if the database has none.
func (db *DB) Annex() Annex { return db.annex }

// Annex returns that of the transaction's database.
func (tx Tx) Annex() Annex { return tx.annex }
