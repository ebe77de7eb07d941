package limits

import (
	"encoding/binary"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/group"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

func TestLettersAndOffers(t *testing.T) {
	t.Parallel()
	const text = 0
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		ann, bob, away := g.Join("Ann Ash"), g.Join("Bob Birch"), g.AddUser("Dan Dale")
		// The network is in memory, and has no such grid.
		foreigner := agent.Identity{ID: uuid.New(), First: "Far", Last: "Off", HomeURL: "http://far.example:8002/"}
		must(t, g.Server.Grid.Accounts.Remember(t.Context(), foreigner))
		const letter = `INSERT INTO letters (id, origin, sent_at, body, doubt_until, due_at, held_by, held_until, sender_id, recipient_id, grid)
			VALUES ($1, '', 9e17, '', 0, 9e17, '', 0, `
		fill(t, g, 999, letter+`$1, $2, '')`, away.ID)
		fill(t, g, 999, letter+`$2, $1, 'http://far.example:8002/')`, bob.ID)
		hold(t,
			edge{"an offline box", 1000, "is full", counted(999, func(int) error { return alerted(ann, instant(text, away.ID, "x")) })},
			edge{"a queue for other grids", 1000, "1,000 of your messages", counted(999, func(int) error { return alerted(bob, instant(text, foreigner.ID, "x")) })},
		)
	})
}

func TestGiftsAndInvitationsThatWait(t *testing.T) {
	t.Parallel()
	g, ctx := e2e.Start(t), t.Context()
	db := g.Server.Grid.DB
	hold(t, edge{"gifts in a day", 5000, inventory.ErrTooManyGifts.Error(), func(n int) error {
		return db.Read(ctx, func(q store.Querier) error { return inventory.Read(q, g.Admin.ID).MayReceive(ctx, uuid.New(), n) })
	}})
	offer := counted(0, func(int) error {
		return db.Write(ctx, func(tx store.Tx) error {
			return inventory.Edit(tx, g.Admin.ID).RecordOffer(ctx, &inventory.Offer{ID: uuid.New(), RecipientID: g.Admin.ID}, 1)
		})
	})
	invite := counted(0, func(i int) error {
		return only(g.Server.Grid.Groups.Adopt(ctx, group.Group{ID: uuid.New(), Name: fmt.Sprint("Club ", i), Home: "http://far.example:8002/"}, g.Admin.ID, "token"))
	})
	trim(t,
		cut{"offers that are shown", 100, func(n int) int {
			must(t, offer(n))
			return len(verify.Must(store.Get(ctx, db, func(q store.Querier) ([]inventory.Offer, error) {
				return inventory.Read(q, g.Admin.ID).UntoldOffers(ctx)
			}))(t))
		}},
		cut{"other grids' invitations", 50, func(n int) int {
			must(t, invite(n))
			return verify.Must(store.GetOne[int](ctx, db, `SELECT count(*) FROM group_invitations`))(t)
		}},
	)
}

func TestUploadsOverUDP(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u := g.Login(g.Admin)
		goesOn := func(m msg.Message) error {
			return errors.Join(alerted(u, m), unless(len(viewer.Take[*msg.AssetUploadComplete](u.Viewer)) == 0, "it has failed"))
		}
		begin := func() msg.Message {
			return &msg.AssetUploadRequest{AssetBlock: msg.AssetUploadRequestAssetBlock{TransactionID: uuid.New(), Type: int8(asset.Notecard)}}
		}
		hold(t,
			edge{"bytes", 256 * kib, "failed", func(n int) error {
				id := e2e.Ask[*msg.RequestXfer](u, begin(), nil).XferID.ID
				first := append(binary.LittleEndian.AppendUint32(nil, uint32(n)), xs(1000)...)
				return goesOn(&msg.SendXferPacket{XferID: msg.SendXferPacketXferID{ID: id}, DataPacket: msg.SendXferPacketDataPacket{Data: first}})
			}},
			edge{"transfers at a time", 64, "failed", func(n int) error {
				time.Sleep(2 * time.Minute) // the earlier ones are given up
				viewer.Take[*msg.AlertMessage](u.Viewer)
				viewer.Take[*msg.AgentAlertMessage](u.Viewer)
				viewer.Take[*msg.AssetUploadComplete](u.Viewer)
				for range n - 1 {
					u.Send(begin())
				}
				return goesOn(begin())
			}},
		)
	})
}
