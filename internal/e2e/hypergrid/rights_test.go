package hypergrid_test

import (
	"fmt"
	"net/url"
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/lludp/msg"
)

const modifyAndTransfer = permission.Modify | permission.Transfer | permission.Move

func (u traveller) editRights(g *e2e.Grid, id uuid.UUID, edit func(*permission.Set)) {
	u.T.Helper()
	u.Must(g.Grid.Grid.Inventory.Edit(u.Ctx(), u.ID, func(e inventory.Editor) error {
		item, err := e.Item(u.Ctx(), id)
		if edit(&item.Permissions); err == nil {
			_, err = e.SetItem(u.Ctx(), item)
		}
		return err
	}))
}

// packEdited packs two objects whose items let a next owner modify and transfer them: one as it was
// made, and one that its owner has given away with all rights and got back.
func (u traveller) packEdited(g *e2e.Grid) (own, gift uuid.UUID) {
	u.T.Helper()
	own, gift = u.craft(u.upload(uuid.Nil), u.suitcase()).item, u.craft(u.upload(uuid.Nil), u.suitcase()).item
	u.editRights(g, own, func(p *permission.Set) { p.Next = modifyAndTransfer })
	u.editRights(g, gift, func(p *permission.Set) {
		p.Next = permission.Full
		*p = p.PassedTo(g.Admin.ID).PassedTo(u.ID)
		p.Next = modifyAndTransfer
	})
	return own, gift
}

// flagsIn returns an item's flags, and the rights that are repeated in its lowest bits.
func flagsIn(field func(name string) string) string {
	return fmt.Sprintf("%x %d", number(field("Flags")), number(field("BasePermissions"))&15)
}

func TestAVisitedGridIsToldWhatHasHappenedToAnObjectsItem(t *testing.T) {
	t.Parallel()
	home, m := sandbox(t), newMock(t)
	ann := join(home, "Ann Ash")
	own, gift := ann.packEdited(home)
	plain := ann.craft(ann.upload(uuid.Nil), ann.suitcase()).item
	agent, _ := m.expects(ann)
	for id, want := range map[uuid.UUID]string{plain: "0 0", own: "100000 0", gift: "100 7"} {
		answer := m.inventory(agent, "GETITEM", "ID", id.String())
		verify.Equal(t, "the flags", flagsIn(func(name string) string { return element(name, answer) }), want)
	}
}

func TestAHomeIsToldWhatHasHappenedToAnObjectsItem(t *testing.T) {
	t.Parallel()
	m, away := newMock(t), sandbox(t)
	local, agent := join(away, "Lou Local"), m.resident(away)
	_, k := packMona(m, agent)
	mona := m.visits(away, agent)
	made := local.craft(local.upload(uuid.Nil), uuid.Nil).item
	local.editRights(away, made, func(p *permission.Set) { p.Next, p.Everyone = permission.Full, permission.Export })
	gift := local.gives(made, mona)
	mona.Eventually("her suitcase has come", func() bool { return rows(t, away, "inventory_items WHERE id = $1", k.packed.item) == 1 })
	mona.editRights(away, k.packed.item, func(p *permission.Set) { p.Next = modifyAndTransfer }) // its asset has never been fetched
	mona.Must(mona.Logout(mona.Ctx()))
	away.Stop()
	m.change(func() {
		sent := map[string]url.Values{}
		for _, item := range append(m.items, m.updated...) {
			sent[item.Get("ID")] = item
		}
		verify.Equal(t, "the flags of a gift", flagsIn(sent[gift.String()].Get), "100 7")
		verify.Equal(t, "those of her own", flagsIn(sent[k.packed.item.String()].Get), "180000 0")
	})
}

func TestOpenSimulatorRezzesAnObjectWithTheRightsOfItsItem(t *testing.T) {
	address, home := e2e.OpenSims(t, 1)[0], sandbox(t)
	home.AddUser("Ann Ash")
	ann := lenient(t, home.URL, "Ann Ash")
	own, gift := ann.packEdited(home)
	ann.GoTo(address)
	for name, item := range map[string]uuid.UUID{"her own": own, "the gift": gift} {
		rezzed := ann.Rez(item, ann.beside())
		shown := e2e.Ask(ann.User, &msg.ObjectSelect{ObjectData: []msg.ObjectSelectObjectData{{ObjectLocalID: rezzed.ID}}},
			func(m *msg.ObjectProperties) bool { return m.ObjectData[0].ObjectID == rezzed.FullID }).ObjectData[0]
		verify.Equal(t, "her rights to "+name, permission.Mask(shown.OwnerMask)&permission.Full, permission.Full)
		verify.Equal(t, "a next owner's to "+name, permission.Mask(shown.NextOwnerMask)&permission.Full, modifyAndTransfer)
	}
}
