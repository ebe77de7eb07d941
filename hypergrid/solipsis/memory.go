package solipsis

import (
	"slices"
	"time"
)

const (
	quickRecalls    = 10 // a second apart, as a route of many hops is often lost; then the pause grows
	maxRecallPause  = 16 * time.Second
	entryRecheck    = 10 * time.Minute // an entry that answered may since have been cut off
	forgetLostAfter = 24 * time.Hour
	maxEntries      = 64
)

// memory holds the peers through which an entity finds its place: the entries that it was given,
// and neighbours that it lost. Asking them in turn is both its login and the cure for a partition.
type memory struct {
	peers []remembered // the next to be asked is first
	asked int          // questions since the last answer
	due   time.Duration
}

type remembered struct {
	Peer
	isEntry bool
	nonce   uint32        // of the question that it has not answered, or 0
	since   time.Duration // when a lost one was lost; when an entry is next worth asking
}

// Join adds entries: peers that are believed to be in the world. The entity asks them in turn until
// each has answered, and again whenever it is alone. Past 64, entries are ignored.
func (e *Entity) Join(now time.Duration, entries ...Peer) {
	e.now = now
	var fresh []remembered
	for _, peer := range entries {
		if !e.memory.holds(peer) && len(e.memory.peers)+len(fresh) < maxEntries {
			fresh = append(fresh, remembered{Peer: peer, isEntry: true, since: now})
		}
	}
	if len(fresh) > 0 && !e.gone {
		e.memory = memory{peers: append(fresh, e.memory.peers...), due: now}
		e.recall()
	}
}

// Forget takes back entries that Join was given, which makes room for others. No link is closed.
func (e *Entity) Forget(entries ...Peer) {
	e.memory.peers = slices.DeleteFunc(e.memory.peers, func(r remembered) bool { return r.isEntry && slices.Contains(entries, r.Peer) })
}

func (m *memory) holds(peer Peer) bool {
	return slices.ContainsFunc(m.peers, func(r remembered) bool { return r.Peer == peer })
}

func (m *memory) addLost(now time.Duration, peer Peer) {
	if m.holds(peer) {
		return
	}
	lost, oldest := 0, -1
	for i, r := range m.peers {
		if !r.isEntry {
			if lost++; oldest < 0 || r.since < m.peers[oldest].since {
				oldest = i
			}
		}
	}
	if lost == maxLost {
		m.peers = slices.Delete(m.peers, oldest, oldest+1)
	}
	m.peers = slices.Insert(m.peers, 0, remembered{Peer: peer, since: now})
}

// answered reports whether a nonce is one that we sent, and notes that its peer is in our world.
func (m *memory) answered(now time.Duration, nonce uint32) bool {
	at := slices.IndexFunc(m.peers, func(r remembered) bool { return r.nonce == nonce })
	switch {
	case at < 0 || nonce == 0:
		return false
	case m.peers[at].isEntry:
		m.peers[at].nonce, m.peers[at].since = 0, now+entryRecheck
	default:
		m.peers = slices.Delete(m.peers, at, at+1)
	}
	m.asked = 0
	return true
}

// recall asks the next remembered peer to locate our position.
func (e *Entity) recall() {
	m := &e.memory
	if e.now < m.due {
		return
	}
	m.peers = slices.DeleteFunc(m.peers, func(r remembered) bool {
		return !r.isEntry && (e.now-r.since > forgetLostAfter || e.find(r.ID) >= 0)
	})
	at := slices.IndexFunc(m.peers, func(r remembered) bool { return e.now >= r.since || e.isAlone() })
	if at < 0 {
		m.asked = 0
		return
	}
	asked := m.peers[at]
	if asked.nonce == 0 {
		asked.nonce = e.random.Uint32() | 1
	}
	m.peers = append(slices.Delete(m.peers, at, at+1), asked)
	m.asked++
	m.due = e.now + min(time.Duration(max(1, m.asked-quickRecalls))*tickInterval, maxRecallPause)
	e.send(asked.Peer, &message{kind: kindLocate, nonce: asked.nonce, seeker: e.contact()})
}
