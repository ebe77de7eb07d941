// Package grid opens a data folder with all the services that are stored in it. Every command
// starts here, whether or not a server is running on the folder.
package grid

import (
	"context"
	"errors"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/bucket"
	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/estate"
	"github.com/skerry-grid/skerry/internal/group"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/presence"
	"github.com/skerry-grid/skerry/internal/profile"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/upload"
)

// A Grid is an open data folder.
type Grid struct {
	DB        *store.DB
	Accounts  *account.Service
	Presence  *presence.Service
	Atlas     *atlas.Directory
	Estates   *estate.Store
	Assets    *asset.Store
	Inventory *inventory.Service
	Uploads   *upload.Service
	Profiles  *profile.Service
	Groups    *group.Service

	// Founder is the administrator, if this very Open set the folder up. The password is stored
	// nowhere, so the caller must show it before anything else can fail.
	Founder *account.Application
}

// Open opens a data folder, by the settings that it holds. A fresh grid gets an administrator and
// the region Home.
func Open(ctx context.Context, dir string) (*Grid, error) {
	settings, err := config.Load(dir)
	if err != nil {
		return nil, err
	}
	return OpenWith(ctx, dir, settings)
}

// OpenWith is Open with settings that the caller has.
func OpenWith(ctx context.Context, dir string, settings config.Config) (*Grid, error) {
	db, err := OpenDatabase(ctx, dir, settings)
	if err != nil {
		return nil, err
	}
	g := &Grid{DB: db, Presence: presence.NewService(db), Atlas: atlas.NewDirectory(db), Estates: estate.NewStore(db)}
	g.Assets, g.Inventory = asset.NewStore(db), inventory.NewService(db)
	g.Uploads, g.Profiles = upload.NewService(db, g.Assets), profile.NewService(db)
	g.Groups = group.NewService(db)
	g.Accounts = account.NewService(db, inventory.Furnish)
	if err := g.setUp(ctx); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return g, nil
}

// OpenDatabase opens what the settings name, and founds no grid in it.
func OpenDatabase(ctx context.Context, dir string, settings config.Config) (db *store.DB, err error) {
	var annex store.Annex
	if settings.Bucket != "" {
		if annex, err = bucket.Open(settings.Bucket, settings.BucketKeyID, settings.BucketSecret); err != nil {
			return nil, err
		}
	}
	if settings.Database != "" {
		db, err = store.OpenPostgres(ctx, settings.Database)
	} else {
		db, err = store.Open(ctx, dir)
	}
	if err == nil {
		db.SetAnnex(annex)
	}
	return db, err
}

// Close closes the folder.
func (g *Grid) Close() error { return g.DB.Close() }
