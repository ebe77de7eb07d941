package limits

import (
	"context"
	"encoding/binary"
	"fmt"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region/script/scratch"
	"github.com/skerry-grid/skerry/region/script/world"
)

// A cut is a limit that shortens its input, where an edge refuses it.
type cut struct {
	what  string
	limit int
	kept  func(n int) int
}

func trim(t *testing.T, cuts ...cut) {
	t.Helper()
	for _, c := range cuts {
		if at, past := c.kept(c.limit), c.kept(c.limit+1); at != c.limit || past != c.limit {
			t.Errorf("%s: %d are kept of %d, and %d of one more", c.what, at, c.limit, past)
		}
	}
}

func TestWhatAViewerSendsIsCut(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u, bob := g.Login(g.Admin), g.Join("Bob Birch")
		cube := u.Build(mgl32.Vec3{130, 128, 30})
		hat := u.Wear(u.Derez(e2e.Take, u.Build(mgl32.Vec3{130, 130, 30})).ItemID, 1)
		edited := func(m msg.Message) msg.ObjectPropertiesObjectData {
			must(t, alerted(u, m))
			viewer.Take[*msg.ObjectProperties](u.Viewer)
			return u.Select(cube)
		}
		trim(t,
			cut{"a prim's name", 63, func(n int) int {
				return len(edited(&msg.ObjectName{ObjectData: []msg.ObjectNameObjectData{{LocalID: cube.ID, Name: xs(n)}}}).Name)
			}},
			cut{"its description", 127, func(n int) int {
				return len(edited(&msg.ObjectDescription{ObjectData: []msg.ObjectDescriptionObjectData{{LocalID: cube.ID, Description: xs(n)}}}).Description)
			}},
			cut{"an attachment's offset in cm", 350, func(n int) int {
				offset := verify.Must(binary.Append(nil, binary.LittleEndian, mgl32.Vec3{float32(n) / 100}))(t)
				must(t, alerted(u, &msg.MultipleObjectUpdate{ObjectData: []msg.MultipleObjectUpdateObjectData{{ObjectLocalID: hat.ID, Type: 9, Data: offset}}}))
				return int(100*u.Sees(hat.FullID, nil).Position[0] + 0.5)
			}},
			cut{"chat", 1023, func(n int) int {
				u.Say(xs(n))
				return len(e2e.Await(bob, func(m *msg.ChatFromSimulator) bool { return m.ChatData.SourceID == u.ID }).ChatData.Message)
			}},
			cut{"a folder's name", 254, func(n int) int {
				reply, err := u.Post(u.Ctx(), "CreateInventoryCategory", llsd.Map{
					"parent_id": llsd.UUID(u.Login.Folder(6)), "folder_id": llsd.UUID(uuid.New()), "name": llsd.String(xs(n)), "type": llsd.Integer(-1),
				})
				must(t, err)
				return len(llsd.AsMap(reply).Text("name"))
			}},
		)
	})
}

// A mailRoom is a grid that only takes mail.
type mailRoom struct {
	world.Grid
	last *world.Mail
}

func (r mailRoom) SendMail(_ context.Context, _ uuid.UUID, m world.Mail) error {
	*r.last = m
	return nil
}

func TestMailIsCut(t *testing.T) {
	t.Parallel()
	mailed := func(body int) int {
		var m world.Mail
		r := scratch.New(func(uuid.UUID, world.Notice) {})
		r.Services.Grid = mailRoom{last: &m}
		must(t, only(r.Build(r.Item("Script", asset.Script,
			fmt.Sprintf(`default { state_entry() { llEmail("%s@lsl.secondlife.com", "Hello", "%s"); } }`, uuid.Max, xs(body))))))
		r.Settle(t.Context(), time.Minute)
		return len(m.From + m.Subject + m.Body)
	}
	headers := mailed(0)
	trim(t, cut{"a mail", 4096, func(n int) int { return mailed(n - headers) }})
}
