package asset

import (
	"container/list"
	"sync"
	"time"

	"github.com/google/uuid"
)

const (
	cacheSize = 32 << 20 // bytes
	// maxCached keeps one large asset from pushing out all the rest.
	maxCached = cacheSize / 4
	// entryCost is about what an entry takes beside its name and data.
	entryCost = 200
	// cacheLife has an asset that is always in demand read again, which ends any quarantine.
	cacheLife = 24 * time.Hour
)

// A cache keeps the assets that were read most recently. Its zero value is empty.
type cache struct {
	mu     sync.Mutex
	byID   map[uuid.UUID]*list.Element
	recent list.List // of Asset, the latest first
	size   int
	begun  time.Time
}

func cost(a Asset) int { return entryCost + len(a.Name) + cap(a.Data) }

func (c *cache) get(id uuid.UUID) (a Asset, found bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byID != nil && time.Since(c.begun) > cacheLife {
		c.byID, c.size = nil, 0
		c.recent.Init()
	}
	entry, found := c.byID[id]
	if !found {
		return Asset{}, false
	}
	c.recent.MoveToFront(entry)
	return entry.Value.(Asset), true
}

func (c *cache) add(a Asset) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byID[a.ID] != nil || cost(a) > maxCached {
		return
	}
	if c.byID == nil {
		c.byID, c.begun = map[uuid.UUID]*list.Element{}, time.Now()
	}
	c.byID[a.ID] = c.recent.PushFront(a)
	for c.size += cost(a); c.size > cacheSize; {
		oldest := c.recent.Remove(c.recent.Back()).(Asset)
		delete(c.byID, oldest.ID)
		c.size -= cost(oldest)
	}
}

// CachedBytes is about how much memory the assets that were read most recently take.
func (s *Store) CachedBytes() int {
	s.hot.mu.Lock()
	defer s.hot.mu.Unlock()
	return s.hot.size
}
