package scripts_test

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

// These measure any grid from outside, so that the same scripts run on each: see docs/scripting.md.

// A rig is a logged-in builder, and the process that serves them.
type rig struct {
	scripter
	pid string
}

func measured(t *testing.T) rig {
	fields := strings.Split(os.Getenv("SKERRY_SCRIPT_RIG"), ",")
	if len(fields) != 3 {
		t.Skip("SKERRY_SCRIPT_RIG is not set to URL,First Last,PID")
	}
	return rig{visit(t, viewer.Options{LoginURL: fields[0], Name: fields[1], Bandwidth: 50e6, Start: "uri:Home&128&128&30"}), fields[2]}
}

// usage returns the server's processor time, and its resident memory in megabytes.
func (r rig) usage() (time.Duration, float64) {
	process := e2e.ServerProcess(r.T, r.pid)
	return time.Duration(process.CPUTime() * float64(time.Second)), float64(process.ResidentMemory()) / 1e6
}

func (r rig) coresFor(span time.Duration) float64 {
	before, _ := r.usage()
	time.Sleep(span)
	after, _ := r.usage()
	return float64(after-before) / float64(span)
}

func TestSpeedOfWork(t *testing.T) {
	r := measured(t)
	const loop = `default { touch_start(integer touches) {
		integer rounds; string result; llResetTime();
		do { result = work(); ++rounds; } while (llGetTime() < 4);
		llOwnerSay("rate " + (string)llRound(1000.0 * rounds / llGetTime()) + " " + result);
	} }`
	const rally = `integer n; default {
		touch_start(integer touches) { n = 0; llResetTime(); if (llGetScriptName() == "A") llMessageLinked(LINK_THIS, 0, "ball", ""); }
		link_message(integer from, integer code, string text, key id) {
			if ((code & 1) != (llGetScriptName() == "A")) return;
			if (llGetTime() < 4) llMessageLinked(LINK_THIS, code + 1, text, id);
			else llOwnerSay("rate " + (string)llRound(2.0 * code / llGetTime()));
		}
	}`
	run := func(name string, items ...item) {
		cube := r.make(items...)
		time.Sleep(time.Second)
		before, _ := r.usage()
		r.touch(cube)
		said, result, _ := strings.Cut(r.hearsOf("rate "), " ")
		after, _ := r.usage()
		rate, _ := strconv.ParseFloat(said, 64)
		t.Logf("%-10s %10.0f a second, %10.0f for each second of processor time: %s", name, rate, 4*rate/(after-before).Seconds(), result)
		r.Derez(e2e.Delete, cube)
	}
	run("events", r.script("A", rally), r.script("B", rally))
	for _, name := range []string{"strings", "letters", "lists", "parsing", "notecard", "menu", "lookups", "json", "relay", "board", "arithmetic"} {
		run(name, r.script(name, source(t, "../../../region/script/testdata/work", name+".lsl")+loop))
	}
}

const crateName, crateScripts = "Crate of scripts", 1000

// TestSpeedPacking leaves an object with many different scripts in the builder's inventory.
func TestSpeedPacking(t *testing.T) {
	r := measured(t)
	const prims = 20
	text := strings.NewReplacer("llGetNotecardLine(\"Menu\", 0); }", `NULL_KEY; llOwnerSay("packed"); }
		on_rez(integer n) { llOwnerSay("+"); llListen(5, "", "", "loop"); }
		listen(integer c, string n, key id, string text) { while (TRUE) ++line; }`).Replace(own(t, "giver"))
	var cubes []viewer.Object
	for p := range prims {
		cubes = append(cubes, r.Build(r.beside().Add(mgl32.Vec3{0, 0, float32(p)})))
		for s := range crateScripts / prims {
			r.drop(cubes[p], r.script(fmt.Sprint(p, "-", s), fmt.Sprintf("string unique = %q;\n%s", uuid.NewString(), text)))
			r.Hears("packed")
		}
	}
	r.Link(cubes[0], cubes[1:]...)
	r.Send(&msg.ObjectName{ObjectData: []msg.ObjectNameObjectData{{LocalID: cubes[0].ID, Name: crateName}}})
	r.Eventually("it is named", func() bool { return r.Select(cubes[0]).Name == crateName })
	take := e2e.Derezzing(e2e.Take, cubes[0])
	take.AgentBlock.DestinationID = r.Login.Folder(int(inventory.Objects))
	e2e.Ask[*msg.UpdateCreateInventoryItem](r.User, take, nil)
}

