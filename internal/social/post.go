// Package social is what people say to each other beyond earshot, and who their friends are: instant
// messages, chats, mute lists, friendships and teleport offers, on this grid and with others.
package social

import (
	"context"
	"errors"
	"log/slog"
	"net/netip"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/allowance"
	"github.com/skerry-grid/skerry/internal/cluster"
	"github.com/skerry-grid/skerry/internal/presence"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region/session"
)

const (
	// machineLimit is how long another machine has to take a letter.
	machineLimit = 5 * time.Second
	// errandLimit is the time for work that nobody waits for.
	errandLimit = time.Minute

	errUnknown = agent.Refusal("That person is not known on this grid.")
	// errGridTooFast is not final: another Skerry tries again.
	errGridTooFast = agent.Refusal("Your grid is sending too fast.")
)

// Config is what a Post works with.
type Config struct {
	DB       *store.DB
	Presence *presence.Service
	Cluster  *cluster.Cluster
	// Session returns the session with the region that someone's avatar is in on this machine, or nil.
	Session    func(agentID uuid.UUID) *session.Session
	Teleporter session.Teleporter
	// Grid is this grid's own address.
	Grid   hypergrid.Grid
	Abroad *hypergrid.Service
	// Life ends at shutdown, which waits for what Go runs.
	Life context.Context
	Go   func(work func())
}

// A Post reaches people wherever they are. It is safe for concurrent use, off a region's goroutine.
type Post struct {
	config Config
	// Messages limits what each sender may say, and Offers what they may ask others to answer.
	Messages, Offers *allowance.Limiter[uuid.UUID]
	// ShowGift tells someone of a gift, and reports whether they are online. It is set before the first login.
	ShowGift func(context.Context, session.GiftNotice) bool

	objects              *allowance.Limiter[uuid.UUID] // by owner
	grids, foreignOffers *allowance.Limiter[netip.Prefix]
	foreignSenders       *allowance.Limiter[foreignSender]
	posted               signal // that there is work for a courier
	// befriended runs once a foreigner's home has been told of a friendship.
	befriended func(ctx context.Context, other, foreigner uuid.UUID)
	relays     chan struct{}
	openEars   openEars

	handing *cluster.Method[[]Letter, []Letter]
	waking  *cluster.Method[[]uuid.UUID, bool]
	telling *cluster.Method[notice, bool]
}

// NewPost returns a post, which takes viewers' messages once it is routed.
func NewPost(config Config) *Post {
	p := &Post{
		config:         config,
		Messages:       allowance.New[uuid.UUID](5, 100, agent.Refusal("You are sending messages too fast, so that one was not sent.")),
		Offers:         allowance.New[uuid.UUID](0.5, 250, agent.Refusal("You are sending offers and invitations too fast, so that one was not sent.")),
		objects:        allowance.New[uuid.UUID](20, 500, agent.Refusal("Your objects are sending messages too fast.")),
		grids:          allowance.New[netip.Prefix](50, 500, errGridTooFast),
		foreignSenders: allowance.New[foreignSender](5, 100, errGridTooFast),
		foreignOffers:  allowance.New[netip.Prefix](1, 100, errGridTooFast),
		posted:         make(signal, 1), relays: make(chan struct{}, maxRelays),
	}
	p.handing = cluster.Define(config.Cluster, "letters", func(_ context.Context, letters []Letter) ([]Letter, error) {
		return p.handHere(letters), nil
	})
	p.waking = cluster.Define(config.Cluster, "backlog", p.wakeHere)
	p.telling = cluster.Define(config.Cluster, "notice", p.tellHere)
	return p
}

// A Letter is an instant message for the person in its ToAgentID.
type Letter struct {
	From uuid.UUID
	session.InstantMessage
	// Origin is the address of the other grid that it came from, if any.
	Origin string
	// Returnable marks one for a visitor that stays with the grid it came from unless they acknowledge it.
	Returnable bool
	// Sent is set by the post, in nanoseconds since 1970.
	Sent int64

	lureTo place
	// serial is the id of its row. Until doubtUntil, in seconds since 1970, its grid may have it already.
	serial     uuid.UUID
	doubtUntil int64
}

