package worldmap

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"fmt"
	"image"
	"net/http"
	"sync"

	"github.com/google/uuid"
	"golang.org/x/image/draw"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/presence"
)

// The patterns that a Map serves, since none can match a part of a name. Strangers see a private
// estate as a blank. Insiders, who are logged in here, see all.
const (
	StrangersPattern = "GET /{tile}"
	InsidersPattern  = "GET /map/{agent}/{proof}/{tile}"
)

// AddressFor returns what a viewer puts before the names of tiles.
func (m *Map) AddressFor(who agent.Session) string {
	return fmt.Sprintf("%s/map/%s/%s/", m.config.URL, who.ID, proofOf(who.SessionID))
}

// proofOf stands in for a session's id, since viewers write the map's address to their logs.
func proofOf(sessionID uuid.UUID) string {
	sum := sha256.Sum256(append([]byte("map"), sessionID[:]...))
	return hex.EncodeToString(sum[:16])
}

func (m *Map) isInsider(r *http.Request) (bool, error) {
	if r.PathValue("proof") == "" {
		return false, nil
	}
	at, err := m.config.Presence.Of(r.Context(), agent.ParseID(r.PathValue("agent")))
	if errors.Is(err, presence.ErrNotFound) {
		return false, nil
	}
	return err == nil && subtle.ConstantTimeCompare([]byte(r.PathValue("proof")), []byte(proofOf(at.SessionID))) == 1, err
}

func (m *Map) isHidden(ctx context.Context, regionID uuid.UUID, insider bool) (bool, error) {
	if insider || regionID == uuid.Nil {
		return false, nil
	}
	return m.config.Estates.IsPrivate(ctx, regionID)
}

var blankPicture = sync.OnceValue(func() []byte {
	picture := image.NewRGBA(image.Rect(0, 0, tileSide, tileSide))
	draw.Draw(picture, picture.Rect, unpictured, image.Point{}, draw.Src)
	return encodeJPEG(picture)
})
