// Package sim runs many Solipsis entities on a simulated network, and judges them from their true
// positions. A run depends on its scenario alone.
package sim

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/skerry-grid/skerry/hypergrid/solipsis"
)

// Limits of a scenario.
const (
	MaxEntities = 1_000_000
	MaxDelay    = 500 * time.Millisecond
)

// A Scenario is one run. The entities join, each through a random earlier one, and settle at rest.
// Then the measured time begins, with its movement, churn and mishaps.
type Scenario struct {
	Entities  int
	Seed      uint64
	Placement Placement
	Extent    float64 // the share of the torus's side that is peopled
	Mobility  Mobility
	Speed     float64 // awareness radii a second

	Delay time.Duration // one way; each datagram takes from half to one and a half times this
	Loss  float64       // the share of datagrams lost

	Settle   time.Duration // from the last join to the measured time
	Duration time.Duration // measured; a partition is extra

	Churn     float64       // the share of entities replaced each second; half leave and half crash
	Teleports float64       // the share of entities that teleport each second
	Crash     float64       // the share of entities that crash as the measured time begins
	Partition time.Duration // how long two halves are cut apart before the measured time
	Split     Split

	// Entity is the settings of every entity. Its id, position and seed are ignored.
	Entity solipsis.Config
}

// A Split is how a partition divides the entities.
type Split string

// The splits.
const (
	Mixed Split = "mixed" // at random, as a fault in the Internet does
	Sides Split = "sides" // into west and east
)

// Seconds returns how many whole seconds a run simulates.
func (s Scenario) Seconds() int {
	return int((s.joinTime() + s.Settle + s.Partition + s.Duration.Truncate(time.Second)) / time.Second)
}

// doublingTime is how fast the population grows while entities join.
const doublingTime = 3 * time.Second

func (s Scenario) joinTime() time.Duration {
	return time.Duration(math.Ceil(math.Log2(float64(s.Entities))*doublingTime.Seconds())) * time.Second
}

// Check names the first value that cannot work.
func (s Scenario) Check() error {
	for _, share := range []struct {
		name  string
		value float64
	}{{"extent", s.Extent}, {"speed", s.Speed}, {"loss", s.Loss}, {"churn", s.Churn}, {"teleports", s.Teleports}, {"crash", s.Crash}} {
		if isShare := share.value >= 0 && share.value <= 1; !isShare {
			return fmt.Errorf("%s is %v, and must be from 0 to 1", share.name, share.value)
		}
	}
	switch {
	case s.Entities < 1 || s.Entities > MaxEntities:
		return fmt.Errorf("entities is %d, and must be from 1 to %d", s.Entities, MaxEntities)
	case s.Extent == 0:
		return errors.New("extent must be more than 0")
	case s.Delay < 0 || s.Delay > MaxDelay:
		return fmt.Errorf("delay is %v, and must be from 0 to %v", s.Delay, MaxDelay)
	case s.Duration < time.Second:
		return fmt.Errorf("duration is %v, and must be at least 1s", s.Duration)
	case s.Settle < 0 || s.Partition < 0:
		return errors.New("settle and partition must not be negative")
	case placements[s.Placement] == nil:
		return fmt.Errorf("there is no placement %q", s.Placement)
	case mobilities[s.Mobility] == nil:
		return fmt.Errorf("there is no mobility model %q", s.Mobility)
	case s.Split != Mixed && s.Split != Sides:
		return fmt.Errorf("there is no split %q", s.Split)
	}
	return nil
}
