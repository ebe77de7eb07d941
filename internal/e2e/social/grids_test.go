package social_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/server/servertest"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

// A world is two Skerries. Ann lives on the first and Bob on the second, and she has been to see him.
type world struct {
	first, second *e2e.Grid
	ann, bob      person
}

func newWorld(t *testing.T) *world {
	return worldOf(e2e.Start(t, servertest.FixedAddress(t)), e2e.Start(t, servertest.FixedAddress(t)))
}

func worldOf(first, second *e2e.Grid) *world {
	w := &world{first: first, second: second}
	w.ann, w.bob = person{w.first.Join("Ann Ash")}, person{w.second.Join("Bob Birch")}
	w.ann.GoTo(w.there())
	return w
}

func (w *world) there() string { return e2e.HostOf(w.second.URL) + ":Home" }

// part sends Ann home, where Bob's message makes him known.
func (w *world) part() {
	w.ann.GoHome()
	stores(w.ann.T, w.second, 0, "presence WHERE agent_id = $1", w.ann.ID)
	w.bob.write(w.ann.ID, text, "goodbye")
	w.ann.reads(text, "goodbye")
}

func (w *world) befriendFromHome() {
	w.ann.GoHome()
	stores(w.ann.T, w.second, 0, "presence WHERE agent_id = $1", w.ann.ID)
	w.bob.befriends(w.ann)
	w.bob.seesOnline(w.ann.ID)
	w.ann.seesOnline(w.bob.ID)
}

func TestFriendsOnTwoGrids(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.befriendFromHome()
	ann, bob := w.ann, w.bob
	verify.Equal(t, "his name", ann.nameOf(bob.ID), "Bob.Birch @"+e2e.HostOf(w.second.URL))
	verify.Equal(t, "online in his profile", ann.profileSaysOnline(bob.ID), true)
	ann.write(bob.ID, typing, "typing")
	bob.reads(typing, "")
	ann.write(bob.ID, text, "hello")
	_, m := bob.reads(text, "hello")
	verify.Equal(t, "the message", m.FromAgentName+": "+m.Message, "Ann.Ash @"+e2e.HostOf(w.first.URL)+": hello")

	bob.leave()
	ann.seesOffline(bob.ID)
	verify.Equal(t, "online in his profile", ann.profileSaysOnline(bob.ID), false)
	ann.write(bob.ID, text, "while you were out")
	stores(t, w.second, 1, "letters")
	bob = bob.again(w.second.Options(w.second.Admin))
	bob.reads(text, "while you were out")
	bob.seesOnline(ann.ID)
	ann.seesOnline(bob.ID)

	ann.lures(bob.ID)
	bob.joins(ann)
	bob.leave()
	ann.seesOffline(bob.ID)
	ann.unfriends(bob.ID)
	stores(t, w.second, 0, "friendships")
}

func TestAFriendshipMadeOnAVisitIsConfirmedAtHome(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	ann, bob := w.ann, w.bob
	ann.befriends(bob)
	stores(t, w.first, 1, "friend_offers")
	stores(t, w.first, 0, "friendships")
	ann.GoHome()
	ann.accepts(bob.ID)
	stores(t, w.first, 2, "friendships")
	stores(t, w.first, 0, "letters")
	ann.leave()
	bob.seesOffline(ann.ID)
	bob.unfriends(ann.ID)
	stores(t, w.first, 0, "friendships")
}

func TestMessagesFollowATraveller(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	ann, cat := w.ann, person{w.first.Join("Cat Cedar")}
	ann.write(cat.ID, text, "a postcard")
	from, m := cat.reads(text, "a postcard")
	verify.Equal(t, "the postcard", fmt.Sprint(from, m.Message), fmt.Sprint(ann.ID, "(via "+e2e.HostOf(w.second.URL)+") a postcard"))
	cat.write(ann.ID, text, "come home")
	ann.reads(text, "come home")
	cat.lures(ann.ID)
	ann.joins(cat)

	ann.GoTo(w.there())
	ann.Close()
	cat.write(ann.ID, text, "too late")
	stores(t, w.first, 1, "letters WHERE grid = ''")
	ann = ann.again(w.first.Options(w.first.Admin))
	ann.reads(text, "too late")
}

