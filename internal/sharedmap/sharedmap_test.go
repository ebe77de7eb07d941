package sharedmap

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/hypergrid/solipsis"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/outbound"
	"github.com/skerry-grid/skerry/internal/verify"
)

func TestAConfirmedRegionShowsUntilItLeaves(t *testing.T) {
	t.Parallel()
	s, g := newSite(t), newGatekeeper(t, "Far Shore", 1003, 1000)
	node := s.stranger()
	g.vouchFor(node.Fingerprint(), 1)
	member := s.hears(node, g.Claim)
	s.awaitSighting(g.Claim, "")

	found, err := s.Source().Search(t.Context(), agent.Session{}, "far  sh")
	if err != nil || len(found) != 1 || found[0].Name != g.Gatekeeper.Host()+":Far Shore" || found[0].Cell != g.Cell {
		t.Fatal(found, err)
	}
	if red, green, _, _ := found[0].Picture(t.Context()).At(9, 9).RGBA(); red < 0xf000 || green > 0x1000 {
		t.Errorf("the picture is %x, %x", red, green)
	}
	if peers, err := s.store.Peers(t.Context()); err != nil || len(peers) != 1 {
		t.Errorf("it remembers %v, %v", peers, err)
	}
	barred := hypergrid.Rule{Who: hypergrid.Who{Grid: g.Gatekeeper.Host()}}
	verify.OK(t, s.config.Rules.Set(t.Context(), barred))
	eventually(t, "the barred grid is hidden", func() bool { return s.shownAt(g.Cell) == "" })
	verify.OK(t, s.config.Rules.Forget(t.Context(), barred.Who, barred.Region))
	s.awaitSighting(g.Claim, "")
	member.Leave()
	eventually(t, "it has vanished", func() bool { return s.shownAt(g.Cell) == "" })
}

func TestOnlyItsGatekeepersWordPlacesARegion(t *testing.T) {
	owner, liar := solipsis.Fingerprint{1}, solipsis.Fingerprint{2}
	skerry, aloof, openSim := newGatekeeper(t, "A", 5, 50), newGatekeeper(t, "B", 6, 50), newGatekeeper(t, "C", 7, 50)
	skerry.vouchFor(owner, 1)
	aloof.roster.Store(&roster{})
	edited := func(c Claim, edit func(*Claim)) Claim { edit(&c); return c }
	for name, c := range map[string]struct {
		word
		problem string
	}{
		"the owner":              {word{skerry.Claim, owner}, ""},
		"another key":            {word{skerry.Claim, liar}, "not published"},
		"the owner, elsewhere":   {word{edited(skerry.Claim, func(c *Claim) { c.X++ }), owner}, "not published"},
		"a grid that stays out":  {word{aloof.Claim, liar}, "not published"},
		"a true stand-in":        {word{openSim.Claim, liar}, ""},
		"a stand-in elsewhere":   {word{edited(openSim.Claim, func(c *Claim) { c.Y++ }), liar}, "at 7,50 instead"},
		"a stand-in that swells": {word{edited(openSim.Claim, func(c *Claim) { c.Size *= 2 }), liar}, "of 256 m"},
		"an invented region":     {word{edited(openSim.Claim, func(c *Claim) { c.Name = "D" }), liar}, `has "C"`},
		"another name for a grid": {word{edited(openSim.Claim, func(c *Claim) {
			c.Gatekeeper = hypergrid.Grid(strings.Replace(string(c.Gatekeeper), "127.0.0.1", "localhost", 1))
		}), liar}, "calls itself"},
	} {
		err := newInquirer(onLoopback).confirmAll(t.Context(), []word{c.word}, false).err
		if (err == nil) != (c.problem == "") || !strings.Contains(fmt.Sprint(err), c.problem) {
			t.Errorf("%s: %v", name, err)
		}
	}
	before := openSim.requests.Load()
	if newInquirer(outbound.Guard{}).confirmAll(t.Context(), []word{{openSim.Claim, liar}}, false).err == nil || openSim.requests.Load() != before {
		t.Error("a public grid asked a gatekeeper on loopback")
	}
	if _, err := newInquirer(onLoopback).StandIn(t.Context(), hypergrid.Address{Grid: aloof.Gatekeeper, Region: "B"}); err == nil {
		t.Error("a grid that stays out can be stood in for")
	}
}

func TestALiarCostsItsVictimFewRequests(t *testing.T) {
	victim, c := newGatekeeper(t, "Real", 5, 50), newChecker(newInquirer(onLoopback))
	const seconds = 60
	for second := range seconds {
		now, lies := time.Unix(int64(second), 0), make([]word, 1000)
		for i := range lies {
			lies[i] = word{Claim{victim.Gatekeeper, fmt.Sprint(second, i), victim.Cell, 256}, solipsis.Fingerprint{1}}
		}
		c.hear(now, lies)
		if c.inquire(t.Context(), now); len(c.busy) > 0 {
			c.record(now, <-c.findings)
		}
	}
	if got := victim.requests.Load(); got != 3*seconds/int32(firstRetry/time.Second) || len(c.verdicts) != maxWordsByNode {
		t.Errorf("%d requests, %d verdicts", got, len(c.verdicts))
	}
}

