package sharedmap

import (
	"fmt"
	"net/netip"
	"testing"
	"time"

	"github.com/skerry-grid/skerry/hypergrid/solipsis"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/outbound"
	"github.com/skerry-grid/skerry/internal/store/storetest"
	"github.com/skerry-grid/skerry/internal/verify"
)

func TestTheFirstAtAPlaceKeepsItOverARestart(t *testing.T) {
	t.Parallel()
	s, first, second := newSite(t), newGatekeeper(t, "First", 1001, 1000), newGatekeeper(t, "Second", 1001, 1000)
	member := s.hears(s.stranger(), first.Claim)
	s.awaitSighting(first.Claim, "")
	member.Leave()
	s.stop()

	s.start(s.config)
	s.hears(s.stranger(), second.Claim)
	s.awaitSighting(second.Claim, "")
	s.hears(s.stranger(), first.Claim)
	s.awaitSighting(second.Claim, ":First has that place")
}

func TestANewRegionIsNotPutOnANeighbour(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	node := s.stranger()
	var around []Claim
	for _, at := range []atlas.Cell{{X: 1001, Y: 1000}, {X: 1000, Y: 1001}, {X: 999, Y: 1000}, {X: 1000, Y: 999}} {
		around = append(around, newGatekeeper(t, "Neighbour", at.X, at.Y).Claim)
		s.hears(node, around[len(around)-1])
	}
	for _, c := range around {
		s.awaitSighting(c, "")
	}
	s.stop()
	added := verify.Must(s.config.Atlas.Add(t.Context(), atlas.Region{Name: "New", Size: 512}))(t)
	place := Claim{Cell: added.Cell, Size: added.Size}
	for _, c := range around {
		if c.overlaps(place) || !c.cells().Inset(-5).Overlaps(place.cells()) {
			t.Errorf("it is at %v, and a neighbour at %v", added.Cell, c.Cell)
		}
	}
}

func TestWhatHasLongBeenGoneIsForgotten(t *testing.T) {
	db, ctx := storetest.Open(t), t.Context()
	s := NewService(Config{Store: Store{db}, Machine: "ours"})
	stored, stays, gone := s.config.Store, Claim{Name: "Stays"}, Claim{Name: "Gone"}
	verify.OK(t, stored.hold(ctx, []Claim{gone, stays}))
	verify.OK(t, s.loadPlaces(ctx))
	verify.OK(t, stored.Name(ctx, "named"))
	verify.OK(t, stored.addPeers(ctx, false, []string{"gone"}))
	verify.OK(t, stored.setSightings(ctx, "ours", map[Sighting]bool{{Claim: stays}: true}))
	verify.OK(t, stored.setSightings(ctx, "dead", map[Sighting]bool{{Claim: gone}: true}))
	const week = 7*24*60*60 + 60
	verify.OK(t, db.Exec(ctx, "UPDATE solipsis_places SET shown = shown - $1", week))
	verify.OK(t, db.Exec(ctx, "UPDATE solipsis_peers SET met = met - $1", week))

	s.shown.Store(&[]Region{{Claim: stays}})
	verify.OK(t, s.tidy(ctx, time.Now()))
	verify.Equal(t, "places", fmt.Sprint(s.places), fmt.Sprint(places{stays: 1}))
	verify.Equal(t, "sightings", fmt.Sprint(verify.Must(stored.Sightings(ctx))(t)), fmt.Sprint([]Sighting{{Claim: stays}}))
	verify.Equal(t, "peers while it is cut off", len(verify.Must(stored.Peers(ctx))(t)), 2)

	verify.OK(t, stored.addPeers(ctx, false, []string{"lives"}))
	verify.OK(t, s.tidy(ctx, time.Now().Add(tidyInterval)))
	verify.Equal(t, "peers", fmt.Sprint(verify.Must(stored.Peers(ctx))(t)), "[lives named]")
}

