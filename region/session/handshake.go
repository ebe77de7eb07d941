package session

import (
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
)

// greeting is how far a session's handshake has come.
type greeting uint8

const (
	ungreeted greeting = iota
	greetingSent
	greeted
)

// elevenBakes, in RegionProtocols, allows bakes on mesh. Bit 0, baking on the server, stays clear.
const elevenBakes = 1 << 63

const productName = "Skerry"

// Greet describes the region to a viewer that has opened its circuit, unless that has been done.
func (s *Session) Greet(tx *region.Tx) {
	if s.greeting == ungreeted && !s.closed {
		s.greeting = greetingSent
		s.Send(s.handshake(tx))
	}
}

func (s *Session) handshake(tx *region.Tx) *msg.RegionHandshake {
	info, e := tx.Info(), &tx.Land().Estate
	return &msg.RegionHandshake{
		RegionInfo: msg.RegionHandshakeRegionInfo{
			RegionFlags: uint32(e.Flags), SimAccess: uint8(e.Maturity), SimName: info.Name, SimOwner: info.Owner,
			IsEstateManager: tx.Land().Manages(s.Agent.Identity), WaterHeight: e.WaterHeight, CacheID: info.ID,
			TerrainDetail0: e.Textures[0], TerrainDetail1: e.Textures[1], TerrainDetail2: e.Textures[2], TerrainDetail3: e.Textures[3],
			TerrainStartHeight00: e.Bands[0].Start, TerrainHeightRange00: e.Bands[0].Range,
			TerrainStartHeight01: e.Bands[1].Start, TerrainHeightRange01: e.Bands[1].Range,
			TerrainStartHeight10: e.Bands[2].Start, TerrainHeightRange10: e.Bands[2].Range,
			TerrainStartHeight11: e.Bands[3].Start, TerrainHeightRange11: e.Bands[3].Range,
		},
		RegionInfo2: msg.RegionHandshakeRegionInfo2{RegionID: info.ID},
		RegionInfo3: msg.RegionHandshakeRegionInfo3{ProductName: productName},
		RegionInfo4: []msg.RegionHandshakeRegionInfo4{{RegionFlagsExtended: uint64(e.Flags), RegionProtocols: elevenBakes}},
	}
}

// takeHandshakeReply starts the feeds. A viewer replies to every handshake, and the first counts.
func takeHandshakeReply(tx *region.Tx, s *Session, m *msg.RegionHandshakeReply) error {
	if s.greeting != greetingSent {
		return nil
	}
	s.greeting, s.replyFlags = greeted, m.RegionInfo.Flags
	s.outlet = Outlet{circuit: s.Circuit(), batch: s.hub.batch}
	s.updateView(tx)
	s.avatars.start(tx, s)
	s.feeds = []Feed{&s.avatars, newTerrainFeed(tx, &s.view), &miniMapFeed{session: s}, &cameraFeed{session: s}}
	for _, hook := range s.hub.router.OnGreeted {
		hook(tx, s)
	}
	s.AddFeed(tx, effectFeed{s})
	return nil
}
