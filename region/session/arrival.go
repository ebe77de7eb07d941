package session

import (
	"context"
	"time"

	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
)

// maxCoast bounds how far ahead an avatar is put for the time that its crossing took.
const maxCoast = time.Second

// expectation is an arrival that the viewer has yet to complete.
type expectation struct {
	travel.Arrival
	since   time.Time
	settled chan struct{}
}

func routeArrival(r *Router) {
	InSight(r, takeHandshakeReply)
	InSight(r, arrive)
	Aside(r, func(_ context.Context, s *Session, _ *msg.LogoutRequest) error {
		s.owner.LoggedOut()
		return nil
	})
}

// Expect readies the session for its avatar. The channel is closed once the viewer steers or acts by
// this circuit, which shows that it knows where its avatar is.
func (s *Session) Expect(tx *region.Tx, arrival travel.Arrival) (settled <-chan struct{}, err error) {
	if s.closed {
		return nil, region.ErrStopped
	}
	if err := s.vet(tx, &arrival); err != nil {
		return nil, err
	}
	s.expected = &expectation{arrival, tx.Now(), make(chan struct{})}
	return s.expected.settled, nil
}

func (s *Session) vet(tx *region.Tx, arrival *travel.Arrival) error {
	if err := s.hub.mayVisit(tx, s.Client); err != nil {
		return err
	}
	arrival.Agent.Identity = s.Agent.Identity // which knows its groups
	arrival.Spot.Position = tx.Confine(arrival.Spot.Position)
	for _, hook := range s.hub.router.OnExpect {
		if err := hook(tx, arrival); err != nil {
			return err
		}
	}
	return nil
}

// Withdraw ends an expectation, unless the avatar has come already.
func (s *Session) Withdraw(*region.Tx) { s.expected = nil }

func arrive(tx *region.Tx, s *Session, _ *msg.CompleteAgentMovement) error {
	expected := s.expected
	if expected == nil {
		return nil
	}
	s.expected = nil
	s.Leave(tx) // it may be back before its last leaving was carried out
	position := expected.Spot.Position
	if expected.Means == travel.ByCrossing {
		position = position.Add(expected.Velocity.Mul(float32(min(tx.Now().Sub(expected.since), maxCoast).Seconds())))
	} else {
		s.helm.LetGo(expected.Flying)
	}
	if fromAfar := s.main.Swap(s) == nil; fromAfar && expected.Appearance != nil {
		s.appearance.Store(expected.Appearance)
	}
	s.cameBy = expected.Means
	s.avatar = tx.Enter(region.Entrance{
		Identity: s.Agent.Identity, Appearance: s.Appearance(), Helm: s.helm, Animations: expected.Animations,
		Position: position, LookAt: expected.Spot.LookAt, Velocity: expected.Velocity,
	})
	s.shareLanguage()
	s.viewpoint.reset(tx.Info(), s.avatar.Position())
	s.inbox.unsettled.Store(&expected.settled)

	s.Greet(tx)
	s.welcome = s.Circuit().SendWithReceipt(&msg.AgentMovementComplete{
		AgentData: msg.AgentMovementCompleteAgentData{AgentID: s.Agent.ID, SessionID: s.Agent.SessionID},
		Data: msg.AgentMovementCompleteData{
			Position: s.avatar.Position(), LookAt: s.avatar.Facing(),
			RegionHandle: uint64(tx.Info().Handle()), Timestamp: uint32(tx.Now().Unix()),
		},
		SimData: msg.AgentMovementCompleteSimData{ChannelVersion: "Skerry"},
	})
	s.SendAgentData()
	s.owner.Arrived(tx.SpotOf(s.avatar))
	for _, hook := range s.hub.router.OnArrive {
		hook(tx, s, expected.Arrival)
	}
	return nil
}

// SendAgentData tells the viewer its agent's name and active group.
func (s *Session) SendAgentData() {
	groups := s.Agent.Affiliation()
	data := msg.AgentDataUpdateAgentData{
		AgentID: s.Agent.ID, ActiveGroupID: groups.Active, GroupName: groups.ActiveName, GroupTitle: groups.Title, GroupPowers: uint64(groups.Powers[groups.Active]),
	}
	data.FirstName, data.LastName = s.Agent.ShownName()
	s.Send(&msg.AgentDataUpdate{AgentData: data})
}