func TestANewPeerIsKeptAfterTheClockIsSetBack(t *testing.T) {
	s, ctx := Store{storetest.Open(t)}, t.Context()
	verify.OK(t, s.addPeers(ctx, false, []string{"earlier"}))
	verify.OK(t, s.DB.Exec(ctx, "UPDATE solipsis_peers SET met = met + $1", 365*24*60*60))
	verify.OK(t, s.DB.Rewind(ctx, Deadlines))
	verify.OK(t, s.addPeers(ctx, false, []string{"later"}))
	verify.OK(t, s.tidy(ctx, ""))
	verify.Equal(t, "peers", len(verify.Must(s.Peers(ctx))(t)), 2)
}

// opened is a presence with one entity, which the test steps.
func opened(t *testing.T) *presence {
	p := verify.Must(openPresence(t.Context(), Config{
		Store: Store{storetest.Open(t)}, Machine: "http://127.0.0.1:1", Listen: netip.MustParseAddrPort("127.0.0.1:0"), Guard: onLoopback,
	}))(t)
	t.Cleanup(p.close)
	verify.OK(t, p.represent([]Claim{{Name: "Home"}}))
	return p
}

func TestAPeerIsAskedHoweverManyCameBefore(t *testing.T) {
	t.Parallel()
	p := opened(t)
	name := func(peer string) {
		verify.OK(t, p.config.Store.Leave(t.Context()))
		verify.OK(t, p.config.Store.Name(t.Context(), peer))
		verify.OK(t, p.enter(t.Context(), time.Now()))
	}
	guard := p.config.Guard
	for range 64 {
		node, at, err := Visit(netip.AddrPort{}, nil, guard)
		verify.OK(t, err)
		t.Cleanup(func() { _ = node.Close() })
		before := p.node.Counters().Handshakes
		name(at.String())
		eventually(t, "it is called", func() bool { return p.node.Counters().Handshakes > before })
	}
	node, at, err := Visit(netip.AddrPort{}, nil, outbound.Guard{})
	verify.OK(t, err)
	defer node.Close()
	last := verify.Must(node.Add(solipsis.Config{}, nil))(t)
	name(at.String())
	eventually(t, "the last is linked", func() bool { return last.Status().Links == 1 })
}

// ask has a checker hear words and finish the inquiries that are due.
func ask(t *testing.T, c *checker, at time.Duration, words ...word) {
	now := time.Unix(0, 0).Add(at)
	c.hear(now, words)
	for c.inquire(t.Context(), now); len(c.busy) > 0; {
		c.record(now, <-c.findings)
	}
}

func TestAllStandInsAreCheckedTogether(t *testing.T) {
	c := newChecker(newInquirer(onLoopback))
	var words []word
	for i := range uint32(3) {
		words = append(words, word{newGatekeeper(t, "Welcome", 50+i, 50).Claim, c.own})
	}
	ask(t, c, 0, words...)
	for _, w := range words {
		verify.Equal(t, fmt.Sprint(w.Cell, " is confirmed"), c.isConfirmed(w), true)
	}
}

// It may have been removed and made again, with another id.
func TestARegionThatReturnsIsSoonConfirmedAgain(t *testing.T) {
	c, g := newChecker(newInquirer(onLoopback)), newGatekeeper(t, "Isle", 50, 50)
	w := word{g.Claim, solipsis.Fingerprint{1}}
	ask(t, c, 0, w)
	before := g.requests.Load()
	ask(t, c, time.Minute, w)
	verify.Equal(t, "requests while it stays", g.requests.Load(), before)
	ask(t, c, time.Minute+time.Second)
	ask(t, c, time.Minute+2*time.Second, w)
	ask(t, c, time.Minute+32*time.Second, w)
	if g.requests.Load() == before {
		t.Error("it was not asked again")
	}
}

func TestAPictureOutlastsAFailureToFetchIt(t *testing.T) {
	c, g := newChecker(newInquirer(onLoopback)), newGatekeeper(t, "Isle", 50, 50)
	w := word{g.Claim, solipsis.Fingerprint{1}}
	ask(t, c, 0, w)
	g.noTile.Store(true)
	if ask(t, c, recheck, w); c.verdicts[w].picture == nil {
		t.Error("the picture is lost")
	}
}
