package hypergrid

import (
	"maps"
	"sync"
	"time"

	"github.com/google/uuid"
)

// freight counts what other grids have stored here. It goes by a traveller's session and not by the
// visit, or a grid could send them to itself for more.
type freight struct {
	mu        sync.Mutex
	bySession map[uuid.UUID]load
}

type load struct {
	bytes int64
	last  time.Time
}

// add returns the session's total. A count is forgotten once it has rested for as long as a visit can last.
func (f *freight) add(session uuid.UUID, bytes int64) int64 {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.bySession == nil {
		f.bySession = map[uuid.UUID]load{}
	}
	before, known := f.bySession[session]
	if !known {
		maps.DeleteFunc(f.bySession, func(_ uuid.UUID, l load) bool { return time.Since(l.last) > presentLife })
	}
	f.bySession[session] = load{before.bytes + bytes, time.Now()}
	return before.bytes + bytes
}

// charge counts what a visited grid stores here.
func (s *Service) charge(v visit, size int64) error {
	if s.freight.add(v.who.SessionID, size) > maxCarried {
		return s.refuse("too_much", errTooMuch)
	}
	return nil
}
