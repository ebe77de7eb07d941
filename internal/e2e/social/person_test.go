// Package social_test tries friends and messages: on one grid, between Skerries, with strangers and
// with a real OpenSimulator.
package social_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

// The dialogs of instant messages.
const (
	text, gift, giftAccepted             = 0, 4, 5
	chatLine, chatLeave, fromObject      = 17, 18, 19
	lure, lureDeclined, lureRequest      = 22, 24, 26
	friendship, accepted, declined       = 38, 39, 40
	typing                               = 41
	seeOnline, seeOnMap, editObjects int = 1, 2, 4
)

type block = msg.ImprovedInstantMessageMessageBlock

// A person does what someone does with Firestorm.
type person struct{ *e2e.User }

// twoPeople are in regions that are far apart.
func twoPeople(g *e2e.Grid) (ann, bob person) {
	g.AddRegion("Far", 9, 9, 256)
	return person{g.Login(g.Admin)}, person{g.Join("Bob Birch", e2e.At("Far&100&100&0"))}
}

// again logs someone in anew, and asks for what has come meanwhile.
func (p person) again(options viewer.Options) person {
	p.T.Helper()
	options.Name = p.Login.FirstName + " " + p.Login.LastName
	next := person{e2e.Login(p.T, options)}
	next.Send(&msg.RetrieveInstantMessages{})
	return next
}

func (p person) leave() { p.Must(p.Logout(p.Ctx())) }

func (p person) write(to uuid.UUID, dialog uint8, words string) {
	p.Send(&msg.ImprovedInstantMessage{MessageBlock: block{ToAgentID: to, Dialog: dialog, Message: words, FromAgentName: "Someone Else"}})
}

// reads waits for an instant message whose text holds some words.
func (p person) reads(dialog uint8, words string) (from uuid.UUID, m block) {
	p.T.Helper()
	found := e2e.Await(p.User, func(m *msg.ImprovedInstantMessage) bool {
		return m.MessageBlock.Dialog == dialog && strings.Contains(m.MessageBlock.Message, words)
	})
	return found.AgentData.AgentID, found.MessageBlock
}

// settle returns once the server has acted on all that the viewer has sent.
func (p person) settle() {
	p.T.Helper()
	e2e.Ask[*msg.UUIDNameReply](p.User, &msg.UUIDNameRequest{UUIDNameBlock: []msg.UUIDNameRequestUUIDNameBlock{{ID: p.ID}}}, nil)
}

// unread takes the texts of the instant messages that have come.
func (p person) unread() string {
	p.T.Helper()
	p.settle()
	var texts []string
	for _, m := range viewer.Take[*msg.ImprovedInstantMessage](p.Viewer) {
		texts = append(texts, m.MessageBlock.Message)
	}
	return strings.Join(texts, "|")
}

// accepts waits for an offer of friendship.
func (p person) accepts(from uuid.UUID) {
	p.T.Helper()
	offerer, offer := p.reads(friendship, "")
	verify.Equal(p.T, "the offerer", offerer, from)
	p.Send(&msg.AcceptFriendship{TransactionBlock: msg.AcceptFriendshipTransactionBlock{TransactionID: offer.ID}})
}

func (p person) befriends(other person) {
	p.T.Helper()
	p.write(other.ID, friendship, "Be my friend")
	other.accepts(p.ID)
	p.reads(accepted, "")
}

func (p person) unfriends(other uuid.UUID) {
	p.Send(&msg.TerminateFriendship{ExBlock: msg.TerminateFriendshipExBlock{OtherID: other}})
}

func (p person) loses(friend uuid.UUID) {
	p.T.Helper()
	e2e.Await(p.User, func(m *msg.TerminateFriendship) bool { return m.ExBlock.OtherID == friend })
}

func (p person) grants(friend uuid.UUID, rights int) {
	p.T.Helper()
	e2e.Ask[*msg.ChangeUserRights](p.User, &msg.GrantUserRights{Rights: []msg.GrantUserRightsRights{{AgentRelated: friend, RelatedRights: int32(rights)}}}, nil)
}

func (p person) seesOnline(friend uuid.UUID) {
	p.T.Helper()
	e2e.Await(p.User, func(m *msg.OnlineNotification) bool {
		return slices.Contains(m.AgentBlock, msg.OnlineNotificationAgentBlock{AgentID: friend})
	})
}

// seesOffline also forgets earlier words that anyone is online.
func (p person) seesOffline(friend uuid.UUID) {
	p.T.Helper()
	e2e.Await(p.User, func(m *msg.OfflineNotification) bool {
		return slices.Contains(m.AgentBlock, msg.OfflineNotificationAgentBlock{AgentID: friend})
	})
	viewer.Take[*msg.OnlineNotification](p.Viewer)
}

func (p person) mutes(id uuid.UUID, name string, flags uint32) {
	p.Send(&msg.UpdateMuteListEntry{MuteData: msg.UpdateMuteListEntryMuteData{MuteID: id, MuteName: name, MuteType: 1, MuteFlags: flags}})
	p.settle()
}

func (p person) lures(other uuid.UUID) {
	p.Send(&msg.StartLure{Info: msg.StartLureInfo{Message: "Join me"}, TargetData: []msg.StartLureTargetData{{TargetID: other}}})
}

