// Package rights_test tries all that a server answers as a stranger, a visitor, a resident and the owner.
//
// A row aims one request at the owner's things, and says who may get its outcome. Those must get it,
// which shows that the request is well formed, and the others must not. In every row, besides, nobody
// else alters the owner's things unless that is the outcome, and nobody else is sent the owner's
// secrets or anything marked private.
package rights_test

import (
	"cmp"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/skerry-grid/skerry/internal/e2e"
)

// people is a set of the four who try each row.
type people uint8

const (
	// A stranger has no session. They send the owner's ids from a socket that has no circuit and over
	// the resident's circuit, use the capabilities of a login that the owner has ended, and guess secrets.
	stranger people = 1 << iota
	// A visitor has come by the Hypergrid, from a grid of which they are the administrator.
	visitor
	resident
	// The owner is the administrator, and owns the region.
	owner

	nobody people = 0
	users         = visitor | resident | owner
	anyone        = stranger | users
)

type row struct {
	// door is a name in the server's Surface. One word stands for a message.
	door string
	may  people
	ask  request
	got  outcome
}

func (r row) fullDoor() string {
	if strings.Contains(r.door, " ") {
		return r.door
	}
	return "message " + r.door
}

// Each subject has a grid of its own, and its rows run in order.
var subjects = map[string][]row{
	"avatars": avatarRows, "objects": objectRows, "contents": contentRows, "inventory": inventoryRows, "assets": assetRows,
	"parcels": parcelRows, "estate": estateRows, "social": socialRows, "groups": groupRows, "directory": directoryRows,
	"public": publicRows, "hypergrid": hypergridRows, "operator": operatorRows, "standing": standingRows,
	"viewers": viewerRows, "suitcase": suitcaseRows, "correspondence": correspondenceRows,
}

func TestEveryDoorHasARow(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		tried := map[string]people{} // who gets something by each door
		for _, rows := range subjects {
			for _, r := range rows {
				tried[r.fullDoor()] |= r.may
			}
		}
		for _, door := range g.Surface() {
			// Each of these kinds has one gate for all its doors, and a test that takes them from the same list.
			gated := strings.HasPrefix(door, "cluster ") || strings.HasPrefix(door, "monitoring ")
			if !gated && tried[door] == nobody {
				t.Errorf("%q has no row in which someone succeeds: add one to its subject's file here, and so say who may use it", door)
			}
			delete(tried, door)
		}
		t.Logf("%d doors", len(g.Surface()))
		for door := range tried {
			t.Errorf("there is a row for %q, which the server does not answer", door)
		}
	}, openEverything)
}

// chosenRows are only those whose doors match SKERRY_TEST_DOORS, if that is set.
func chosenRows() map[string][]row {
	wanted, chosen := regexp.MustCompile(os.Getenv("SKERRY_TEST_DOORS")), map[string][]row{}
	for subject, rows := range subjects {
		for _, r := range rows {
			if wanted.MatchString(r.fullDoor()) {
				chosen[subject] = append(chosen[subject], r)
			}
		}
	}
	return chosen
}

func TestRights(t *testing.T) {
	for subject, rows := range chosenRows() {
		t.Run(subject, func(t *testing.T) {
			t.Parallel()
			e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
				s := newScene(t, g, subject == "operator")
				for _, r := range rows {
					s.try(r)
				}
				s.secrets.mustNotBeIn(t, "the log", logged())
				s.secrets.mustNotBeIn(t, "a metric", read(t, g.HTTP, g.MetricsURL+"/metrics", nil))
			}, openEverything)
		})
	}
}

func (s *scene) try(r row) {
	defer func() {
		if s.door != "" {
			s.t.Logf("the test ended in the row for %q", s.door)
		}
	}()
	s.door = r.fullDoor()
	for _, s.actor = range s.people {
		u := s.actor
		attempt := r.ask.prepare(s)
		before := s.beginAttempt()
		attempt()
		s.settle()
		alteration, may := s.alterationSince(before), r.may&u.role != 0
		got := (!r.got.alters || r.got.seen != nil || alteration != "") && (r.got.seen == nil || r.got.seen(s))
		switch {
		case got && !may:
			s.t.Errorf("%s: %s got what they may not\n%s", s.door, u.title, cmp.Or(alteration, u.tap.excerpt()))
		case may && !got:
			s.t.Errorf("%s: %s did not get what they may\n%s", s.door, u.title, u.tap.excerpt())
		case alteration != "" && u.role != owner && (!may || !r.got.alters):
			s.t.Errorf("%s: %s altered the owner's things\n%s", s.door, u.title, alteration)
		}
		s.checkForLeaks()
		if u.role == owner || got && r.got.alters {
			s.strikeProps()
		}
	}
	s.door = ""
}

// An outcome is what a request is after.
type outcome struct {
	// alters is set if getting it may alter the owner's things. With nothing to be seen, it must.
	alters bool
	seen   func(*scene) bool
}

// changed is any change to the owner's things.
var changed = outcome{alters: true}

func holds(seen func(*scene) bool) outcome { return outcome{seen: seen} }

func altering(o outcome) outcome { return outcome{true, o.seen} }

// told holds if the one who asks is sent all of some texts, ids and names of messages.
func told(signs ...value) outcome {
	return holds(func(s *scene) bool { return s.actor.tap.has(s.resolveAll(signs)...) })
}

func ownerTold(signs ...value) outcome {
	return holds(func(s *scene) bool { return s.owner.tap.has(s.resolveAll(signs)...) })
}

func guestTold(signs ...value) outcome {
	return holds(func(s *scene) bool { return guest(s).tap.has(s.resolveAll(signs)...) })
}