func TestAMessageFollowsSomeoneWhoHasOnlyJustLeft(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	ann, cat := w.ann, person{w.first.Join("Cat Cedar")}
	stores(t, w.first, 0, "presence WHERE agent_id = $1", ann.ID)
	lingering := agent.Session{Identity: agent.Identity{ID: ann.ID}, SessionID: ann.SessionID}
	verify.OK(t, w.first.Server.Grid.Presence.Begin(t.Context(), lingering, w.first.Home.ID))
	cat.write(ann.ID, text, "you forgot your hat")
	ann.reads(text, "you forgot your hat")
}

func TestATravellerCatchesUpWithFriendsAtHome(t *testing.T) {
	t.Parallel()
	w, there := newWorld(t), newMock(t)
	ann, cat, dan, eve := w.ann, person{w.first.Join("Cat Cedar")}, person{w.first.Join("Dan Dale")}, person{w.first.Join("Eve Elm")}
	olga := there.friendOf(t, w.first, ann.ID)
	ann.GoHome()
	ann.befriends(cat)
	ann.befriends(dan)
	ann.write(eve.ID, friendship, "")
	ann.settle()
	ann.GoTo(w.there())
	stores(t, w.first, 0, "presence WHERE agent_id = $1", ann.ID)
	viewer.Take[*msg.OfflineNotification](ann.Viewer)

	eve.accepts(ann.ID)
	eve.grants(ann.ID, seeOnline|seeOnMap)
	dan.unfriends(ann.ID)
	dan.settle()
	cat.leave()
	neighbourOf(t, w.first).posts("/hgfriends", "METHOD", "statusnotification", "userID", olga.String(), "online", "False", "friend_0", ann.ID.String())
	stores(t, w.first, 0, "announced WHERE agent_id = $1", cat.ID)
	ann.GoHome()
	ann.seesOffline(cat.ID)
	ann.seesOffline(olga)
	ann.loses(dan.ID)
	ann.reads(accepted, "")
	e2e.Await(ann.User, func(m *msg.ChangeUserRights) bool { return m.AgentData.AgentID == eve.ID })
}

func TestAGridThatIsDownLosesNoMessage(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.befriendFromHome()
	w.second.Stop()
	for _, words := range []string{"one", "two", "three"} {
		w.ann.write(w.bob.ID, text, words)
	}
	stores(t, w.first, 3, "letters")
	execute(t, w.first, func(do func(string, ...any)) { do(`UPDATE letters SET sent_at = sent_at - $1`, int64(time.Hour)) })
	stores(t, w.first, 3, "letters WHERE due_at > $1", time.Now().Add(9*time.Minute).Unix())
	w.first.Restart()
	w.second.Restart()
	execute(t, w.first, func(do func(string, ...any)) { do(`UPDATE letters SET due_at = due_at - 600`) })
	stores(t, w.first, 0, "letters")
	verify.Equal(t, "what came", w.bob.again(w.second.Options(w.second.Admin)).unread(), "one|two|three")
}

func TestGiftsBetweenGrids(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.befriendFromHome()
	ann, bob := w.ann, w.bob
	ann.gives(bob.ID, "recipe")
	item := bob.receives("recipe")
	verify.Equal(t, "its folder", item.UUID("parent_id"), bob.Login.Folder(int(inventory.Suitcase)))
	verify.Equal(t, "its maker", item.Map("permissions").UUID("creator_id"), ann.ID)
	stores(t, w.second, 1, "assets WHERE id = $1", item.UUID("asset_id"))
	ann.reads(giftAccepted, "recipe")

	ann.leave()
	bob.givesBox(ann.ID)
	stores(t, w.first, 1, "inventory_gifts WHERE recipient_id = $1", ann.ID)
	ann = ann.again(w.first.Options(w.first.Admin))
	_, offer := ann.reads(gift, "box")
	stores(t, w.first, 1, "inventory_items WHERE folder_id = $1 AND name = 'inside'", offer.ID)
	stores(t, w.second, 1, "inventory_items WHERE name = 'inside'")
}
