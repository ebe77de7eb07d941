// Package viewer is a client that behaves as Firestorm does on the wire, and records each thing that
// a server does which would crash, hang or blind a real viewer. It knows nothing of Skerry's server,
// so tests and benchmarks can point it at any grid.
package viewer

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/lludp/msg"
)

// ErrLoggedOut is why a viewer has ended after Logout or Close.
var ErrLoggedOut = errors.New("the viewer has logged out")

// Options say whom to log in, and where. The first three are required.
type Options struct {
	LoginURL string
	// Name is "First Last", or one word, which is sent with the password in clear.
	Name, Password string
	// Start is "last" (the default), "home" or "uri:Region&x&y&z".
	Start string
	// DrawDistance is in metres; 256 by default.
	DrawDistance float32
	// Bandwidth is in bits a second; by default a viewer's 3,000,000.
	Bandwidth float32
	// Patience is how long the server may owe an answer; 30 s by default.
	Patience time.Duration
	// Cache, if set, keeps objects from one login to the next.
	Cache *Cache
	// Listen, if set, opens the UDP socket.
	Listen func(netip.AddrPort) (lludp.Socket, error)
	// Wrap, if set, comes between the viewer and its UDP socket: see memnet.Link.Wrap.
	Wrap func(lludp.Socket) lludp.Socket
	// Transport, if set, carries all HTTP.
	Transport http.RoundTripper
	// Ignore, if set, picks datagrams to acknowledge unread, which makes a cheap member of a crowd.
	// The body is valid only during the call. Such a viewer's Violations mean nothing.
	Ignore func(id msg.ID, body []byte) bool
}

// A Viewer is one login. Its methods are safe from any goroutine.
type Viewer struct {
	ID, SessionID, SecureSessionID uuid.UUID
	Login                          LoginReply

	options  Options
	http     *http.Client
	tap      *tap
	endpoint *lludp.Endpoint
	life     context.Context // its cause is why the viewer ended
	end      context.CancelCauseFunc
	work     sync.WaitGroup
	serial   atomic.Int32 // of the last appearance

	// mu guards what follows, and all that changes in a Region. It is taken before a circuit's lock.
	mu          sync.Mutex
	changed     chan struct{} // nil while nobody waits
	regions     map[netip.AddrPort]*Region
	main        *Region // where the avatar is
	teleporting bool    // from TeleportFinish until the arrival or the failure
	leaving     bool
	helm        helm
	inbox       inbox
	debts       map[debt]time.Time
	violations  []Violation
}

// Login takes a viewer from the login screen to standing in a region. A grid's refusal is a *Refusal.
func Login(ctx context.Context, options Options) (*Viewer, error) {
	v := newViewer(options)
	if err := v.startUp(ctx); err != nil {
		v.Close()
		for _, violation := range slices.Backward(v.Violations()) { // the first is the likeliest cause
			err = errors.Join(violation, err)
		}
		return nil, err
	}
	return v, nil
}

func newViewer(options Options) *Viewer {
	options.Start = cmp.Or(options.Start, "last")
	options.DrawDistance = cmp.Or(options.DrawDistance, 256)
	options.Bandwidth = cmp.Or(options.Bandwidth, 3e6)
	options.Patience = cmp.Or(options.Patience, 30*time.Second)
	options.Cache = cmp.Or(options.Cache, new(Cache))
	if options.Listen == nil {
		options.Listen = lludp.ListenPortable
	}
	if options.Transport == nil {
		options.Transport = &http.Transport{MaxIdleConnsPerHost: 32, IdleConnTimeout: idleLimit, DisableCompression: true}
	}
	v := &Viewer{
		options: options, http: &http.Client{Transport: options.Transport},
		regions: map[netip.AddrPort]*Region{}, debts: map[debt]time.Time{}, helm: newHelm(), inbox: inbox{},
	}
	v.life, v.end = context.WithCancelCause(context.Background())
	return v
}

// Close vanishes without a word to the server, as a crashed viewer does.
func (v *Viewer) Close() {
	v.change(func() { v.end(ErrLoggedOut) }) // under mu, so that no work starts afterwards
	if v.endpoint != nil {
		_ = v.endpoint.Close() // nothing is left to lose
	}
	v.work.Wait()
	v.http.CloseIdleConnections()
}

// Err is nil while the viewer is in the world. Then it is ErrLoggedOut, a Kicked, or what went wrong.
func (v *Viewer) Err() error { return context.Cause(v.life) }

// Done is closed once Err is set.
func (v *Viewer) Done() <-chan struct{} { return v.life.Done() }

// Kicked is the reason that a server gave for ending the session.
type Kicked string

func (k Kicked) Error() string { return "kicked: " + string(k) }

// change runs edit under mu, and wakes those who wait.
func (v *Viewer) change(edit func()) {
	v.mu.Lock()
	defer v.mu.Unlock()
	edit()
	if v.changed != nil {
		close(v.changed)
		v.changed = nil
	}
}

func read[T any](v *Viewer, get func() T) T {
	v.mu.Lock()
	defer v.mu.Unlock()
	return get()
}

// Until waits for a condition, which it tries after each arrival and ten times a second.
// It fails if the viewer ends first.
func (v *Viewer) Until(ctx context.Context, condition func() bool) error {
	for {
		ended := v.Err()
		changed := read(v, func() chan struct{} {
			if v.changed == nil {
				v.changed = make(chan struct{})
			}
			return v.changed
		})
		if condition() {
			return nil
		}
		if ended != nil {
			return ended
		}
		select {
		case <-changed:
		case <-v.life.Done():
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// untilLocked is Until for a condition that needs mu.
func (v *Viewer) untilLocked(ctx context.Context, condition func() bool) error {
	return v.Until(ctx, func() bool { return read(v, condition) })
}

const frameTime = 100 * time.Millisecond

// idleLimit drops a connection before a server does. Go does not repeat a POST that meets its closing.
const idleLimit = time.Minute

func (v *Viewer) runFrames() {
	frames := time.NewTicker(frameTime)
	defer frames.Stop()
	for {
		select {
		case <-v.life.Done():
			return
		case now := <-frames.C:
			v.change(func() {
				v.repeatSteering(now)
				if v.options.Ignore == nil {
					v.callInDebts(now)
				}
				v.checkPings(now)
			})
		}
	}
}
