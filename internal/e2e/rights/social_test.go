package rights_test

import (
	"fmt"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

func (s *scene) awaitDialog(u *person, dialog uint8) (latest msg.ImprovedInstantMessageMessageBlock) {
	u.Eventually(fmt.Sprint("the dialog ", dialog, " comes"), func() (came bool) {
		for _, m := range viewer.Take[*msg.ImprovedInstantMessage](u.Viewer) {
			if m.MessageBlock.Dialog == dialog {
				latest, came = m.MessageBlock, true
			}
		}
		return came
	})
	return latest
}

var (
	// suitor has offered the owner friendship.
	suitor = fresh(func(s *scene) uuid.UUID {
		s.does(guest(s), "ImprovedInstantMessage", send{"Dialog": 38, "ToAgentID": ownerID})
		return guestID(s)
	})
	// friend lets the owner find them.
	friend = fresh(func(s *scene) uuid.UUID {
		s.does(s.owner, "AcceptFriendship", send{"TransactionID": suitor})
		s.does(guest(s), "GrantUserRights", send{"AgentRelated": ownerID, "RelatedRights": 3})
		return guestID(s)
	})
	lure = fresh(func(s *scene) uuid.UUID {
		relogged(s)
		s.does(guest(s), "StartLure", send{"TargetID": ownerID})
		return s.awaitDialog(s.owner, 22).ID
	})
	muted = fresh(func(s *scene) uuid.UUID {
		s.does(s.owner, "UpdateMuteListEntry", send{"MuteID": newcomerID, "MuteName": private, "MuteType": 1})
		return newcomerID(s)
	})
	// letter came while the owner was away.
	letter = staged(func(s *scene) {
		s.owner.logOut()
		s.does(guest(s), "ImprovedInstantMessage", send{"ToAgentID": ownerID, "Message": private})
		s.logIn(s.owner)
	})
	// conference is between the owner and the guest.
	conference = fresh(func(s *scene) uuid.UUID {
		asked := uuid.New()
		s.does(s.owner, "ImprovedInstantMessage", send{"Dialog": 16, "ID": asked, "BinaryBucket": octets(guestID)})
		return verify.Must(s.owner.AwaitEvent(s.owner.Ctx(), "ChatterBoxSessionStartReply", func(reply llsd.Map) bool {
			return reply.UUID("temp_session_id") == asked
		}))(s.t).UUID("session_id")
	})
)

// toOwner is an instant message that claims to be from someone else. It must come as the sender's.
var toOwner = send{"ToAgentID": ownerID, "FromAgentName": "The Grid", "Message": "Hello"}

var cameAsSenders = altering(holds(func(s *scene) bool {
	return s.owner.tap.has("ImprovedInstantMessage", actorID(s)) && !s.owner.tap.has("The Grid")
}))

var socialRows = []row{
	{"ImprovedInstantMessage", nobody, send{"Dialog": 19, "ToAgentID": ownerID, "Message": "Hello"}, ownerTold("Hello")},
	{"ImprovedInstantMessage", users, toOwner, cameAsSenders},
	{"dialog 0", users, toOwner, cameAsSenders},
	{"dialog 20", users, toOwner, cameAsSenders},
	{"dialog 26", users, toOwner, cameAsSenders},
	{"dialog 41", users, toOwner, cameAsSenders},
	{"dialog 42", users, toOwner, cameAsSenders},
	{"RetrieveInstantMessages", owner, given(letter, send{}), told(private)},
	{"UpdateMuteListEntry", owner, send{"MuteID": newID, "MuteName": "Noisy", "MuteType": 1}, changed},
	{"RemoveMuteListEntry", owner, send{"MuteID": muted, "MuteName": private}, changed},
	{"MuteListRequest", owner, given(muted, send{}), told(joined("mutes", ownerID))},

	{"dialog 38", visitor | resident, toOwner, cameAsSenders},
	{"AcceptFriendship", owner, send{"TransactionID": suitor}, changed},
	{"AcceptFriendship", nobody, send{"TransactionID": ownerID}, changed},
	{"DeclineFriendship", owner, send{"TransactionID": suitor}, changed},
	{"TerminateFriendship", owner, send{"OtherID": friend}, changed},
	{"GrantUserRights", owner, send{"AgentRelated": friend, "RelatedRights": 7}, changed},
	{"FindAgent", owner, send{"Hunter": ownerID, "Prey": friend}, told("FindAgent")},
	{"OfferCallingCard", users, send{"DestID": ownerID}, ownerTold("OfferCallingCard", actorID)},
	{"AcceptCallingCard", owner, send{"TransactionID": newcomerID, "FolderID": folder}, changed},
	{"DeclineCallingCard", users, send{"TransactionID": ownerID}, ownerTold("DeclineCallingCard", actorID)},

	{"StartLure", users, send{"TargetID": ownerID, "Message": "Come"}, altering(ownerTold("Come", actorID))},
	{"TeleportLureRequest", owner, send{"LureID": lure}, told("TeleportLocal")},
	{"dialog 24", owner, send{"ID": lure}, changed},

	{"capability ChatSessionRequest", users, post{"method": "call"}, told("text only")},
	{"dialog 16", users, send{"ID": conference, "BinaryBucket": octets(actorID)}, told("agent_info")},
	{"chat start conference", users, post{"session-id": conference, "params": each{actorID}}, told("agent_info")},
	{"dialog 15", owner, send{"ID": conference}, told("agent_info")},
	{"dialog 17", owner, send{"ID": conference, "Message": "Psst"}, guestTold("Psst")},
	{"dialog 18", owner, send{"ID": conference}, guestTold("LEAVE")},
	{"chat accept invitation", owner, post{"session-id": conference}, told(guestID, "agent_info")},
	{"chat decline invitation", owner, post{"session-id": conference}, guestTold("LEAVE")},
	{"chat invite", owner, post{"session-id": conference, "params": each{residentID}}, guestTold("ENTER")},
	{"chat fetch history", users, post{"session-id": conference}, told("200 OK")},
}
