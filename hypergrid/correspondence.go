package hypergrid

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
)

const (
	// serviceLife is how long another grid's service URLs are kept, and addressLife where it was seen.
	serviceLife, addressLife = 10 * time.Minute, 30 * 24 * time.Hour
	maxDirectories           = 4096
	// maxGridsAt bounds the grids that are asked about a stranger who writes from their address.
	maxGridsAt = 8
)

var (
	// A slow answer that is given up on makes a repeat, which OpenSimulator cannot tell.
	stepMessage = step{"message", "take the message", 30 * time.Second}
	stepFriends = step{"friends", "answer about friends", 15 * time.Second}
)

// IsFinal tells another grid's "no" from a failure that a later try may not meet.
func IsFinal(err error) bool {
	_, isDeclined := errors.AsType[declined](err)
	_, isFault := errors.AsType[xmlrpc.Fault](err)
	status, _ := errors.AsType[xmlrpc.StatusError](err)
	return isDeclined || isFault || slices.Contains([]xmlrpc.StatusError{http.StatusBadRequest, http.StatusForbidden, http.StatusRequestEntityTooLarge}, status)
}

// ErrUnanswered marks the failure of a message that the other grid may have taken all the same.
var ErrUnanswered = errors.New("it was sent, and no answer came")

// SendMessage gives an instant message to a messaging service.
func (c *Client) SendMessage(ctx context.Context, service string, m wire.Message) error {
	var sent atomic.Bool
	var answered bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{WroteHeaders: func() { sent.Store(true) }})
	err := c.do(ctx, stepMessage, service, func(ctx context.Context) error {
		answer, err := c.call(ctx, service, "grid_instant_message", m.Fields())
		switch answered = err == nil; {
		case err != nil:
			return err
		case answer[wire.TryLater] != "":
			return xmlrpc.StatusError(http.StatusServiceUnavailable)
		case answer["success"] != "TRUE":
			return declined(cmp.Or(answer["message"], "they are not online there, though it may keep the message for them"))
		}
		return nil
	})
	if sent.Load() && !answered {
		return errors.Join(err, ErrUnanswered)
	}
	return err
}

// AskFriends calls the friends service of someone's home.
func (s *Service) AskFriends(ctx context.Context, about agent.Identity, form url.Values) (answer wire.Node, err error) {
	service, err := s.ServiceOf(ctx, about, wire.FriendsService)
	if err != nil {
		return answer, err
	}
	// OpenSimulator reads a numbered member only after the one before it, so friend_10 must follow friend_9.
	var members []string
	for _, name := range slices.SortedFunc(maps.Keys(form), func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) }) {
		members = append(members, url.Values{name: form[name]}.Encode())
	}
	post := formRequest(service+"hgfriends", nil)
	post.body = []byte(strings.Join(members, "&"))
	err = s.do(ctx, stepFriends, service, func(ctx context.Context) error {
		return s.exchange(ctx, post, func(body io.Reader) error { return wire.Decode(body, &answer) })
	})
	return answer, err
}

// directories keeps other grids' service URLs, which are the same for all their people.
type directories struct {
	mu     sync.Mutex
	byHome map[string]directory
}

type directory struct {
	urls  map[string]string
	asked time.Time
}

// ServiceOf returns where a service of someone's home is, with a slash at the end.
func (s *Service) ServiceOf(ctx context.Context, who agent.Identity, name string) (_ string, err error) {
	all := &s.directories
	all.mu.Lock()
	d := all.byHome[who.HomeURL]
	all.mu.Unlock()
	if time.Since(d.asked) > serviceLife {
		if d.urls, err = s.ServicesOf(ctx, who); err != nil {
			return "", err
		}
		all.mu.Lock()
		if d.asked = time.Now(); all.byHome == nil || len(all.byHome) >= maxDirectories {
			all.byHome = map[string]directory{}
		}
		if len(d.urls) > 0 { // there are none for someone whose account is gone
			all.byHome[who.HomeURL] = d
		}
		all.mu.Unlock()
		addresses, _ := s.resolve(ctx, Grid(who.HomeURL).hostname()) // it has just been reached
		err = commit(ctx, s.config.DB, sightings(Grid(who.HomeURL), addresses)...)
	}
	return strings.TrimSuffix(cmp.Or(d.urls[name], who.HomeURL), "/") + "/", err
}

func sightings(grid Grid, addresses []netip.Addr) []statement {
	statements := []statement{do(`DELETE FROM grid_addresses WHERE expires_at < $1`, until(0))}
	for _, address := range addresses {
		statements = append(statements, do(`INSERT INTO grid_addresses (address, grid, expires_at) VALUES ($1, $2, $3)
			ON CONFLICT (address, grid) DO UPDATE SET expires_at = $3`, address.String(), string(grid), until(addressLife)))
	}
	return statements
}

