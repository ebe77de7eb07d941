package social

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
)

const (
	maxName = 128 // bytes of a name that another grid gives

	errImpostor   = agent.Refusal("That sender is a resident of this grid, and is not visiting yours.")
	errNotHere    = agent.Refusal("They are not on this grid.")
	errUnreadable = agent.Refusal("The request cannot be read.")
)

// Mount answers other grids' messages.
func (p *Post) Mount(calls *xmlrpc.Server) {
	calls.Handle("grid_instant_message", func(r *http.Request, call xmlrpc.Fields) any {
		err := p.takeMessage(r.Context(), p.config.Abroad.CallerOf(r), call)
		switch text, refused := agent.Explain(err); {
		case err == nil:
			return xmlrpc.Fields{"success": "TRUE"}
		case refused && !isForNow(err):
			return xmlrpc.Fields{"success": "FALSE", "message": text}
		default:
			slog.Info("another grid's message was put off", "error", err)
			return xmlrpc.Fields{"success": "FALSE", "message": text, wire.TryLater: "TRUE"}
		}
	})
}

// takeMessage answers alike whether a resident is here, travelling or offline, or has blocked the sender.
func (p *Post) takeMessage(ctx context.Context, caller hypergrid.Caller, call xmlrpc.Fields) error {
	if err := p.grids.Spend(account.NetworkOf(caller.Address), 1); err != nil {
		return err
	}
	m, err := wire.ParseMessage(call)
	if err != nil {
		return errUnreadable
	} else if len(m.Text) > maxText {
		return errTooLong
	}
	return p.once(ctx, OriginOf(caller.Address), m.Serial, func(ctx context.Context) error { return p.sortMessage(ctx, caller, m) })
}

func (p *Post) sortMessage(ctx context.Context, caller hypergrid.Caller, m wire.Message) error {
	to, err := p.person(ctx, m.To)
	if err != nil {
		return err
	}
	l, err := p.letterFrom(ctx, caller, m)
	if err == nil && m.Dialog == dialogText {
		err = p.foreignSenders.Spend(foreignSender{l.Origin, l.From}, 1)
	}
	switch {
	case err != nil:
	case followsAbroad(m.Dialog):
		l.Returnable = to.IsVisitor() // their home would not take back a message from its own resident
		_, err = p.Send(ctx, l)
	case !to.IsVisitor():
		err = p.takeSignal(ctx, caller, l, m)
	case p.isHere(ctx, to.ID):
		_ = p.takeSignal(ctx, caller, l, m) // a refusal would tell anyone, unseen, that the visitor is here
	}
	return err
}

// A foreignSender includes the origin, so that no grid can spend the allowance of another's people.
type foreignSender struct {
	origin string
	id     uuid.UUID
}

// takeSignal takes what is not a text.
func (p *Post) takeSignal(ctx context.Context, caller hypergrid.Caller, l Letter, m wire.Message) (err error) {
	switch m.Dialog {
	case dialogBusy, dialogTyping, dialogTypingStopped, dialogGiftAccepted, dialogGiftDeclined:
		_, err = p.pass(ctx, l)
	case dialogLure, dialogLureRequest, dialogGift:
		if err = p.foreignOffers.Spend(account.NetworkOf(caller.Address), 1); err == nil {
			err = p.takeOffer(ctx, l, m)
		}
	case dialogLureDeclined:
	default:
		return agent.Refusal("This grid takes no such message from others.")
	}
	return err
}

func (p *Post) takeOffer(ctx context.Context, l Letter, m wire.Message) (err error) {
	switch m.Dialog {
	case dialogLure:
		return p.takeLure(ctx, l, m)
	case dialogGift:
		return p.takeGift(ctx, l, m)
	}
	_, err = p.pass(ctx, l)
	return err
}

// letterFrom names a message's sender as far as they are known. Unless it comes from the address of
// the sender's own home, its text says where it does come from: viewers look names up by id.
func (p *Post) letterFrom(ctx context.Context, caller hypergrid.Caller, m wire.Message) (Letter, error) {
	via, name := caller.Address.String(), wire.Line(m.FromName, maxName)
	from, err := p.person(ctx, m.From)
	if errors.Is(err, errUnknown) && m.Dialog != dialogFromObject && m.From != uuid.Nil {
		from, err = p.meet(ctx, caller, m)
	}
	if err != nil && !errors.Is(err, errUnknown) {
		return Letter{}, err
	}
	known, vouched := err == nil, false
	switch {
	case from.IsVisitor():
		err = p.config.Abroad.Admit(ctx, from, uuid.Nil)
		if home := hypergrid.Grid(from.HomeURL); caller.Is(ctx, home) {
			via, vouched = home.Host(), true
		}
	case m.Dialog == dialogFromObject: // nothing shows that it is really theirs
		err, m.From = p.config.Abroad.Admit(ctx, agent.Identity{HomeURL: "http://" + via + ":80/"}, uuid.Nil), uuid.Nil
	case known:
		var visited hypergrid.Grid
		if visited, err = caller.Hosts(ctx, from.ID); visited == "" {
			err = cmp.Or[error](err, errImpostor)
		}
		via = visited.Host()
	case m.From == uuid.Nil: // viewers take that for the grid's own word
		err = errUnreadable
	default:
		err = p.config.Abroad.Admit(ctx, agent.Identity{ID: m.From, HomeURL: "http://" + via + ":80/"}, uuid.Nil)
	}
	from.ID = m.From
	l := newLetter(from, m.To, m.Dialog, m.Text)
	if l.Origin = OriginOf(caller.Address); !known || m.Dialog == dialogFromObject {
		l.FromAgentName = name + " @" + via
	}
	if m.Dialog == dialogFromObject {
		l.ID = m.ID
	} else if !vouched {
		l.Message = "(via " + via + ") " + l.Message
	}
	return l, err
}

// meet asks other grids about a stranger, which costs the caller as much as an offer.
func (p *Post) meet(ctx context.Context, caller hypergrid.Caller, m wire.Message) (agent.Identity, error) {
	if m.Dialog == dialogTyping || m.Dialog == dialogTypingStopped || p.foreignOffers.Spend(account.NetworkOf(caller.Address), 1) != nil {
		return agent.Identity{}, errUnknown
	}
	_, named, _ := strings.Cut(m.FromName, "@")
	who, err := caller.Introduce(ctx, m.From, cmp.Or(m.FromHome, named))
	if errors.Is(err, account.ErrNotFound) {
		err = errUnknown
	}
	return who, err
}
