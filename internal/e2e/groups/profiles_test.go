package groups_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

func TestProfilesPicksAndNotes(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, ann, bob member) {
		about := msg.AvatarPropertiesUpdatePropertiesData{AboutText: "I row. 🚣", FLAboutText: "Really.", ImageID: uuid.New(), ProfileURL: "https://example.org/"}
		bob.Send(&msg.AvatarPropertiesUpdate{PropertiesData: about})
		bob.Send(&msg.AvatarInterestsUpdate{PropertiesData: msg.AvatarInterestsUpdatePropertiesData{LanguagesText: "Norn"}})
		bob.Send(&msg.AvatarPropertiesUpdate{PropertiesData: msg.AvatarPropertiesUpdatePropertiesData{ProfileURL: "javascript:alert(1)"}})
		bob.Alerted("http://")
		bob.Send(&msg.AvatarPropertiesUpdate{PropertiesData: msg.AvatarPropertiesUpdatePropertiesData{AboutText: strings.Repeat("x", 4001)}})
		bob.Alerted("4,000 bytes")
		shown, hidden := bob.found("Rowing Club"), bob.found("Secret Club")
		bob.Send(&msg.SetGroupAcceptNotices{Data: msg.SetGroupAcceptNoticesData{GroupID: hidden}})
		bob.settle()

		born, err := g.Grid.Grid.Accounts.ByID(t.Context(), bob.ID)
		bob.Must(err)
		verify.Equal(t, "what Ann reads", fmt.Sprint(ann.profileOf(bob.ID)), fmt.Sprint(msg.AvatarPropertiesReplyPropertiesData{
			AboutText: about.AboutText, FLAboutText: "Really.", ImageID: about.ImageID, ProfileURL: about.ProfileURL, BornOn: born.Created.Format("01/02/2006"), CharterMember: []byte{0},
		}))
		verify.Equal(t, "his languages", e2e.Await[*msg.AvatarInterestsReply](ann.User, nil).PropertiesData.LanguagesText, "Norn")
		if groups := e2e.Await[*msg.AvatarGroupsReply](ann.User, nil).GroupData; len(groups) != 1 || groups[0].GroupID != shown {
			t.Errorf("his profile shows the groups %+v", groups)
		}
		verify.Equal(t, "the profile of nobody", ann.profileOf(uuid.New()).AboutText, "")

		first := bob.pickHere("The jetty")
		for range 20 {
			bob.pickHere("More")
		}
		bob.Alerted("at most 20")
		pick := ann.pickOf(bob.ID, ann.picksOf(bob.ID)[0].PickID)
		verify.Equal(t, "the first pick", pick.Name+" in "+pick.SimName, "The jetty in Far")
		place := e2e.Ask[*msg.ParcelInfoReply](ann.User, &msg.ParcelInfoRequest{Data: msg.ParcelInfoRequestData{ParcelID: pick.ParcelID}}, nil).Data
		verify.Equal(t, "where it leads", float64(place.GlobalX), pick.PosGlobal[0])
		ann.Send(&msg.PickDelete{Data: msg.PickDeleteData{PickID: first}})
		verify.Equal(t, "his picks after Ann deletes one", len(ann.picksOf(bob.ID)), 20)
		bob.Send(&msg.PickDelete{Data: msg.PickDeleteData{PickID: first}})
		verify.Equal(t, "his picks after he does", len(bob.picksOf(bob.ID)), 19)

		ann.Send(&msg.AvatarNotesUpdate{Data: msg.AvatarNotesUpdateData{TargetID: bob.ID, Notes: "Owes me an oar."}})
		verify.Equal(t, "her note", e2e.Ask[*msg.AvatarNotesReply](ann.User, generic("avatarnotesrequest", bob.ID), nil).Data.Notes, "Owes me an oar.")
		verify.Equal(t, "his own", e2e.Ask[*msg.AvatarNotesReply](bob.User, generic("avatarnotesrequest", bob.ID), nil).Data.Notes, "")
	})
}

func TestDisplayNames(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, ann, bob member) {
		cat := join(g, "Cat Cedar", "Far&120&120&0")
		verify.Equal(t, "the stored name", bob.rename(" Båt  Bob ").Map("content").Text("display_name"), "Båt Bob")
		update, err := cat.AwaitEvent(cat.Ctx(), "DisplayNameUpdate", nil)
		cat.Must(err)
		verify.Equal(t, "what a neighbour is told", update.Text("old_display_name")+" is "+update.Map("agent").Text("display_name"), "Bob Birch is Båt Bob")
		for _, name := range []string{"cat.CEDAR", "Bob\u202e", strings.Repeat("x", 32)} {
			verify.Equal(t, "the status for "+name, bob.rename(name).Int("status"), http.StatusBadRequest)
		}
		verify.Equal(t, "the name from afar", ann.displayNameOf(bob.ID), "Båt Bob")
		verify.Equal(t, "who is found by it", ann.pickPerson("BÅT")[0].AvatarID, bob.ID)
		bob.rename("")
		verify.Equal(t, "the default", ann.displayNameOf(bob.ID), "Bob Birch")
		verify.Equal(t, "the status for a sixth change at once", bob.rename("Again").Int("status"), http.StatusBadRequest)
	})
}

