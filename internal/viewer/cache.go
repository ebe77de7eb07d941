package viewer

import (
	"bytes"
	"errors"
	"maps"
	"sync"
	"time"

	"github.com/google/uuid"
)

// A Cache is a viewer's object cache. The zero value is empty.
type Cache struct {
	mu      sync.Mutex
	regions map[uint64]*cachedRegion
}

type cachedRegion struct {
	id      uuid.UUID
	entries map[uint32]cacheEntry // by local id
}

type cacheEntry struct {
	Object
	packed []byte
	// void entries last until the region is opened again, and their CRCs still count as known.
	void bool
}

func (c *Cache) region(handle uint64) *cachedRegion {
	if c.regions == nil {
		c.regions = map[uint64]*cachedRegion{}
	}
	if c.regions[handle] == nil {
		c.regions[handle] = &cachedRegion{entries: map[uint32]cacheEntry{}}
	}
	return c.regions[handle]
}

// open drops a region's entries if its cache id has changed.
func (c *Cache) open(handle uint64, id uuid.UUID) (empty bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	r := c.region(handle)
	if r.id != id {
		r.id = id
		clear(r.entries)
	}
	maps.DeleteFunc(r.entries, func(_ uint32, e cacheEntry) bool { return e.void })
	return len(r.entries) == 0
}

// store fails for an update that a viewer would discard as known, though it differs.
func (c *Cache) store(handle uint64, o Object, packed []byte) (known bool, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	entries := c.region(handle).entries
	old, found := entries[o.ID]
	if known = found && old.CRC == o.CRC; known && !bytes.Equal(old.packed, packed) {
		return true, errors.New("it changed, and its CRC and the region's cache id did not")
	}
	entries[o.ID] = cacheEntry{Object: o, packed: packed}
	return known, nil
}

func (c *Cache) probe(handle uint64, localID, crc uint32) (_ Object, hit bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry, known := c.region(handle).entries[localID]
	entry.Heard = time.Now()
	return entry.Object, known && entry.CRC == crc
}

func (c *Cache) forget(handle uint64, localID uint32) {
	c.mu.Lock()
	defer c.mu.Unlock()
	entries := c.region(handle).entries
	if entry, found := entries[localID]; found {
		entry.void = true
		entries[localID] = entry
	}
}
