package main

import (
	"context"
	"encoding/binary"
	"fmt"
	"sync/atomic"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

// A newcomer is a bot that counts prims, each once, and does not keep the packed ones. Otherwise 200 of them in
// 20,000 prims take 5 GB, and the benchmark times its own collector.
type newcomer struct {
	*viewer.Viewer
	counted atomic.Int64

	// These belong to the viewer's reader.
	packed   msg.ObjectUpdateCompressed
	full     msg.ObjectUpdate
	kill     msg.KillObject
	localIDs map[uint32]struct{}
}

// arrive logs a bot in at a spot of its own, to the builder's north.
func (g *grid) arrive(ctx context.Context, bot int) (n *newcomer, err error) {
	n = &newcomer{localIDs: map[uint32]struct{}{}}
	options := g.options(botName(bot))
	options.Start, options.Ignore = fmt.Sprintf("uri:Home&%d&%d&30", 110+bot%15*2, 132+bot/15*2), n.count
	n.Viewer, err = viewer.Login(ctx, options)
	return n, err
}

func (n *newcomer) count(id msg.ID, body []byte) bool {
	const localIDAt = 16
	switch {
	case id == msg.IDObjectUpdateCompressed && n.packed.Decode(body) == nil:
		for _, block := range n.packed.ObjectData {
			if len(block.Data) >= localIDAt+4 {
				n.localIDs[binary.LittleEndian.Uint32(block.Data[localIDAt:])] = struct{}{}
			}
		}
	case id == msg.IDObjectUpdate && n.full.Decode(body) == nil:
		for _, block := range n.full.ObjectData {
			if !(viewer.Object{ObjectUpdateObjectData: block}).IsAvatar() {
				n.localIDs[block.ID] = struct{}{}
			}
		}
	case id == msg.IDKillObject && n.kill.Decode(body) == nil:
		for _, block := range n.kill.ObjectData {
			delete(n.localIDs, block.ID)
		}
	}
	n.counted.Store(int64(len(n.localIDs)))
	return id == msg.IDObjectUpdateCompressed
}

func (n *newcomer) settleIn(ctx context.Context, watcher *viewer.Viewer, prims int) error {
	bakes, err := n.Dress(ctx)
	if err != nil {
		return err
	}
	if err := watcher.Until(ctx, func() bool {
		seen, _ := watcher.Object(n.ID)
		return seen.Bakes() == [3]uuid.UUID(bakes)
	}); err != nil {
		return fmt.Errorf("waiting to be seen dressed: %w", err)
	}
	if err := hear(ctx, n.Viewer, "worn", 1); err != nil {
		return err
	}
	seen := func() int { return int(n.counted.Load()) }
	if err := n.Until(ctx, func() bool { return seen() >= prims }); err != nil {
		return fmt.Errorf("with %d of %d prims: %w", seen(), prims, err)
	}
	return nil
}
