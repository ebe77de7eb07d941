package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/skerry-grid/skerry/lludp/msg"
)

// physics drops boxes. They take as long to fall on any server, so its figure is CPU time alone.
func (g *grid) physics(ctx context.Context, scale int) error {
	const span, leastFall = 5 * time.Second, 2 // metres
	if g.server == 0 {
		return nil
	}
	boxes, err := g.cubes(ctx, min(30*scale, 500))
	if err != nil {
		return err
	}
	before := g.server.cpu()
	for _, o := range boxes {
		g.builder.Send(&msg.ObjectFlagUpdate{AgentData: msg.ObjectFlagUpdateAgentData{ObjectLocalID: o.ID, UsePhysics: true}})
	}
	time.Sleep(span)
	used := g.server.cpu() - before
	resident, _ := g.server.memory()
	for _, o := range boxes {
		if now, there := g.builder.Object(o.FullID); there && now.Position.Z() > o.Position.Z()-leastFall {
			err = fmt.Errorf("a box hangs at %v", now.Position)
		}
	}
	if err == nil {
		g.record(fmt.Sprintf("CPU time while %d boxes fall for %v", len(boxes), span), figure{took: used, memory: resident})
	}
	return errors.Join(err, g.clearAway(ctx, boxes...))
}
