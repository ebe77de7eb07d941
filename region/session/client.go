package session

import (
	"context"
	"sync"
	"sync/atomic"

	"golang.org/x/time/rate"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/region"
)

// A Client is one login's viewer, and what its sessions share. It is safe for concurrent use.
type Client struct {
	Agent agent.Session
	// Chats holds, by id, whether the viewer has a chat open (true), has left it (false) or is invited (nil).
	Chats sync.Map
	// ShownOnline has the ids of the friends whom a notice has last shown to be online.
	ShownOnline sync.Map

	offers    sync.Map // the ids of the gifts that the viewer has been sent and has not lost
	helm      *region.Helm
	viewpoint viewpoint
	errands   errands
	standing  atomic.Int32
	// noise limits what one viewer can make its neighbours' viewers show or play.
	noise      struct{ chat, effects *rate.Limiter }
	main       atomic.Pointer[Session] // where the avatar last arrived
	appearance atomic.Pointer[agent.Appearance]
	// appearanceSerial is the highest that the viewer has sent. The errands own it.
	appearanceSerial uint32
	objectDefaults   atomic.Pointer[permission.Masks]
	language         atomic.Pointer[string]
	uploads          transactions
	abroad           *rate.Limiter // of questions that other grids must answer
	downloads        downloads
}

// A client's standing says whether its messages are acted on.
const (
	trusted int32 = iota
	unproven
	distrusted
)

// NewClient returns the client of a login.
func NewClient(who agent.Session, appearance agent.Appearance) *Client {
	c := &Client{Agent: who, helm: region.NewHelm(false)}
	c.appearance.Store(&appearance)
	c.uploads.gone = make(chan struct{})
	c.viewpoint.View.Far = defaultFar
	c.abroad = rate.NewLimiter(abroadRate, abroadBurst)
	c.noise.chat = rate.NewLimiter(chatRate, chatBurst)
	c.noise.effects = rate.NewLimiter(effectRate, effectBurst)
	return c
}

// Main returns the session with the region that the avatar last entered, or nil before the first.
func (c *Client) Main() *Session { return c.main.Load() }

// Prove holds the viewer's messages back until check has run, and drops them all if it says no.
func (c *Client) Prove(check func(context.Context) bool) {
	c.standing.Store(unproven)
	c.errands.add(func(ctx context.Context) {
		standing := distrusted
		defer func() { c.standing.Store(standing) }()
		if check(ctx) {
			standing = trusted
		}
	})
}

// Finish waits for the work that has been queued for the client so far. It is called once, when the
// viewer has left.
func (c *Client) Finish() {
	close(c.uploads.gone)
	done := make(chan struct{})
	c.errands.add(func(context.Context) { close(done) })
	<-done
}
