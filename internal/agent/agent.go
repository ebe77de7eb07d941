// Package agent holds the plain values that describe a person in the world. Every layer may use them.
package agent

import (
	"net/netip"
	"strings"
	"sync/atomic"

	"github.com/google/uuid"
)

// An Identity says who someone is.
type Identity struct {
	ID          uuid.UUID
	First, Last string
	// HomeURL is a visitor's home grid, such as "http://example.org:8002/". A resident has none.
	HomeURL string
	// Admin marks a resident who runs this grid. A visitor never has it.
	Admin bool

	affiliation *atomic.Pointer[Affiliation] // nil unless it is a login's
	through     uuid.UUID
}

// IsVisitor reports whether another grid vouches for this person.
func (i Identity) IsVisitor() bool { return i.HomeURL != "" }

// ShownName is the name in the two parts that viewers show. A visitor is "First.Last", "@host:port".
func (i Identity) ShownName() (first, last string) {
	if !i.IsVisitor() {
		return i.First, i.Last
	}
	_, host, _ := strings.Cut(i.HomeURL, "://")
	return i.First + "." + i.Last, "@" + strings.TrimSuffix(host, "/")
}

// Name is ShownName as one string.
func (i Identity) Name() string {
	first, last := i.ShownName()
	return first + " " + last
}

// A Session is one login. It stays the same wherever the agent travels. Its ids are secrets.
type Session struct {
	Identity
	SessionID       uuid.UUID
	SecureSessionID uuid.UUID
	CircuitCode     uint32
	// ClientIP is the address that the login came from.
	ClientIP netip.Addr
	Viewer   Viewer
}

// A Viewer is what a login said of its program and its machine. Other grids ask for it, to ban by.
type Viewer struct{ Version, Channel, MAC, ID0 string }

// ParseID returns the nil id, which is nobody's, for text that is no UUID.
func ParseID(text string) uuid.UUID {
	id, err := uuid.Parse(text)
	if err != nil {
		return uuid.Nil
	}
	return id
}
