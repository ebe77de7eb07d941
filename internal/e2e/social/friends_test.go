package social_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

func TestAFriendshipFromOfferToEnd(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		ann, bob := twoPeople(g)
		answer := msg.AcceptFriendshipTransactionBlock{TransactionID: ann.ID}
		ann.write(bob.ID, friendship, "please")
		bob.reads(friendship, "please")
		bob.Send(&msg.DeclineFriendship{TransactionBlock: msg.DeclineFriendshipTransactionBlock(answer)})
		ann.reads(declined, "")
		bob.Send(&msg.AcceptFriendship{TransactionBlock: answer})
		bob.Alerted("no longer open")
		bob.loses(ann.ID)

		bob.leave()
		ann.write(bob.ID, friendship, "while you were out")
		ann.settle()
		bob = bob.again(g.Options(g.Admin))
		bob.accepts(ann.ID)
		ann.reads(accepted, "")
		ann.seesOnline(bob.ID)
		bob.seesOnline(ann.ID)
		bob.write(ann.ID, friendship, "twice")
		bob.Alerted("friends already")

		ann.grants(bob.ID, seeOnline|seeOnMap)
		bob.Close()
		time.Sleep(time.Minute)
		ann.seesOffline(bob.ID)
		bob = bob.again(g.Options(g.Admin))
		verify.Equal(t, "the list", bob.friends(), fmt.Sprint(ann.ID, " has 3 given 1"))
		ann.seesOnline(bob.ID)
		bob.seesOnline(ann.ID)

		bob.unfriends(ann.ID)
		ann.loses(bob.ID)
		verify.Equal(t, "the list", ann.again(g.Options(g.Admin)).friends(), "")
	})
}

func TestAFriendLearnsOnlyWhatRightsAllow(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		ann, bob := twoPeople(g)
		ann.befriends(bob)
		hunt := &msg.FindAgent{AgentBlock: msg.FindAgentAgentBlock{Hunter: ann.ID, Prey: bob.ID}}
		ann.Send(hunt)
		ann.settle()
		verify.Equal(t, "answers without the right", len(viewer.Take[*msg.FindAgent](ann.Viewer)), 0)
		bob.grants(ann.ID, seeOnline|seeOnMap)
		found := e2e.Ask[*msg.FindAgent](ann.User, hunt, nil).LocationBlock[0]
		verify.Equal(t, "where he is", math.Round(found.GlobalX), float64(bob.Region().Handle>>32)+100)

		bob.grants(ann.ID, 0)
		ann.seesOffline(bob.ID)
		bob.leave()
		time.Sleep(5 * time.Second)
		ann.write(bob.ID, text, "there?")
		ann.lures(bob.ID)
		ann.gives(bob.ID, "Letter")
		verify.Equal(t, "remarks that he is away", ann.unread(), "")
		bob = bob.again(g.Options(g.Admin))
		bob.seesOnline(ann.ID)
		time.Sleep(5 * time.Second)
		verify.Equal(t, "words of him", len(viewer.Take[*msg.OnlineNotification](ann.Viewer))+
			len(viewer.Take[*msg.OfflineNotification](ann.Viewer))+len(viewer.Take[*msg.AlertMessage](ann.Viewer)), 0)
		_, err := ann.requestChat("start conference", uuid.New(), bob.ID)
		ann.Must(err)
		verify.Equal(t, "people in a conference with him", len(ann.event("ChatterBoxSessionStartReply").Map("agent_info")), 1)
		bob.grants(ann.ID, seeOnline)
		ann.seesOnline(bob.ID)
	})
}

func TestAFriendEditsObjectsOnlyWithTheRight(t *testing.T) {
	const mayModify = 1 << 2 // an update flag
	g := e2e.Start(t)
	ann, bob := person{g.Login(g.Admin)}, person{g.Join("Bob Birch")}
	ann.befriends(bob)
	box := ann.Build(mgl32.Vec3{130, 128, 25})
	rename := func() {
		bob.Send(&msg.ObjectName{ObjectData: []msg.ObjectNameObjectData{{LocalID: box.ID, Name: "Bob's work"}}})
	}
	bob.Sees(box.FullID, nil)
	rename()
	bob.Alerted("modify")

	ann.grants(bob.ID, seeOnline|editObjects)
	bob.Sees(box.FullID, func(o viewer.Object) bool { return o.UpdateFlags&mayModify != 0 })
	ann.Select(box)
	rename()
	e2e.Await(ann.User, func(m *msg.ObjectProperties) bool { return m.ObjectData[0].Name == "Bob's work" })

	his := prim.NewObject(bob.ID, prim.Box, mgl32.Vec3{132, 128, 26})
	hisID := his.ID()
	g.InRegion(g.Home, func(tx *region.Tx) error {
		tx.AddObject(his, region.Rezzed)
		return nil
	})
	bob.Send(&msg.ObjectLink{ObjectData: []msg.ObjectLinkObjectData{{ObjectLocalID: bob.Sees(hisID, nil).ID}, {ObjectLocalID: box.ID}}})
	bob.Alerted("same owner")
	bob.Send(e2e.Derezzing(e2e.Take, box))
	bob.Alerted(string(region.ErrNotOwner))

	bob.unfriends(ann.ID)
	bob.Sees(box.FullID, func(o viewer.Object) bool { return o.UpdateFlags&mayModify == 0 })
	rename()
	bob.Alerted("modify")
}

