package session

import (
	"time"

	"github.com/skerry-grid/skerry/region"
)

// flights count, by local id, the unacknowledged datagrams that make or remove a prim. Any other
// word of that prim may arrive before them, so the newest is repeated once they have all landed.
type flights map[uint32]flight

type flight struct {
	datagrams  uint16
	overlapped bool
}

func (f flights) launch(localID uint32, carries need) {
	earlier, flying := f[localID]
	if carries&(needBody|needProbe) != 0 {
		f[localID] = flight{earlier.datagrams + 1, flying}
	} else if flying && carries == needMotion {
		f[localID] = flight{earlier.datagrams, true}
	}
}

// accompany counts a datagram that may come before or after the one just launched.
func (f flights) accompany(localID uint32) {
	f[localID] = flight{f[localID].datagrams + 1, f[localID].overlapped}
}

// land reports whether the prim still matters, and whether it is now due to be repeated.
func (f flights) land(localID uint32) (wanted, overlapped bool) {
	last, wanted := f[localID]
	if last.datagrams > 1 {
		f[localID] = flight{last.datagrams - 1, last.overlapped}
		return true, false
	}
	delete(f, localID)
	return wanted, last.overlapped
}

func (f *sceneFeed) Settle(tx *region.Tx, receipt Receipt, delivered bool) {
	what, removal := need(receipt.Kind)&^wasRemoval, need(receipt.Kind)&wasRemoval != 0
	if what&(needBody|needProbe) == 0 {
		for _, id := range receipt.IDs {
			if !delivered {
				f.owe(nearLane, id, what)
			}
		}
		return
	}
	if delivered {
		f.session.reseat(tx, receipt.IDs)
	}
	for _, id := range receipt.IDs {
		if wanted, overlapped := f.flights.land(id); wanted && !delivered {
			f.owe(nearLane, id, what)
			was := f.stragglers[id]
			f.stragglers[id] = straggler{was.makes || !removal, was.removes || removal, tx.Now().Add(killEcho)}
		} else if overlapped {
			f.owe(nearLane, id, needBody)
		} else if f.shaky[id] && !f.isUnsettled(id) {
			delete(f.shaky, id)
			f.repeatChildren(tx, id)
		}
	}
}

// isUnsettled reports whether word that makes or removes a prim is owed or unacknowledged.
func (f *sceneFeed) isUnsettled(localID uint32) bool {
	return f.owed[localID]&(needBody|needProbe) != 0 || f.flights[localID].datagrams > 0
}

func (f *sceneFeed) repeatChildren(tx *region.Tx, rootID uint32) {
	if p := tx.PrimByLocalID(rootID); f.shows(p) && p == p.Object.Root() {
		for _, child := range p.Object.Prims[1:] {
			f.owe(farLane, child.LocalID, needBody)
		}
	}
}

// A straggler is word of a prim that was given up for lost, but may only be late.
type straggler struct {
	makes, removes bool
	until          time.Time
}

// overruleStragglers repeats the truth where a straggler would have undone it.
func (f *sceneFeed) overruleStragglers(tx *region.Tx) {
	for id, late := range f.stragglers {
		if tx.Now().Before(late.until) {
			continue
		}
		delete(f.stragglers, id)
		if there := f.shows(tx.PrimByLocalID(id)); there && late.removes || !there && late.makes {
			f.owe(nearLane, id, needBody)
			f.shaky[id] = true
		}
	}
}
