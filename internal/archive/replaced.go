package archive

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/edition"
	"github.com/skerry-grid/skerry/internal/store"
)

// replacedFolder, in the data folder, has archives of what loads have replaced. Each may be the only
// copy of someone's work, so none is ever deleted but by the operator.
const replacedFolder = "replaced"

// KeepRegion saves a region that is about to be overwritten, without its assets, and returns the
// file's name. That is empty for a region that is as it was made.
func (s Service) KeepRegion(ctx context.Context, r atlas.Region) (name string, err error) {
	changes, err := store.Get(ctx, s.DB, func(q store.Querier) (int64, error) {
		looks, err := edition.Of(ctx, q, r.ID, edition.Looks)
		if err != nil || looks > 0 {
			return looks, err
		}
		return edition.Of(ctx, q, r.ID, edition.Land)
	})
	if err != nil || changes == 0 {
		return "", err
	}
	dir := filepath.Join(s.Dir, replacedFolder)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	name = filepath.Join(dir, fmt.Sprintf("%s %s.oar", label(r.Name), time.Now().UTC().Format("2006-01-02 150405.000")))
	return name, WriteFile(name, func(w io.Writer) error {
		_, err := s.SaveOAR(ctx, w, []atlas.Region{r}, SaveOptions{NoAssets: true})
		return err
	})
}

// Replaced says where KeepRegion's files are, and how much they come to.
func (s Service) Replaced() (dir string, files int, bytes int64) {
	dir = filepath.Join(s.Dir, replacedFolder)
	entries, _ := os.ReadDir(dir) // there is no folder until something is replaced
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files, bytes = files+1, bytes+info.Size()
		}
	}
	return dir, files, bytes
}
