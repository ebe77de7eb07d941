package script

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/contain"
	"github.com/skerry-grid/skerry/region/script/lsl"
	"github.com/skerry-grid/skerry/region/script/vm"
)

func touchBy(name string) Event { return Detection(lsl.TouchStart, Detected{Name: name}) }

func TestAChangeOfStateDropsEventsAndKeepsTheTimer(t *testing.T) {
	r := start(t, `
		leave() { if (TRUE) state lit; }
		default {
			touch_start(integer n) { llOwnerSay(llDetectedName(0)); llSetTimerEvent(2); leave(); llOwnerSay("not reached"); }
			state_exit() { llOwnerSay("exit"); }
		}
		state lit {
			state_entry() { llOwnerSay("entry"); state lit; }
			touch_start(integer n) { llOwnerSay("stale"); }
			timer() { llOwnerSay((string)llRound(llGetTime())); }
		}`)
	r.Post(touchBy("Ann"))
	r.Post(touchBy("Bo"))
	r.pass(5 * time.Second)
	r.expect(t, "Ann", "exit", "entry", "2", "4")
}

func TestTimerEventsDoNotPileUpBehindASleep(t *testing.T) {
	r := start(t, `default { state_entry() { llSetTimerEvent(1); llSleep(10.5); llSetTimerEvent(0); } timer() { llOwnerSay((string)llGetTime()); } }`)
	if r.engine.Busy() {
		t.Error("a sleeping script keeps the engine busy")
	}
	r.pass(time.Minute)
	r.expect(t, "10.500000")
	if _, set := r.engine.NextAlarm(); set {
		t.Error("an idle script has an alarm")
	}
}

func TestTimersWaitForARunHoweverOftenScriptsResume(t *testing.T) {
	r := start(t, `default { state_entry() { llSetTimerEvent(0.001); } timer() { llOwnerSay("rung"); } }`)
	for i := range time.Duration(30) {
		r.engine.Resume(epoch.Add(i*time.Millisecond), time.Second)
	}
	r.engine.Run(epoch.Add(30*time.Millisecond), time.Second)
	r.expect(t, "rung")
}

func TestResetStopAndFault(t *testing.T) {
	r := start(t, `integer n = 2; default {
		state_entry() { llOwnerSay("start " + (string)n); }
		touch_start(integer c) { if (llDetectedName(0) == "reset") llResetScript(); llOwnerSay((string)(1 / --n)); } }`)
	touch := func(name string) {
		r.Post(touchBy(name))
		r.pass(0)
	}
	touch("")
	touch("reset")
	r.expect(t, "start 2", "1", "start 2")
	r.SetRunning(false)
	touch("")
	r.SetRunning(true)
	for range 3 {
		touch("")
	}
	r.expect(t, "1", "The script has stopped: line 3: math error.")
	r.Reset()
	r.pass(0)
	r.expect(t, "start 2")
}

func TestTheQueueIsBounded(t *testing.T) {
	r := start(t, `default { touch_start(integer n) { llOwnerSay(""); } }`)
	for range 2 * maxQueuedEvents {
		r.Post(touchBy(""))
	}
	if r.pass(0); len(r.said) != maxQueuedEvents {
		t.Error(len(r.said))
	}
}

func TestTimeIsSharedByOwnerNotByScript(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e, spinner, crowdOwner := NewEngine(epoch, &Ledger{}), compile(t, entry(`while (TRUE);`)), uuid.New()
		var crowd []*rig
		for range 100 {
			crowd = append(crowd, startIn(e, spinner, crowdOwner))
		}
		lone := startIn(e, spinner, uuid.New())
		const budget = 10 * time.Millisecond
		if spent := e.Run(epoch, budget); spent < budget || spent > budget+2*quantum {
			t.Errorf("spent %v", spent)
		}
		if share := float64(lone.TimeUsed()) / float64(budget); share < 0.45 || share > 0.55 {
			t.Errorf("one of two owners had %.2f of the time", share)
		}
		for _, r := range append(crowd, lone) {
			if r.Remove(); r.TimeUsed() == 0 {
				t.Fatal("a script starved")
			}
		}
		if e.Run(epoch, budget); e.Busy() || len(e.owners) > 0 {
			t.Error("removed scripts linger")
		}
	})
}

func TestAnOwnersAccountFollowsTheirScriptsInEveryEngine(t *testing.T) {
	ledger, ann, bo := &Ledger{Limit: 1 << 20}, uuid.New(), uuid.New()
	hog := compile(t, `string s = "a"; `+entry(`while (llStringLength(s) < 200000) s += s;`))
	var hogs []*rig
	for range 4 {
		if ledger.Full(ann) {
			t.Fatalf("full after %d scripts", len(hogs))
		}
		r := startIn(NewEngine(epoch, ledger), hog, ann)
		r.pass(0)
		hogs = append(hogs, r)
	}
	door := startIn(hogs[0].engine, compile(t, `default { touch_start(integer n) { } }`), ann)
	if door.Post(touchBy("")); !ledger.Full(ann) || ledger.Full(bo) || !door.Crowded() || door.HasEvents() {
		t.Error("the limit does not hold, or not for its owner alone")
	}
	hogs[0].SetOwner(bo)
	if door.Post(touchBy("")); door.Crowded() || !door.HasEvents() || hogs[0].Crowded() || !hogs[1].Crowded() {
		t.Error("near the limit, it is not the large scripts alone that wait")
	}
	for _, r := range append(hogs, door) {
		r.Retire()
		r.Remove()
	}
	if left := ledger.account(ann).Load() + ledger.account(bo).Load(); left != 0 {
		t.Errorf("%d bytes stay on the accounts", left)
	}
}

// faulty is a world in which every function panics.
type faulty struct{ *rig }

func (faulty) Invoke(*vm.Call) bool { panic("a faulty function") }

func TestAFunctionThatPanicsStopsOnlyItsScript(t *testing.T) {
	const ticking = `default { state_entry() { llSetTimerEvent(1); } timer() { llOwnerSay("tick"); } }`
	other, victim, panics := start(t, ticking), &rig{}, contain.Panics()
	other.engine.Start(compile(t, ticking), uuid.New(), faulty{victim})
	other.pass(3 * time.Second)
	other.expect(t, "tick", "tick", "tick")
	if len(victim.said) != 1 || !strings.Contains(victim.said[0], "the server failed") || contain.Panics() != panics+1 {
		t.Errorf("the owner is told %q, and %d panics are counted", victim.said, contain.Panics()-panics)
	}
}
