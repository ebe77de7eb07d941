package rights_test

import (
	"net/http"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/group"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/verify"
)

// These are other grids' calls about friends, groups and profiles. The owner stands for the grid that has the right.

var (
	// penPal is a friendship between the owner and the visitor, and gives its secret.
	penPal = fresh(func(s *scene) string {
		s.does(s.visitor, "ImprovedInstantMessage", send{"Dialog": 38, "ToAgentID": ownerID})
		s.does(s.owner, "AcceptFriendship", send{"TransactionID": s.visitor.ID})
		s.afterwards(func() { s.does(s.owner, "TerminateFriendship", send{"OtherID": s.visitor.ID}) })
		return s.query(`SELECT secret FROM friendships WHERE owner_id = $1`, ownerID(s))[0]
	})
	penPalSecret = secret(penPal, "a-guessed-one")
	// courted has the owner's offer of friendship to the visitor open.
	courted = staged(func(s *scene) {
		s.does(s.owner, "ImprovedInstantMessage", send{"Dialog": 38, "ToAgentID": visitorID})
		s.afterwards(func() { s.does(s.visitor, "DeclineFriendship", send{"TransactionID": ownerID}) })
	})
	// foreigner lives on the other grid, and has never been here.
	foreigner = fresh(func(s *scene) uuid.UUID { return s.abroad.AddUser("Far " + novel(s)).ID })
	// carriedGift is one of the owner's that a courier is taking to the visitor's home.
	carriedGift = fresh(func(s *scene) uuid.UUID {
		const giftErrand = 255
		id, later := uuid.New(), time.Now().Add(time.Hour)
		errand := s.message("ImprovedInstantMessage", send{"Dialog": giftErrand, "ID": visitorID, "BinaryBucket": octets(uint8(notecardType), id)})
		s.exec(`INSERT INTO letters (id, origin, sent_at, body, doubt_until, recipient_id, sender_id, grid, due_at, held_by, held_until)
			VALUES ($1, '', 0, $2, 0, $3, $4, $5, $6, 'a courier', $6)`, id, errand.Append(nil), uuid.Nil, ownerID(s), abroadURL(s), later.Unix())
		s.afterwards(func() { s.exec(`DELETE FROM letters WHERE id = $1`, id) })
		return id
	})
	saidYes, saidSo = told("<RESULT>True"), told("<Confirmed>true")

	// membership is the visitor's in the owner's group, and gives its token.
	membership = fresh(func(s *scene) string {
		s.does(s.visitor, "JoinGroupRequest", send{"GroupID": openClub})
		return s.query(`SELECT token FROM group_members WHERE group_id = $1 AND member_id = $2`, club(s), s.visitor.ID)[0]
	})
	asMembersHome = fields{"GroupID": club, "RequestingAgentID": visitorID, "AgentID": visitorID, "AccessToken": secret(membership, newID)}
	// farClub is a group on the other grid, which the owner has joined there.
	farClub = fresh(func(s *scene) uuid.UUID {
		far, member := s.abroad.Grid.Grid, agent.Identity{ID: ownerID(s), First: "Grid", Last: "Admin", HomeURL: s.grid.URL + "/"}
		id := verify.Must(far.Groups.Create(s.t.Context(), s.abroad.Admin.Identity, "Far "+novel(s), group.Settings{Open: true}))(s.t)
		verify.OK(s.t, far.Accounts.Remember(s.t.Context(), member))
		verify.OK(s.t, far.Groups.Join(s.t.Context(), id, member))
		return id
	})
	// farNotice has been posted in that group, which the owner has on this grid too.
	farNotice = fresh(func(s *scene) uuid.UUID {
		groups := s.grid.Grid.Grid.Groups
		invitation := verify.Must(groups.Adopt(s.t.Context(), group.Group{ID: farClub(s), Home: abroadURL(s), Name: novel(s)}, ownerID(s), farToken(s)))(s.t)
		verify.Must(groups.Answer(s.t.Context(), invitation.ID, s.grid.Admin.Identity, true))(s.t)
		return verify.Must(s.abroad.Grid.Grid.Groups.Post(s.t.Context(), farClub(s), s.abroad.Admin.Identity, "Regatta", "Today", uuid.Nil))(s.t).ID
	})
)

func farToken(s *scene) string {
	return verify.Must(store.GetOne[string](s.t.Context(), s.abroad.Grid.Grid.DB,
		`SELECT token FROM group_members WHERE group_id = $1 AND member_id = $2`, farClub(s), ownerID(s)))(s.t)
}