// unpack rezzes the crate, and waits until each of its scripts has run.
func (r rig) unpack() (viewer.Object, time.Duration) {
	reply, err := r.Post(r.Ctx(), "FetchInventoryDescendents2", llsd.Map{"folders": llsd.Array{llsd.Map{
		"folder_id": llsd.UUID(r.Login.Folder(int(inventory.Objects))), "owner_id": llsd.UUID(r.ID), "fetch_items": llsd.Boolean(true),
	}}})
	r.Must(err)
	items := llsd.AsMap(reply.Array("folders").At(0)).Array("items")
	crate := llsd.AsMap(items.At(slices.IndexFunc(items, func(item llsd.Value) bool { return llsd.AsMap(item).Text("name") == crateName })))
	began := time.Now()
	o := r.Rez(crate.UUID("item_id"), r.beside().Add(mgl32.Vec3{0, 0, 4}))
	for range crateScripts {
		r.Hears("+")
	}
	return o, time.Since(began)
}

// TestSpeedOfStarting wants a server that has been restarted, with nothing compiled, since the packing.
func TestSpeedOfStarting(t *testing.T) {
	r := measured(t)
	time.Sleep(10 * time.Second)
	cpu, memory := r.usage()
	crate, took := r.unpack()
	cpuAfter, _ := r.usage()
	time.Sleep(10 * time.Second)
	_, soon := r.usage()
	time.Sleep(3 * time.Minute)
	_, settled := r.usage()
	t.Logf("%d scripts started in %v, with %v of processor time; %.1f MB more after 10 s, and %.1f MB after 3 minutes",
		crateScripts, took, cpuAfter-cpu, soon-memory, settled-memory)
	r.Derez(e2e.Delete, crate)
}

func TestSpeedWhenIdle(t *testing.T) {
	r := measured(t)
	time.Sleep(5 * time.Second)
	empty := r.coresFor(30 * time.Second)
	var crates []viewer.Object
	for range 10 {
		crate, _ := r.unpack()
		crates = append(crates, crate)
		time.Sleep(10 * time.Second) // for the owner's allowance of chat
	}
	time.Sleep(30 * time.Second) // for their states to be stored
	t.Logf("%.2f%% of a core with %d idle scripts, and %.2f%% with none", 100*r.coresFor(30*time.Second), 10*crateScripts, 100*empty)
	r.Derez(e2e.Delete, crates...)
}

// TestSpeedUnderEndlessLoops times how long each turn of a walking avatar takes to come back to its viewer.
func TestSpeedUnderEndlessLoops(t *testing.T) {
	r := measured(t)
	crate, _ := r.unpack()
	defer r.Derez(e2e.Delete, crate)
	r.Hold(viewer.Forward)
	for _, command := range []string{"idle", "loop"} {
		r.Chat(viewer.Shout, 5, command)
		time.Sleep(2 * time.Second)
		var waits []time.Duration
		before, _ := r.usage()
		began := time.Now()
		for turn := range 200 {
			time.Sleep(time.Duration(40+turn%34) * time.Millisecond)
			angle := float64(turn) * 2.4
			direction, asked := mgl32.Vec3{float32(math.Cos(angle)), float32(math.Sin(angle)), 0}, time.Now()
			r.Face(direction)
			r.Sees(r.ID, func(o viewer.Object) bool { return o.Rotation.Rotate(mgl32.Vec3{1, 0, 0}).Dot(direction) > 0.99 })
			waits = append(waits, time.Since(asked))
		}
		after, _ := r.usage()
		slices.Sort(waits)
		t.Logf("%s: p50 %v, p95 %v, on %.2f cores", command, waits[100], waits[190], float64(after-before)/float64(time.Since(began)))
	}
	r.Hold(0)
}
