package social

import (
	"context"
	"crypto/subtle"
	"errors"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/allowance"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region/session"
)

// The dialogs of instant messages.
const (
	dialogText               = 0
	dialogGift               = session.DialogGift
	dialogGiftAccepted       = 5
	dialogGiftDeclined       = 6
	dialogChatStart          = 15
	dialogConferenceStart    = 16
	dialogChatLine           = 17
	dialogChatLeave          = 18
	dialogFromObject         = 19
	dialogBusy               = 20
	dialogLure               = 22
	dialogLureDeclined       = 24
	dialogLureRequest        = 26
	dialogFriendship         = 38
	dialogFriendshipAccepted = 39
	dialogFriendshipDeclined = 40
	dialogTyping             = 41
	dialogTypingStopped      = 42
)

const (
	maxText = 3000 // bytes; viewers send up to 1,023
	// notOnline is a text that viewers know, and translate.
	notOnline = "User not online - message will be stored and delivered later."

	errTooLong = agent.Refusal("That message was not sent: it is longer than 3,000 bytes.")
)

// Route adds the handlers of messages between two people, of teleport offers and of mute lists.
func (p *Post) Route(r *session.Router) {
	p.routeMutes(r)
	p.routeLures(r)
	r.Backlog(p.showBacklog)
	r.Dialog(dialogText, p.say)
	typing := allowance.New[uuid.UUID](5, 50, errors.New("typing too fast"))
	for _, dialog := range []uint8{dialogTyping, dialogTypingStopped, dialogBusy} {
		r.Dialog(dialog, func(ctx context.Context, s *session.Session, m session.InstantMessage) error {
			if l, err := letterOf(s, m); err == nil && typing.Spend(s.Agent.ID, 1) == nil {
				_, _ = p.pass(ctx, l)
			}
			return nil // the user did not ask for it, and needs no refusal
		})
	}
}

// letterOf keeps only what a viewer may choose: the recipient, the dialog and the text.
func letterOf(s *session.Session, m session.InstantMessage) (Letter, error) {
	if len(m.Message) > maxText {
		return Letter{}, errTooLong
	}
	return newLetter(s.Agent.Identity, m.ToAgentID, m.Dialog, m.Message), nil
}

func newLetter(from agent.Identity, to uuid.UUID, dialog uint8, text string) Letter {
	return Letter{From: from.ID, InstantMessage: session.InstantMessage{
		ToAgentID: to, Dialog: dialog, ID: conversation(from.ID, to), FromAgentName: from.Name(), Message: text,
		Timestamp: uint32(time.Now().Unix()), BinaryBucket: []byte{0},
	}}
}

// conversation is the id by which viewers know the window of two people.
func conversation(a, b uuid.UUID) uuid.UUID {
	if a != b {
		subtle.XORBytes(a[:], a[:], b[:])
	}
	return a
}

func (p *Post) say(ctx context.Context, s *session.Session, m session.InstantMessage) error {
	l, err := letterOf(s, m)
	if err == nil {
		err = p.Messages.Spend(s.Agent.ID, 1)
	}
	if err != nil {
		return err
	}
	stored, err := p.Send(ctx, l)
	if errors.Is(err, errUnknown) && s.Agent.IsVisitor() && p.Offers.Spend(s.Agent.ID, 1) == nil {
		if _, unknown := p.config.Abroad.Acquaint(ctx, s.Agent.Identity, l.ToAgentID); unknown == nil {
			stored, err = p.Send(ctx, l)
		}
	}
	if stored && !p.Hides(ctx, l.ToAgentID, s.Agent.ID) {
		s.SendInstantMessage(uuid.Nil, remark(s.Agent.ID, notOnline).InstantMessage)
	}
	return err
}

// Hides reports whether someone keeps a friend from knowing when they are online.
func (p *Post) Hides(ctx context.Context, owner, from uuid.UUID) bool {
	rights, err := store.GetAll(ctx, p.config.DB, store.One[Rights], `SELECT rights FROM friendships WHERE owner_id = $1 AND friend_id = $2`, owner, from)
	return err != nil || len(rights) > 0 && rights[0]&SeeOnline == 0
}

// SendFromObject is Send for a script, which is told of no failure.
func (p *Post) SendFromObject(ctx context.Context, owner uuid.UUID, m session.InstantMessage) {
	if p.objects.Spend(owner, 1) == nil {
		_, _ = p.Send(ctx, Letter{From: owner, InstantMessage: m})
	}
}

// remark is the grid's own word to someone. Viewers show what comes from nobody as a notice.
func remark(to uuid.UUID, text string) Letter {
	return newLetter(agent.Identity{First: "The", Last: "grid"}, to, dialogText, text)
}

// pass delivers a letter that is worth nothing later. It reports false if the recipient is known to
// be offline, and the sender may know that.
func (p *Post) pass(ctx context.Context, l Letter) (reached bool, err error) {
	if muted, err := p.mutes(ctx, l); muted || err != nil {
		return true, err
	} else if p.isHere(ctx, l.ToAgentID) {
		return true, p.Tell(ctx, l.message(), l.ToAgentID)
	}
	to, err := p.person(ctx, l.ToAgentID)
	if err != nil {
		return false, err
	}
	grid, err := p.whereabouts(ctx, to)
	if grid == "" {
		return p.Hides(ctx, to.ID, l.From), err
	}
	p.relay(func(ctx context.Context) {
		if err := p.dispatch(ctx, grid, to, l); err != nil && to.IsVisitor() { // the reason would name a traveller's grid
			errand("tell a sender of a failure", func(ctx context.Context) error { return p.bounce(ctx, l, to, err) })
		}
	})
	return true, nil
}
