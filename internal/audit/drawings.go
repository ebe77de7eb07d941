package audit

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/quota"
	"github.com/skerry-grid/skerry/internal/store"
)

const (
	// drawingGrace is ample time for a copy that shows a drawing to reach the database.
	drawingGrace = time.Hour
	// clockSlack allows for a clock that has been set back.
	clockSlack = 24 * time.Hour
)

// SweepDrawings deletes the drawings that were drawn over a while ago and that nothing names, and keeps the
// others for good. That reads most of the database, so it waits until they come to so many bytes.
func SweepDrawings(ctx context.Context, db *store.DB, least int64) error {
	var old []asset.Drawing
	var s *search
	err := db.Read(ctx, func(q store.Querier) (err error) {
		s = nil
		old, err = asset.DrawnOver(ctx, q, time.Now().Add(-drawingGrace))
		var ids []uuid.UUID
		bytes, first := int64(0), time.Now().Unix()
		for _, d := range old {
			ids, bytes, first = append(ids, d.ID), bytes+d.Size+quota.AssetOverhead, min(first, d.StoredAt)
		}
		if err != nil || bytes < least {
			return err
		}
		// Assets never change, so only the later ones can name a drawing.
		s = newSearch(ids)
		s.found, err = store.All(ctx, q, store.One[uuid.UUID], `SELECT id FROM assets WHERE created_at >= $1 AND type <> $2`,
			first-int64(clockSlack.Seconds()), asset.Texture)
		if err != nil {
			return err
		}
		return markUsed(ctx, q, s)
	})
	if err != nil || s == nil {
		return err
	}
	for some := range slices.Chunk(old, verdictsPerCommit) {
		if err := db.Write(ctx, func(tx store.Tx) error { return settleDrawings(ctx, tx, some, s.unseen) }); err != nil {
			return err
		}
	}
	return nil
}

func settleDrawings(ctx context.Context, tx store.Tx, drawings []asset.Drawing, unused map[uuid.UUID]bool) (err error) {
	for _, d := range drawings {
		if unused[d.ID] {
			err = errors.Join(d.Delete(ctx, tx), quota.Refund(ctx, tx, d.ID))
		} else {
			err = d.Keep(ctx, tx)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
