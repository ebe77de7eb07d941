package session

import (
	"context"
	"slices"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/land"
)

// manageTelehub carries out an order of the telehub window, which is then told how things stand.
func (e Estates) manageTelehub(ctx context.Context, o order) error {
	change, err := region.Ask(ctx, o.Region(), o.telehubChange)
	if change != nil {
		_, err = e.Store.Apply(ctx, o.Region(), o.Agent.Identity, func(d land.Draft) error {
			return d.Configure(func(settings *land.Estate) { change(&settings.Telehub) })
		})
	}
	o.Fail(err)
	return o.Region().Call(ctx, func(tx *region.Tx) error {
		var info msg.TelehubInfo
		if hub := tx.Telehub(); hub != nil {
			info.TelehubBlock = msg.TelehubInfoTelehubBlock{ObjectID: hub.ID(), ObjectName: hub.Root().Name, TelehubPos: hub.Position, TelehubRot: hub.Rotation}
			for _, offset := range tx.Land().Estate.Telehub.Spawns {
				info.SpawnPointBlock = append(info.SpawnPointBlock, msg.TelehubInfoSpawnPointBlock{SpawnPointPos: offset})
			}
		}
		o.Send(&info)
		return nil
	})
}

// telehubChange is nil for an order that only asks. The second word is a local id, or a place in the list.
func (o order) telehubChange(tx *region.Tx) (func(*land.Telehub), error) {
	action, selected, hub := o.params.text(0), tx.PrimByLocalID(o.params.bits(1)), tx.Telehub()
	switch {
	case action == "delete":
		return func(t *land.Telehub) { *t = land.Telehub{} }, nil
	case action == "spawnpoint remove":
		return func(t *land.Telehub) {
			if i := o.params.whole(1, len(t.Spawns)-1); i >= 0 {
				t.Spawns = slices.Concat(t.Spawns[:i], t.Spawns[i+1:])
			}
		}, nil
	case action != "connect" && action != "spawnpoint add":
		return nil, nil
	case selected == nil || selected.Object.Attachment.Worn:
		return nil, agent.Refusal("Select an object that stands in this region.")
	case action == "connect":
		connected := land.Telehub{Object: selected.Object.ID()}
		return func(t *land.Telehub) { *t = connected }, nil
	case hub == nil:
		return nil, agent.Refusal("Connect a telehub first.")
	}
	offset := hub.Rotation.Conjugate().Rotate(selected.Object.Position.Sub(hub.Position))
	return func(t *land.Telehub) { t.Spawns = append(slices.Clip(t.Spawns), offset) }, nil
}
