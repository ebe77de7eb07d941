package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"github.com/skerry-grid/skerry/internal/viewer"
)

// A grid is one column's run.
type grid struct {
	settings
	url    string
	server process
	record func(row string, r result)

	dice *rand.Rand
	// builder is logged in while a subject runs, which may replace it.
	builder *viewer.Viewer
	prims   int // how many the run has built in Home
	// attachments are the items that the crowd has bought so far, by bot.
	attachments []uuid.UUID
}

// subjects run in this order. The later ones find what the earlier ones left, as on a grid in use.
var subjects = []struct {
	name string
	run  func(g *grid, ctx context.Context, scale int) error
}{
	{"inventory", (*grid).inventory}, {"login", (*grid).logins}, {"assets", (*grid).assets}, {"chat", (*grid).chat},
	{"messages", (*grid).messages}, {"objects", (*grid).objects}, {"teleports", (*grid).teleports}, {"scripts", (*grid).scripts},
	{"physics", (*grid).physics}, {"web", (*grid).web}, {"crowd", (*grid).crowd}, {"archives", (*grid).archives},
}

func (g *grid) measure(ctx context.Context) (err error) {
	for _, scale := range g.Scales {
		for i, subject := range subjects {
			if !g.Only.MatchString(subject.name) {
				continue
			}
			g.dice = rand.New(rand.NewPCG(g.Seed, uint64(scale*len(subjects)+i)))
			if failure := g.asBuilder(ctx, func(ctx context.Context) error { return subject.run(g, ctx, scale) }); failure != nil {
				err = errors.Join(err, fmt.Errorf("%s, %s at scale %d: %w", g.url, subject.name, scale, failure))
			}
		}
		if _, peak := g.server.memory(); peak > 0 {
			g.record(fmt.Sprintf("the most memory, up to the end of scale %d", scale), peak)
		}
	}
	return err
}

func (g *grid) asBuilder(ctx context.Context, work func(context.Context) error) (err error) {
	ctx, cancel := context.WithTimeout(ctx, g.Limit)
	defer cancel()
	if g.builder, err = viewer.Login(ctx, g.options(g.Builder)); err != nil {
		return err
	}
	defer func() { leave(context.WithoutCancel(ctx), g.builder) }()
	if err := awaitPrims(ctx, g.builder, g.prims); err != nil {
		return err
	}
	return work(ctx)
}

func (g *grid) options(name string) viewer.Options {
	return viewer.Options{LoginURL: g.url, Name: name, Password: g.Password, Start: "uri:Home&128&128&30", Patience: g.Limit}
}

// leave logs viewers out. OpenSimulator often closes a circuit before its answer has left, and
// refuses a login until it has finished the last logout, so this waits a little and never fails.
func leave(ctx context.Context, viewers ...*viewer.Viewer) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	var leaving sync.WaitGroup
	for _, v := range viewers {
		if v != nil && v.Err() == nil {
			leaving.Go(func() { _ = v.Logout(ctx) })
		}
	}
	leaving.Wait()
	time.Sleep(time.Second / 2)
}

func inParallel(count, atOnce int, work func(i int) error) error {
	var group errgroup.Group
	group.SetLimit(atOnce)
	for i := range count {
		group.Go(func() error { return work(i) })
	}
	return group.Wait()
}

// time records how long work takes.
func (g *grid) time(row string, work func() error) error {
	return g.timeEach(row, 1, nil, func(int) error { return work() })
}

// timeEach records the median time of work, and the mean CPU time of a whole round. Prepare, if
// set, runs before each round, off the clock.
func (g *grid) timeEach(row string, rounds int, prepare func(), work func(round int) error) error {
	times, cpuBefore := make([]time.Duration, rounds), g.server.cpu()
	for round := range times {
		if prepare != nil {
			prepare()
		}
		began := time.Now()
		if err := work(round); err != nil {
			return fmt.Errorf("%s: %w", row, err)
		}
		times[round] = time.Since(began)
	}
	resident, _ := g.server.memory()
	g.record(row, figure{took: quantile(times, 0.5), cpu: (g.server.cpu() - cpuBefore) / time.Duration(rounds), memory: resident})
	return nil
}

// timeCPU records the CPU time that work adds to what the server uses anyway, which it then watches
// for as long. It is for work whose answer does not show when it ended.
func (g *grid) timeCPU(row string, work func() error) error {
	began, before := time.Now(), g.server.cpu()
	if err := work(); err != nil {
		return fmt.Errorf("%s: %w", row, err)
	}
	span, after := time.Since(began), g.server.cpu()
	resident, _ := g.server.memory()
	time.Sleep(span)
	if idle := g.server.cpu() - after; g.server != 0 {
		g.record(row, figure{took: max(after-before-idle, 0), memory: resident})
	}
	return nil
}

func quantile(times []time.Duration, share float64) time.Duration {
	slices.Sort(times)
	return times[int(share*float64(len(times)))]
}

// pause waits for a random part of a server's tick, so that requests do not keep step with it.
func (g *grid) pause() {
	time.Sleep(time.Duration(g.dice.Int64N(int64(100 * time.Millisecond))))
}
