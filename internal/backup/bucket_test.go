package backup_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/audit"
	"github.com/skerry-grid/skerry/internal/backup"
	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/reach/reachtest"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/store/storetest"
	"github.com/skerry-grid/skerry/internal/verify"
)

// startSeaweed runs an S3 server with an empty bucket, and returns the settings that use it.
func startSeaweed(t *testing.T) (settings config.Config, client *minio.Client, stop func()) {
	if _, err := exec.LookPath("weed"); err != nil {
		t.Skip("needs weed, the SeaweedFS server")
	}
	dir, port := t.TempDir(), reachtest.FreePort(t)
	verify.OK(t, os.WriteFile(filepath.Join(dir, "s3.json"),
		[]byte(`{"identities": [{"name": "grid", "credentials": [{"accessKey": "id", "secretKey": "secret"}], "actions": ["Admin"]}]}`), 0o600))
	weed := exec.CommandContext(t.Context(), "weed", "server", "-ip=127.0.0.1", "-dir=.", "-master.telemetry=false", "-master.volumeSizeLimitMB=16",
		"-volume.max=20", "-volume.minFreeSpace=0", "-s3", "-s3.config=s3.json", "-s3.port.iceberg=0", "-s3.localSocket=s3.sock", "-filer.localSocket=filer.sock")
	for i, part := range []string{"s3", "master", "volume", "filer"} {
		weed.Args = append(weed.Args, fmt.Sprintf("-%s.port=%d", part, port+2*i), fmt.Sprintf("-%s.port.grpc=%d", part, port+2*i+1))
	}
	weed.Dir = dir
	verify.OK(t, weed.Start())
	stop = func() {
		_, _ = weed.Process.Kill(), weed.Wait() // it may have been stopped already
	}
	t.Cleanup(stop)

	host := fmt.Sprint("127.0.0.1:", port)
	client, err := minio.New(host, &minio.Options{Creds: credentials.NewStaticV4("id", "secret", ""), MaxRetries: 1})
	verify.OK(t, err)
	for began := time.Now(); client.MakeBucket(t.Context(), "grid", minio.MakeBucketOptions{}) != nil; time.Sleep(200 * time.Millisecond) {
		if time.Since(began) > 2*time.Minute {
			t.Fatal("SeaweedFS did not start")
		}
	}
	return config.Config{Database: storetest.Address(t), Bucket: "http://" + host + "/grid/assets", BucketKeyID: "id", BucketSecret: "secret"}, client, stop
}

func TestAssetsLiveInABucketAndComeAlongInABackup(t *testing.T) {
	settings, client, stop := startSeaweed(t)
	ctx, g, path := t.Context(), open(t, settings), filepath.Join(t.TempDir(), "grid.backup")
	holds := func(db *store.DB, id uuid.UUID, data []byte) {
		t.Helper()
		if a, err := asset.NewStore(db).Get(ctx, id); err != nil || !bytes.Equal(a.Data, data) {
			t.Errorf("%d bytes were read, of %d: %v", len(a.Data), len(data), err)
		}
	}
	inBucket := func() (count int) {
		for object := range client.ListObjectsIter(ctx, "grid", minio.ListObjectsOptions{Prefix: "assets/"}) {
			verify.OK(t, object.Err)
			count++
		}
		return count
	}
	large, data := upload(t, g, 300_000)
	upload(t, g, 100)
	verify.OK(t, g.Assets.Put(ctx, asset.Asset{ID: uuid.New(), Type: asset.Sound, Data: data[1:]})) // which nothing names
	if moved, err := asset.Shelve(ctx, g.DB); err != nil || moved != 2 || inBucket() != 2 {
		t.Fatalf("%d were moved, and %d are there: %v", moved, inBucket(), err)
	}
	holds(g.DB, large.AssetID, data)

	for range 2 {
		cases, err := audit.Unused(ctx, g.DB)
		verify.OK(t, err)
		verify.OK(t, audit.Collect(ctx, g.DB, cases))
		verify.OK(t, g.DB.Exec(ctx, "UPDATE asset_quarantine SET since = 0"))
	}
	if inBucket() != 1 {
		t.Errorf("%d are left in the bucket after the collection", inBucket())
	}

	verify.OK(t, backup.Write(ctx, g.DB, path))
	for object := range client.ListObjectsIter(ctx, "grid", minio.ListObjectsOptions{Prefix: "assets/"}) {
		verify.OK(t, client.RemoveObject(ctx, "grid", object.Key, minio.RemoveObjectOptions{}))
	}
	if err := backup.Write(ctx, g.DB, path); !errors.Is(err, backup.ErrPartial) {
		t.Error("a bucket that has lost an asset gave", err)
	}
	stop()
	if err := backup.Write(ctx, g.DB, path); err == nil || errors.Is(err, backup.ErrPartial) {
		t.Error("a bucket that is down gave", err)
	}
	restored := storetest.Open(t)
	verify.OK(t, backup.Restore(ctx, path, restored, t.TempDir()))
	holds(restored, large.AssetID, data)

	late, data := upload(t, g, 300_000)
	if _, err := asset.Shelve(ctx, g.DB); err == nil {
		t.Error("a bucket that is down took an asset")
	}
	holds(g.DB, late.AssetID, data)
}