var correspondenceRows = []row{
	{"http POST /hgfriends", anyone, submit("/hgfriends", fields{"METHOD": "validate_gift"}), told("<Confirmed>false")},
	{"hgfriends friendship_offered", owner, fromAbroad(fields{"FromID": foreigner, "FromHome": abroadURL, "ToID": ownerID}), changed},
	{"hgfriends validate_friendship_offered", anyone, given(courted, fields{"PrincipalID": ownerID, "Friend": visitorID}), saidYes},
	{"hgfriends validate_friendship_offered", nobody, fields{"PrincipalID": ownerID, "Friend": visitorID}, saidYes},
	{"hgfriends newfriendship", owner, given(keyless, fields{"PrincipalID": ownerID, "Friend": joined(newcomerID, ";", gridURL, ";Some One;a-chosen-one")}), changed},
	{"hgfriends validate_friendship", owner, fields{"PrincipalID": ownerID, "Friend": visitorID, "SECRET": penPalSecret}, saidSo},
	{"hgfriends deletefriendship", owner, fields{"PrincipalID": ownerID, "Friend": visitorID, "SECRET": penPalSecret}, changed},
	{"hgfriends statusnotification", owner, fields{
		"userID": visitorID, "online": true, "friend_0": joined(ownerID, ";", gridURL, ";", ownerName, ";", penPalSecret),
	}, ownerTold("OnlineNotification")},
	{"hgfriends offer_gift", owner, given(penPal, fromAbroad(fields{"PrincipalID": ownerID, "ID": newID, "FromID": visitorID, "FromHome": abroadURL})), saidSo},
	{"hgfriends offer_gift", nobody, fromAbroad(fields{"PrincipalID": ownerID, "ID": newID, "FromID": foreigner, "FromHome": abroadURL}), saidSo},
	{"hgfriends validate_gift", owner, fields{"PrincipalID": visitorID, "ID": secret(carriedGift, newID)}, saidSo},

	{"http POST /hg-groups", anyone, submit("/hg-groups", fields{"METHOD": "UNHEARDOF"}), told("no such method")},
	{"hg-groups GETGROUP", owner, asMembersHome, told("Club Word")},
	{"hg-groups GETGROUPMEMBERS", owner, asMembersHome, told(ownerName)},
	{"hg-groups GETGROUPROLES", owner, asMembersHome, told("Everyone")},
	{"hg-groups GETROLEMEMBERS", owner, asMembersHome, told(ownerName)},
	{"hg-groups REMOVEAGENTFROMGROUP", owner, asMembersHome, changed},
	{"hg-groups VERIFYNOTICE", owner, fields{"GroupID": club, "NoticeID": secret(notice, newID)}, told("<RESULT>true")},
	{"hg-groups POSTGROUP", owner, fields{"GroupID": farClub, "AgentID": ownerID, "Location": abroadURL, "AccessToken": secret(farToken, newID)}, changed},
	{"hg-groups ADDNOTICE", owner, fields{"GroupID": farClub, "NoticeID": secret(farNotice, newID), "Subject": "Regatta"}, altering(ownerTold("Regatta"))},

	{"profile avatar_properties_request", anyone, fields{"UserId": ownerID}, told("AboutText")},
	{"profile avatarpicksrequest", anyone, given(pick, fields{"CreatorId": ownerID}), told(pick)},
	{"profile pickinforequest", anyone, fields{"CreatorId": ownerID, "PickId": pick}, told("The pier")},
	{"profile avatarclassifiedsrequest", anyone, fields{"CreatorId": ownerID}, told(`"result":[]`)},
	{"profile avatarnotesrequest", anyone, given(noted, fields{"UserId": ownerID, "TargetId": newcomerID}), told(`"result"`, newcomerID)},
	{"profile avatarnotesrequest", nobody, given(noted, fields{"UserId": ownerID, "TargetId": newcomerID}), told(private)},
	{"profile user_preferences_request", anyone, fields{"UserId": ownerID}, told(`"result"`, ownerID)},
	{"http POST /{$}", nobody, visitAs("application/json-rpc", http.MethodPost, "/",
		joined(`{"jsonrpc":"2.0","id":"1","method":"avatar_properties_update","params":{"UserId":"`, ownerID, `","AboutText":"Mine"}}`)), changed},
}
