package script

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/region/script/lsl"
	"github.com/skerry-grid/skerry/region/script/stdlib"
	"github.com/skerry-grid/skerry/region/script/vm"
)

// caller is a Script as its machine sees it.
type caller Script

func (from *caller) CallLibrary(c *vm.Call) {
	s := (*Script)(from)
	if !stdlib.Library().Invoke(c, c) && !library().Invoke(call{c, s}, c) && !s.host.Invoke(c) {
		c.ReturnNothing()
		s.Lacks(c.Function().Name)
	}
	if delay := c.Function().Delay; delay > 0 && !s.stopped && !c.Repeats() {
		s.Sleep(delay)
	}
	if s.reset || s.suspended() {
		c.Pause()
	}
}

// Lacks tells the owner, once, of something that the script asks for and that is not built.
func (s *Script) Lacks(what string) {
	const most = 100
	if len(s.missed) < most && !slices.Contains(s.missed, what) {
		s.missed = append(s.missed, what)
		s.host.Complain(what + " is not available on this grid, and did nothing.")
	}
}

// Has reports whether the function works without a Host's help.
func Has(f *lsl.Function) bool { return stdlib.Library().Has(f) || library().Has(f) }

type call struct {
	*vm.Call
	*Script
}

// library holds the functions that concern the script itself.
var library = sync.OnceValue(func() *vm.Library[call] {
	l := &vm.Library[call]{}
	l.Void("llResetScript", func(c call) { c.Reset() })
	l.Void("llSleep", func(c call) { c.Sleep(Seconds(c.Float(0))) })
	l.Void("llMinEventDelay", func(c call) { c.eventGap = Seconds(c.Float(0)) })
	l.Void("llSetTimerEvent", func(c call) { c.setTimer(Seconds(c.Float(0)), Seconds(c.Float(0))) })
	defineMemory(l)
	defineTime(l)
	defineDetected(l)
	return l
})

func defineMemory(l *vm.Library[call]) {
	used := func(c call) int32 {
		bytes := c.MemoryUsed()
		c.Burn(bytes / 16)
		return int32(bytes)
	}
	l.Int("llGetUsedMemory", used)
	l.Int("llGetFreeMemory", func(c call) int32 { return max(vm.MemoryLimit-used(c), 0) })
	l.Void("llScriptProfiler", func(c call) { c.machine.Profile(c.Bool(0)); used(c); c.Pause() })
	l.Int("llGetSPMaxMemory", func(c call) int32 { return int32(c.machine.Peak()) })
	l.Int("llGetMemoryLimit", func(call) int32 { return vm.MemoryLimit })
	// A lower limit, chosen by Second Life's way of counting, would end scripts that work.
	l.Bool("llSetMemoryLimit", func(c call) bool { return c.Int(0) == vm.MemoryLimit })
}

func defineTime(l *vm.Library[call]) {
	elapsed := func(c call) float32 { return float32(c.engine.now.Sub(c.clock).Seconds()) }
	utc := func(c call) time.Time { return c.engine.now.UTC() }
	l.Float("llGetTime", elapsed)
	l.Void("llResetTime", func(c call) { c.clock = c.engine.now })
	l.Float("llGetAndResetTime", func(c call) float32 {
		seconds := elapsed(c)
		c.clock = c.engine.now
		return seconds
	})
	l.Int("llGetUnixTime", func(c call) int32 { return int32(c.engine.now.Unix()) })
	l.Text("llGetDate", func(c call) string { return utc(c).Format(time.DateOnly) })
	l.Text("llGetTimestamp", func(c call) string { return utc(c).Format("2006-01-02T15:04:05.000000Z") })
	l.Float("llGetGMTclock", func(c call) float32 { return sinceMidnight(utc(c)) })
	for _, name := range []string{"llGetWallclock", "osGetPSTWallclock"} {
		l.Float(name, func(c call) float32 { return sinceMidnight(c.engine.now.In(agent.Pacific())) })
	}
}

func sinceMidnight(t time.Time) float32 {
	hours, minutes, seconds := t.Clock()
	return float32(hours*3600 + minutes*60 + seconds)
}

func defineDetected(l *vm.Library[call]) {
	nobody := &Detected{Name: lsl.NullKey, Rotation: mgl32.QuatIdent()}
	nowhere := &Touch{Face: -1, ST: mgl32.Vec3{-1, -1, 0}, UV: mgl32.Vec3{-1, -1, 0}}
	at := func(c call) *Detected {
		if i := int(c.Int(0)); i >= 0 && i < len(c.detected) {
			return &c.detected[i]
		}
		return nobody
	}
	touch := func(c call) *Touch { return cmp.Or(at(c).Touch, nowhere) }
	l.ID("llDetectedKey", func(c call) uuid.UUID { return at(c).ID })
	l.ID("llDetectedOwner", func(c call) uuid.UUID { return at(c).Owner })
	l.Text("llDetectedName", func(c call) string { return at(c).Name })
	l.Int("llDetectedType", func(c call) int32 { return at(c).Type })
	l.Vector("llDetectedPos", func(c call) mgl32.Vec3 { return at(c).Position })
	l.Rotation("llDetectedRot", func(c call) mgl32.Quat { return at(c).Rotation })
	l.Vector("llDetectedVel", func(c call) mgl32.Vec3 { return at(c).Velocity })
	l.Int("llDetectedLinkNumber", func(c call) int32 { return at(c).Link })
	l.Int("llDetectedTouchFace", func(c call) int32 { return touch(c).Face })
	l.Vector("llDetectedGrab", func(c call) mgl32.Vec3 { return touch(c).Grab })
	l.Vector("llDetectedTouchPos", func(c call) mgl32.Vec3 { return touch(c).Position })
	l.Vector("llDetectedTouchNormal", func(c call) mgl32.Vec3 { return touch(c).Normal })
	l.Vector("llDetectedTouchBinormal", func(c call) mgl32.Vec3 { return touch(c).Binormal })
	l.Vector("llDetectedTouchST", func(c call) mgl32.Vec3 { return touch(c).ST })
	l.Vector("llDetectedTouchUV", func(c call) mgl32.Vec3 { return touch(c).UV })
}
