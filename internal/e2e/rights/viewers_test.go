package rights_test

import (
	"context"
	"net/netip"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/asset/format/formattest"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/session"
)

// These doors change nothing that is stored, only how the owner's own connection is served.

// A bareViewer is the owner's, and sends only what it is told to.
type bareViewer struct {
	circuit *lludp.Circuit
	session uuid.UUID
}

func (v bareViewer) send(s *scene, name string, fields send) {
	fields["AgentID"], fields["SessionID"] = ownerID, v.session
	v.circuit.Send(s.message(name, fields), lludp.Control)
	s.settle()
}

func throttleOf(bitsPerSecond float32) send {
	b := bitsPerSecond
	return send{"Throttles": octets([7]float32{b, b, b, b, b, b, b})}
}

var (
	// bareCircuit has arrived, and has not answered the region's handshake.
	bareCircuit = fresh(func(s *scene) bareViewer {
		login := bareLogin(s)
		v := bareViewer{s.circuit(s.owner, netip.AddrPortFrom(netip.MustParseAddr(login.SimIP), uint16(login.SimPort))), uuid.MustParse(login.SessionID)}
		v.circuit.Send(s.message("UseCircuitCode", send{"ID": ownerID, "Code": login.CircuitCode, "SessionID": v.session}), lludp.Control)
		s.settle()
		v.send(s, "CompleteAgentMovement", send{})
		return v
	})
	answerHandshake = custom(func(s *scene) func() {
		if v := bareCircuit(s); s.actor.role == owner {
			return func() { v.send(s, "RegionHandshakeReply", send{}) }
		}
		return send{}.prepare(s)
	})
	// slowDownload would take the owner a minute.
	slowDownload = fresh(func(s *scene) uuid.UUID {
		relogged(s)
		description := s.llsd(post{"folder_id": folder, "asset_type": "texture", "inventory_type": "texture", "name": "Mural"})
		mural := verify.Must(s.owner.Upload(s.owner.Ctx(), "NewFileAgentInventory", llsd.AsMap(description), formattest.Texture(5, 1<<20)))(s.t)
		id := uuid.New()
		s.does(s.owner, "AgentThrottle", throttleOf(2e4))
		s.does(s.owner, "TransferRequest", send{"TransferID": id, "ChannelType": 2, "SourceType": 2, "Params": octets(mural.UUID("new_asset"), int32(asset.Texture))})
		return id
	})
	downloadOver = holds(func(s *scene) bool {
		time.Sleep(8 * time.Second)
		s.checkForLeaks()
		s.owner.tap.forget()
		s.settle()
		return !s.owner.tap.has("TransferPacket")
	})
	// viewfinder is worn by the owner, and tells them of their camera.
	viewfinder = staged(func(s *scene) {
		s.does(s.owner, "RezScript", send{"ObjectLocalID": attachment, "ItemID": viewfinderScript, "Enabled": true})
	})
	viewfinderScript = script(`state_entry() { llRequestPermissions(llGetOwner(), PERMISSION_TRACK_CAMERA); llSetTimerEvent(0.25); }
		timer() { llOwnerSay("angle " + (string)llGetCameraFOV() + " aspect " + (string)llGetCameraAspect()); }`)
	ownerRuns = holds(func(s *scene) (runs bool) {
		s.grid.InRegion(s.grid.Home, func(tx *region.Tx) error {
			runs = tx.Avatar(ownerID(s)).Input().AlwaysRun
			return nil
		})
		return runs
	})
	// search is for the destination of a teleport of the owner's, and lasts until that is given up.
	search = fresh(func(s *scene) context.Context {
		searching, end := context.WithCancel(s.t.Context())
		s.grid.Host.Teleport(ownerID(s), session.ViaLocation, func(ctx context.Context, _ agent.Session) (travel.Goal, error) {
			defer end()
			<-ctx.Done()
			return travel.Goal{}, ctx.Err()
		})
		return searching
	})
)

var viewerRows = []row{
	{"RegionHandshakeReply", owner, answerHandshake, ownerTold("LayerData")},
	{"AgentThrottle", owner, given(slowDownload, throttleOf(2e6)), downloadOver},
	{"TransferAbort", owner, send{"TransferID": slowDownload, "ChannelType": 2}, downloadOver},
	{"AgentFOV", owner, given(viewfinder, send{"VerticalAngle": 0.5}), ownerTold("angle 0.5")},
	{"AgentHeightWidth", owner, given(viewfinder, send{"Height": 100, "Width": 700}), ownerTold("aspect 7.0")},
	{"SetAlwaysRun", owner, send{"AlwaysRun": true}, ownerRuns},
	{"TeleportCancel", owner, given(search, send{}), holds(func(s *scene) bool { return search(s).Err() != nil })},
}
