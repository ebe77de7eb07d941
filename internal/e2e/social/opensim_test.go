package social_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

func lenient(t testing.TB, url, name string) person {
	t.Helper()
	return person{e2e.Lenient(t, viewer.Options{LoginURL: url, Name: name})}
}

// exchanges has two people write to each other.
func (p person) exchanges(other person, words string) {
	p.T.Helper()
	p.write(other.ID, text, words+"?")
	other.reads(text, words+"?")
	other.write(p.ID, text, words+"!")
	p.reads(text, words+"!")
}

// A meeting is Ann of a Skerry, who has been to OpenSimulator and is there now, and Olga, who lives there.
type meeting struct {
	home      *e2e.Grid
	address   string
	ann, olga person
}

func meet(t *testing.T) *meeting {
	m := &meeting{address: e2e.OpenSims(t, 1)[0], home: e2e.Start(t)}
	m.home.AddUser("Ann Ash")
	m.ann, m.olga = lenient(t, m.home.URL, "Ann Ash"), m.arrives(t, "Olga Open")
	m.ann.GoTo(m.address)
	m.ann.Linger()
	m.olga.Sees(m.ann.ID, nil)
	return m
}

// arrives logs in one of OpenSimulator's people, who drops the friends of earlier tests: it would wait for their grids.
func (m *meeting) arrives(t *testing.T, name string) person {
	p := lenient(t, e2e.GridURL(m.address), name)
	for _, left := range p.Login.Friends {
		p.unfriends(uuid.MustParse(left.ID))
	}
	return p
}

func (m *meeting) annGoesHome() {
	m.ann.GoHome()
	m.ann.Linger()
	m.olga.Loses(m.ann.ID)
}

// showsStatus has each log out and in again.
func (m *meeting) showsStatus(t *testing.T) {
	t.Helper()
	m.olga.Quit()
	m.ann.seesOffline(m.olga.ID)
	m.olga = lenient(t, e2e.GridURL(m.address), "Olga Open")
	m.ann.seesOnline(m.olga.ID)
	m.olga.seesOnline(m.ann.ID)
	time.Sleep(time.Second) // a secret that has just been learnt is stored after she is told
	m.ann.leave()
	m.olga.seesOffline(m.ann.ID)
	m.ann = lenient(t, m.home.URL, "Ann Ash")
	m.olga.seesOnline(m.ann.ID)
	m.ann.seesOnline(m.olga.ID)
}

func TestOpenSimulatorOffersFriendship(t *testing.T) {
	m := meet(t)
	m.annGoesHome()
	m.olga.befriends(m.ann)
	verify.Equal(t, "her name", m.ann.nameOf(m.olga.ID), "Olga.Open @"+e2e.HostOf(e2e.GridURL(m.address)))
	m.showsStatus(t)
	m.ann.exchanges(m.olga, "at home")

	m.ann.gives(m.olga.ID, "from Skerry")
	m.olga.receives("from Skerry")
	box := uuid.New()
	m.olga.Send(&msg.CreateInventoryFolder{FolderData: msg.CreateInventoryFolderFolderData{
		FolderID: box, ParentID: m.olga.Login.Folder(int(inventory.Root)), Type: -1, Name: "box",
	}})
	e2e.Eventually(t, "the folder is made", func() bool {
		found, _ := m.olga.FetchFolders(m.olga.Ctx(), m.olga.ID, box)
		return len(found) > 0
	})
	m.olga.givesThe(m.ann.ID, asset.Folder, box, "box", m.olga.makes("inside", box))
	_, offer := m.ann.reads(gift, "box")
	stores(t, m.home, 1, "inventory_items WHERE folder_id = $1", offer.ID)
	m.ann.givesThe(m.olga.ID, asset.Folder, offer.ID, "box")
	_, offer = m.olga.reads(gift, "box")
	back, err := m.olga.FetchFolders(m.olga.Ctx(), m.olga.ID, uuid.UUID(offer.BinaryBucket[1:]))
	m.olga.Must(err)
	verify.Equal(t, "items in the folder that is given back", len(back[0].Array("items")), 1)
	m.olga.gives(m.ann.ID, "from OpenSimulator")
	stores(t, m.home, 1, "assets WHERE id = $1", m.ann.receives("from OpenSimulator").UUID("asset_id"))
}

func TestOpenSimulatorIsOfferedFriendship(t *testing.T) {
	m := meet(t)
	m.annGoesHome()
	m.olga.exchanges(m.ann, "not yet friends")
	m.ann.befriends(m.olga)
	m.ann.seesOnline(m.olga.ID)
	m.showsStatus(t) // which starts with Olga's login, from which Ann's grid learns the secret that OpenSimulator kept
}

