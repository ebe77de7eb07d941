// Package session joins one viewer to one region. It turns the viewer's messages into calls on the
// world, and the world's changes into datagrams. It knows nothing of SQL.
//
// A Client is one login. It has a Session for each region that it sees, and its avatar is in one of
// them. A region's Hub holds that region's sessions, and the Router says what each message does.
package session

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"golang.org/x/time/rate"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/lludp/xfer"
	"github.com/skerry-grid/skerry/region"
)

// An EventQueue reaches a viewer over HTTP. Its methods never block.
type EventQueue interface {
	Post(name string, body llsd.Value)
	PostMessage(m msg.Message)
}

// An Owner opens and closes a session, and is told what befalls it. Its methods must not block.
type Owner interface {
	// Connected means that the viewer has opened the circuit.
	Connected()
	// Arrived means that the expected avatar has entered the region.
	Arrived(at atlas.Spot)
	// Crossing means that the avatar has stepped into a neighbour, and must leave or stay.
	Crossing(to atlas.Region)
	// Unwelcome means that the region, where the avatar is not, no longer lets the viewer look in.
	Unwelcome()
	// LoggedOut means that the viewer asks to end its login.
	LoggedOut()
	// Disconnected means that the circuit has ended, for whatever reason.
	Disconnected(reason error)
}

// A Session is one viewer's circuit to one region. A method that takes a *region.Tx belongs to the
// region's goroutine; any goroutine may call the others.
type Session struct {
	*Client
	// Events is this region's event queue for the viewer.
	Events EventQueue

	hub     *Hub
	owner   Owner
	circuit atomic.Pointer[lludp.Circuit] // nil until the viewer comes
	inbox   inbox
	lists   [2]listDraft                  // a parcel's access list and ban list
	files   atomic.Pointer[xfer.Exchange] // nil until the first is wanted

	// The rest is owned by the region's goroutine.
	closed    bool
	greeting  greeting
	expected  *expectation   // nil unless the avatar is on its way here
	avatar    *region.Avatar // nil while the viewer only looks in from next door
	view      View
	outlet    Outlet
	feeds     []Feed
	avatars   avatarFeed
	throttled throttleShare
	dialogs   []openDialog // that scripts have shown
	admitted  admission    // what last decided whether it may look in
	cameBy    travel.Means
	spilt     uuid.UUID      // the last bundle that did not fit where it was rezzed
	welcome   *lludp.Receipt // of the message that told of the latest arrival
	warned    time.Time      // when it was last shown a refusal that repeats
	surveys   *rate.Limiter  // of questions about parcels

	replyFlags uint32     // of the viewer's answer to the handshake
	scene      *sceneFeed // nil until then
}

// Region returns the region that the session is with.
func (s *Session) Region() *region.Region { return s.hub.region }

// Hub returns the region's sessions.
func (s *Session) Hub(*region.Tx) *Hub { return s.hub }

// Avatar returns the agent's body, or nil if it is not in this region.
func (s *Session) Avatar(*region.Tx) *region.Avatar { return s.avatar }

// Send sends a message reliably and at once, outside the throttles. It is for short replies.
func (s *Session) Send(m msg.Message) { s.SendIn(lludp.Control, m) }

// SendIn sends a message reliably, within one of the viewer's throttles.
func (s *Session) SendIn(category lludp.Category, m msg.Message) {
	if circuit := s.circuit.Load(); circuit != nil {
		circuit.Send(m, category)
	}
}

// Circuit returns the viewer's circuit, or nil if the viewer has not come yet.
func (s *Session) Circuit() *lludp.Circuit { return s.circuit.Load() }

// sendPassing sends what is not worth a second try.
func (s *Session) sendPassing(m msg.Message) {
	if circuit := s.circuit.Load(); circuit != nil {
		circuit.SendUnreliable(m, lludp.Task)
	}
}

// Alert shows a notice in the viewer.
func (s *Session) Alert(text string) {
	s.Send(&msg.AlertMessage{AlertData: msg.AlertMessageAlertData{Message: text}})
}

// Fail tells the user why a request came to nothing, unless err is nil.
func (s *Session) Fail(err error) {
	if err != nil {
		s.Alert(s.Explain(err))
	}
}

// Explain returns the text that tells the user of an error. It logs and counts the server's own.
func (s *Session) Explain(err error) string {
	text, refused := agent.Explain(err)
	if !refused {
		s.refuse("failed")
		slog.Error("a viewer's request failed", "agent", s.Agent.ID, "error", err)
	}
	return text
}

// Later queues work that may wait for a disk or another grid, behind the client's other such work.
// It is done even if the viewer leaves first, and its error is shown to the user.
func (s *Session) Later(work func(context.Context) error) {
	s.errands.add(func(ctx context.Context) { s.Fail(work(ctx)) })
}
