package hypergrid_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

// A kit is what someone sets out with.
type kit struct {
	worn, packed thing
	bakes        []uuid.UUID
	shape        []msg.AvatarAppearanceVisualParam
}

func (u traveller) pack(witness traveller) kit {
	u.T.Helper()
	objects := u.Login.Folder(int(inventory.Objects))
	k := kit{worn: u.craft(u.upload(uuid.Nil), objects), packed: u.craft(u.upload(uuid.Nil), u.suitcase())}
	u.Wear(k.worn.item, chest)
	k.bakes = u.rebake()
	witness.seesDressed(u, k.bakes)
	k.shape = witness.Sees(u.ID, nil).Appearance.VisualParam
	return k
}

// showsOff checks all that someone on a visited grid should see of a traveller who has just come.
func (u traveller) showsOff(k kit, local traveller, homeURL string) {
	u.T.Helper()
	verify.Equal(u.T, "the visitor's name", u.shownName(), u.Login.FirstName+"."+u.Login.LastName+" @"+e2e.HostOf(homeURL))
	local.Sees(u.ID, func(o viewer.Object) bool {
		return o.Appearance != nil && slices.Equal(o.Appearance.VisualParam, k.shape)
	})
	local.seesDressed(u, u.rebake())
	local.findsPicture(k.worn.picture, u.ID)
	u.Rez(k.packed.item, u.beside())
	local.findsPicture(k.packed.picture, uuid.Nil)
}

func TestThereAndBackWithEverything(t *testing.T) {
	t.Parallel()
	home, away := sandbox(t), sandbox(t)
	ann, neighbour, local := join(home, "Ann Ash"), join(home, "Ned Near"), join(away, "Lou Local")
	k := ann.pack(neighbour)

	ann.GoTo(e2e.AddressOf(away))
	neighbour.Loses(ann.ID)
	local.seesDressed(ann, k.bakes) // without her baking again
	ann.showsOff(k, local, home.URL)
	souvenir := ann.craft(local.upload(uuid.Nil), uuid.Nil)

	ann.GoHome()
	local.Loses(ann.ID)
	verify.Equal(t, "her name at home", ann.shownName(), "Ann Ash")
	neighbour.findsPicture(k.worn.picture, ann.ID)
	neighbour.seesDressed(ann, k.bakes)

	// Each grid keeps what it got, without the other.
	away.Stop()
	verify.Equal(t, "the souvenir is in the suitcase", ann.lists(ann.suitcase())[souvenir.item] != nil, true)
	ann.Rez(souvenir.item, ann.beside())
	neighbour.findsPicture(souvenir.picture, uuid.Nil)
	home.Stop()
	away.Restart()
	later := join(away, "Liz Later")
	later.findsPicture(k.packed.picture, uuid.Nil)

	cube := later.Region().Prims()[0]
	creator := later.Select(cube).CreatorID
	name := e2e.Ask[*msg.UUIDNameReply](later.User, &msg.UUIDNameRequest{UUIDNameBlock: []msg.UUIDNameRequestUUIDNameBlock{{ID: creator}}}, nil)
	verify.Equal(t, "its maker", name.UUIDNameBlock[0].FirstName, "Ann.Ash")
}

func TestOnwardByAThirdGridAndHome(t *testing.T) {
	t.Parallel()
	home, second, third := sandbox(t), sandbox(t), sandbox(t)
	ann, local := join(home, "Ann Ash"), join(third, "Lou Local")
	k := ann.pack(ann)
	ann.GoTo(e2e.AddressOf(second))
	made := ann.craft(ann.upload(uuid.Nil), uuid.Nil)
	ann.GoTo(e2e.AddressOf(third))
	ann.showsOff(k, local, home.URL)
	ann.dress() // needs her current outfit folder, and her clothes
	second.Stop()
	ann.Rez(made.item, ann.beside())
	local.findsPicture(made.picture, uuid.Nil)
	ann.GoHome()
	ann.findsPicture(k.worn.picture, ann.ID)
	verify.Equal(t, "hops that a Skerry's gatekeeper took", home.Metric(`skerry_hypergrid_step_seconds_count{result="done",step="admit"`), 2)
}

