package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"golang.org/x/sync/errgroup"

	"github.com/skerry-grid/skerry/internal/viewer"
)

// loginsAtOnce keeps the crowd within what OpenSimulator takes without failing logins.
const loginsAtOnce = 8

// crowd has bots with scripted attachments arrive together, dress, and download the region, while
// the builder turns on the spot and another who was there already watches.
func (g *grid) crowd(ctx context.Context, scale int) (err error) {
	bots := make([]*viewer.Viewer, 1+5*scale)
	defer leave(ctx, bots...)
	if err := g.adorn(ctx, len(bots)-1); err != nil {
		return err
	}
	if bots[0], err = viewer.Login(ctx, g.options(botName(0))); err != nil {
		return err
	}
	watcher, arrivals := bots[0], bots[1:]
	if err := awaitPrims(ctx, watcher, g.prims); err != nil {
		return err
	}

	var delays []time.Duration
	var turning errgroup.Group
	arriving, arrived := context.WithCancel(ctx)
	turning.Go(func() (err error) {
		delays, err = g.timeTurns(ctx, arriving, watcher)
		return err
	})
	row := fmt.Sprintf("%d avatars with scripted attachments arrive, dress, and see each other's attachments and %d prims", len(arrivals), g.prims)
	err = g.time(row, func() error {
		logins := make(chan struct{}, loginsAtOnce)
		return inParallel(len(arrivals), len(arrivals), func(i int) error {
			logins <- struct{}{}
			n, err := g.arrive(ctx, 1+i)
			if <-logins; err != nil {
				return err
			}
			arrivals[i] = n.Viewer
			n.Send(n.Wearing(g.attachments[i], skull)) // as a viewer does for all of its outfit
			return n.settleIn(ctx, watcher, g.prims+len(arrivals)*wornPrims)
		})
	})
	arrived()
	if err = errors.Join(err, turning.Wait()); err == nil {
		g.record(fmt.Sprintf("a turn is seen while those %d arrive, at p95", len(arrivals)), figure{took: quantile(delays, 0.95)})
	}
	return err
}

// timeTurns turns the builder, at least once, until arriving ends.
func (g *grid) timeTurns(ctx, arriving context.Context, watcher *viewer.Viewer) (delays []time.Duration, err error) {
	for angle := 2.0; err == nil && (delays == nil || arriving.Err() == nil); angle += 2 {
		g.pause()
		facing, began := mgl32.Vec3{float32(math.Cos(angle)), float32(math.Sin(angle)), 0}, time.Now()
		g.builder.Face(facing)
		err = watcher.Until(ctx, func() bool {
			seen, _ := watcher.Object(g.builder.ID)
			return seen.Rotation.Rotate(mgl32.Vec3{1, 0, 0}).Dot(facing) > 0.99
		})
		delays = append(delays, time.Since(began))
	}
	return delays, err
}