func TestOfTwoAtOnePlaceTheLocalAndThenTheFirstStays(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	first, second, elder := newGatekeeper(t, "First", 1001, 1000), newGatekeeper(t, "Second", 1001, 1000), newGatekeeper(t, "Elder", 1000, 1000)
	member := s.hears(s.stranger(), first.Claim)
	s.awaitSighting(first.Claim, "")
	s.hears(s.stranger(), second.Claim)
	s.hears(s.stranger(), elder.Claim)
	s.awaitSighting(second.Claim, ":First has that place")
	s.awaitSighting(elder.Claim, "it was here before Home")
	if s.shownAt(first.Cell) != "First" || s.shownAt(elder.Cell) != "" || s.reading.Load().preceded != 1 {
		t.Errorf("%+v", *s.shown.Load())
	}
	member.Leave()
	s.awaitSighting(second.Claim, "")
}

func TestAStandInIsOnTheOverlayOnlyWhileItsRegionAnswers(t *testing.T) {
	t.Parallel()
	s, g := newSite(t), newGatekeeper(t, "Welcome", 1000, 1002)
	claim, err := s.config.Inquirer.StandIn(t.Context(), hypergrid.Address{Grid: g.Gatekeeper, Region: "Welcome"})
	verify.OK(t, err)
	g.isDown.Store(true)
	verify.OK(t, s.store.StandIn(t.Context(), claim))
	if s.awaitSighting(g.Claim, "status 502"); s.reading.Load().entities != 1 {
		t.Error("a dead region has an entity")
	}
	g.isDown.Store(false)
	s.awaitSighting(g.Claim, "")
	around, err := Scout(t.Context(), s.stranger(), s.entries(), claim)
	if err != nil || len(around) != 2 || !slices.Contains(around, claim) {
		t.Errorf("a scout finds %v, %v", around, err)
	}
	verify.OK(t, s.store.Leave(t.Context()))
	eventually(t, "the grid has left", func() bool { return s.roster.Load().Peer == "" && s.shownAt(g.Cell) == "" })
}

func TestFreePlace(t *testing.T) {
	at := func(x, y, size uint32) Claim { return Claim{Name: "Isle", Cell: atlas.Cell{X: x, Y: y}, Size: size} }
	for name, c := range map[string]struct {
		beside Claim
		size   uint32
		taken  []Claim
		want   atlas.Cell
	}{
		"the one free side":     {at(100, 100, 256), 256, []Claim{at(100, 99, 256), at(99, 100, 256), at(100, 101, 256)}, atlas.Cell{X: 101, Y: 100}},
		"past a large region":   {at(100, 100, 256), 256, []Claim{at(94, 94, 2048)}, atlas.Cell{X: 102, Y: 100}},
		"a large one":           {at(100, 100, 256), 768, nil, atlas.Cell{X: 99, Y: 97}},
		"the corner of the map": {at(0, atlas.MinRow, 256), 256, nil, atlas.Cell{X: 1, Y: atlas.MinRow}},
		"nowhere":               {at(0, atlas.MinRow, 256), 256, []Claim{at(0, atlas.MinRow, 8192)}, atlas.Cell{}},
	} {
		if got, err := FreePlace(c.beside, c.size, c.taken); got != c.want || (err != nil) != (c.want == atlas.Cell{}) {
			t.Errorf("%s: %v, %v", name, got, err)
		}
	}
}

func FuzzClaimOf(f *testing.F) {
	f.Add(Claim{Gatekeeper: "http://grid.example:80/", Name: "Home", Size: 256}.Card(), uint16(1000))
	f.Add(`{"name":"\u001b[2J\n","gatekeeper":"http://grid.example/~me/","size":256}`, uint16(1000))
	f.Add(`{"name":"Edge","gatekeeper":"grid.example:80","size":512}`, uint16(65535))
	f.Fuzz(func(t *testing.T, card string, xy uint16) {
		n := solipsis.Neighbour{Card: verify.Awkward(card)}
		n.Position = PositionOf(atlas.Cell{X: uint32(xy), Y: uint32(xy)})
		c, isRegion := ClaimOf(n)
		if strings.ContainsAny(c.Label(), "\x1b\n\x00") || isRegion && (!c.isOnMap() || strings.Count(string(c.Gatekeeper), "/") != 3) {
			t.Fatalf("%+v", c)
		}
		n.Card = c.Card()
		if again, _ := ClaimOf(n); isRegion && again.Cell != c.Cell || again.Gatekeeper != c.Gatekeeper {
			t.Fatalf("%+v became %+v", c, again)
		}
	})
}