func (p person) follow(lure uuid.UUID) error {
	return p.Travel(p.Ctx(), &msg.TeleportLureRequest{Info: msg.TeleportLureRequestInfo{LureID: lure}})
}

// joins follows a teleport offer, and ends beside whoever made it.
func (p person) joins(other person) {
	p.T.Helper()
	_, offer := p.reads(lure, "Join me")
	p.Must(p.follow(offer.ID))
	other.Sees(p.ID, func(o viewer.Object) bool { return o.Position.Vec2().Sub(other.Self().Position.Vec2()).Len() < 4 })
}

// makes returns a new notecard in a folder.
func (p person) makes(name string, folder uuid.UUID) uuid.UUID {
	p.T.Helper()
	return e2e.Ask(p.User, &msg.CreateInventoryItem{InventoryBlock: msg.CreateInventoryItemInventoryBlock{
		CallbackID: 1, FolderID: folder, Name: name, Type: int8(asset.Notecard), InvType: int8(inventory.KindOf(asset.Notecard)), NextOwnerMask: uint32(permission.Full),
	}}, func(m *msg.UpdateCreateInventoryItem) bool { return m.InventoryData[0].Name == name }).InventoryData[0].ItemID
}

func (p person) givesThe(to uuid.UUID, t asset.Type, id uuid.UUID, name string, notecardsInside ...uuid.UUID) {
	bucket := append([]byte{byte(t)}, id[:]...)
	for _, inside := range notecardsInside {
		bucket = append(append(bucket, byte(asset.Notecard)), inside[:]...)
	}
	p.Send(&msg.ImprovedInstantMessage{MessageBlock: block{
		ToAgentID: to, Dialog: gift, ID: uuid.New(), Message: name, FromAgentName: p.Login.FirstName + " " + p.Login.LastName,
		BinaryBucket: bucket,
	}})
}

func (p person) gives(to uuid.UUID, name string) {
	p.T.Helper()
	p.givesThe(to, asset.Notecard, p.makes(name, p.Login.Folder(int(inventory.Notecards))), name)
}

// receives waits for a gift, finds it in the inventory and accepts it.
func (p person) receives(name string) llsd.Map {
	p.T.Helper()
	from, offer := p.reads(gift, name)
	reply, err := p.Post(p.Ctx(), "FetchInventory2", llsd.Map{
		"agent_id": llsd.UUID(p.ID), "items": llsd.Array{llsd.Map{"item_id": llsd.UUID(offer.BinaryBucket[1:]), "owner_id": llsd.UUID(p.ID)}},
	})
	p.Must(err)
	item := llsd.AsMap(reply.Array("items").At(0))
	verify.Equal(p.T, "the item", item.Text("name"), name)
	p.Send(&msg.ImprovedInstantMessage{MessageBlock: block{ToAgentID: from, Dialog: giftAccepted, ID: offer.ID}})
	return item
}

func (p person) nameOf(id uuid.UUID) string {
	p.T.Helper()
	name := e2e.Ask(p.User, &msg.UUIDNameRequest{UUIDNameBlock: []msg.UUIDNameRequestUUIDNameBlock{{ID: id}}},
		func(m *msg.UUIDNameReply) bool { return m.UUIDNameBlock[0].ID == id }).UUIDNameBlock[0]
	return name.FirstName + " " + name.LastName
}

func (p person) profileSaysOnline(id uuid.UUID) bool {
	p.T.Helper()
	const online = 1 << 4
	request := &msg.AvatarPropertiesRequest{AgentData: msg.AvatarPropertiesRequestAgentData{AvatarID: id}}
	return e2e.Ask[*msg.AvatarPropertiesReply](p.User, request, nil).PropertiesData.Flags&online != 0
}

func (p person) friends() string {
	var list []string
	for _, f := range p.Login.Friends {
		list = append(list, fmt.Sprint(f.ID, " has ", f.RightsHas, " given ", f.RightsGiven))
	}
	return strings.Join(list, "|")
}

// value returns the one result of a query.
func value[T any](t testing.TB, g *e2e.Grid, query string, args ...any) (result T) {
	t.Helper()
	if err := g.Grid.Grid.DB.Read(t.Context(), func(q store.Querier) error {
		return q.QueryRowContext(t.Context(), query, args...).Scan(&result)
	}); err != nil {
		t.Fatal(err)
	}
	return result
}

func execute(t testing.TB, g *e2e.Grid, work func(do func(query string, args ...any))) {
	t.Helper()
	if err := g.Grid.Grid.DB.Write(t.Context(), func(tx store.Tx) (err error) {
		work(func(query string, args ...any) {
			if err == nil {
				_, err = tx.ExecContext(t.Context(), query, args...)
			}
		})
		return err
	}); err != nil {
		t.Fatal(err)
	}
}

// stores waits until a grid has so many rows.
func stores(t testing.TB, g *e2e.Grid, count int, from string, args ...any) {
	t.Helper()
	e2e.Eventually(t, fmt.Sprint(from, " has ", count, " rows"), func() bool { return value[int](t, g, "SELECT count(*) FROM "+from, args...) == count })
}
