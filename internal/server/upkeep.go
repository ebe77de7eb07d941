package server

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/google/uuid"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/audit"
	"github.com/skerry-grid/skerry/internal/backup"
	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/host"
)

const (
	checkpointInterval = time.Second
	catchUpInterval    = 2 * time.Second
	shelvingInterval   = 10 * time.Second
	sweepInterval      = time.Hour
	// sweptBytes of old drawings are worth a search of the database.
	sweptBytes = 64 << 20
	// scheduleInterval is also how soon a failed backup is tried again.
	scheduleInterval = 10 * time.Minute
)

// addUpkeep plugs in backups, the deleting of old drawings, and the moving of assets to a bucket.
func (s *Server) addUpkeep() {
	db, with := s.Grid.DB, promauto.With(s.registry)
	s.every(checkpointInterval, "regions cannot be saved for a backup", func(ctx context.Context) error {
		return backup.Answer(ctx, db, s.cluster.Self.ID, s.Host.SaveAll)
	})
	s.every(catchUpInterval, "logouts cannot be stored", s.Grid.Presence.CatchUp)
	s.every(host.ReviewInterval, "regions cannot learn of new administrators, or of their removal", s.Host.Review)
	s.every(sweepInterval, "old drawings cannot be deleted", func(ctx context.Context) error { return audit.SweepDrawings(ctx, db, sweptBytes) })
	if db.Annex() != nil {
		s.every(shelvingInterval, "assets stay in the database, since the bucket does not take them", func(ctx context.Context) error {
			_, err := asset.Shelve(ctx, db)
			return err
		})
	}
	failures := with.NewCounter(prometheus.CounterOpts{Name: "skerry_backup_failures_total", Help: "Scheduled backups that failed."})
	if s.config.BackupHours > 0 {
		started := time.Now()
		s.every(scheduleInterval, "the scheduled backup cannot be made", func(ctx context.Context) error {
			if time.Since(started) < scheduleInterval { // when regions wake, and everyone logs in again
				return nil
			}
			err := s.backUpIfDue(ctx)
			if err != nil && ctx.Err() == nil {
				failures.Inc()
			}
			return err
		})
	}
}

// backupShelf has a mark if other grids may share its folder. That is made of the data folder's path,
// which a copy elsewhere does not have, and the founder, since containers give every grid the same path.
func (s *Server) backupShelf(ctx context.Context) (*backup.Shelf, error) {
	folder := s.config.BackupFolder
	shelf := &backup.Shelf{Dir: config.InFolder(s.dataDir, folder), Kept: s.config.BackupsKept, Sparing: folder == config.Default().BackupFolder}
	if liesWithin(s.dataDir, folder) {
		return shelf, nil
	}
	founder, accountErr := s.Grid.Accounts.Administrator(ctx)
	path, pathErr := filepath.Abs(s.dataDir)
	shelf.Mark = uuid.NewSHA1(founder.ID, []byte(path)).String()[:8]
	return shelf, errors.Join(accountErr, pathErr)
}

// liesWithin reports whether a path stays in dir, links and all. It need not exist yet.
func liesWithin(dir, path string) bool {
	file, err := os.OpenInRoot(dir, path)
	if err == nil {
		_ = file.Close() // it was only opened
	}
	return filepath.IsLocal(path) && (err == nil || errors.Is(err, fs.ErrNotExist))
}

func (s *Server) backUpIfDue(ctx context.Context) error {
	recent, err := s.Backups.HasWithin(time.Duration(s.config.BackupHours) * time.Hour)
	if err != nil || recent {
		return err
	}
	return s.BackUp(ctx)
}

// BackUp adds a backup to the grid's own folder of them.
func (s *Server) BackUp(ctx context.Context) error {
	if err := s.checkpoint(ctx); err != nil {
		return err
	}
	return s.Backups.Add(ctx, s.Grid.DB)
}

// checkpoint has every machine store what its regions hold.
func (s *Server) checkpoint(ctx context.Context) error {
	return backup.Checkpoint(ctx, s.Grid.DB, func(ctx context.Context) (int, error) {
		others, err := s.cluster.Others(ctx)
		return 1 + len(others), err
	})
}
