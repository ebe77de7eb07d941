package limits

import (
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/group"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/upload"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/scratch"
	"github.com/skerry-grid/skerry/region/script/world"
)

// A pace is a rate as docs/limits.md states it: a burst, and then so many in a span.
type pace struct {
	what        string
	burst, more int
	span        time.Duration
	cause       string
	// do acts n times at one instant of the fake clock, and returns a refusal if any got one.
	do func(n int) error
}

// keep shows that the burst is accepted and no more, and likewise what comes back in the span.
func keep(t *testing.T, paces ...pace) {
	t.Helper()
	for _, p := range paces {
		rest := p.span * time.Duration(p.burst/p.more+1)
		afterRest := func(n int) error {
			time.Sleep(rest)
			return p.do(n)
		}
		afterBurst := func(n int) error {
			time.Sleep(rest)
			then := time.Now().Add(p.span + time.Millisecond)
			must(t, p.do(p.burst))
			time.Sleep(time.Until(then))
			return p.do(n)
		}
		hold(t, edge{p.what + " at once", p.burst, p.cause, afterRest}, edge{fmt.Sprint(p.what, " in ", p.span), p.more, p.cause, afterBurst})
	}
}

func times(once func() error) func(int) error {
	return func(n int) error { return counted(0, func(int) error { return once() })(n) }
}

// sending sends a message n times at once.
func sending(u *e2e.User, next func() msg.Message) func(int) error {
	return func(n int) error {
		for range n - 1 {
			u.Send(next())
		}
		return alerted(u, next())
	}
}

func TestRatesOfPeople(t *testing.T) {
	t.Parallel()
	const text, lureRequest, notice = 0, 26, 32
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		ann, bob, serial := g.Join("Ann Ash"), g.Join("Bob Birch"), 0
		club := verify.Must(g.Server.Grid.Groups.Create(t.Context(), agent.Identity{ID: bob.ID}, "Club", group.Settings{}))(t)
		keep(t,
			pace{"chat", 100, 50, 5 * time.Second, "too fast", sending(ann, func() msg.Message {
				return &msg.ChatFromViewer{ChatData: msg.ChatFromViewerChatData{Message: "x", Channel: 1}}
			})},
			pace{"instant messages", 100, 25, 5 * time.Second, "too fast", sending(ann, func() msg.Message { return instant(text, bob.ID, "x") })},
			pace{"offers", 250, 10, 20 * time.Second, "invitations too fast", sending(ann, func() msg.Message { return instant(lureRequest, bob.ID, "") })},
			pace{"notices", 20, 2, 2 * time.Minute, "notices too fast", sending(bob, func() msg.Message { return instant(notice, club, "a|b") })},
			pace{"questions to other grids", 60, 9, 9 * time.Second, "no more", times(func() error { return unless(g.Host.Session(ann.ID).MayAskAbroad(), "no more") })},
			pace{"founding", 20, 2, 2 * time.Minute, "founding groups too fast", times(func() error {
				serial++
				request := &msg.CreateGroupRequest{GroupData: msg.CreateGroupRequestGroupData{Name: fmt.Sprint("Club ", serial)}}
				reply := e2e.Ask[*msg.CreateGroupReply](ann, request, nil).ReplyData
				return unless(reply.Success, reply.Message)
			})},
			pace{"changes of display name", 5, 2, 2 * time.Minute, "too often", times(func() error {
				serial++
				must(t, only(bob.Post(bob.Ctx(), "SetDisplayName", llsd.Map{"display_name": llsd.Array{nil, llsd.String(fmt.Sprint("Bob", serial))}})))
				reply, err := bob.AwaitEvent(bob.Ctx(), "SetDisplayNameReply", nil)
				cause := reply.Map("content").Map("error_description").Text("en")
				return errors.Join(err, unless(cause == "", cause))
			})},
		)
	})
}

func TestRatesOfUploadsAndRezzing(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		var uploads upload.Allowance
		keep(t, pace{"mebibytes", 1024, 256, 15 * time.Minute, "1 GiB an hour", times(func() error { return uploads.Spend(uuid.Nil, mib) })})
	})
	const ticks = 440
	hold(t, edge{"rezzing", int(50 * (ticks * region.TickInterval).Seconds()), "too fast", func(n int) (err error) {
		r := scratch.New(func(uuid.UUID, world.Notice) {})
		rez := func(n int) {
			r.Do(func(tx *region.Tx) { err = times(func() error { return tx.Rez(box(r.Owner)) })(n) })
		}
		rez(1000)
		for range ticks {
			r.Step()
		}
		rez(n)
		return err
	}})
}

// In one region the scripts' own rate comes first, so these are in three.
func TestRateOfMessagesFromOneOwnersObjects(t *testing.T) {
	t.Parallel()
	const seconds, burst, perSecond = 30, 500, 20
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u := g.Login(g.Admin)
		source := asset.Asset{ID: uuid.New(), Type: asset.Script, Data: fmt.Appendf(nil,
			`default { state_entry() { while (llGetTime() < %d) llInstantMessage(llGetOwner(), "x"); } }`, seconds)}
		must(t, g.Server.Grid.Assets.Put(t.Context(), source))
		for _, in := range []atlas.Region{g.Home, g.AddRegion("East", 5, 0, 256), g.AddRegion("North", 0, 5, 256)} {
			o := box(u.ID)
			for i := range 200 {
				must(t, o.Root().AddItem(prim.Item{ID: uuid.New(), AssetID: source.ID, Name: fmt.Sprint(i), AssetType: int8(asset.Script), Permissions: permission.New(u.ID)}))
			}
			g.InRegion(in, func(tx *region.Tx) error { return tx.Rez(o) })
		}
		time.Sleep(seconds * time.Second)
		got := len(viewer.Take[*msg.ImprovedInstantMessage](u.Viewer))
		if most := burst + perSecond*seconds; got > most || got < most-perSecond {
			t.Errorf("%d messages came, want up to a second's fewer than %d", got, most)
		}
	})
}
