package asset

import (
	"bytes"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/content"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/store/storetest"
	"github.com/skerry-grid/skerry/internal/verify"
)

func storedBlobs(t *testing.T, db *store.DB) (count, size int) {
	verify.OK(t, db.Read(t.Context(), func(q store.Querier) error {
		return q.QueryRowContext(t.Context(), `SELECT count(*), sum(length(data)) FROM asset_blobs`).Scan(&count, &size)
	}))
	return count, size
}

func TestEqualBytesAreStoredOnceAndCompressed(t *testing.T) {
	s, text := NewStore(storetest.Open(t)), bytes.Repeat([]byte("all work and no play "), 1000)
	for _, data := range [][]byte{text, text, nil, []byte("0012")} {
		a := Asset{ID: uuid.New(), Type: Notecard, Name: "n", CreatorID: uuid.New(), Data: data}
		verify.OK(t, s.Put(t.Context(), a))
		verify.OK(t, s.Put(t.Context(), a))
		if got, err := s.Get(t.Context(), a.ID); err != nil || !bytes.Equal(got.Data, data) || got.CreatorID != a.CreatorID {
			t.Errorf("got %.20q, error %v", got.Data, err)
		}
		if _, err := s.GetPublic(t.Context(), a.ID); !errors.Is(err, ErrNotFound) {
			t.Errorf("a notecard is public: %v", err)
		}
	}
	if count, size := storedBlobs(t, s.db); count != 3 || size > 200 {
		t.Errorf("%d blobs of %d bytes", count, size)
	}
}

func TestAnIDNeverChangesItsBytes(t *testing.T) {
	s, id := NewStore(storetest.Open(t)), uuid.New()
	verify.OK(t, s.Put(t.Context(), Asset{ID: id, Type: Script, Data: []byte("a")}))
	for i, err := range []error{
		s.Put(t.Context(), Asset{ID: id, Type: Script, Data: []byte("b")}),
		s.Put(t.Context(), Asset{ID: id, Type: Texture, Data: []byte("a")}),
		s.Put(t.Context(), Asset{ID: content.Plywood, Type: Texture, Data: []byte("a")}),
		s.PutBake(t.Context(), uuid.New(), id, []byte("a")),
	} {
		if !errors.Is(err, ErrConflict) {
			t.Errorf("case %d: error %v", i, err)
		}
	}
}

func TestOnlyWornBakesLast(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, ann := NewStore(storetest.Open(t)), uuid.New()
		bake := func(owner uuid.UUID) uuid.UUID {
			id := uuid.New()
			time.Sleep(time.Second)
			verify.OK(t, s.PutBake(t.Context(), owner, id, id[:]))
			return id
		}
		worn := bake(ann)
		verify.OK(t, s.db.Write(t.Context(), func(tx store.Tx) error { return WearBakes(t.Context(), tx, ann, []uuid.UUID{worn}) }))
		for range maxSpareBakes + 5 {
			bake(ann)
		}
		if count, _ := storedBlobs(t, s.db); count != maxSpareBakes+1 {
			t.Errorf("%d bakes are kept", count)
		}
		time.Sleep(spareBakeLife)
		bake(uuid.New())
		if count, _ := storedBlobs(t, s.db); count != 2 {
			t.Errorf("%d bakes are kept after two days", count)
		}
		if _, err := s.GetPublic(t.Context(), worn); err != nil {
			t.Errorf("the worn bake: %v", err)
		}
	})
}

func TestCacheDropsTheLeastRecent(t *testing.T) {
	var c cache
	data := make([]byte, cacheSize/5)
	for i := range byte(5) {
		c.add(Asset{ID: uuid.UUID{i}, Data: data})
		c.get(uuid.UUID{0})
	}
	_, first := c.get(uuid.UUID{0})
	if _, second := c.get(uuid.UUID{1}); !first || second || c.size > cacheSize {
		t.Errorf("first kept: %v, second kept: %v, size %d", first, second, c.size)
	}
}

func TestDecoderIsCapped(t *testing.T) {
	// A zstd frame that declares 1 GiB of content.
	frame := []byte{0x28, 0xb5, 0x2f, 0xfd, 0xa0, 0, 0, 0, 0x40, 0x03, 0x00, 0x10, 0}
	if data, err := decode(encodingZstd, frame); err == nil || cap(data) > MaxSize {
		t.Errorf("%d bytes, error %v", cap(data), err)
	}
}
