package scripts_test

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/uuid"
	"github.com/klauspost/compress/zstd"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/group"
	"github.com/skerry-grid/skerry/internal/profile"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/store/storetest"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

// storedGrids are databases as released versions wrote them. Add to them, and never change one.
const storedGrids = "testdata/stored"

var storeAs = flag.String("store-as", "", "add a grid of this version to "+storedGrids+", under this name")

func storeGrid(t *testing.T, name string) {
	g := e2e.Start(t, inDataFolder)
	g.AddRegion("Big Isle", 5, 5, 512)
	befriend(t, g, g.Join("Ann Ash"))
	u := admin(g)
	u.Link(u.run(notebook, u.notecard("Note", "some words")), u.make())
	u.asks("long ago", "kept: ")
	u.Wear(u.take(u.make(u.animation("Still"))).id, chest)
	u.Send(&msg.ParcelPropertiesUpdate{ParcelData: msg.ParcelPropertiesUpdateParcelData{LocalID: 1, Name: "Old Meadow"}})
	e2e.Await(u.User, func(m *msg.ParcelProperties) bool { return m.ParcelData.Name == "Old Meadow" })
	u.Must(u.Logout(u.Ctx()))
	g.Stop()

	data, err := os.ReadFile(filepath.Join(g.Dir, store.FileName))
	u.Must(err)
	u.Must(os.WriteFile(filepath.Join(storedGrids, name+".db.zst"), zstd.EncodeTo(nil, data), 0o644))
}

// befriend gives Ann the social things that every grid after the first has.
func befriend(t *testing.T, g *e2e.Grid, ann *e2e.User) {
	grid, who, u := g.Server.Grid, agent.Identity{ID: ann.ID, First: "Ann", Last: "Ash"}, admin(g)
	club := verify.Must(grid.Groups.Create(t.Context(), who, "Old Club", group.Settings{}))(t)
	verify.Must(grid.Groups.Post(t.Context(), club, who, "Old news", "of long ago", uuid.Nil))(t)
	verify.OK(t, grid.Profiles.Edit(t.Context(), who, func(p *profile.Profile) { p.About = "An old hand" }))
	verify.Must(grid.Profiles.SetDisplayName(t.Context(), ann.ID, "Old Ann"))(t)
	const friendship = 38
	ann.Send(&msg.ImprovedInstantMessage{MessageBlock: msg.ImprovedInstantMessageMessageBlock{Dialog: friendship, ToAgentID: u.ID}})
	e2e.Await(u.User, func(m *msg.ImprovedInstantMessage) bool { return m.MessageBlock.Dialog == friendship })
	u.Send(&msg.AcceptFriendship{TransactionBlock: msg.AcceptFriendshipTransactionBlock{TransactionID: ann.ID}})
	e2e.Await[*msg.OnlineNotification](ann, nil)
	verify.OK(t, errors.Join(ann.Logout(ann.Ctx()), u.Logout(u.Ctx())))
}

func checkSocialThings(t *testing.T, g *e2e.Grid, ann *e2e.User) {
	grid := g.Server.Grid
	card := verify.Must(grid.Profiles.Card(t.Context(), ann.ID))(t)
	verify.Equal(t, "the profile", card.DisplayName+": "+card.About, "Old Ann: An old hand")
	club := verify.Must(grid.Groups.Of(t.Context(), ann.ID))(t)[0].Group
	verify.Equal(t, "the notice", club.Name+": "+verify.Must(grid.Groups.Notices(t.Context(), club.ID))(t)[0].Subject, "Old Club: Old news")
	verify.Equal(t, "friends", len(ann.Login.Friends), 1)
}

func TestGridsOfEarlierVersionsOpenWhole(t *testing.T) {
	if *storeAs != "" {
		storeGrid(t, *storeAs)
	}
	files, err := filepath.Glob(storedGrids + "/*.db.zst")
	if len(files) == 0 {
		t.Fatal("no grid is stored", err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			g := openStored(t, file)
			g.PassesCheck()
			u := admin(g)
			verify.Equal(t, "what the script kept", u.asks("?", "kept: "), "long ago")
			e2e.Await(u.User, func(m *msg.ParcelProperties) bool { return m.ParcelData.Name == "Old Meadow" })
			u.Eventually("the linked pair and the attachment are seen", func() bool {
				prims := u.Region().Prims()
				return len(prims) == 3 && slices.ContainsFunc(prims, func(o viewer.Object) bool { return o.ParentID == u.Self().ID })
			})
			_, err := u.Dress(u.Ctx())
			u.Must(err)

			options := g.Options(g.Admin)
			options.Name, options.Start = "Ann Ash", "uri:Big Isle&300&300&0"
			ann := e2e.Login(t, options)
			verify.Equal(t, "the size of Big Isle", ann.Region().Size, 512)
			if filepath.Base(file) != "first.db.zst" {
				checkSocialThings(t, g, ann)
			}
		})
	}
}

func openStored(t *testing.T, file string) *e2e.Grid {
	g := e2e.Start(t, inDataFolder)
	g.Stop()
	g.Dir = storetest.Unpack(t, file)
	g.Restart()
	return g
}
