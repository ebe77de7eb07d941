package rights_test

import (
	"crypto/md5"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset/format/formattest"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/server/servertest"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region/prim"
)

var (
	// bareLogin is one of the owner's that has no circuit yet.
	bareLogin = fresh(func(s *scene) (reply viewer.LoginReply) {
		s.owner.logOut()
		verify.OK(s.t, xmlrpc.Client{HTTP: s.grid.HTTP, MaxResponseBytes: 1 << 20}.Call(s.t.Context(), s.grid.URL, "login_to_simulator",
			xmlrpc.Fields{"first": s.grid.Admin.First, "last": s.grid.Admin.Last, "passwd": "$1$" + md5Of(servertest.Password)}, &reply))
		return reply
	})
	// claimLogin has the owner's id and circuit code. The others have the session id of some other login.
	claimLogin = custom(func(s *scene) func() {
		login, session := bareLogin(s), s.login().SessionID
		if s.actor.role == owner {
			session = uuid.MustParse(login.SessionID)
		}
		hello := s.message("UseCircuitCode", send{"ID": ownerID, "Code": login.CircuitCode, "SessionID": session})
		region := netip.AddrPortFrom(netip.MustParseAddr(login.SimIP), uint16(login.SimPort))
		arrive := s.message("CompleteAgentMovement", send{"AgentID": ownerID, "SessionID": session})
		return func() {
			circuit := s.circuit(s.actor, region)
			circuit.SendUnreliable(hello, lludp.Control)
			circuit.SendUnreliable(arrive, lludp.Control)
		}
	})
	// askSeed presents the seed of the actor's login to this grid, though the visitor's is of another.
	askSeed = custom(func(s *scene) func() {
		seed := s.grid.URL + verify.Must(url.Parse(s.login().Login.SeedURL))(s.t).Path
		return func() { s.fetch(http.MethodPost, seed, nil, llsd.AppendXML(nil, s.llsd(each{"EventQueueGet"}))) }
	})
	// pollForOwnersEvent leaves the polling to the users' viewers.
	pollForOwnersEvent = custom(func(s *scene) func() {
		return func() {
			if s.owner.Send(s.message("ParcelObjectOwnersRequest", send{"LocalID": 1})); s.actor.role == stranger {
				s.fetch(http.MethodPost, s.capability(), nil, nil)
			}
		}
	})
	ownersShape = fresh(func(s *scene) uuid.UUID {
		return e2e.Ask[*msg.AgentWearablesUpdate](s.owner.User, &msg.AgentWearablesRequest{}, nil).WearableData[0].ItemID
	})
	// bake has a cache id of the same value.
	bake = fresh(func(s *scene) uuid.UUID {
		id := verify.Must(s.owner.Upload(s.owner.Ctx(), "UploadBakedTexture", nil, formattest.Texture(4, 0)))(s.t).UUID("new_asset")
		s.does(s.owner, "AgentSetAppearance", send{"SerialNum": 9, "TextureEntry": prim.AllFaces(prim.PlainFace(id)), "CacheID": id, "TextureIndex": 8})
		return id
	})
	// wearAndList names the owner's shape, and then asks what is worn.
	wearAndList = custom(func(s *scene) func() {
		wear := s.message("AgentIsNowWearing", send{"ItemID": ownersShape})
		return func() {
			s.deliver(wear)
			s.deliver(&msg.AgentWearablesRequest{})
		}
	})
	// viewersClosed is for viewers that do not know that they have logged out.
	viewersClosed = staged(func(s *scene) {
		for _, u := range s.people[1:] {
			s.afterwards(u.Close)
		}
	})
	seated = staged(func(s *scene) {
		relogged(s)
		cube(s)
	})
)

func md5Of(text string) string { return fmt.Sprintf("%x", md5.Sum([]byte(text))) }

func homeHandle(s *scene) atlas.Handle { return s.grid.Home.Handle() }
func actorID(s *scene) uuid.UUID       { return s.login().ID }

var avatarRows = []row{
	{"UseCircuitCode", owner, claimLogin, told("RegionHandshake")},
	{"CompleteAgentMovement", owner, claimLogin, told("AgentMovementComplete")},
	{"capability Seed", owner, askSeed, told(ownersToken)},
	{"http /CAPS/", owner, askSeed, told(ownersToken)},
	{"capability EventQueueGet", owner, pollForOwnersEvent, told("ParcelObjectOwnersReply")},
	{"LogoutRequest", owner, given(viewersClosed, send{}), altering(ownerTold("LogoutReply"))},

	{"AgentUpdate", owner, given(relogged, send{"ControlFlags": 0x20000, "BodyRotation": askew}), changed},
	{"AgentAnimation", owner, send{"AnimID": newID, "StartAnim": true}, changed},
	{"AgentRequestSit", owner, given(seated, send{"TargetID": cubeID}), changed},
	{"generic autopilot", owner, given(relogged, order{0, 0, 26}), changed},
	{"TeleportLocationRequest", owner, given(relogged, send{"RegionHandle": homeHandle, "Position": beside}), changed},
	{"TeleportLandmarkRequest", owner, given(relogged, send{}), changed},
	{"SetStartLocationRequest", owner, send{"LocationID": 1}, changed},
	{"capability HomeLocation", resident | owner, post{}, told("LocationPos")},

	{"AgentWearablesRequest", owner, given(ownersShape, send{}), told(ownersShape)},
	{"AgentIsNowWearing", owner, wearAndList, told(ownersShape)},
	{"AgentSetAppearance", owner, send{"SerialNum": 5, "Size": mgl32.Vec3{0.45, 0.6, 1.7}}, changed},
	{"AgentCachedTexture", owner, send{"ID": bake, "TextureIndex": 8}, told(bake)},
	{"capability AgentPreferences", owner, post{"hover_height": 0.1}, changed},

	{"ChatFromViewer", users, send{"Message": "Hello", "Type": 1}, ownerTold("Hello", actorID)},
	{"ScriptDialogReply", users, send{"ObjectID": actorID, "ButtonLabel": "Hello"}, ownerTold("Hello", actorID)},
	{"SoundTrigger", users, send{"SoundID": newID, "OwnerID": newcomerID}, ownerTold("SoundTrigger", actorID)},
	{"ViewerEffect", owner, given(guest, send{"Effect.AgentID": ownerID}), guestTold("ViewerEffect")},
	{"capability SendUserReport", users, post{"abuser-id": ownerID, "summary": "Noise"}, told("200 OK")},
	{"capability UpdateAgentLanguage", users, post{"language": "fr", "language_is_public": true}, told(shown)},
	{"capability UpdateAgentInformation", users, post{"access_prefs": post{"max": "A"}}, told("access_prefs")},
	{"capability SendPostcard", users, post{}, told("sends no email")},
	{"capability SimulatorFeatures", users, get(), told("MeshUploadEnabled")},

	{"EconomyDataRequest", users, send{}, told("EconomyData")},
	{"MoneyBalanceRequest", users, send{}, told("MoneyBalanceReply")},
	{"MoneyTransferRequest", users, send{"SourceID": ownerID, "DestID": actorID, "Amount": 1}, told("no money")},
	{"ParcelBuyPass", users, send{"LocalID": 1}, told("no money")},
	{"ViewerStartAuction", users, send{"LocalID": 1}, told("no money")},
	{"RequestGodlikePowers", users, send{"Godlike": true}, told("no god mode")},
}
