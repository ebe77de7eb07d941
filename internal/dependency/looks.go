package dependency

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"database/sql"
	"errors"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region/prim"
)

// OfTextureEntry lists the textures of an avatar's appearance.
func OfTextureEntry(entry []byte) (needs []Need) {
	faces, _ := prim.TextureEntry(entry).Faces() // the textures come first, and are all that counts
	for _, face := range faces {
		needs = append(needs, Need{ID: face.Texture})
	}
	return needs
}

// ofLooks lists the textures of an appearance that a script saved as a notecard, where they are in base64.
func ofLooks(text string) []Need {
	if !strings.Contains(text, "te8") {
		return nil
	}
	looks, _ := llsd.Parse([]byte(text)) // any other text has none
	return OfTextureEntry(llsd.AsMap(looks).Binary("te8"))
}

// Aliases is the grid's secret, by which a saved appearance names its attachments. An object's own
// id must not be in a notecard, since other grids fetch assets by id alone.
type Aliases []byte

// ReadAliases gives none for a grid that has never run.
func ReadAliases(ctx context.Context, q store.Querier) (Aliases, error) {
	secret, err := store.One[[]byte](q.QueryRowContext(ctx, `SELECT secret FROM script_secret`))
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return secret, err
}

// Asset is the id that an alias stands for.
func (secret Aliases) Asset(alias uuid.UUID) uuid.UUID {
	return uuid.NewHash(hmac.New(sha256.New, secret), alias, nil, 5)
}