// rows sends a search, and gathers the rows of all its replies.
func rows[M msg.Message, Row any](u member, query msg.Message, of func(M) []Row) (all []Row) {
	u.T.Helper()
	all = of(e2e.Ask[M](u.User, query, nil))
	u.settle()
	for _, m := range viewer.Take[M](u.Viewer) {
		all = append(all, of(m)...)
	}
	return all
}

func TestSearchFindsPeopleGroupsAndPlaces(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, ann, bob member) {
		const general, moderate = 1 << 24, 1 << 25
		for i := range 120 {
			if err := g.Grid.Grid.Accounts.Remember(t.Context(), agent.Identity{ID: uuid.New(), First: fmt.Sprint("Rower", i), Last: "Oak", HomeURL: "http://other.example/"}); err != nil {
				t.Fatal(err)
			}
		}
		people := func(text string, start int32) int {
			return len(rows(bob, &msg.DirFindQuery{QueryData: msg.DirFindQueryQueryData{QueryText: text, QueryFlags: 1, QueryStart: start}},
				func(m *msg.DirPeopleReply) []msg.DirPeopleReplyQueryReplies { return m.QueryReplies }))
		}
		for text, want := range map[string]int{"birch BOB": 1, "bob.birch": 1, "b_b": 0, "%": 0, "' OR 1=1 --": 0, `\`: 0, "oak": 101} {
			verify.Equal(t, "the people for "+text, people(text, 0), want)
		}
		verify.Equal(t, "the second page", people("oak", 100), 20)
		verify.Equal(t, "the picker's row for nobody", bob.pickPerson("zzz")[0].AvatarID, uuid.Nil)

		ann.found("Rowing Club", bob)
		ann.tryToFound(msg.CreateGroupRequestGroupData{Name: "Rowing in Secret"})
		ann.tryToFound(msg.CreateGroupRequestGroupData{Name: "Rowing by Night", ShowInList: true, MaturePublish: true})
		groups := func(ratings uint32) (names string) {
			for _, row := range e2e.Ask[*msg.DirGroupsReply](bob.User, &msg.DirFindQuery{QueryData: msg.DirFindQueryQueryData{QueryText: "rowing", QueryFlags: 1<<4 | ratings}}, nil).QueryReplies {
				names += fmt.Sprintf("%s %d;", row.GroupName, row.Members)
			}
			return names
		}
		verify.Equal(t, "the general groups", groups(general), "Rowing Club 2;")
		verify.Equal(t, "all groups", groups(general|moderate), "Rowing Club 2;Rowing by Night 1;")

		places := func(text string, ratings uint32) []msg.DirPlacesReplyQueryReplies {
			return e2e.Ask[*msg.DirPlacesReply](bob.User, &msg.DirPlacesQuery{QueryData: msg.DirPlacesQueryQueryData{QueryText: text, QueryFlags: ratings, Category: -1}}, nil).QueryReplies
		}
		verify.Equal(t, "a fresh region", places("far", general)[0].Name, "Far")
		ann.setLand("Old Boathouse", uuid.Nil, 0)
		verify.Equal(t, "the places that are not shown", len(places("boat", general)), 0)
		ann.setLand("Old Boathouse", uuid.Nil, inSearch|forSale)
		verify.Equal(t, "the places of another rating", len(places("boat", moderate)), 0)
		found := e2e.Ask[*msg.ParcelInfoReply](bob.User, &msg.ParcelInfoRequest{Data: msg.ParcelInfoRequestData{ParcelID: places("boat", general)[0].ParcelID}}, nil).Data
		verify.Equal(t, "the place", found.Name+" in "+found.SimName, "Old Boathouse in Home")
		onSale := e2e.Ask[*msg.DirLandReply](bob.User, &msg.DirLandQuery{QueryData: msg.DirLandQueryQueryData{QueryFlags: general}}, nil).QueryReplies
		verify.Equal(t, "the land on sale", fmt.Sprint(len(onSale), onSale[0].ActualArea), "1 65536")
		verify.Equal(t, "Ann's parcels", len(e2e.Ask[*msg.PlacesReply](ann.User, &msg.PlacesQuery{}, nil).QueryData), 2)

		e2e.Ask[*msg.DirEventsReply](bob.User, &msg.DirFindQuery{QueryData: msg.DirFindQueryQueryData{QueryFlags: 1 << 5}}, nil)
		e2e.Ask[*msg.DirClassifiedReply](bob.User, &msg.DirClassifiedQuery{}, nil)
		e2e.Ask[*msg.GroupAccountSummaryReply](bob.User, &msg.GroupAccountSummaryRequest{}, nil)
	})
}

func TestAProfileShowsOnlyAFriendWhoIsOnline(t *testing.T) {
	onGrid(t, func(t *testing.T, _ *e2e.Grid, ann, bob member) {
		const online, offerFriendship = 1 << 4, 38
		verify.Equal(t, "what a stranger sees", ann.profileOf(bob.ID).Flags&online, 0)
		ann.say(offerFriendship, bob.ID, uuid.New(), "Friends?")
		bob.Send(&msg.AcceptFriendship{TransactionBlock: msg.AcceptFriendshipTransactionBlock{TransactionID: bob.gets(offerFriendship).MessageBlock.ID}})
		bob.settle()
		verify.Equal(t, "what a friend sees", ann.profileOf(bob.ID).Flags&online, online)
	})
}
