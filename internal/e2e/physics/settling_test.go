package physics_test

import (
	"math/rand/v2"
	"os"
	"strconv"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/memnet"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
)

// serverSeconds is the CPU time so far of the Linux process that SKERRY_BENCH_PID names.
func serverSeconds(u *e2e.User) float64 {
	return e2e.ServerProcess(u.T, os.Getenv("SKERRY_BENCH_PID")).CPUTime()
}

func switchPhysics(u *e2e.User, on bool) {
	m := &msg.EstateOwnerMessage{MethodData: msg.EstateOwnerMessageMethodData{Method: "setregiondebug", Invoice: uuid.New()}}
	for _, off := range []bool{false, false, !on} { // scripts, collisions, physics
		m.ParamList = append(m.ParamList, msg.EstateOwnerMessageParamList{Parameter: []byte(map[bool]string{true: "Y\x00", false: "N\x00"}[off])})
	}
	u.Send(m)
}

// hangBoxes switches physics off, and builds tumbled half-metre boxes in layers of a hundred.
func hangBoxes(u *e2e.User, count int) {
	random := rand.New(rand.NewPCG(1, 1))
	switchPhysics(u, false)
	for i := range count {
		request := e2e.NewCube(mgl32.Vec3{float32(100 + i%10), float32(100 + i/10%10), float32(meadow + 2 + i/100)})
		request.ObjectData.AddFlags = 0
		request.ObjectData.Rotation = mgl32.QuatRotate(6*random.Float32(), mgl32.Vec3{random.Float32(), random.Float32(), 0.5}.Normalize())
		u.Send(request)
		time.Sleep(5 * time.Millisecond)
	}
	u.Eventually(strconv.Itoa(count)+" boxes are there", func() bool { return len(u.Region().Prims()) == count })
	for _, o := range u.Region().Prims() {
		u.Send(&msg.ObjectFlagUpdate{AgentData: msg.ObjectFlagUpdateAgentData{ObjectLocalID: o.ID, UsePhysics: true}})
		time.Sleep(5 * time.Millisecond)
	}
}

func TestViewerEndsWithEveryBoxWhereItRests(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u := g.Login(g.Admin)
		hangBoxes(u, 400)
		g.Network.SetConditions(memnet.Conditions{Loss: 0.05, Delay: 30 * time.Millisecond, Jitter: 20 * time.Millisecond})
		switchPhysics(u, true)
		time.Sleep(30 * time.Second)
		g.InRegion(g.Home, func(tx *region.Tx) error {
			for _, seen := range u.Region().Prims() {
				at := tx.Prim(seen.FullID).Object.Position
				if near(t, "a box as it is seen", seen.Shown(), at, 0.11); at[2] < meadow || at[2] > meadow+3 {
					t.Errorf("a box is at %v", at)
				}
			}
			return nil
		})
	})
}

// BenchmarkThousandBodies has any running grid drop boxes on the
// ground, which must be level at 25 m, while one viewer watches. It reports the whole server's CPU
// over 20 s each: before the drop, during it, and after it.
func BenchmarkThousandBodies(b *testing.B) {
	const span = 20 * time.Second
	u := otherGrid(b)
	hangBoxes(u, 1000)
	time.Sleep(span)
	measure := func(name string) {
		before := serverSeconds(u)
		time.Sleep(span)
		b.ReportMetric(serverSeconds(u)-before, "cpu-s-"+name)
	}
	tally := func(name string, counts func(viewer.Object) bool) {
		n := 0
		for _, o := range u.Region().Prims() {
			if counts(o) {
				n++
			}
		}
		b.ReportMetric(float64(n), name)
	}
	measure("before")
	switchPhysics(u, true)
	measure("falling")
	tally("still-moving", func(o viewer.Object) bool { return time.Since(o.Heard) < 2*time.Second })
	tally("landed", func(o viewer.Object) bool { return o.Position[2] > meadow && o.Position[2] < meadow+3 })
	measure("after")
}
