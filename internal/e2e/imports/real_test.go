package imports_test

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/server/servertest"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

func TestAGridThatWasUsedInOpenSimulator(t *testing.T) {
	there, stop, places := e2e.GridURL(e2e.OpenSims(t, 1)[0]), os.Getenv("SKERRY_TEST_OPENSIM_STOP"), os.Getenv("SKERRY_TEST_OPENSIM_SOURCE")
	if stop == "" || places == "" {
		t.Skip("needs an OpenSimulator that it may stop: see docs/import.md")
	}
	visit := func(name string) *e2e.User { return e2e.Lenient(t, viewer.Options{LoginURL: there, Name: name}) }
	owner, bob := visit("Estate Owner"), visit("Bob Birch")
	root, child := buildBeside(owner, 1), buildBeside(owner, 2)
	owner.Link(root, child)
	hat, spare := owner.Derez(e2e.Take, buildBeside(owner, 3)), owner.Derez(e2e.Take, buildBeside(owner, 4))
	owner.Send(&msg.RezSingleAttachmentFromInv{ObjectData: msg.RezSingleAttachmentFromInvObjectData{ItemID: hat.ItemID, OwnerID: owner.ID, AttachmentPt: 2}})
	wears(owner, hat.ItemID)
	const offerFriendship = 38
	owner.Send(&msg.ImprovedInstantMessage{MessageBlock: msg.ImprovedInstantMessageMessageBlock{ToAgentID: bob.ID, Dialog: offerFriendship, ID: uuid.New()}})
	e2e.Await(bob, func(m *msg.ImprovedInstantMessage) bool { return m.MessageBlock.Dialog == offerFriendship })
	bob.Send(&msg.AcceptFriendship{TransactionBlock: msg.AcceptFriendshipTransactionBlock{TransactionID: owner.ID}})
	e2e.Await(owner, func(m *msg.ImprovedInstantMessage) bool { return m.MessageBlock.Dialog == offerFriendship+1 })
	built := []viewer.Object{owner.Sees(root.FullID, nil), owner.Sees(child.FullID, nil)}
	had := map[string]map[uuid.UUID]string{"Estate Owner": inventoryOf(owner), "Bob Birch": inventoryOf(bob)}
	time.Sleep(8 * time.Second) // OpenSimulator stores what is worn after 5 s, and does not say when
	leaving, cancel := context.WithTimeout(t.Context(), 3*time.Second)
	defer cancel()
	_, _ = owner.Logout(leaving), bob.Logout(leaving) // it may hang up before its reply is out
	verify.OK(t, exec.CommandContext(t.Context(), "sh", "-c", stop).Run())

	g := e2e.Start(t)
	report, _, err := bring(t.Context(), g, strings.Fields(places), nil)
	verify.OK(t, err)
	t.Logf("%+v", report)
	for name, before := range had {
		u := logIn(t, g, name, servertest.Password)
		_, err := u.Dress(u.Ctx())
		u.Must(err)
		now := inventoryOf(u)
		maps.DeleteFunc(before, func(id uuid.UUID, entry string) bool { return now[id] == entry })
		if t.Logf("%s has %d items and folders", name, len(now)); len(before) > 0 || len(u.Login.Friends) != 1 {
			t.Errorf("%s has the friends %v, and has lost %v", name, u.Login.Friends, before)
		}
		if u.ID != owner.ID {
			continue
		}
		wears(u, hat.ItemID)
		for _, was := range built {
			u.Sees(was.FullID, func(o viewer.Object) bool {
				return o.Position.Sub(was.Position).Len() < 0.01 && o.Scale == was.Scale && (o.ParentID == 0) == (was.ParentID == 0)
			})
		}
		u.Rez(spare.ItemID, u.Self().Position.Add(mgl32.Vec3{2, 2, 1}))
	}
}

// buildBeside knows its cube by its place, since the user's older objects may still be arriving.
func buildBeside(u *e2e.User, east float32) (cube viewer.Object) {
	at := u.Self().Position.Add(mgl32.Vec3{east, 3, 2})
	u.Send(e2e.NewCube(at))
	u.Eventually("the cube is there", func() bool {
		return slices.ContainsFunc(u.Region().Prims(), func(o viewer.Object) bool {
			cube = o
			return o.ParentID == 0 && o.Position.Vec2().Sub(at.Vec2()).Len() < 0.01
		})
	})
	return cube
}

// inventoryOf describes each item and folder as the user's viewer gets it.
func inventoryOf(u *e2e.User) map[uuid.UUID]string {
	entries := map[uuid.UUID]string{}
	for _, folder := range u.Login.Skeleton {
		id := uuid.MustParse(folder.ID)
		fetched, err := u.FetchFolders(u.Ctx(), u.ID, id)
		u.Must(err)
		entries[id] = folder.Name
		for _, item := range fetched[0].Array("items") {
			item := llsd.AsMap(item)
			entries[item.UUID("item_id")] = fmt.Sprint(item.Text("name"), item.UUID("parent_id"), item.Int("type"), item.Int("inv_type"))
		}
	}
	return entries
}