func TestAFriendOpensContentsThatCouldBeGiven(t *testing.T) {
	g := e2e.Start(t)
	ann, bob := person{g.Login(g.Admin)}, person{g.Join("Bob Birch")}
	ann.befriends(bob)
	box := ann.Build(mgl32.Vec3{130, 128, 25})
	bob.Sees(box.FullID, nil)
	free, bought, inner := uuid.New(), uuid.New(), uuid.New()
	contents := func(change func(*prim.Prim)) {
		g.InRegion(g.Home, func(tx *region.Tx) error {
			change(tx.Prim(box.FullID))
			return nil
		})
	}
	_, source, err := ann.Write(ann.Ctx(), "script", int8(asset.Script), "UpdateScriptAgent", []byte("default { timer() {} }"))
	ann.Must(err)
	contents(func(p *prim.Prim) {
		for id, kind := range map[uuid.UUID]asset.Type{free: asset.Script, bought: asset.Script, inner: asset.Object} {
			item := building.AsContents(inventory.NewItem(ann.ID, kind, source, id.String()))
			if item.ID = id; id == bought {
				item.Permissions.Owner &^= permission.Transfer
			}
			_ = p.AddItem(item) // there is room
		}
	})
	opens := func(item uuid.UUID) bool {
		request := msg.TransferRequestTransferInfo{TransferID: uuid.New(), ChannelType: 2, SourceType: 3, Params: make([]byte, 100)}
		copy(request.Params[48:], append(box.FullID[:], item[:]...))
		return e2e.Ask[*msg.TransferInfo](bob.User, &msg.TransferRequest{TransferInfo: request}, nil).TransferInfo.Status == 0
	}
	saves := func(item uuid.UUID) bool {
		_, err := bob.Upload(bob.Ctx(), "UpdateScriptTask", llsd.Map{
			"task_id": llsd.UUID(box.FullID), "item_id": llsd.UUID(item), "is_script_running": llsd.Integer(1),
		}, []byte(`default { state_entry() { llSay(0, "mended"); } }`))
		return err == nil
	}
	verify.Equal(t, "without the right", opens(free) || saves(free), false)
	ann.grants(bob.ID, editObjects)
	e2e.Eventually(t, "the script opens", func() bool { return opens(free) })
	verify.Equal(t, "saving it", saves(free), true)
	ann.Hears("mended")
	verify.Equal(t, "a script that she may not give away", opens(bought) || saves(bought), false)

	bob.Send(&msg.MoveTaskInventory{InventoryData: msg.MoveTaskInventoryInventoryData{LocalID: box.ID, ItemID: free}})
	bob.Alerted(string(region.ErrNotOwner))
	rez := viewer.Rezzing(inner, mgl32.Vec3{132, 128, 25})
	rez.RezData.FromTaskID = box.FullID
	bob.Send(rez)
	bob.Alerted(string(region.ErrNotOwner))
	bob.Send(&msg.UpdateTaskInventory{
		UpdateData:    msg.UpdateTaskInventoryUpdateData{LocalID: box.ID},
		InventoryData: msg.UpdateTaskInventoryInventoryData{ItemID: free, Name: "renamed", EveryoneMask: uint32(permission.Copy)},
	})
	bob.Send(&msg.RemoveTaskInventory{InventoryData: msg.RemoveTaskInventoryInventoryData{LocalID: box.ID, ItemID: bought}})
	bob.settle()
	var left string
	contents(func(p *prim.Prim) {
		left = fmt.Sprint(len(p.Contents), p.Item(free).Name, p.Item(free).Permissions.Everyone.Has(permission.Copy))
	})
	verify.Equal(t, "what is left", left, "2renamedfalse")
}

func TestCallingCards(t *testing.T) {
	ann, bob := twoPeople(e2e.Start(t))
	bob.Send(&msg.OfferCallingCard{AgentBlock: msg.OfferCallingCardAgentBlock{DestID: ann.ID}})
	offer := e2e.Await[*msg.OfferCallingCard](ann.User, nil)
	verify.Equal(t, "the offer", offer.AgentData, msg.OfferCallingCardAgentData{AgentID: bob.ID})
	card := e2e.Ask[*msg.UpdateCreateInventoryItem](ann.User,
		&msg.AcceptCallingCard{TransactionBlock: msg.AcceptCallingCardTransactionBlock{TransactionID: offer.AgentBlock.TransactionID}}, nil).InventoryData[0]
	verify.Equal(t, "the card", fmt.Sprint(card.Name, card.CreatorID, card.FolderID), fmt.Sprint("Bob Birch", bob.ID, ann.Login.Folder(2)))
	e2e.Await[*msg.AcceptCallingCard](bob.User, nil)
}

func TestAFriendsScriptLearnsOnlyWhatTheFriendMay(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		ann, bob := twoPeople(g)
		ann.befriends(bob)
		item, _, err := ann.Write(ann.Ctx(), "Asker", 10, "UpdateScriptAgent", fmt.Appendf(nil, `default {
			state_entry() { llRequestAgentData("%s", DATA_ONLINE); }
			dataserver(key query, string answer) { llOwnerSay("online " + answer); }
		}`, bob.ID))
		ann.Must(err)
		answer := func() string {
			ann.DropScript(ann.Build(ann.Self().Position), item, "Asker")
			return e2e.Await(ann.User, func(m *msg.ChatFromSimulator) bool { return strings.HasPrefix(m.ChatData.Message, "online") }).ChatData.Message
		}
		verify.Equal(t, "with the right", answer(), "online 1")
		bob.grants(ann.ID, 0)
		ann.seesOffline(bob.ID)
		verify.Equal(t, "without it", answer(), "online 0")
	})
}
