package store_test

import (
	"slices"
	"testing"

	"github.com/skerry-grid/skerry/internal/store"
)

func TestAKeptStatementRunsWithinItselfAndAfterAFailure(t *testing.T) {
	ctx := t.Context()
	db, err := store.Open(ctx, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }() // nothing is kept
	const pair, insert = "SELECT $1 UNION ALL SELECT $1 + 1", "INSERT INTO numbers VALUES ($1)"
	err = db.Write(ctx, func(tx store.Tx) error {
		if _, err := tx.ExecContext(ctx, "CREATE TABLE numbers (n BIGINT PRIMARY KEY)"); err != nil {
			return err
		}
		return store.Each(ctx, tx, func(row store.Row) error {
			outer, _ := store.One[int](row) // a failure shows in the result
			inner, err := store.All(ctx, tx, store.One[int], pair, outer)
			for _, n := range inner {
				_, _ = tx.ExecContext(ctx, insert, n) // the second 2 is refused
			}
			return err
		}, pair, 1)
	})
	numbers, readErr := store.GetAll(ctx, db, store.One[int], "SELECT n FROM numbers ORDER BY n")
	if err != nil || readErr != nil || !slices.Equal(numbers, []int{1, 2, 3}) {
		t.Errorf("stored %v: %v, %v", numbers, err, readErr)
	}
}
