// Package backup copies whole grids: to a file, from a file, and from one database to another.
//
// A backup is a SQLite database like a data folder's, with every asset's bytes in it, so later
// versions read it by the same migrations.
package backup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/store"
)

// passing are the tables that describe running servers, and not the grid.
var passing = []string{"presence", "machines", "leases", "machine_key", "checkpoints"}

// ErrPartial means that a backup was written without assets that the bucket has lost.
var ErrPartial = errors.New("the backup lacks assets that the bucket has lost, which skerry check lists")

const partialSuffix = ".partial"

// Write replaces the file at path only with a backup that is whole and on disk. One that gives
// ErrPartial is put beside it, since the earlier one may be all that is left of those assets.
func Write(ctx context.Context, db *store.DB, path string) error {
	return withDraft(ctx, filepath.Dir(path), nil, func(draft *store.DB, file string) error {
		draft.SetAnnex(db.Annex())
		err := store.Copy(ctx, db, draft, passing...)
		var lost []error
		if err == nil {
			lost, err = asset.Unshelve(ctx, draft)
		}
		if err = errors.Join(err, draft.Close()); err != nil {
			return err
		} else if len(lost) == 0 {
			return publish(file, path)
		}
		if err := publish(file, path+partialSuffix); err != nil {
			return err
		}
		return fmt.Errorf("%w. All the rest is in %s. Lost: %d, such as %w", ErrPartial, path+partialSuffix, len(lost), lost[0])
	})
}

// withDraft runs work on a scratch database in dir, which starts as a copy of source unless that is nil.
func withDraft(ctx context.Context, dir string, source io.Reader, work func(draft *store.DB, file string) error) (err error) {
	folder, err := os.MkdirTemp(dir, draftPrefix)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	file := filepath.Join(folder, store.FileName)
	if source != nil {
		if err := save(source, file); err != nil {
			return err
		}
	}
	draft, err := store.OpenDraft(ctx, folder)
	if err != nil {
		return err
	}
	defer func() { _ = draft.Close() }() // work closes one that it keeps
	return work(draft, file)
}

const draftPrefix = ".skerry-draft-"

func save(source io.Reader, path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, source)
	return errors.Join(err, file.Close())
}

func publish(draft, path string) error {
	file, err := os.OpenFile(draft, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := os.Rename(draft, path); err != nil {
		return err
	}
	if folder, err := os.Open(filepath.Dir(path)); err == nil {
		_, _ = folder.Sync(), folder.Close() // Windows cannot, and has no need to
	}
	return nil
}

// Restore fills an empty database from a backup, which it does not change. It works in scratchDir.
func Restore(ctx context.Context, path string, into *store.DB, scratchDir string) error {
	if log, absent := os.Stat(path + "-wal"); absent == nil && log.Size() > 0 {
		return fmt.Errorf("%s is a grid's own database, and lacks the latest changes, which are in %s: run backup on its folder", path, log.Name())
	}
	source, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }() // it was only read
	opened := false
	err = withDraft(ctx, scratchDir, source, func(draft *store.DB, _ string) error {
		if err := vet(ctx, draft); err != nil {
			return err
		}
		opened = true
		return Move(ctx, draft, into)
	})
	if err != nil && !opened {
		return fmt.Errorf("%s cannot be read as a backup: %w", path, err)
	}
	return err
}

func vet(ctx context.Context, draft *store.DB) error {
	damage, err := draft.Damage(ctx)
	if err != nil {
		return err
	} else if len(damage) > 0 {
		return errors.New(damage[0])
	}
	accounts, err := store.GetOne[int](ctx, draft, "SELECT count(*) FROM accounts")
	if err == nil && accounts == 0 {
		return errors.New("it holds no grid")
	}
	return err
}

// Move fills an empty database from one that no server is using.
func Move(ctx context.Context, from, to *store.DB) error {
	return store.Copy(ctx, from, to, passing...)
}
