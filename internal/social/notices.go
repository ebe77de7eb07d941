package social

import (
	"context"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/lludp/msg"
)

// A notice is a message or an event in the form that passes between machines.
type notice struct {
	To      []uuid.UUID
	Message msg.ID
	Event   string // empty for a message
	Body    []byte
}

// Tell sends a message to those of some people who are online, on any machine. Nothing is stored.
func (p *Post) Tell(ctx context.Context, m msg.Message, to ...uuid.UUID) error {
	return p.tell(ctx, notice{To: to, Message: m.MessageID(), Body: m.Append(nil)})
}

// TellEvent is Tell by the event queue.
func (p *Post) TellEvent(ctx context.Context, name string, body llsd.Value, to ...uuid.UUID) error {
	return p.tell(ctx, notice{To: to, Event: name, Body: llsd.AppendXML(nil, body)})
}

func (p *Post) tell(ctx context.Context, n notice) (err error) {
	switch {
	case len(n.To) == 0:
	case len(n.To) == 1 && p.config.Session(n.To[0]) != nil:
		_, err = p.tellHere(ctx, n)
	default:
		_, err = everywhere(ctx, p.config.Cluster, p.telling, n)
	}
	return err
}

func (p *Post) tellHere(_ context.Context, n notice) (_ bool, err error) {
	var m msg.Message
	var event llsd.Value
	if n.Event == "" {
		m = msg.New(n.Message)
		err = m.Decode(n.Body)
	} else {
		event, err = llsd.Parse(n.Body)
	}
	for _, id := range n.To {
		switch viewer := p.config.Session(id); {
		case viewer == nil || err != nil:
		case n.Event == "":
			noteStatus(viewer, m)
			viewer.Send(m)
		default:
			viewer.Events.Post(n.Event, event)
		}
	}
	return true, err
}

func (l Letter) message() *msg.ImprovedInstantMessage {
	return &msg.ImprovedInstantMessage{AgentData: msg.ImprovedInstantMessageAgentData{AgentID: l.From}, MessageBlock: l.InstantMessage}
}
