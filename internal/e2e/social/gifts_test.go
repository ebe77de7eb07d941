package social_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/lludp/msg"
)

func (s stranger) adds(method string, form url.Values) bool {
	s.t.Helper()
	fields := []string{"METHOD", method}
	for name := range form {
		fields = append(fields, name, form.Get(name))
	}
	return strings.Contains(s.posts("/xinventory", fields...), "<RESULT>True")
}

func (s stranger) addsFolder(to person, id, parent uuid.UUID, name string) bool {
	return s.adds("ADDFOLDER", wire.FolderFields(inventory.Folder{ID: id, ParentID: parent, OwnerID: to.ID, Name: name, Type: inventory.Plain}))
}

func (s stranger) addsItem(to person, t asset.Type, folder uuid.UUID) bool {
	item := inventory.NewItem(to.ID, t, uuid.Nil, "planted")
	item.ID, item.FolderID = uuid.New(), folder
	return s.adds("ADDITEM", wire.ItemFields(item, ""))
}

func TestASkerrysAddressAloneLeavesNoGift(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.befriendFromHome()
	s, suitcase := neighbourOf(t, w.first), w.ann.Login.Folder(int(inventory.Suitcase))
	verify.Equal(t, "an item", s.addsItem(w.ann, asset.Notecard, suitcase), false)
	verify.Equal(t, "a folder", s.addsFolder(w.ann, uuid.New(), suitcase, "planted"), false)
	stores(t, w.first, 0, "inventory_gifts")
}

func TestWhatOpenSimulatorLeavesIsAnnouncedAndTouchesNothing(t *testing.T) {
	t.Parallel()
	g, there := e2e.Start(t), newMock(t)
	olga, otto := there.friendOf(t, g, g.Admin.ID), there.person(t, g)
	ann, s := person{g.Login(g.Admin)}, neighbourOf(t, g)
	stores(t, g, 1, "grid_addresses")
	suitcase, hers := ann.Login.Folder(int(inventory.Suitcase)), uuid.New()
	ann.Send(&msg.CreateInventoryFolder{FolderData: msg.CreateInventoryFolderFolderData{FolderID: hers, ParentID: suitcase, Type: -1, Name: "hers"}})
	ann.settle()
	announce := func(giver, id uuid.UUID) {
		s.sends(wire.Message{From: giver, To: ann.ID, Dialog: gift, Bucket: append([]byte{byte(asset.Folder)}, id[:]...)})
	}
	s.addsFolder(ann, hers, suitcase, "hers")
	announce(olga, hers)
	for _, folder := range []uuid.UUID{hers, ann.Login.Folder(int(inventory.Trash))} {
		verify.Equal(t, "an item among her things", s.addsItem(ann, asset.Notecard, folder), false)
	}
	verify.Equal(t, "a link", s.addsItem(ann, asset.Link, suitcase), false)
	stores(t, g, 0, "inventory_gifts")

	box, spam := uuid.New(), uuid.New()
	verify.Equal(t, "a gift", s.addsFolder(ann, box, suitcase, "box") && s.addsItem(ann, asset.Notecard, box), true)
	announce(olga, box)
	giver, _ := ann.reads(gift, "box")
	verify.Equal(t, "its giver", giver, olga)
	verify.Equal(t, "an item after the gift is whole", s.addsItem(ann, asset.Notecard, box), false)

	ann.mutes(otto, "Otto", 0)
	s.addsFolder(ann, spam, suitcase, "spam")
	announce(otto, spam)
	stores(t, g, 1, "inventory_folders WHERE id = $1 AND parent_id = $2", spam, ann.Login.Folder(int(inventory.Trash)))

	s.addsFolder(ann, uuid.New(), suitcase, "unannounced")
	ann.leave()
	ann = ann.again(g.Options(g.Admin))
	_, offer := ann.reads(gift, "unannounced")
	verify.Equal(t, "its giver", offer.FromAgentName, "Someone @"+e2e.HostOf(there.url))

	ann.mutes(olga, "Olga", 0)
	verify.Equal(t, "a gift once her only friend there is blocked", s.addsItem(ann, asset.Notecard, suitcase), false)
	ann.mutes(olga, "Olga", 1)
	verify.Equal(t, "a gift once she is forgiven", s.addsItem(ann, asset.Notecard, suitcase), true)
	ann.Must(hypergrid.Rules{DB: g.Grid.Grid.DB}.Set(t.Context(), hypergrid.Rule{Who: hypergrid.Who{Grid: e2e.HostOf(there.url)}}))
	verify.Equal(t, "a gift from a grid that is denied", s.addsItem(ann, asset.Notecard, suitcase), false)
}

