// Package crowd_test stands a strict viewer among many walkers, on the network in memory.
package crowd_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/server/servertest"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/memnet"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
)

// Distances in metres. Walkers begin within spread of the centre, where the watcher stands.
const spread, nearby, tolerance = 60, 20, 0.5

// A crowd is dressed, and walks in rough circles.
type crowd struct {
	*e2e.Grid
	watcher *e2e.User
	bakes   sync.Map // an agent's id gives the bakes that Object.Bakes must show

	mu        sync.Mutex
	turns     map[uuid.UUID]turn // that the watcher has yet to see
	near, far []time.Duration    // how long the others took
	missed    int                // those that it had not seen by the next turn
}

type turn struct {
	facing mgl32.Vec3
	at     time.Time
}

func gather(t testing.TB, g *e2e.Grid, walkers int) *crowd {
	c := &crowd{Grid: g, watcher: g.Login(g.Admin, e2e.At("Home&128&128&26")), turns: map[uuid.UUID]turn{}}
	var walking sync.WaitGroup
	t.Cleanup(walking.Wait)
	var arriving errgroup.Group
	arriving.SetLimit(8)
	for i, user := range c.enrol(walkers) {
		arriving.Go(func() error {
			dice := rand.New(rand.NewPCG(1, uint64(i)))
			v, err := c.arrive(t.Context(), user, direction(dice.Float64()*2*math.Pi).Mul(spread*float32(math.Sqrt(dice.Float64()))))
			if err == nil {
				walking.Go(func() { c.walk(t.Context(), v, dice) })
			}
			return err
		})
	}
	c.watcher.Must(arriving.Wait())
	return c
}

// enrol hashes one password for all.
func (c *crowd) enrol(count int) []account.Account {
	ctx, users := c.watcher.T.Context(), make([]account.Account, count)
	model, err := account.Application{First: "Bot", Last: "N", Password: servertest.Password}.Prepare(ctx)
	c.watcher.Must(err)
	c.watcher.Must(c.Server.Grid.DB.Write(ctx, func(tx store.Tx) (err error) {
		for i := 0; i < count && err == nil; i++ {
			model.ID, model.Last = uuid.New(), fmt.Sprint("N", i)
			users[i], err = model, c.Server.Grid.Accounts.AddTx(ctx, tx, model)
		}
		return err
	}))
	return users
}

// arrive logs in a walker who, once dressed, acknowledges all that comes and reads none of it.
func (c *crowd) arrive(ctx context.Context, user account.Account, offset mgl32.Vec3) (*viewer.Viewer, error) {
	var dressed atomic.Bool
	options := c.Options(user)
	options.Start, options.Bandwidth = fmt.Sprintf("uri:Home&%.0f&%.0f&26", 128+offset[0], 128+offset[1]), 1.5e6
	options.Ignore = func(id msg.ID, _ []byte) bool {
		return dressed.Load() || id == msg.IDImprovedTerseObjectUpdate || id == msg.IDAvatarAppearance || id == msg.IDAvatarAnimation
	}
	v, err := viewer.Login(ctx, options)
	if err != nil {
		return nil, err
	}
	bakes, err := v.Dress(ctx)
	if dressed.Store(true); err != nil {
		v.Close()
		return nil, err
	}
	c.bakes.Store(v.ID, [3]uuid.UUID(bakes))
	return v, nil
}

func direction(angle float64) mgl32.Vec3 {
	return mgl32.Vec3{float32(math.Cos(angle)), float32(math.Sin(angle)), 0}
}

// walk turns by about a right angle every 1.5 to 2.5 s.
func (c *crowd) walk(ctx context.Context, v *viewer.Viewer, dice *rand.Rand) {
	defer v.Close()
	v.Hold(viewer.Forward)
	for angle := dice.Float64() * 2 * math.Pi; ; angle += 1 + dice.Float64() {
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Duration(1500+dice.IntN(1000)) * time.Millisecond):
		}
		c.mu.Lock()
		if missed, unseen := c.turns[v.ID]; unseen {
			c.missed++
			c.noteDelay(v.ID, time.Since(missed.at))
		}
		c.turns[v.ID] = turn{direction(angle), time.Now()}
		c.mu.Unlock()
		v.Face(direction(angle))
	}
}

