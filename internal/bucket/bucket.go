// Package bucket keeps bytes in a store that speaks S3.
package bucket

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/skerry-grid/skerry/internal/asset"
)

// A Bucket is safe for concurrent use.
type Bucket struct {
	client       *minio.Client
	name, folder string
}

// Open takes an address such as "https://host/bucket/folder", and connects only when it is used.
func Open(address, keyID, secret string) (*Bucket, error) {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "https" && u.Scheme != "http" || strings.Trim(u.Path, "/") == "" {
		return nil, errors.New("the bucket setting is not an address such as https://s3.example/bucket")
	}
	b := &Bucket{}
	b.name, b.folder, _ = strings.Cut(strings.Trim(u.Path, "/"), "/")
	b.client, err = minio.New(u.Host, &minio.Options{
		Creds: credentials.NewStaticV4(keyID, secret, ""), Secure: u.Scheme == "https", MaxRetries: 3,
	})
	return b, err
}

// Get returns all that is under a key, unless that is more than any asset has.
func (b *Bucket) Get(ctx context.Context, key string) ([]byte, error) {
	object, err := b.client.GetObject(ctx, b.name, path.Join(b.folder, key), minio.GetObjectOptions{})
	if err != nil {
		return nil, err
	}
	defer func() { _ = object.Close() }() // it was only read
	data, err := io.ReadAll(http.MaxBytesReader(nil, object, asset.MaxSize))
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		return nil, fmt.Errorf("it has over %d MiB, which no asset has", asset.MaxSize>>20)
	} else if minio.ToErrorResponse(err).Code == minio.NoSuchKey {
		return nil, fs.ErrNotExist
	}
	return data, err
}

// Put returns once the store has the bytes, and has checked them.
func (b *Bucket) Put(ctx context.Context, key string, data []byte) error {
	_, err := b.client.PutObject(ctx, b.name, path.Join(b.folder, key), bytes.NewReader(data), int64(len(data)),
		minio.PutObjectOptions{SendContentMd5: true, DisableMultipart: true})
	return err
}

// Delete does nothing if there is no such key.
func (b *Bucket) Delete(ctx context.Context, key string) error {
	return b.client.RemoveObject(ctx, b.name, path.Join(b.folder, key), minio.RemoveObjectOptions{})
}