func TestAFriendshipMadeOnOpenSimulator(t *testing.T) {
	m := meet(t)
	m.olga.befriends(m.ann)
	m.annGoesHome()
	m.ann.accepts(m.olga.ID)
	m.showsStatus(t)
}

func TestAFriendshipMadeWithOpenSimulatorsVisitor(t *testing.T) {
	m := meet(t)
	m.annGoesHome()
	m.olga.GoTo(e2e.HostOf(m.home.URL) + ":Home")
	m.olga.Linger()
	m.ann.befriends(m.olga)
	stores(t, m.home, 0, "letters")
	m.olga.Quit()
	m.ann.seesOffline(m.olga.ID)
	m.olga = lenient(t, e2e.GridURL(m.address), "Olga Open")
	m.olga.accepts(m.ann.ID)
	e2e.Ask[*msg.EconomyData](m.olga.User, &msg.EconomyDataRequest{}, nil)
	time.Sleep(time.Second) // OpenSimulator gives no sign that it has stored the friendship
	m.showsStatus(t)
}

func TestMessagesAndLuresWithOpenSimulator(t *testing.T) {
	m := meet(t)
	cat, otto := lenient(t, m.home.URL, m.home.AddUser("Cat Cedar").Name()), lenient(t, e2e.GridURL(m.address), "Otto Open")
	cat.exchanges(m.ann, "Ann is travelling")
	m.annGoesHome()
	m.olga.lures(m.ann.ID)
	m.ann.joins(m.olga)
	m.ann.Linger()
	m.annGoesHome()
	m.ann.lures(m.olga.ID)
	m.olga.joins(m.ann)
	m.olga.Linger()
	m.olga.write(otto.ID, text, "Olga is travelling")
	_, postcard := otto.reads(text, "Olga is travelling")
	verify.Equal(t, "its sender", strings.HasPrefix(postcard.FromAgentName, "Olga"), true)
	cat.exchanges(m.olga, "Olga is visiting")
}

// OpenSimulator cannot find its travellers if it keeps them in SQLite: see docs/social.md.
func TestOpenSimulatorsHomeWritesToItsTraveller(t *testing.T) {
	if !strings.Contains(os.Getenv("SKERRY_TEST_OPENSIM_MODULES"), "travellers") {
		t.Skip("needs OpenSimulator with its travellers in MySQL or PostgreSQL")
	}
	m := meet(t)
	m.annGoesHome()
	m.olga.GoTo(e2e.HostOf(m.home.URL) + ":Home")
	m.olga.Linger()
	lenient(t, e2e.GridURL(m.address), "Otto Open").exchanges(m.olga, "Olga is travelling")
}

func TestTwoFriendsOnOpenSimulatorAreBothTold(t *testing.T) {
	m := meet(t)
	otto := m.arrives(t, "Otto Open")
	otto.Sees(m.ann.ID, nil)
	m.annGoesHome()
	both := []person{m.olga, otto}
	for _, friend := range both {
		friend.befriends(m.ann)
		friend.seesOnline(m.ann.ID)
	}
	m.ann.leave()
	for _, friend := range both {
		friend.seesOffline(m.ann.ID)
	}
	ann := lenient(t, m.home.URL, "Ann Ash")
	for _, friend := range both {
		friend.seesOnline(ann.ID)
	}
	verify.Equal(t, "who is online", len(e2e.Await[*msg.OnlineNotification](ann.User, nil).AgentBlock), 2)
}

// OpenSimulator neither takes nor sends an ending, so the other side keeps a friend who is always offline.
func TestEndingAFriendshipWithOpenSimulator(t *testing.T) {
	m := meet(t)
	m.annGoesHome()
	m.olga.befriends(m.ann)
	m.olga.seesOnline(m.ann.ID)
	m.ann.unfriends(m.olga.ID)
	m.olga.seesOffline(m.ann.ID)
	stores(t, m.home, 0, "friendships")
	stores(t, m.home, 0, "letters")
	m.olga.Quit()
	m.olga = lenient(t, e2e.GridURL(m.address), "Olga Open")
	verify.Equal(t, "the friends that OpenSimulator keeps", len(m.olga.Login.Friends), 1)

	m.olga.unfriends(m.ann.ID)
	m.olga.loses(m.ann.ID)
	m.olga.befriends(m.ann)
	m.showsStatus(t)
	m.olga.unfriends(m.ann.ID)
	m.olga.loses(m.ann.ID)
	m.ann.leave()
	m.ann = lenient(t, m.home.URL, "Ann Ash")
	verify.Equal(t, "the friends that Skerry keeps", len(m.ann.Login.Friends), 1)
	m.olga.befriends(m.ann)
	m.showsStatus(t)
}
