package session

import (
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/lludp/msg"
)

// OfferNeighbour asks the viewer to open a circuit to a region next door.
func (s *Session) OfferNeighbour(ticket travel.Ticket) {
	s.Events.PostMessage(&msg.EnableSimulator{SimulatorInfo: msg.EnableSimulatorSimulatorInfo{
		Handle: uint64(ticket.Region.Handle()), IP: ticket.Simulator.Addr(), Port: ticket.Simulator.Port(),
		RegionSizeX: ticket.Region.Size, RegionSizeY: ticket.Region.Size,
	}})
	// The queue keeps its order, and a viewer drops a seed for a region that it does not know.
	s.Events.Post("EstablishAgentCommunication", llsd.Map{
		"agent-id":        llsd.UUID(s.Agent.ID),
		"sim-ip-and-port": llsd.String(ticket.Simulator.String()),
		"seed-capability": llsd.String(ticket.SeedURL),
	})
}

// Disable tells the viewer to forget the region. It logs out a viewer whose avatar is there.
// The session has a circuit.
func (s *Session) Disable() *lludp.Receipt {
	return s.Circuit().SendWithReceipt(&msg.DisableSimulator{})
}
