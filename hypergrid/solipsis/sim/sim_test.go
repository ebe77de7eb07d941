package sim

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/skerry-grid/skerry/hypergrid/solipsis"
	"github.com/skerry-grid/skerry/hypergrid/solipsis/torus"
)

// usual is a world in which everyone moves and datagrams are lost.
func usual(entities int) Scenario {
	return Scenario{
		Entities: entities, Seed: 1, Placement: Uniform, Extent: 1, Mobility: Waypoint, Speed: 0.05,
		Delay: 50 * time.Millisecond, Loss: 0.02, Settle: 15 * time.Second, Duration: 10 * time.Second, Split: Mixed,
	}
}

func play(t testing.TB, entities int, edit func(*Scenario)) *Result {
	t.Helper()
	s := usual(entities)
	edit(&s)
	seconds := 0
	r, err := Run(t.Context(), s, func() { seconds++ })
	if err != nil || seconds != s.Seconds() {
		t.Fatalf("%v, after %d of %d seconds", err, seconds, s.Seconds())
	}
	return r
}

var (
	everyPlacement = []Placement{Uniform, Clustered, Lattice}
	everyPolicy    = []solipsis.Policy{solipsis.Perimeter, solipsis.Steadiness, solipsis.Radius, solipsis.Coverage}
	everyQuery     = []solipsis.Query{solipsis.Recursive, solipsis.Forwarded}
)

func TestAtRestBothPropertiesHoldForAll(t *testing.T) {
	for _, placement := range everyPlacement {
		for _, entities := range []int{1, 2, 3, 7, 400} {
			r := play(t, entities, func(s *Scenario) { s.Placement, s.Mobility = placement, Still })
			if r.LocalAwareness != 1 || r.GlobalConnectivity != 1 || entities == 400 && r.InRadius < 8 {
				t.Errorf("%d %s: %v and %v, with %v in the radius", entities, placement, r.LocalAwareness, r.GlobalConnectivity, r.InRadius)
			}
		}
	}
}

func TestInMotionBothPropertiesHoldWithinAModem(t *testing.T) {
	for _, mobility := range []Mobility{Waypoint, Walk, Flock} {
		r := play(t, 400, func(s *Scenario) { s.Mobility, s.Duration = mobility, 30*time.Second })
		if r.LocalAwareness < 0.99 || r.GlobalConnectivity < 0.99 || r.Kbps > 56 {
			t.Errorf("%s: %v and %v at %v kbit/s", mobility, r.LocalAwareness, r.GlobalConnectivity, r.Kbps)
		}
	}
}

func TestBothPropertiesReturnWithinAMinute(t *testing.T) {
	for name, mishap := range map[string]func(*Scenario){
		"crash":           func(s *Scenario) { s.Crash = 0.3 },
		"mixed partition": func(s *Scenario) { s.Partition = time.Minute },
		"west from east":  func(s *Scenario) { s.Partition, s.Split = time.Minute, Sides },
	} {
		for _, placement := range everyPlacement {
			r := play(t, 300, func(s *Scenario) {
				s.Placement, s.Mobility, s.Duration = placement, Still, time.Minute
				mishap(s)
			})
			if r.Recovery == nil {
				t.Errorf("%s, %s: %+v", name, placement, r.Seconds[len(r.Seconds)-1])
			}
			if name != "crash" && r.Seconds[0].LocalAwareness > 0.95 {
				t.Errorf("%s, %s: the judge saw no harm", name, placement)
			}
		}
	}
}

func TestNewcomersAndTeleportersFindTheirPlace(t *testing.T) {
	r := play(t, 400, func(s *Scenario) { s.Churn, s.Teleports, s.Duration = 0.001, 0.001, time.Minute })
	if r.LocalAwareness < 0.9 || r.LocalAwareness == 1 || r.GlobalConnectivity < 0.99 {
		t.Errorf("%v and %v", r.LocalAwareness, r.GlobalConnectivity)
	}
}