// acquainted gives two grids whose people have met, and have no friends.
func acquainted(t *testing.T) *world {
	w := newWorld(t)
	w.part()
	return w
}

func TestAGiftNeedsNoFriendship(t *testing.T) {
	t.Parallel()
	w := acquainted(t)
	ann, bob := w.ann, w.bob
	bob.gives(ann.ID, "unasked")
	item := ann.receives("unasked")
	stores(t, w.first, 1, "assets WHERE id = $1", item.UUID("asset_id"))
	bob.reads(giftAccepted, "unasked")

	s, suitcase := neighbourOf(t, w.first), ann.Login.Folder(int(inventory.Suitcase))
	s.posts("/hgfriends", "METHOD", "offer_gift", "PrincipalID", ann.ID.String(), "ID", uuid.NewString(), "FromID", bob.ID.String(), "FromHome", w.second.URL)
	stores(t, w.first, 1, "gift_passes")
	verify.Equal(t, "a gift that its grid does not confirm", s.addsItem(ann, asset.Notecard, suitcase), false)

	ann.leave()
	bob.givesBox(ann.ID)
	stores(t, w.first, 1, "inventory_gifts WHERE name = 'box' AND giver_id = $1", bob.ID)
	ann = ann.again(w.first.Options(w.first.Admin))
	_, offer := ann.reads(gift, "box")
	stores(t, w.first, 1, "inventory_items WHERE folder_id = $1 AND name = 'inside'", offer.ID)
	stores(t, w.second, 1, "inventory_items WHERE name = 'inside'")
}

func TestATravellerGivesToSomeoneAtHome(t *testing.T) {
	t.Parallel()
	w := acquainted(t)
	cat := person{w.first.Join("Cat Cedar")}
	cat.GoTo(w.there())
	cat.givesThe(w.ann.ID, asset.Notecard, cat.makes("souvenir", cat.Login.Folder(int(inventory.Suitcase))), "souvenir")
	giver, _ := w.ann.reads(gift, "souvenir")
	verify.Equal(t, "its giver", giver, cat.ID)
}

func TestAStrangersGiftThatIsRefusedWaits(t *testing.T) {
	t.Parallel()
	w := acquainted(t)
	ann, bob := w.ann, w.bob
	refused := func(name, why string) {
		t.Helper()
		bob.gives(ann.ID, name)
		bob.reads(text, why+" It waits on this grid")
		stores(t, w.first, 0, "inventory_items WHERE name = $1", name)
	}
	ann.mutes(bob.ID, "Bob", 0)
	refused("blocked", "do not take that gift.")
	ann.mutes(bob.ID, "Bob", 1)

	rules, him := hypergrid.Rules{DB: w.first.Grid.Grid.DB}, hypergrid.Who{Grid: e2e.HostOf(w.second.URL), Person: "bob.birch"}
	ann.Must(rules.Set(t.Context(), hypergrid.Rule{Who: him}))
	refused("denied", "do not take that gift.")
	ann.Must(rules.Forget(t.Context(), him, uuid.Nil))

	for _, earlier := range []struct {
		count   int
		giver   uuid.UUID
		address string
	}{{20, bob.ID, "192.0.2.1"}, {50, uuid.New(), "127.0.0.1"}, {200, uuid.New(), "192.0.2.1"}} {
		execute(t, w.first, func(do func(string, ...any)) {
			do(`DELETE FROM gift_passes`)
			for range earlier.count {
				do(`INSERT INTO gift_passes (recipient_id, gift_id, giver_id, grid, address, expires_at) VALUES ($1, $2, $3, '', $4, $5)`,
					ann.ID, uuid.New(), earlier.giver, earlier.address, time.Now().Add(time.Hour).Unix())
			}
		})
		refused(fmt.Sprint("after ", earlier.count, " gifts"), "as they may in a day.")
	}
	execute(t, w.first, func(do func(string, ...any)) { do(`UPDATE gift_passes SET expires_at = 0`) })
	bob.gives(ann.ID, "a day later")
	ann.receives("a day later")
	stores(t, w.first, 1, "gift_passes")

	ann.GoTo(w.there())
	ann.receives("after 20 gifts")
}

// givesBox gives a folder "box" that holds an item "inside".
func (p person) givesBox(to uuid.UUID) {
	p.T.Helper()
	box := uuid.New()
	p.Send(&msg.CreateInventoryFolder{FolderData: msg.CreateInventoryFolderFolderData{FolderID: box, ParentID: p.Login.Folder(int(inventory.Root)), Type: -1, Name: "box"}})
	p.makes("inside", box)
	p.givesThe(to, asset.Folder, box, "box")
}
