package backup_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/audit"
	"github.com/skerry-grid/skerry/internal/backup"
	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/verify"
)

type annex map[string][]byte

func (a annex) Get(_ context.Context, key string) ([]byte, error) {
	if data, found := a[key]; found {
		return data, nil
	}
	return nil, fs.ErrNotExist
}

func (a annex) Put(_ context.Context, key string, data []byte) error {
	a[key] = data
	return nil
}

func (a annex) Delete(_ context.Context, key string) error {
	delete(a, key)
	return nil
}

func TestBackupsGoOnWithoutALostAssetAndSpareTheLastWholeOne(t *testing.T) {
	for name, harm := range map[string]func(annex, string){
		"lost":    func(a annex, key string) { delete(a, key) },
		"damaged": func(a annex, key string) { a[key] = a[key][1:] },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ctx, g, bucket, shelf := t.Context(), open(t, config.Config{}), annex{}, &backup.Shelf{Dir: t.TempDir(), Kept: 1}
				g.DB.SetAnnex(bucket)
				nextDay := func(outcome error, want ...string) []backup.File {
					t.Helper()
					time.Sleep(24 * time.Hour)
					verify.Must(asset.Shelve(ctx, g.DB))(t)
					addErr := shelf.Add(ctx, g.DB)
					if recent, err := shelf.HasWithin(24 * time.Hour); !recent || !errors.Is(addErr, outcome) || !errors.Is(err, outcome) {
						t.Errorf("adding gave %v; there is a recent backup: %v, %v", addErr, recent, err)
					}
					files := verify.Must(shelf.List())(t)
					var names []string
					for _, f := range files {
						names = append(names, filepath.Base(f.Path))
					}
					verify.Equal(t, "the backups", fmt.Sprint(names), fmt.Sprint(want))
					return files
				}
				upload(t, g, 10_000)
				nextDay(nil, "skerry-2000-01-02-000000.backup")
				sound := maps.Clone(bucket)
				for key := range sound {
					harm(bucket, key)
				}
				later, data := upload(t, g, 10_000)
				nextDay(backup.ErrPartial, "skerry-2000-01-02-000000.backup", "skerry-2000-01-03-000000.backup.partial")
				files := nextDay(backup.ErrPartial, "skerry-2000-01-02-000000.backup", "skerry-2000-01-04-000000.backup.partial")

				restored := verify.Must(store.Open(ctx, t.TempDir()))(t)
				defer func() { verify.OK(t, restored.Close()) }()
				verify.OK(t, backup.Restore(ctx, files[1].Path, restored, t.TempDir()))
				verify.Equal(t, "the later upload is whole", bytes.Equal(verify.Must(asset.NewStore(restored).Get(ctx, later.AssetID))(t).Data, data), true)
				report := verify.Must(audit.Check(ctx, restored, func(string, int) func() { return func() {} }))(t)
				verify.Equal(t, "faults", len(report.Faults), 1)
				if err := backup.Write(ctx, restored, filepath.Join(t.TempDir(), "again")); !errors.Is(err, backup.ErrPartial) {
					t.Error("a backup of the restored grid, which has no bucket, gave", err)
				}

				maps.Copy(bucket, sound)
				nextDay(nil, "skerry-2000-01-05-000000.backup")
			})
		})
	}
}
