package archive_test

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/archive"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/inventory/inventorytest"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/region/prim"
)

// product is a box that its next owner may change, with a script that they may not read.
func (s *site) product(maker uuid.UUID) *prim.Object {
	closed := permission.New(maker)
	closed.Next = permission.Full &^ permission.Modify
	o := box(maker, 0, 0, held(asset.Script, s.asset(asset.Script, "default { timer() {} }"), closed))
	o.Root().Permissions.Next = permission.Full
	return o
}

func (s *site) mayReadScriptIn(owner inventorytest.Owner, name string) bool {
	items := owner.System(inventory.Objects).Items
	item := items[slices.IndexFunc(items, func(i inventory.Item) bool { return i.Name == name })]
	rezzed := verify.Sure(building.NewService(s.Grid.DB, s.Assets, nil).Unpack(s.Context(), item))[0]
	return rezzed.Root().Contents[0].Permissions.Owner.Has(permission.Modify)
}

// OpenSimulator's load iar writes the new owner into each object, so only the flag tells of a gift.
func TestAGiftThatIsKnownOnlyByItsFlagStaysClosed(t *testing.T) {
	s, id := newSite(t), uuid.New()
	s.loadInventory(pack(control, itemFile("Objects/", "gift", asset.Object, id, "<Flags>256</Flags>"), itemFile("Objects/", "own", asset.Object, id, ""),
		assetFile(id, "object.xml", prim.WriteXML(s.product(s.admin.ID)))), s.admin.ID, archive.IAROptions{})
	verify.Equal(t, "the gift's script is open", s.mayReadScriptIn(s.admin, "gift"), false)
	verify.Equal(t, "the maker's is", s.mayReadScriptIn(s.admin, "own"), true)
}

// A viewer sets the flag of a gift on any object whose next owner's rights it edits, and OpenSimulator
// stores that if the object lies in a prim.
func TestAMakerKeepsTheirScriptInAnObjectWhoseRightsTheyEdited(t *testing.T) {
	s := newSite(t)
	for name, scripter := range map[string]uuid.UUID{"own": s.admin.ID, "another's": uuid.New()} {
		o := s.product(s.admin.ID)
		o.Root().Contents[0].Permissions.CreatorID = scripter
		rights, _ := o.Whole().Seal()
		s.admin.Add(asset.Object, prim.WriteXML(o), func(i *inventory.Item) { i.Name, i.Flags, i.Permissions = name, 0x100100, rights })
		verify.Equal(t, "the script is open if it is "+name, s.mayReadScriptIn(s.admin, name), name == "own")
	}
}

// written is a number in the file of the item of that name.
func written(packed []byte, name, field string) uint64 {
	item, number := regexp.MustCompile(`/`+name+`__.*\.xml$`), regexp.MustCompile(`<`+field+`>(\d+)`)
	files := unpack(packed)
	data := files[slices.IndexFunc(files, func(f file) bool { return item.MatchString(f.name) })].data
	return verify.Sure(strconv.ParseUint(number.FindStringSubmatch(data)[1], 10, 32))
}

func TestASavedItemTellsOpenSimulatorWhatItsObjectDoesNot(t *testing.T) {
	s := newSite(t)
	ann, bob := s.resident("Ann"), s.resident("Bob")
	for name, journey := range map[string]func(permission.Set) permission.Set{
		"own":      func(p permission.Set) permission.Set { return p },
		"edited":   func(p permission.Set) permission.Set { p.Next &^= permission.Copy; return p },
		"offered":  func(p permission.Set) permission.Set { p.Everyone |= permission.Copy; return p },
		"returned": func(p permission.Set) permission.Set { return p.PassedTo(ann.ID).PassedTo(bob.ID) },
		"gift":     func(p permission.Set) permission.Set { return p.PassedTo(bob.ID) },
	} {
		o := s.product(bob.ID)
		if name == "gift" {
			o = s.product(ann.ID)
		}
		rights, _ := o.Whole().Seal()
		bob.Add(asset.Object, prim.WriteXML(o), func(i *inventory.Item) { i.Name, i.Permissions = name, journey(rights) })
	}
	packed := s.saveInventory(bob.ID, archive.IAROptions{})
	for name, want := range map[string]string{"own": "0 0", "edited": "100000 0", "offered": "80000 0", "returned": "100 7", "gift": "100 7"} {
		verify.Equal(t, "the flags and folded rights of "+name, fmt.Sprintf("%x %x", written(packed, name, "Flags"), written(packed, name, "BasePermissions")&15), want)
	}
	s.loadInventory(packed, ann.ID, archive.IAROptions{})
	for name, want := range map[string]bool{"own": true, "edited": true, "returned": false, "gift": false} {
		verify.Equal(t, "after a load, the script is open in "+name, s.mayReadScriptIn(ann, name), want)
	}
}

func TestGesturesStayActiveOrNot(t *testing.T) {
	from, to := newSite(t), newSite(t)
	on := from.admin.Add(asset.Gesture, []byte("on"), func(i *inventory.Item) { i.Name = "on" })
	from.admin.Add(asset.Gesture, []byte("off"), func(i *inventory.Item) { i.Name, i.Flags = "off", 1 }) // as an import leaves one that was active
	from.ok(from.admin.Try(func(e inventory.Editor) error { return e.SetGestureActive(t.Context(), on.ID, true) }))
	packed := from.saveInventory(from.admin.ID, archive.IAROptions{})
	verify.Equal(t, "their flags", [2]uint64{written(packed, "on", "Flags"), written(packed, "off", "Flags")}, [2]uint64{1, 0})
	active := func() string {
		return names(inventory.Contents{Items: verify.Sure(to.Inventory.ActiveGestures(t.Context(), to.admin.ID))})
	}
	to.loadInventory(packed, to.admin.ID, archive.IAROptions{})
	verify.Equal(t, "active after a load", active(), "on")
	to.ok(to.admin.Try(func(e inventory.Editor) error { return e.SetGestureActive(t.Context(), on.ID, false) }))
	to.loadInventory(packed, to.admin.ID, archive.IAROptions{})
	verify.Equal(t, "turned off, and loaded again", active(), "")
}
