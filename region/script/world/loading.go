package world

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/compiler"
	"github.com/skerry-grid/skerry/region/script/vm"
)

// begin loads a script, and later starts it with the state that its item holds.
func (s *Scripts) begin(p *prim.Prim, item *prim.Item, cause region.Cause) *instance {
	in := &instance{Scripts: s, prim: p, itemID: item.ID, source: item.AssetID, cause: cause, start: s.starting}
	s.services.Metrics.scripts.Inc()
	in.load(item)
	return in
}

func (in *instance) load(item *prim.Item) {
	s := in.Scripts
	in.loading = true
	s.loaders++
	stored, inherited, r := *item, legacyOf(in.prim, item), s.tx.Region()
	s.aside(func(ctx context.Context) func() {
		program, err := s.services.program(ctx, r, stored.AssetID)
		if err != nil {
			return func() { in.failToLoad(err) }
		}
		state, err := readState(&stored, program, inherited)
		if state != nil {
			state.vouched = s.services.vouch(ctx, state)
		}
		return func() { in.launch(program, state, err) }
	})
}

// failToLoad has a source that could not be read tried again, and keeps the early events for then.
func (in *instance) failToLoad(err error) {
	in.loading = false
	in.loaders--
	if in.ended {
		return
	}
	text, refused := agent.Explain(err)
	if mistakes, ok := errors.AsType[compiler.Errors](err); ok {
		text, in.early = "It does not compile: "+mistakes[0].Error(), nil
	} else if in.unread.Fail(in, in.tx.Now()); !refused {
		slog.Error("a script cannot be read", "asset", in.source, "error", err)
	}
	if in.cause == region.Rezzed && !in.item().Stopped && !in.toldOfFailure {
		in.toldOfFailure = true
		in.Complain("The script cannot start. " + text)
	}
}

func (s *Scripts) loadUnread() {
	for in := range s.unread.Due(s.now) {
		in.load(in.item())
	}
}

func (in *instance) launch(program *vm.Program, state *saved, err error) {
	in.loaders--
	in.unread.Forget(in)
	if in.loading = false; in.ended {
		return
	}
	if in.services.Memory.Full(in.owner()) {
		in.early = nil
		in.Complain("The script cannot start, because its owner's scripts hold all the memory that they may. Remove some, and rez it again.")
		return
	}
	in.script = in.engine.Start(program, in.owner(), in)
	in.startedAt, in.readings[0].at = in.ticks, in.engine.Now().Sub(in.began)
	in.readings[1] = in.readings[0]
	if state != nil && !in.afresh {
		err = in.restore(state, in.cause)
	}
	if err != nil {
		in.Complain(fmt.Sprintf("The script starts afresh, because %v.", err))
	}
	in.script.Stored(len(in.item().State))
	if !in.script.Failed() {
		in.script.SetRunning(!in.item().Stopped)
	}
	for _, event := range in.early {
		in.script.Post(event)
	}
	if in.early = nil; in.cause == region.Rezzed && !in.object().Attachment.Worn { // or loading would count its time in the inventory
		in.Ran()
	}
	in.showHandlers(in.prim)
}
