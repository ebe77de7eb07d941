package social_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/lludp/msg"
)

func acceptance(resident, friend uuid.UUID, home, secret string) []string {
	return []string{"METHOD", "newfriendship", "PrincipalID", resident.String(), "Friend", fmt.Sprint(friend, ";", home, ";Some One;", secret)}
}

// finds says that a friend has logged in, and reports whether the answer has the resident as online.
func (s stranger) finds(resident, friend uuid.UUID, secret string) bool {
	s.t.Helper()
	answer := s.posts("/hgfriends", "METHOD", "statusnotification", "userID", friend.String(), "online", "True", "friend_0", resident.String()+";;;"+secret)
	return strings.Contains(answer, resident.String())
}

func TestOnlyASkerryItselfAnswersAnOfferToItsResident(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	ann, bob := w.ann, w.bob
	w.part()
	ann.write(bob.ID, friendship, "Be my friend")
	stores(t, w.second, 1, "friend_offers")
	for _, s := range []stranger{strangerTo(t, w.first), neighbourOf(t, w.first)} {
		s.isRefused(acceptance(ann.ID, bob.ID, w.second.URL, "0123abcd")...)
		verify.Equal(t, "her status", s.finds(ann.ID, bob.ID, "0123abcd"), false)
	}
	stores(t, w.first, 0, "friendships")
	bob.accepts(ann.ID)
	ann.reads(accepted, "")
	bob.seesOnline(ann.ID)
}

func TestNoCallerChoosesTheSecretForOpenSimulator(t *testing.T) {
	t.Parallel()
	g, there := e2e.Start(t), newMock(t)
	ann, olga, otto := person{g.Login(g.Admin)}, there.person(t, g), there.person(t, g)
	far, near := strangerTo(t, g), neighbourOf(t, g)
	for _, id := range []uuid.UUID{olga, otto} {
		ann.write(id, friendship, "")
		there.keep(id, "5ec2e700")
	}
	stores(t, g, 2, "friend_offers")
	stores(t, g, 2, "foreigners WHERE visited")
	stores(t, g, 1, "announced")
	for _, guess := range []string{"0123abcd", "shwood;5ec2e700"} {
		far.isRefused(acceptance(ann.ID, olga, there.url, guess)...)
	}
	near.posts("/hgfriends", acceptance(ann.ID, olga, there.url, "0123abcd")...)
	ann.reads(accepted, "")
	ann.seesOnline(olga)
	verify.Equal(t, "her status for the secret that was sent", near.finds(ann.ID, olga, "0123abcd"), false)

	// A region at another address tells of each login, with the secret that the grid has kept.
	for _, id := range []uuid.UUID{olga, otto} {
		far.finds(ann.ID, id, "5ec2e700")
	}
	stores(t, g, 4, "friendships WHERE secret = '5ec2e700'")
	ann.reads(accepted, "")
}

func TestAStatusGoesOnlyToTheFriendsHome(t *testing.T) {
	t.Parallel()
	g, there := e2e.Start(t), newMock(t)
	olga := there.friendOf(t, g, g.Admin.ID)
	ann := person{g.Login(g.Admin)}
	stores(t, g, 1, "grid_addresses") // the login has been told, while Olga was away
	there.keep(olga, "0123abcd")
	verify.Equal(t, "the answer to her home", neighbourOf(t, g).finds(ann.ID, olga, "0123abcd"), true)
	verify.Equal(t, "the answer to another holder of the secret", strangerTo(t, g).finds(ann.ID, olga, "0123abcd"), false)
	there.hears(t, olga, "true")
}

func TestAnOfferIsNoConsentOnceItIsWithdrawnOrOld(t *testing.T) {
	t.Parallel()
	g, there := e2e.Start(t), newMock(t)
	ann, bob := twoPeople(g)
	olga := there.person(t, g)
	for _, lapse := range []func(){
		func() {
			execute(t, g, func(do func(string, ...any)) { do(`UPDATE friend_offers SET made_at = made_at - 91 * 86400`) })
		},
		func() {
			ann.mutes(bob.ID, "Bob Birch", 0)
			ann.mutes(olga, "Olga", 0)
		},
	} {
		ann.write(olga, friendship, "")
		ann.write(bob.ID, friendship, "")
		bob.reads(friendship, "")
		lapse()
		neighbourOf(t, g).isRefused(acceptance(ann.ID, olga, there.url, "0123abcd")...)
		bob.Send(&msg.AcceptFriendship{TransactionBlock: msg.AcceptFriendshipTransactionBlock{TransactionID: ann.ID}})
		bob.Alerted("no longer open")
	}
	stores(t, g, 0, "friendships")
}

func TestAVisitedGridCannotAgreeForAnyResident(t *testing.T) {
	t.Parallel()
	w, there := newWorld(t), newMock(t)
	ann, cat, visited := w.ann, person{w.first.Join("Cat Cedar")}, neighbourOf(t, w.first)
	visited.isRefused(acceptance(cat.ID, ann.ID, w.first.URL, "0123abcd")...)
	visited.isRefused(acceptance(ann.ID, cat.ID, there.url, "0123abcd")...)
	visited.isRefused("METHOD", "friendship_offered", "ToID", ann.ID.String(), "FromID", cat.ID.String(), "FromHome", there.url)
	visited.posts("/hgfriends", acceptance(ann.ID, cat.ID, w.first.URL, "0123abcd")...)
	ann.GoHome()
	ann.accepts(cat.ID)
	cat.reads(friendship, "confirm")
	stores(t, w.first, 0, "friendships")
}

func TestEveryFriendOnOpenSimulatorIsTold(t *testing.T) {
	t.Parallel()
	g, there := e2e.Start(t), newMock(t)
	for range 30 {
		there.friendOf(t, g, g.Admin.ID)
	}
	var online []uuid.UUID
	for _, place := range []int{0, 12, 29} {
		id := value[uuid.UUID](t, g, `SELECT id FROM foreigners ORDER BY id LIMIT 1 OFFSET $1`, place)
		there.keep(id, "0123abcd")
		online = append(online, id)
	}
	ann := person{g.Login(g.Admin)}
	verify.Equal(t, "who is online", len(e2e.Await[*msg.OnlineNotification](ann.User, nil).AgentBlock), len(online))
	ann.unfriends(online[0])
	there.hears(t, online[0], "false")
	ann.leave()
	for _, id := range online {
		there.hears(t, id, "true")
		there.hears(t, id, "false")
	}
}
