package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/backup"
	"github.com/skerry-grid/skerry/internal/cluster"
	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/grid"
	"github.com/skerry-grid/skerry/internal/store"
)

type backupCommand struct {
	File string `arg:"" help:"The file to write."`
}

func (cmd *backupCommand) Run(ctx context.Context, c *console) error {
	return c.withGrid(ctx, func(g *grid.Grid) error {
		if err := c.prepareToWrite(ctx, g, cmd.File); err != nil {
			return err
		}
		if err := backup.Write(ctx, g.DB, cmd.File); errors.Is(err, backup.ErrPartial) {
			return err
		} else if err != nil {
			return fmt.Errorf("no backup was written, and any earlier %s is unharmed: %w", cmd.File, err)
		}
		_, err := fmt.Fprintf(c.out, "Wrote %s.\n", cmd.File)
		return err
	})
}

// needGrid comes before a command for which a new, empty grid would pass for the real one.
func (c *console) needGrid(ctx context.Context) error {
	settings, err := config.Load(c.dataDir)
	if err != nil {
		return err
	}
	none := fmt.Errorf("there is no grid in %s: name its folder with --data", c.dataDir)
	if settings.Database != "" {
		none = errors.New("there is no grid in the database that the settings name")
	} else if _, absent := os.Stat(filepath.Join(c.dataDir, store.FileName)); errors.Is(absent, os.ErrNotExist) {
		return none
	}
	db, err := grid.OpenDatabase(ctx, c.dataDir, settings)
	if err != nil {
		return err
	}
	if _, err = account.NewService(db, nil).Administrator(ctx); errors.Is(err, account.ErrNotFound) {
		err = none
	}
	return errors.Join(err, db.Close())
}

// prepareToWrite comes before a copy of the grid, or of a part of it, is written to a file.
func (c *console) prepareToWrite(ctx context.Context, g *grid.Grid, file string) error {
	if err := c.checkTarget(file); err != nil {
		return err
	}
	return c.checkpoint(ctx, g)
}

// checkTarget refuses a file that must not be replaced.
func (c *console) checkTarget(file string) error {
	target, absent := os.Lstat(file)
	if absent == nil && !target.Mode().IsRegular() { // a rename would replace it, and not write to it
		return fmt.Errorf("%s is a folder, link, pipe or device, and not a plain file: name the file to write", file)
	}
	for _, name := range []string{store.FileName, store.FileName + "-wal", store.FileName + "-shm", config.FileName} {
		if live, err := os.Stat(filepath.Join(c.dataDir, name)); absent == nil && err == nil && os.SameFile(target, live) {
			return fmt.Errorf("%s holds the grid's own database or settings", file)
		}
	}
	return nil
}

// checkpoint has the grid's running servers, if any, store all that they hold.
func (c *console) checkpoint(ctx context.Context, g *grid.Grid) error {
	return backup.Checkpoint(ctx, g.DB, func(ctx context.Context) (int, error) {
		if g.DB.Shared() {
			machines, err := cluster.New(g.DB).Others(ctx)
			return len(machines), err
		}
		lock, err := grid.Lock(c.dataDir)
		if errors.Is(err, grid.ErrServed) {
			return 1, nil
		} else if err != nil {
			return 0, err
		}
		return 0, lock.Close()
	})
}

// withStoppedGrid runs work on the data folder's database, with servers kept off the folder.
func (c *console) withStoppedGrid(ctx context.Context, work func(*store.DB) error) error {
	settings, err := config.Load(c.dataDir)
	if err != nil {
		return err
	}
	lock, err := grid.Lock(c.dataDir)
	if errors.Is(err, grid.ErrServed) {
		return fmt.Errorf("stop the server that is running on %s first", c.dataDir)
	} else if err != nil {
		return err
	}
	db, err := grid.OpenDatabase(ctx, c.dataDir, settings)
	if err == nil {
		err = errors.Join(work(db), db.Close())
	}
	return errors.Join(err, lock.Close())
}

type restoreCommand struct {
	File string `arg:"" help:"A file that backup wrote."`
}

func (cmd *restoreCommand) Run(ctx context.Context, c *console) error {
	if source, err := os.Stat(cmd.File); err == nil && source.IsDir() {
		return fmt.Errorf("%s is a folder: name one file that backup wrote", cmd.File)
	}
	return c.withStoppedGrid(ctx, func(db *store.DB) error {
		err := backup.Restore(ctx, cmd.File, db, c.dataDir)
		if errors.Is(err, store.ErrNotEmpty) && db.Shared() {
			return errors.New("the database that the settings name has a grid already, which is never overwritten: name an empty one")
		} else if errors.Is(err, store.ErrNotEmpty) {
			return fmt.Errorf("%s has a grid already, which is never overwritten: restore with --data naming a new folder", c.dataDir)
		} else if err == nil {
			_, err = fmt.Fprintf(c.out, "Restored the grid in %s.\n", c.dataDir)
		}
		return err
	})
}

type moveCommand struct {
	Database string `arg:"" help:"The URL of an empty PostgreSQL database."`
}

func (cmd *moveCommand) Run(ctx context.Context, c *console) error {
	return c.withStoppedGrid(ctx, func(db *store.DB) error {
		if db.Shared() {
			return errors.New("this grid is on PostgreSQL already: move it with backup and restore")
		}
		target, err := store.OpenPostgres(ctx, cmd.Database)
		if err != nil {
			return err
		}
		if err := errors.Join(backup.Move(ctx, db, target), target.Close()); err != nil {
			return fmt.Errorf("nothing was moved to that database: %w", err)
		}
		if err := config.SetDatabase(c.dataDir, cmd.Database); err != nil {
			return fmt.Errorf("the grid was copied, but you must add the database to %s yourself: %w", config.FileName, err)
		}
		_, err = fmt.Fprintf(c.out, "The grid is on PostgreSQL, as %s now says. %s is no longer used.\n", config.FileName, filepath.Join(c.dataDir, store.FileName))
		if settings, unread := config.Load(c.dataDir); unread == nil && settings.BackupHours == 0 {
			fmt.Fprintln(c.out, "It has no scheduled backups there until you set backup_hours = 24 on one machine.")
		}
		return err
	})
}