func TestStraightBackAndForth(t *testing.T) {
	t.Parallel()
	home, away := sandbox(t), e2e.Start(t)
	away.AddRegion("East", 1, 0, 256)
	home.AddRegion("North", 0, 1, 512)
	ann := join(home, "Ann Ash")
	k := ann.pack(ann)
	for i := range 6 {
		ann.GoTo(e2e.HostOf(away.URL) + []string{":Home", ":East"}[i%2])
		ann.findsPicture(k.worn.picture, ann.ID)
		ann.GoTo(e2e.HostOf(home.URL) + []string{":North", ":Home"}[i%2])
		ann.findsPicture(k.worn.picture, ann.ID)
	}
	ann.Eventually("no visitor is left", func() bool { return away.Metric("skerry_hypergrid_visitors") == 0 })
}

func TestRegionsOfDifferentSizesAtNearbyPlaces(t *testing.T) {
	t.Parallel()
	home, away := e2e.Start(t), e2e.Start(t)
	place := func(name string, east, north int, size uint32) atlas.Region {
		return away.AddRegion(name, int(home.Home.X)-int(away.Home.X)+east, int(home.Home.Y)-int(away.Home.Y)+north, size)
	}
	place("Twin", 0, 0, 256)
	wide := place("Wide", 1, 0, 768)
	ann := join(home, "Ann Ash")
	contains(t, "a region at the same place", ann.TryGoTo(e2e.HostOf(away.URL)+":Twin"), e2e.HostOf(away.URL), "same place")

	// A viewer names the cell that it clicked, and a position within that.
	handle, err := ann.FindRegion(ann.Ctx(), e2e.HostOf(away.URL)+":Wide")
	ann.Must(err)
	ann.Must(ann.Teleport(ann.Ctx(), handle+uint64(atlas.Cell{X: 1, Y: 1}.Handle()), mgl32.Vec3{100, 110, 90}))
	verify.Equal(t, "the region", ann.Region().Handle, uint64(wide.Handle()))
	verify.Equal(t, "its size", ann.Region().Size, 768)
	verify.Equal(t, "the position", ann.Self().Position.Vec2(), mgl32.Vec2{356, 366})
	ann.GoHome()
	verify.Equal(t, "the region", ann.Region().Handle, uint64(home.Home.Handle()))
}

func TestAddressesAsTyped(t *testing.T) {
	t.Parallel()
	home, away := e2e.Start(t), e2e.Start(t)
	away.AddRegion("Far Shore", 5, 5, 256)
	ann, host := join(home, "Ann Ash"), e2e.HostOf(away.URL)
	want, err := ann.FindRegion(ann.Ctx(), host+":Far Shore")
	ann.Must(err)
	for _, typed := range []string{
		"hop://" + host + "/Far%20Shore/10/20/30", "HTTP://" + host + " far shore", "http://" + host + "/ Far Shore", host + ":FAR SHORE/",
		strings.Replace(host, "127.0.0.1", "LocalHost", 1) + ":Far Shore",
	} {
		got, err := ann.FindRegion(ann.Ctx(), typed)
		ann.Must(err)
		verify.Equal(t, typed, got, want)
	}
	ann.GoTo("http://" + host + "/")
	verify.Equal(t, "the default region", ann.Region().Name(), "Home")
	_, err = ann.FindRegion(ann.Ctx(), e2e.HostOf(home.URL)+":Nowhere")
	contains(t, "an unknown name", err, "no region")
	ann.Alerted(e2e.HostOf(home.URL) + " did not find the region")
}

func TestALandmarkLeadsBackToAnotherGrid(t *testing.T) {
	t.Parallel()
	home, away := e2e.Start(t), e2e.Start(t)
	ann := join(home, "Ann Ash")
	ann.GoTo(e2e.AddressOf(away))
	const landmark = 3
	item := e2e.Ask[*msg.UpdateCreateInventoryItem](ann.User, &msg.CreateInventoryItem{InventoryBlock: msg.CreateInventoryItemInventoryBlock{
		FolderID: ann.Login.Folder(landmark), Type: landmark, InvType: landmark, Name: "There",
	}}, nil).InventoryData[0]
	ann.GoHome()
	ann.Must(ann.Travel(ann.Ctx(), &msg.TeleportLandmarkRequest{Info: msg.TeleportLandmarkRequestInfo{LandmarkID: item.AssetID}}))
	verify.Equal(t, "the region", ann.Region().Handle, uint64(away.Home.Handle()))
	verify.Equal(t, "the position", ann.Self().Position.Vec2(), mgl32.Vec2{124, 130})
}
