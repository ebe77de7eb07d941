package worldmap

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"log/slog"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
	"golang.org/x/image/draw"

	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/store"
)

const (
	// maxZoom is the farthest of a viewer's zooms. Each shows twice as many cells a side as the last.
	maxZoom = 8
	// A tile is served as it is for tileLife, so that requests cannot keep the server busy. When
	// maxTiles are held, all are dropped.
	tileLife, maxTiles = 10 * time.Second, 256
)

// unpictured is the colour of a region whose picture is missing or hidden.
var unpictured = image.NewUniform(color.RGBA{0x5c, 0x7a, 0x4a, 0xff})

// A tileKey names a tile by its zoom and its south-west cell.
type tileKey struct {
	zoom    int
	cell    atlas.Cell
	insider bool
}

// A tile is made once, for all who ask meanwhile.
type tile struct {
	asked time.Time
	made  chan struct{}
	sheet
	err error
}

// A sheet is a picture as it is served.
type sheet struct {
	jpeg  []byte // nil where there is no region
	hides bool   // a private estate
}

// ServeHTTP serves tiles as /map-ZOOM-X-Y-objects.jpg, and whole regions as /map-region-ID.jpg. It
// answers 404 to all else, and for the open sea.
func (m *Map) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("tile")
	picture, err := m.pictureAt(r.Context(), name, false)
	if picture.hides && err == nil { // only then is the login worth a query
		var insider bool
		if insider, err = m.isInsider(r); insider {
			picture, err = m.pictureAt(r.Context(), name, true)
		}
	}
	switch {
	case picture.jpeg == nil && (err == nil || errors.Is(err, atlas.ErrNotFound) || r.Context().Err() != nil):
		http.NotFound(w, r)
	case err != nil:
		slog.Error("a picture for the map cannot be made", "name", name, "error", err)
		http.Error(w, "The map cannot be read.", http.StatusInternalServerError)
	default:
		w.Header().Set("Cache-Control", "max-age=60")
		w.Header().Set("Content-Type", "image/jpeg")
		w.Header().Set("Content-Length", strconv.Itoa(len(picture.jpeg)))
		_, _ = w.Write(picture.jpeg) // fails only if the caller has gone
	}
}

func (m *Map) pictureAt(ctx context.Context, name string, insider bool) (sheet, error) {
	key := tileKey{insider: insider}
	if _, err := fmt.Sscanf(name, "map-%d-%d-%d-objects.jpg", &key.zoom, &key.cell.X, &key.cell.Y); err == nil && key.exists() {
		t := m.tile(ctx, key)
		return t.sheet, t.err
	}
	if id, err := uuid.Parse(strings.TrimSuffix(strings.TrimPrefix(name, "map-region-"), ".jpg")); err == nil {
		if _, err := m.config.Atlas.ByID(ctx, id); err != nil {
			return sheet{}, err
		}
		if hidden, err := m.isHidden(ctx, id, insider); err != nil {
			return sheet{}, err
		} else if hidden {
			return sheet{blankPicture(), true}, nil
		}
		p, err := m.readPicture(ctx, id, paintPatience)
		return sheet{jpeg: p.whole}, err
	}
	return sheet{}, nil
}

func (k tileKey) exists() bool {
	return k.zoom >= 1 && k.zoom <= maxZoom && max(k.cell.X, k.cell.Y) <= atlas.MaxCell && (k.cell.X|k.cell.Y)%(1<<(k.zoom-1)) == 0
}

func (m *Map) tile(ctx context.Context, key tileKey) *tile {
	m.tiles.Lock()
	t := m.tiles.byKey[key]
	stale := t == nil || time.Since(t.asked) >= tileLife
	if stale {
		if len(m.tiles.byKey) >= maxTiles {
			clear(m.tiles.byKey)
		}
		t = &tile{asked: time.Now(), made: make(chan struct{})}
		m.tiles.byKey[key] = t
	}
	m.tiles.Unlock()
	if stale {
		func() {
			defer close(t.made)
			t.sheet, t.err = m.compose(context.WithoutCancel(ctx), key)
		}()
	}
	<-t.made
	return t
}

func (m *Map) compose(ctx context.Context, key tileKey) (sheet, error) {
	side := 1 << (key.zoom - 1)
	entries, err := m.Within(ctx, key.cell, atlas.Cell{X: key.cell.X + uint32(side) - 1, Y: key.cell.Y + uint32(side) - 1})
	if err != nil || len(entries) == 0 {
		return sheet{}, err
	}
	if err := m.refresh(ctx, paintPatience, entries...); err != nil {
		return sheet{}, err
	}
	m.composing <- struct{}{}
	defer func() { <-m.composing }()

	picture := image.NewRGBA(image.Rect(0, 0, tileSide, tileSide))
	draw.Draw(picture, picture.Rect, image.NewUniform(openSea), image.Point{}, draw.Src)
	area := Entry{Cell: key.cell, Size: uint32(side) * atlas.CellSize}.cells()
	hides := false
	for _, e := range entries {
		var foreign image.Image
		if e.Picture != nil {
			foreign = e.Picture(ctx)
		}
		hidden, err := m.isHidden(ctx, e.Region, key.insider)
		if err != nil {
			return sheet{}, err
		}
		hides = hides || hidden
		covered := e.cells().Intersect(area)
		for i := range covered.Dx() * covered.Dy() {
			cell := covered.Min.Add(image.Pt(i%covered.Dx(), i/covered.Dx()))
			to, inRegion := placeOf(cell.Sub(area.Min), side, picture.Rect), cell.Sub(e.cells().Min)
			if hidden {
				draw.Draw(picture, to, unpictured, image.Point{}, draw.Src)
			} else if foreign != nil {
				scale(picture, to, foreign, placeOf(inRegion, e.cells().Dx(), foreign.Bounds()))
			} else if err := m.drawCell(ctx, picture, to, e.Region, inRegion); err != nil {
				return sheet{}, err
			}
		}
	}
	return sheet{encodeJPEG(picture), hides}, nil
}

func (m *Map) drawCell(ctx context.Context, dst *image.RGBA, to image.Rectangle, regionID uuid.UUID, cell image.Point) error {
	column, small := "tile", to.Dx() <= thumbnailSide
	if small {
		column = "thumbnail"
	}
	data, err := store.Get(ctx, m.config.DB, func(q store.Querier) (data []byte, err error) {
		err = q.QueryRowContext(ctx, `SELECT `+column+` FROM map_cells WHERE region_id = $1 AND x = $2 AND y = $3`, regionID, cell.X, cell.Y).Scan(&data)
		return data, err
	})
	if errors.Is(err, sql.ErrNoRows) {
		draw.Draw(dst, to, unpictured, image.Point{}, draw.Src)
		return nil
	}
	var src image.Image = &image.RGBA{Pix: data, Stride: 4 * thumbnailSide, Rect: image.Rect(0, 0, thumbnailSide, thumbnailSide)}
	if err == nil && !small {
		src, err = jpeg.Decode(bytes.NewReader(data))
	}
	if err == nil {
		scale(dst, to, src, src.Bounds())
	}
	return err
}
