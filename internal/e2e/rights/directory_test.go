package rights_test

import (
	"slices"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

const anyRating = 7 << 24

var (
	pick = fresh(func(s *scene) uuid.UUID {
		id := uuid.New()
		s.does(s.owner, "PickInfoUpdate", send{"PickID": id, "Name": "The pier"})
		return id
	})
	noted = staged(func(s *scene) { s.does(s.owner, "AvatarNotesUpdate", send{"TargetID": newcomerID, "Notes": private}) })
	// retreat is a region of the owner's that is closed, and has the guest in it.
	retreat = fresh(func(s *scene) atlas.Handle {
		closed := s.grid.AddRegion(novel(s), 5, s.serial, 256)
		u := s.grid.Login(s.grid.Admin, e2e.At(closed.Name+"&128&128&30"))
		u.Send(s.message("EstateOwnerMessage", send{"Method": "estatechangeinfo", "Parameter": each{"", "0"}}))
		u.Send(s.message("EstateOwnerMessage", send{"Method": "estateaccessdelta", "Parameter": each{"", "4", newcomerID(s).String()}}))
		s.settle()
		s.logIn(s.owner)
		s.grid.Login(newcomer(s), e2e.At(closed.Name+"&128&128&30"))
		return closed.Handle()
	})
	dotted = holds(func(s *scene) bool {
		return s.actor.User != nil && slices.ContainsFunc(viewer.Take[*msg.MapItemReply](s.actor.Viewer), func(m *msg.MapItemReply) bool { return len(m.Data) > 1 })
	})
)

func homeX(s *scene) uint32 { return s.grid.Home.X }
func homeY(s *scene) uint32 { return s.grid.Home.Y }

var directoryRows = []row{
	{"AvatarPropertiesUpdate", owner, send{"AboutText": "About me"}, changed},
	{"AvatarInterestsUpdate", owner, send{"SkillsText": "Rowing"}, changed},
	{"AvatarNotesUpdate", owner, send{"TargetID": ownerID, "Notes": "Tall"}, changed},
	{"PickInfoUpdate", owner, send{"PickID": pick, "CreatorID": ownerID, "Name": "Mine"}, changed},
	{"PickDelete", owner, send{"PickID": pick}, changed},
	{"ClassifiedInfoUpdate", users, send{"Name": "For sale"}, told("no classified ads")},
	{"capability SetDisplayName", owner, post{"display_name": each{"", novel}}, changed},

	{"GenericMessage", owner, given(noted, send{"Method": "avatarnotesrequest", "Parameter": func(s *scene) []byte { return msg.TextBytes(s.text(newcomerID)) }}), told(private)},
	{"GenericMessage", nobody, send{"Method": "unheard-of"}, changed},
	{"AvatarPropertiesRequest", users, send{"AvatarID": ownerID}, told("AvatarPropertiesReply")},
	{"generic avatarnotesrequest", owner, given(noted, order{newcomerID}), told(private)},
	{"generic avatarpicksrequest", users, given(pick, order{ownerID}), told(pick)},
	{"generic pickinforequest", users, order{ownerID, pick}, told("The pier")},
	{"generic avatarclassifiedsrequest", users, order{ownerID}, told("AvatarClassifiedReply")},
	{"UpdateUserInfo", users, send{"IMViaEMail": true}, told("sends no email")},
	{"UserInfoRequest", users, send{}, told("UserInfoReply", actorID)},
	{"UUIDNameRequest", users, send{"ID": ownerID}, told("Admin")},
	{"capability GetDisplayNames", users, get("?ids=", ownerID), told("grid.admin")},

	{"AvatarPickerRequest", users, send{"Name": "Grid Admin"}, told("AvatarPickerReply", ownerID)},
	{"DirFindQuery", users, send{"QueryText": "Grid Admin", "QueryFlags": 1}, told("DirPeopleReply", ownerID)},
	{"DirFindQuery", nobody, given(club, send{"QueryText": "Club", "QueryFlags": 1<<4 | anyRating}), told(club)},
	{"DirPlacesQuery", users, given(listed, send{"QueryText": "Meadow", "QueryFlags": anyRating, "Category": -1}), told("Meadow")},
	{"DirPlacesQuery", nobody, send{"QueryText": "Meadow", "QueryFlags": anyRating, "Category": -1}, told("Meadow")},
	{"DirLandQuery", users, send{"QueryFlags": anyRating}, told("DirLandReply")},
	{"DirClassifiedQuery", users, send{}, told("DirClassifiedReply")},
	{"PlacesQuery", owner, send{"QueryID": ownerID}, told("Meadow")},

	{"MapBlockRequest", users, send{"Flags": 2, "MinX": homeX, "MinY": homeY, "MaxX": homeX, "MaxY": homeY}, told("Home")},
	{"MapNameRequest", users, send{"Flags": 2, "Name": "Home"}, told("Home")},
	{"RegionHandleRequest", users, send{"RegionID": regionID}, told("RegionIDAndHandleReply")},
	{"MapItemRequest", owner, send{"ItemType": 6, "RegionHandle": retreat}, dotted},
}
