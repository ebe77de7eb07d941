package main

import (
	"context"
	"fmt"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

func (g *grid) logins(ctx context.Context, _ int) error {
	row := fmt.Sprintf("log in and stand in the region, with about %d folders", len(g.builder.Login.Skeleton)/50*50)
	return g.timeEach(row, 7, func() { leave(ctx, g.builder) }, func(int) (err error) {
		g.builder, err = viewer.Login(ctx, g.options(g.Builder))
		return err
	})
}

// exchanges is how often work of under a millisecond is timed.
const exchanges = 31

func botName(i int) string { return fmt.Sprint("Bot N", i+1) }

func (g *grid) chat(ctx context.Context, scale int) error {
	listener, err := viewer.Login(ctx, g.options(botName(0)))
	if err != nil {
		return err
	}
	defer leave(ctx, listener)
	if err := g.timeEach(fmt.Sprintf("ping among %d prims, which is the floor of any exchange", g.prims), exchanges, g.pause,
		func(int) error { return g.builder.Ping(ctx) }); err != nil {
		return err
	}
	words := min(10*scale, 100) // which is near the limit of a line
	return g.timeEach(fmt.Sprintf("say %d words to a neighbour", words), exchanges, g.pause, func(int) error {
		line := g.words(words)
		g.builder.Say(line)
		_, err := viewer.Await(ctx, listener, func(m *msg.ChatFromSimulator) bool { return m.ChatData.Message == line })
		return err
	})
}

func (g *grid) messages(ctx context.Context, scale int) error {
	options := g.options(botName(0))
	options.Start = "uri:Away&128&128&30"
	reader, err := viewer.Login(ctx, options)
	if err != nil {
		return err
	}
	defer leave(ctx, reader)
	words := min(10*scale, 100)
	return g.timeEach(fmt.Sprintf("send %d words to someone in another region", words), exchanges, g.pause, func(int) error {
		text := g.words(words)
		g.builder.Send(&msg.ImprovedInstantMessage{MessageBlock: msg.ImprovedInstantMessageMessageBlock{
			ToAgentID: reader.ID, ID: uuid.New(), FromAgentName: g.Builder, Message: text,
		}})
		_, err := viewer.Await(ctx, reader, func(m *msg.ImprovedInstantMessage) bool { return m.MessageBlock.Message == text })
		return err
	})
}

func (g *grid) teleports(ctx context.Context, _ int) error {
	v := g.builder
	away, err := v.FindRegion(ctx, "Away")
	if err != nil {
		return err
	}
	ends := []uint64{away, v.Region().Handle}
	// OpenSimulator refuses a return to a region that it is still closing the viewer's circuit to.
	settle := func() {
		_ = v.Until(ctx, func() bool { return len(v.Regions()) == 1 }) // the teleport then fails likewise
		g.pause()
	}
	return g.timeEach(fmt.Sprintf("teleport between regions with %d prims and none", g.prims), 6, settle, func(round int) error {
		return v.Teleport(ctx, ends[round%2], mgl32.Vec3{128, 128, 30})
	})
}
