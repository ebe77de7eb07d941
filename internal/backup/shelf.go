package backup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/system"
)

const (
	nameLayout = "skerry-2006-01-02-150405" // in UTC
	// abandonedAfter is the age at which a draft is taken to be that of a crash.
	abandonedAfter = 24 * time.Hour
)

// A Shelf is a folder of dated backups. It leaves other files alone.
type Shelf struct {
	Dir  string
	Kept int
	// Mark is in the names of this grid's backups, where other grids may have theirs too.
	Mark string
	// Sparing is for a shelf on the grid's own disk. It then takes no more room than it leaves free.
	Sparing bool

	adding sync.Mutex
}

// A File is one backup on a shelf.
type File struct {
	Path  string
	Taken time.Time
	Size  int64 // bytes
}

func (f File) isWhole() bool { return !strings.HasSuffix(f.Path, partialSuffix) }

func (s *Shelf) nameEnding() string {
	if s.Mark == "" {
		return ".backup"
	}
	return "-" + s.Mark + ".backup"
}

// List returns the backups, oldest first.
func (s *Shelf) List() (files []File, err error) {
	entries, err := os.ReadDir(s.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		date, marked := strings.CutSuffix(strings.TrimSuffix(entry.Name(), partialSuffix), s.nameEnding())
		taken, undated := time.Parse(nameLayout, date)
		if info, gone := entry.Info(); marked && undated == nil && gone == nil {
			files = append(files, File{filepath.Join(s.Dir, entry.Name()), taken, info.Size()})
		}
	}
	return files, err
}

// HasWithin reports whether any backup is that recent. The last one may be from a clock that was wrong.
// It gives ErrPartial if none of the recent ones is whole.
func (s *Shelf) HasWithin(age time.Duration) (bool, error) {
	files, err := s.List()
	recent := slices.DeleteFunc(files, func(f File) bool { return time.Since(f.Taken).Abs() >= age })
	if len(recent) > 0 && !slices.ContainsFunc(recent, File.isWhole) {
		err = errors.Join(err, ErrPartial)
	}
	return len(recent) > 0, err
}

// Add writes a backup, and only then deletes the oldest beyond those that are kept.
func (s *Shelf) Add(ctx context.Context, db *store.DB) error {
	s.adding.Lock()
	defer s.adding.Unlock()
	if err := errors.Join(os.MkdirAll(s.Dir, 0o700), s.sweep()); err != nil {
		return err
	}
	if err := s.makeRoom(ctx, db); err != nil {
		return err
	}
	failure := Write(ctx, db, filepath.Join(s.Dir, time.Now().UTC().Format(nameLayout)+s.nameEnding()))
	if failure != nil && !errors.Is(failure, ErrPartial) {
		return failure
	}
	files, err := s.List()
	files = leastWantedFirst(files)
	return errors.Join(failure, err, remove(files[:max(len(files)-s.Kept, 0)]))
}

// leastWantedFirst takes a backup that is dated in the future to be older than the others: it was
// made before the clock was set back. It leaves out the last whole one if only partial ones follow it.
func leastWantedFirst(files []File) []File {
	if future := slices.IndexFunc(files, func(f File) bool { return f.Taken.After(time.Now()) }); future > 0 {
		files = slices.Concat(files[future:], files[:future])
	}
	lastWhole := len(files) - 1
	for lastWhole >= 0 && !files[lastWhole].isWhole() {
		lastWhole--
	}
	if lastWhole >= 0 && lastWhole < len(files)-1 {
		return slices.Concat(files[:lastWhole], files[lastWhole+1:])
	}
	return files
}

// makeRoom deletes old backups, but never the newest, until the next one will leave as much free as
// all of them take. It deletes none if that cannot be reached.
func (s *Shelf) makeRoom(ctx context.Context, db *store.DB) error {
	if !s.Sparing {
		return nil
	}
	next, sizeErr := db.Size(ctx)
	free, diskErr := system.FreeBytes(s.Dir)
	all, listErr := s.List()
	if err := errors.Join(sizeErr, diskErr, listErr); err != nil {
		return err
	}
	var taken int64
	for _, f := range all {
		taken += f.Size
	}
	files := leastWantedFirst(all)
	if len(files) > 0 && db.Annex() != nil { // whose assets are in a backup, but not in the database
		next = max(next, files[len(files)-1].Size)
	}
	spare := 0
	for ; taken+next > free-next; spare++ {
		if spare >= len(files)-1 {
			return fmt.Errorf("a backup of about %d MiB would leave the grid's disk too full: free some room, or set backup_folder to another disk", 1+next>>20)
		}
		taken, free = taken-files[spare].Size, free+files[spare].Size
	}
	return remove(files[:spare])
}

func remove(files []File) (err error) {
	for _, f := range files {
		err = errors.Join(err, os.Remove(f.Path))
	}
	return err
}

func (s *Shelf) sweep() error {
	entries, err := os.ReadDir(s.Dir)
	for _, entry := range entries {
		if info, gone := entry.Info(); gone == nil && strings.HasPrefix(entry.Name(), draftPrefix) && time.Since(info.ModTime()) > abandonedAfter {
			err = errors.Join(err, os.RemoveAll(filepath.Join(s.Dir, entry.Name())))
		}
	}
	return err
}
