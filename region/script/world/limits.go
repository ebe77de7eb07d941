package world

import (
	"fmt"

	"github.com/google/uuid"
	"golang.org/x/time/rate"

	"github.com/skerry-grid/skerry/internal/allowance"
	"github.com/skerry-grid/skerry/region/script"
)

// A limit bounds how often one script, and all of an owner's in a region, may do something.
type limit struct {
	name          string
	script, owner allowance.Rate
}

func pace(perSecond rate.Limit, burst int) allowance.Rate {
	return allowance.Rate{PerSecond: perSecond, Burst: burst}
}

var (
	complaints = &limit{"complaints", pace(0.2, 10), pace(2, 50)}
	faults     = &limit{"faults", pace(0.1, 5), pace(0.1, 20)}
	// matching is in the nanoseconds that listens' patterns may take.
	matching    = &limit{"patterns", pace(20e6, 5e6), pace(50e6, 10e6)}
	chatting    = &limit{"chat", pace(10, 200), pace(100, 1000)}
	asking      = &limit{"dialogs", pace(2, 30), pace(20, 200)}
	sounding    = &limit{"sounds", pace(20, 40), pace(100, 200)}
	animating   = &limit{"animations", pace(20, 40), pace(400, 800)}
	steering    = &limit{"controls", pace(30, 60), pace(300, 600)}
	rezzing     = &limit{"rezzing", pace(10, 200), allowance.Rate{}} // by family: see lineage
	rebuilding  = &limit{"linking", pace(10, 300), pace(30, 600)}
	stocking    = &limit{"contents", pace(20, 300), pace(100, 1000)}
	giving      = &limit{"gifts", pace(1, 30), pace(3, 100)}
	writing     = &limit{"storage", pace(0.5, 20), pace(2, 60)}
	digging     = &limit{"terrain", pace(10, 30), pace(20, 60)}
	inquiring   = &limit{"people", pace(10, 100), pace(50, 500)}
	teleporting = &limit{"teleports", pace(1, 10), pace(5, 50)}
	dressing    = &limit{"npcs", pace(2, 20), pace(5, 100)}
	mailing     = &limit{"mail", pace(1, 5), pace(2, 100)}
	// painting is in pictures of 256 by 256 pixels.
	painting   = &limit{"drawing", pace(8, 128), pace(16, 256)}
	requesting = &limit{"http", pace(1.25, 25), pace(20, 200)}
)

type ownerLimit struct {
	owner uuid.UUID
	limit *limit
}

// within uses up one of what the limit allows, if there is one left.
func (in *instance) within(l *limit) bool { return in.spend(l, 1) }

func (in *instance) spend(l *limit, n int) bool {
	now := in.engine.Now()
	return in.limiters.Has(l, l.script, now, n) &&
		in.Scripts.limiters.Take(ownerLimit{in.owner(), l}, l.owner, now, n) && in.limiters.Take(l, l.script, now, n)
}

// paced reports whether the call may go ahead. If not, the script sleeps and then makes it again.
func (c call) paced(l *limit) bool {
	within := c.within(l)
	if !within {
		c.slow(l)
	}
	return within
}

func (c call) slow(l *limit) {
	c.services.Metrics.slowed.WithLabelValues(l.name).Inc()
	if !c.toldOfPace {
		c.toldOfPace = true
		c.Complain(fmt.Sprintf("The script calls %s too often, and is being slowed down.", c.Function().Name))
	}
	c.script.Sleep(script.Seconds(float32(1 / l.script.PerSecond)))
	c.Again()
}
