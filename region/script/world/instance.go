package world

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/allowance"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

// maxEarlyEvents bounds those kept for a script that is still being compiled.
const maxEarlyEvents = 64

// An instance is one script in one prim, and its script.Host.
type instance struct {
	*Scripts
	prim           *prim.Prim
	itemID, source uuid.UUID
	script         *script.Script // nil until it is compiled, and if it does not compile
	early          []script.Event // posted while it is loading

	loading, ended, toldOfPace, toldOfCrowding, toldOfFailure bool
	// dirty means that the stored state is out of date, and listed that it is among the unsaved.
	dirty, listed bool
	afresh        bool         // it was reset while it loaded
	startedAt     int          // the tick
	cause         region.Cause // of its coming
	start         start
	limiters      allowance.Table[*limit]
	readings      [2]reading
	memory

	asked      grant // of an avatar who has yet to answer
	unanswered int   // HTTP requests
	// What an errand has brought for a call that is made again.
	fetched  *notecard
	found    *Person
	reckoned *lsl.Value
}

// end is for a script that has left the region or its prim.
func (in *instance) end() {
	in.ended = true
	in.services.Metrics.scripts.Dec()
	delete(in.barred, in)
	in.unread.Forget(in)
	if in.script != nil {
		in.script.Remove()
		in.forget(true)
	}
}

// forget ends what a change of state ends, or with all, what a reset does.
func (in *instance) forget(all bool) {
	in.removeListens()
	in.setSensor(nil)
	if all {
		if len(in.Animesh) > 0 && in.tx.Holds(in.object()) {
			defer in.showAnimesh(in.prim)
		}
		in.closeURLs(in.owner())
		in.setGrant(grant{})
		in.memory, in.asked, in.fetched, in.found, in.reckoned = memory{}, grant{}, nil, nil, nil
	}
}

func (in *instance) changeOwner(before uuid.UUID) {
	if in.script != nil {
		in.script.SetOwner(in.owner())
		in.closeURLs(before)
		in.setGrant(grant{})
		in.asked = grant{}
		in.Ran()
	}
	in.post(changed(changedOwner))
}

func (in *instance) post(event script.Event) {
	if in.script != nil {
		in.script.Post(event)
	} else if in.loading && len(in.early) < maxEarlyEvents {
		in.early = append(in.early, event)
	}
}

func (in *instance) object() *prim.Object { return in.prim.Object }
func (in *instance) owner() uuid.UUID     { return in.prim.Object.Owner() }
func (in *instance) mindsChanges() bool   { return in.script != nil && in.script.Handles(lsl.Changed) }

// item is the script's entry in its prim. A script that has just removed itself has a blank one.
func (in *instance) item() *prim.Item {
	if item := in.prim.Item(in.itemID); item != nil {
		return item
	}
	return &prim.Item{}
}

// Changed is part of script.Host, as are the methods that follow.
func (in *instance) Changed(reset bool) {
	in.forget(reset)
	in.showHandlers(in.prim)
}

func (in *instance) Allows() bool {
	// What is worn has been copied for a journey once that begins, and must do nothing twice.
	wearer := in.tx.Wearer(in.object())
	allowed := (wearer == nil || !wearer.Departing()) && in.tx.Land().RunsScripts(in.tx.OwnerOf(in.object()), in.rootPosition()) && !in.crowded()
	if !allowed {
		in.barred[in] = true
	}
	return allowed
}

func (in *instance) crowded() bool {
	crowded := in.script.Crowded()
	if crowded && !in.toldOfCrowding {
		in.toldOfCrowding = true
		in.Complain("The script waits, because its owner's scripts hold too much memory together. Remove some to let it go on.")
	}
	return crowded
}

func (in *instance) Ran() {
	if !in.ended {
		in.dirty = true
		in.unsaved.note(in)
	}
}

func (in *instance) Complain(problem string) {
	limit, fatal := complaints, in.script != nil && in.script.Failed()
	if fatal {
		limit = faults
	}
	if !in.within(limit) {
		return
	}
	in.services.Metrics.problems.Inc()
	line := in.chat(debugChat, debugChannel, fmt.Sprintf("[%s] %s", in.item().Name, problem))
	if g := in.services.Grid; g != nil && fatal && in.tx.Avatar(in.owner()) == nil {
		from, here := in.speaker(in.prim), in.tx.Info()
		in.aside(func(ctx context.Context) func() {
			_ = g.Message(ctx, from, here, from.Owner, line.Text) // there is nobody else to tell
			return func() {}
		})
		return
	}
	in.show(in.owner(), Problem(line))
}

// admitBarred lets scripts go on that nothing stops any longer. It looks about once a second.
func (s *Scripts) admitBarred() {
	if s.ticks%region.TickRate != 0 {
		return
	}
	for in := range s.barred {
		if in.Allows() {
			delete(s.barred, in)
			in.script.Wake()
		}
	}
}