// watch times the turns of a span, and returns the worst gap between where the watcher would draw
// someone nearby and where they are.
func (c *crowd) watch(span time.Duration) (worst float32) {
	c.mu.Lock()
	clear(c.turns)
	c.near, c.far, c.missed = nil, nil, 0
	c.mu.Unlock()
	began, measured := time.Now(), time.Now()
	c.watcher.Must(c.watcher.Until(c.watcher.T.Context(), func() bool {
		if c.noteTurns(); time.Since(measured) > 90*time.Millisecond {
			worst, measured = max(worst, c.worstGap()), time.Now()
		}
		return time.Since(began) > span
	}))
	return worst
}

func (c *crowd) noteTurns() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id, turn := range c.turns {
		if o, _ := c.watcher.Object(id); o.Rotation.Rotate(mgl32.Vec3{1, 0, 0}).Dot(turn.facing) > 0.99 {
			c.noteDelay(id, max(o.Heard.Sub(turn.at), 0))
			delete(c.turns, id)
		}
	}
}

// noteDelay needs mu.
func (c *crowd) noteDelay(walker uuid.UUID, delay time.Duration) {
	delays := &c.far
	if o, _ := c.watcher.Object(walker); o.Position.Sub(c.watcher.Self().Position).Len() < nearby {
		delays = &c.near
	}
	*delays = append(*delays, delay)
}

// shareSeen is that of the last watch's turns.
func (c *crowd) shareSeen() float64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return 1 - float64(c.missed)/float64(len(c.near)+len(c.far))
}

func (c *crowd) worstGap() (worst float32) {
	c.InRegion(c.Home, func(tx *region.Tx) error {
		centre := tx.Avatar(c.watcher.ID).Position()
		for _, a := range tx.Avatars() {
			if a.Position().Sub(centre).Len() < nearby {
				o, _ := c.watcher.Object(a.ID)
				worst = max(worst, o.Shown().Sub(a.Position()).Len())
			}
		}
		return nil
	})
	return worst
}

func (c *crowd) awaitDressed() {
	for id, bakes := range c.bakes.Range {
		c.watcher.Sees(id.(uuid.UUID), func(o viewer.Object) bool { return o.Bakes() == bakes })
	}
}

// demand fails unless the last watch saw what a viewer needs.
func (c *crowd) demand(t testing.TB, gap float32) {
	t.Helper()
	if seen := c.shareSeen(); !(gap > 0 && gap <= tolerance && seen >= 0.99) {
		t.Errorf("the worst gap nearby is %v m, and %.3f of the turns were seen", gap, seen)
	}
}

func TestAViewerInACrowdSeesAllDressedAndThoseNearbyInPlace(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		c := gather(t, g, 40)
		g.Network.SetConditions(memnet.Conditions{Delay: 15 * time.Millisecond})
		c.awaitDressed()
		time.Sleep(3 * time.Second)
		c.demand(t, c.watch(10*time.Second))
	})
}

func p95(delays []time.Duration) float64 {
	slices.Sort(delays)
	return delays[len(delays)*95/100].Seconds() * 1000
}

// BenchmarkCrowd runs on the real clock. The ticks' time includes the network's copying of what they send.
func BenchmarkCrowd(b *testing.B) {
	const span = 20 * time.Second
	for _, walkers := range []int{200, 1000, 2000} {
		b.Run(fmt.Sprint(walkers), func(b *testing.B) {
			g, began := e2e.InMemory(b), time.Now()
			c := gather(b, g, walkers)
			c.awaitDressed()
			b.ReportMetric(time.Since(began).Seconds(), "s-to-arrive")
			time.Sleep(span / 2)

			busy, ticks := g.Metric("skerry_region_tick_seconds_sum"), g.Metric("skerry_region_tick_seconds_count")
			gap := c.watch(span)
			c.demand(b, gap)
			b.ReportMetric(float64(gap), "m-worst-gap")
			b.ReportMetric(100*c.shareSeen(), "%-turns-seen")
			b.ReportMetric((g.Metric("skerry_region_tick_seconds_sum")-busy)/span.Seconds(), "cores-ticking")
			b.ReportMetric((g.Metric("skerry_region_tick_seconds_count")-ticks)/span.Seconds(), "ticks/s")
			c.mu.Lock()
			defer c.mu.Unlock()
			b.ReportMetric(p95(c.near), "ms-near-p95")
			b.ReportMetric(p95(c.far), "ms-far-p95")
		})
	}
}