// Send delivers a letter once: now if its recipient is online on any machine, and otherwise when they
// next are, which it reports as stored. A text goes on to the other grid that they are on. A letter
// whose sender they have muted is dropped.
func (p *Post) Send(ctx context.Context, l Letter) (stored bool, err error) {
	if muted, err := p.mutes(ctx, l); muted || err != nil {
		return false, err
	}
	l.Sent = time.Now().UnixNano()
	if len(p.hand(ctx, []Letter{l})) == 0 {
		return false, nil
	} else if l.Returnable {
		return false, errNotHere
	}
	r := row{Letter: l}
	to, err := p.person(ctx, l.ToAgentID)
	if err == nil && followsAbroad(l.Dialog) {
		r.grid, err = p.whereabouts(ctx, to)
	}
	if err != nil {
		return false, err
	} else if r.grid != "" && p.isHere(ctx, to.ID) { // their viewer may be on its way, and the other grid would send it back
		r.heldBy, r.hold = "arriving", arrivalHold
	}
	if err := p.config.DB.Write(ctx, func(tx store.Tx) error { return putIfRoom(ctx, tx, r) }); err != nil {
		return false, err
	}
	p.posted.raise()
	p.wake(ctx, to.ID)
	return r.grid == "", nil
}

// SendToAll is Send to many known people, in one commit. Whoever's box is full goes without.
func (p *Post) SendToAll(ctx context.Context, l Letter, to []uuid.UUID) error {
	to, err := p.listeners(ctx, to, l.From)
	if err != nil {
		return err
	}
	l.Sent = time.Now().UnixNano()
	letters := make([]Letter, len(to))
	for i, id := range to {
		letters[i], letters[i].ToAgentID = l, id
	}
	var absent []uuid.UUID
	if letters = p.hand(ctx, letters); len(letters) == 0 {
		return nil
	}
	err = p.config.DB.Write(ctx, func(tx store.Tx) error {
		for _, l := range letters {
			if err := putIfRoom(ctx, tx, row{Letter: l}); err != nil && !errors.Is(err, errBoxFull) {
				return err
			}
			absent = append(absent, l.ToAgentID)
		}
		return nil
	})
	p.wake(ctx, absent...)
	return err
}

// hand gives letters to the viewers that are online, and returns the rest. Machines are asked in turn,
// since during a hand-over two of them have the same avatar.
func (p *Post) hand(ctx context.Context, letters []Letter) []Letter {
	if letters = p.handHere(letters); len(letters) == 0 {
		return nil
	}
	others, _ := p.config.Cluster.Others(ctx) // what is not handed over is stored
	for _, machine := range others {
		asking, cancel := context.WithTimeout(ctx, machineLimit)
		if rest, err := p.handing.Call(asking, machine, letters); err == nil {
			letters = rest
		}
		if cancel(); len(letters) == 0 {
			break
		}
	}
	return letters
}

func (p *Post) handHere(letters []Letter) []Letter {
	return slices.DeleteFunc(letters, func(l Letter) bool {
		viewer := p.config.Session(l.ToAgentID)
		if viewer == nil {
			return false
		} else if !l.Returnable {
			p.deliver(viewer, l)
			return true
		}
		return acknowledgedSoon(viewer.SendInstantMessage(l.From, l.InstantMessage))
	})
}

func (p *Post) person(ctx context.Context, id uuid.UUID) (agent.Identity, error) {
	who, err := store.Get(ctx, p.config.DB, func(q store.Querier) (agent.Identity, error) { return account.Person(ctx, q, id) })
	if errors.Is(err, account.ErrNotFound) {
		err = errUnknown
	}
	return who, err
}

// isHere reports whether someone is logged in on any machine of this grid.
func (p *Post) isHere(ctx context.Context, id uuid.UUID) bool {
	if p.config.Session(id) != nil {
		return true
	}
	_, err := p.config.Presence.Of(ctx, id)
	return err == nil
}

// later runs work that nobody waits for.
func (p *Post) later(what string, work func(context.Context) error) {
	p.config.Go(func() { errand(what, work) })
}

func errand(what string, work func(context.Context) error) {
	ctx, cancel := context.WithTimeout(context.Background(), errandLimit)
	defer cancel()
	if err := work(ctx); err != nil {
		slog.Warn("could not "+what, "error", err)
	}
}

// everywhere runs a method here and on the other machines, and returns the replies.
func everywhere[Request, Reply any](ctx context.Context, c *cluster.Cluster, m *cluster.Method[Request, Reply], request Request) ([]Reply, error) {
	here, err := m.Call(ctx, c.Self, request)
	replies, afarErr := m.CallOthers(ctx, request)
	return append(replies, here), errors.Join(err, afarErr)
}