func TestThePapersProtocolAloneWorksUnderEveryPolicyAndQuery(t *testing.T) {
	for _, policy := range everyPolicy {
		for _, query := range everyQuery {
			r := play(t, 200, func(s *Scenario) {
				s.Entity = solipsis.Config{Policy: policy, Query: query, NoDelaunay: true, NoShortcuts: true}
			})
			if r.LocalAwareness < 0.97 || r.GlobalConnectivity < 0.99 {
				t.Errorf("%s, %s: %v and %v", policy, query, r.LocalAwareness, r.GlobalConnectivity)
			}
		}
	}
}

func TestARunDependsOnItsSeedAlone(t *testing.T) {
	run := func(seed uint64) Result {
		r := play(t, 100, func(s *Scenario) { s.Seed, s.Churn = seed, 0.01 })
		r.final = nil
		return *r
	}
	if first := run(1); !reflect.DeepEqual(first, run(1)) || reflect.DeepEqual(first, run(2)) {
		t.Error("the seed does not decide the run")
	}
}

func TestTheJudgeSeesThatNobodyIsLinked(t *testing.T) {
	if r := play(t, 50, func(s *Scenario) { s.Loss = 1 }); r.LocalAwareness != 0 || r.GlobalConnectivity != 0 {
		t.Errorf("%v and %v", r.LocalAwareness, r.GlobalConnectivity)
	}
}

func TestTheJudgesIndexMissesNobody(t *testing.T) {
	for _, placement := range everyPlacement {
		w := play(t, 300, func(s *Scenario) { s.Placement = placement }).final[0].world
		var j judge
		j.survey(w)
		for _, n := range w.alive {
			want := -1
			for _, other := range w.alive {
				if torus.Distance(n.position, other.position) <= n.entity.Radius() {
					want++
				}
			}
			if got, _ := j.countWithin(n); got != want {
				t.Fatalf("%s: %d within the radius, want %d", placement, got, want)
			}
		}
	}
}

func TestTheDrawingHasEveryEntity(t *testing.T) {
	var drawing bytes.Buffer
	var parsed struct {
		Circles []struct{} `xml:"g>circle"`
	}
	err := play(t, 30, func(*Scenario) {}).WriteSVG(&drawing)
	if err = errors.Join(err, xml.Unmarshal(drawing.Bytes(), &parsed)); err != nil || len(parsed.Circles) != 30 {
		t.Error(err, len(parsed.Circles))
	}
}

func TestABadScenarioIsNamed(t *testing.T) {
	for cause, edit := range map[string]func(*Scenario){
		"entities": func(s *Scenario) { s.Entities = 0 }, "loss": func(s *Scenario) { s.Loss = math.NaN() },
		"placement": func(s *Scenario) { s.Placement = "" }, "capacity": func(s *Scenario) { s.Entity.Capacity = 1000 },
	} {
		s := usual(10)
		edit(&s)
		if _, err := Run(t.Context(), s, nil); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: %v", cause, err)
		}
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if _, err := Run(stopped, usual(MaxEntities), nil); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func BenchmarkThousandEntities(b *testing.B) {
	for b.Loop() {
		play(b, 1000, func(*Scenario) {})
	}
}

// BenchmarkChoices compares the policies and queries where hulls matter most: in towns with empty
// land around them, of which three in ten entities have just crashed.
func BenchmarkChoices(b *testing.B) {
	for _, delaunay := range []bool{true, false} {
		for _, policy := range everyPolicy {
			for _, query := range everyQuery {
				b.Run(fmt.Sprintf("delaunay=%v/%s/%s", delaunay, policy, query), func(b *testing.B) {
					const seeds = 3
					means := map[string]float64{}
					for seed := range uint64(seeds) {
						r := play(b, 1000, func(s *Scenario) {
							s.Seed, s.Placement, s.Extent, s.Crash, s.Duration = seed, Clustered, 0.25, 0.3, time.Minute
							s.Entity = solipsis.Config{Policy: policy, Query: query, NoDelaunay: !delaunay}
						})
						for unit, value := range map[string]float64{
							"%aware": 100 * r.LocalAwareness, "%connected": 100 * r.GlobalConnectivity, "links": r.Links, "kbit/s": r.Kbps,
						} {
							means[unit] += value / seeds
						}
					}
					for unit, mean := range means {
						b.ReportMetric(mean, unit)
					}
				})
			}
		}
	}
}
