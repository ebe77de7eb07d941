package session

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
)

// An InstantMessage is a text, an offer or an answer, as its Dialog says. Of one from a viewer, only
// the session's agent is known to be true: its FromAgentName is whatever the viewer wrote.
type InstantMessage = msg.ImprovedInstantMessageMessageBlock

type messaging struct {
	dialogs  map[uint8]func(context.Context, *Session, InstantMessage) error
	generics map[string]func(context.Context, *Session, []string) error
	backlogs []func(context.Context, *Session) error
}

// Dialog handles the instant messages of one dialog, as Aside does. With nil they are ignored on purpose.
func (r *Router) Dialog(dialog uint8, handle func(context.Context, *Session, InstantMessage) error) {
	if _, taken := r.messaging.dialogs[dialog]; taken {
		panic(fmt.Sprint("two handlers for the dialog ", dialog))
	}
	r.messaging.dialogs[dialog] = handle
}

// Backlog adds a source of messages that came while an agent was away. It runs as in Aside, when
// the viewer says that it is ready for them, and after each teleport or crossing.
func (r *Router) Backlog(deliver func(context.Context, *Session) error) {
	r.messaging.backlogs = append(r.messaging.backlogs, deliver)
}

// Generic handles the GenericMessages of one method, as Aside does. With nil they are ignored on purpose.
func (r *Router) Generic(method string, handle func(ctx context.Context, s *Session, parameters []string) error) {
	r.messaging.generics[method] = handle
}

func (r *Router) deliverBacklogs(ctx context.Context, s *Session) (err error) {
	for _, deliver := range r.messaging.backlogs {
		err = errors.Join(err, deliver(ctx, s))
	}
	return err
}

func routeInstantMessages(r *Router) {
	r.messaging.generics = map[string]func(context.Context, *Session, []string) error{}
	r.messaging.dialogs = map[uint8]func(context.Context, *Session, InstantMessage) error{}
	Aside(r, func(ctx context.Context, s *Session, m *msg.ImprovedInstantMessage) error {
		if handle, known := r.messaging.dialogs[m.MessageBlock.Dialog]; handle != nil {
			return handle(ctx, s, m.MessageBlock)
		} else if !known {
			s.refuse("unhandled")
		}
		return nil
	})
	Aside(r, func(ctx context.Context, s *Session, m *msg.GenericMessage) error {
		parameters := make([]string, len(m.ParamList))
		for i, p := range m.ParamList {
			parameters[i] = strings.TrimSuffix(string(p.Parameter), "\x00")
		}
		if handle, known := r.messaging.generics[m.MethodData.Method]; handle != nil {
			return handle(ctx, s, parameters)
		} else if !known {
			s.refuse("unknown_method")
		}
		return nil
	})
	Aside(r, func(ctx context.Context, s *Session, _ *msg.RetrieveInstantMessages) error {
		return r.deliverBacklogs(ctx, s)
	})
	r.OnArrive = append(r.OnArrive, func(_ *region.Tx, s *Session, arrival travel.Arrival) {
		if arrival.Means != travel.ByLogin {
			s.Later(func(ctx context.Context) error { return r.deliverBacklogs(ctx, s) })
		}
	})
}

// SendInstantMessage addresses a message to the session's agent, and sends it. The viewer has come.
func (s *Session) SendInstantMessage(from uuid.UUID, m InstantMessage) *lludp.Receipt {
	m.ToAgentID = s.Agent.ID
	return s.Circuit().SendWithReceipt(&msg.ImprovedInstantMessage{AgentData: msg.ImprovedInstantMessageAgentData{AgentID: from}, MessageBlock: m})
}