// A Caller is the other end of a request, which has proved nothing but its address.
type Caller struct {
	service *Service
	Address netip.Addr
	// script is set if the address is only that of the region in which the caller runs.
	script bool
}

// CallerOf returns the caller of a request.
func (s *Service) CallerOf(r *http.Request) Caller { return Caller{s, caller(r), fromScript(r)} }

// fromScript goes by a header that Skerry and OpenSimulator add to each llHTTPRequest, and that a script cannot remove.
func fromScript(r *http.Request) bool { return r.Header.Values("X-SecondLife-Object-Key") != nil }

// Is reports whether the caller is at an address of a grid's name.
func (c Caller) Is(ctx context.Context, grid Grid) bool {
	addresses, _ := c.service.resolve(ctx, grid.hostname())
	return !c.script && slices.Contains(addresses, c.Address)
}

// Hosts returns the grid that a resident is visiting, if the caller is one of its machines, or else "".
func (c Caller) Hosts(ctx context.Context, resident uuid.UUID) (Grid, error) {
	visits, err := c.service.visits.open(ctx, "visit_key IN (SELECT visit_key FROM visit_addresses WHERE address = $2)", c.Address.String())
	if i := slices.IndexFunc(visits, func(v visit) bool { return v.who.ID == resident }); i >= 0 && !c.script {
		return visits[i].grid, nil
	}
	return "", err
}

// Introduce learns the name of a stranger from the home that is claimed for them, or else from the
// grids that have been seen at the caller's address. It returns account.ErrNotFound if none has one.
func (c Caller) Introduce(ctx context.Context, id uuid.UUID, claimed string) (agent.Identity, error) {
	s := c.service
	homes, err := store.GetAll(ctx, s.config.DB, store.One[string], `SELECT grid FROM grid_addresses WHERE address = $1 ORDER BY expires_at DESC LIMIT $2`, c.Address.String(), maxGridsAt)
	if claimed != "" {
		homes = []string{claimed}
	}
	for _, home := range homes {
		if who, err := s.askName(ctx, id, home); err == nil {
			return s.credit(ctx, who)
		}
	}
	return agent.Identity{}, cmp.Or(err, account.ErrNotFound)
}

func (s *Service) credit(ctx context.Context, who agent.Identity) (known agent.Identity, err error) {
	err = s.config.DB.Write(ctx, func(tx store.Tx) (err error) {
		if err = account.Credit(ctx, tx, who); err == nil {
			known, err = account.Person(ctx, tx, who.ID)
		}
		return err
	})
	return known, err
}

func (s *Service) askName(ctx context.Context, id uuid.UUID, home string) (agent.Identity, error) {
	grid, err := ParseGrid(home)
	if err != nil || grid.Host() == s.config.Grid.Host() {
		return agent.Identity{}, account.ErrNotFound
	}
	answer, err := s.Call(ctx, string(grid), "get_user_info", xmlrpc.Fields{"userID": id.String()})
	who, isNamed := s.credited(id, string(grid)+";"+answer["user_firstname"]+" "+answer["user_lastname"])
	if err != nil || !isNamed {
		return agent.Identity{}, errors.Join(account.ErrNotFound, err)
	}
	return who, nil
}

// Acquaint learns from a visitor's home of someone whom the visitor knows, and this grid does not.
func (s *Service) Acquaint(ctx context.Context, visitor agent.Identity, id uuid.UUID) (agent.Identity, error) {
	answer, err := s.Call(ctx, visitor.HomeURL, "get_uui", xmlrpc.Fields{"userID": visitor.ID.String(), "targetUserID": id.String()})
	if err != nil {
		return agent.Identity{}, err
	}
	who, err := s.askName(ctx, id, wire.ParseFriend(answer["UUI"]).Home)
	if err != nil {
		return who, err
	}
	return s.credit(ctx, who)
}

// Recognise has a home confirm that someone is its own, and ties their id to it as a visit would.
func (s *Service) Recognise(ctx context.Context, id uuid.UUID, home string) (agent.Identity, error) {
	who, err := s.askName(ctx, id, home)
	if err == nil {
		err = s.Admit(ctx, who, uuid.Nil)
	}
	if err == nil {
		err = s.remember(ctx, who)
	}
	return who, err
}

// Tie keeps a foreigner's id for the home that is known for them, so that no other grid can take it over.
func (s *Service) Tie(ctx context.Context, who agent.Identity) error { return s.remember(ctx, who) }

// ServiceKey returns the key that a visitor came with, by which their home knows the grid that they are on.
func (s *Service) ServiceKey(ctx context.Context, visitor uuid.UUID) string {
	key, _ := s.machines.key.ask(ctx, visitor)
	return key
}

func (s *Service) serviceKeyHere(_ context.Context, visitor uuid.UUID) (key string, found bool) {
	if st := s.stays.of(visitor); st != nil && !st.ended.Load() {
		return st.serviceKey, true
	}
	return "", false
}
