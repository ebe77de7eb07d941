package worldmap

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"image"
	"image/jpeg"
	"log/slog"
	"sync"
	"time"

	"github.com/google/uuid"
	"golang.org/x/image/draw"

	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/contain"
	"github.com/skerry-grid/skerry/internal/edition"
	"github.com/skerry-grid/skerry/internal/store"
)

const (
	// maxOrders may wait for the painter. One beyond that is dropped, and made again by a later request.
	maxOrders = 1024
	// After a region is drawn it rests for leastRest, or restFactor times as long as that took.
	leastRest, restFactor = 10 * time.Second, 50
	// paintPatience is how long a request waits for drawing before it takes what there is.
	paintPatience = 5 * time.Second
	thumbnailSide = 32
)

// orders are the regions that wait to be drawn.
type orders struct {
	queue chan uuid.UUID

	mu   sync.Mutex
	done map[uuid.UUID]chan struct{}
}

// place returns a channel that is closed once the region is drawn, or nil if the queue is full.
func (o *orders) place(regionID uuid.UUID) <-chan struct{} {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.done[regionID] == nil && len(o.done) < maxOrders {
		o.done[regionID] = make(chan struct{})
		o.queue <- regionID
	}
	return o.done[regionID]
}

func (o *orders) finish(regionID uuid.UUID) {
	o.mu.Lock()
	defer o.mu.Unlock()
	close(o.done[regionID])
	delete(o.done, regionID)
}

// Paint draws the regions that someone looks at, one at a time, until ctx ends.
func (m *Map) Paint(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case id := <-m.orders.queue:
			if err := contain.Call(func() error { return m.redraw(ctx, id) }); err != nil && ctx.Err() == nil {
				slog.Error("a region cannot be drawn for the map", "region", id, "error", err)
			}
			m.orders.finish(id)
		}
	}
}

// refresh has regions drawn whose pictures are missing or out of date, and waits a while for them.
func (m *Map) refresh(ctx context.Context, patience time.Duration, entries ...Entry) error {
	var pending []<-chan struct{}
	err := m.config.DB.Read(ctx, func(q store.Querier) error {
		for _, e := range entries {
			if due, err := isDue(ctx, q, e.Region); err != nil {
				return err
			} else if due {
				pending = append(pending, m.orders.place(e.Region))
			}
		}
		return nil
	})
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for _, done := range pending {
		select {
		case <-done:
		case <-ctx.Done():
		}
	}
	return err
}

func isDue(ctx context.Context, q store.Querier, regionID uuid.UUID) (bool, error) {
	if regionID == uuid.Nil {
		return false, nil
	}
	var drawn, restUntil int64
	err := q.QueryRowContext(ctx, `SELECT edition, rest_until FROM map_pictures WHERE region_id = $1`, regionID).Scan(&drawn, &restUntil)
	if errors.Is(err, sql.ErrNoRows) {
		return true, nil
	} else if err != nil || time.Now().Unix() < restUntil {
		return false, err
	}
	current, err := edition.Of(ctx, q, regionID, edition.Looks)
	return current != drawn, err
}

type paintedCell struct {
	image.Point
	tile, thumbnail []byte
}

func (m *Map) redraw(ctx context.Context, regionID uuid.UUID) error {
	began := time.Now()
	info, err := m.config.Atlas.ByID(ctx, regionID)
	if err != nil {
		return err
	}
	looks, err := store.Get(ctx, m.config.DB, func(q store.Querier) (int64, error) { return edition.Of(ctx, q, regionID, edition.Looks) })
	if err != nil {
		return err
	}
	s, err := m.survey(ctx, info)
	if err != nil {
		return err
	}
	cells, whole := s.paintAll(ctx)
	restUntil := time.Now().Add(max(leastRest, restFactor*time.Since(began)))
	return m.config.DB.Write(ctx, func(tx store.Tx) error {
		for _, c := range cells {
			if _, err := tx.ExecContext(ctx, `
				INSERT INTO map_cells (region_id, x, y, tile, thumbnail) VALUES ($1, $2, $3, $4, $5)
				ON CONFLICT (region_id, x, y) DO UPDATE SET tile = $4, thumbnail = $5`, regionID, c.X, c.Y, c.tile, c.thumbnail); err != nil {
				return err
			}
		}
		_, err := tx.ExecContext(ctx, `
			INSERT INTO map_pictures (region_id, edition, rest_until, whole, texture_id, texture_at) VALUES ($1, $2, $3, $4, $5, 0)
			ON CONFLICT (region_id) DO UPDATE SET edition = $2, rest_until = $3, whole = $4`,
			regionID, looks, restUntil.Unix(), encodeJPEG(whole), uuid.Nil)
		return err
	})
}

func (s *scenery) paintAll(ctx context.Context) (cells []paintedCell, whole *image.RGBA) {
	side, c := s.ground.Size()/atlas.CellSize, new(canvas)
	whole = image.NewRGBA(image.Rect(0, 0, tileSide, tileSide))
	for i := 0; i < side*side && ctx.Err() == nil; i++ {
		cell := image.Pt(i%side, i/side)
		picture, thumbnail := s.paint(cell, c), image.NewRGBA(image.Rect(0, 0, thumbnailSide, thumbnailSide))
		scale(thumbnail, thumbnail.Rect, picture, picture.Rect)
		scale(whole, placeOf(cell, side, whole.Rect), picture, picture.Rect)
		cells = append(cells, paintedCell{cell, encodeJPEG(picture), thumbnail.Pix})
	}
	return cells, whole
}

// placeOf is where a cell lies in a picture, with north up, of so many cells a side.
func placeOf(cell image.Point, side int, in image.Rectangle) image.Rectangle {
	return image.Rect(cell.X*in.Dx()/side, (side-1-cell.Y)*in.Dy()/side, (cell.X+1)*in.Dx()/side, (side-cell.Y)*in.Dy()/side).Add(in.Min)
}

func scale(dst *image.RGBA, to image.Rectangle, src image.Image, from image.Rectangle) {
	if to.Size() == from.Size() {
		draw.Draw(dst, to, src, from.Min, draw.Src)
	} else {
		draw.BiLinear.Scale(dst, to, src, from, draw.Src, nil)
	}
}

func encodeJPEG(picture image.Image) []byte {
	var file bytes.Buffer
	_ = jpeg.Encode(&file, picture, &jpeg.Options{Quality: 90}) // writing to memory cannot fail
	return file.Bytes()
}
