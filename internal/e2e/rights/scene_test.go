package rights_test

import (
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/server/servertest"
	"github.com/skerry-grid/skerry/internal/verify"
)

const (
	remotePassword = "the-remote-password"
	// private marks each text that the owner shows to nobody.
	private = "PrivateText"
)

// openEverything turns on the doors that are off by default, and lets a test say where a request comes from.
func openEverything(c *config.Config) {
	c.RemoteAdminPassword, c.Proxies, c.UDPPorts = remotePassword, []string{"127.0.0.1"}, 4
}

type person struct {
	// The stranger's User is nil.
	*e2e.User
	role    people
	title   string
	account account.Account
	tap     *tap
}

// A scene is the grid on which a subject's rows are tried.
type scene struct {
	t            *testing.T
	grid, abroad *e2e.Grid

	people                   []*person
	owner, resident, visitor *person
	// endedLogin is one of the owner's.
	endedLogin *e2e.User

	// secrets are all that there have been. No log, metric or page may have them.
	secrets secrets

	door  string
	actor *person
	// spoiler, if there is one, goes before each request.
	spoiler *spoiler

	holdingsQuery string
	// holdings is nil if the owner's things may have changed since it was read.
	holdings []string
	props    map[*int]value
	undo     []func()
	serial   int
}

func newScene(t *testing.T, g *e2e.Grid, ownsEverything bool) *scene {
	s := &scene{t: t, grid: g, abroad: g.Another(openEverything), props: map[*int]value{}, secrets: secrets{}}
	s.secrets.addPasswords(servertest.Password, remotePassword, newPassword, wrongPassword)
	s.holdingsQuery = holdingsQuery(t, ownsEverything)
	s.visitor = &person{role: visitor, title: "the visitor", account: s.abroad.Admin, tap: new(tap)}
	s.resident = &person{role: resident, title: "the resident", account: g.AddUser("Rita Reed"), tap: new(tap)}
	s.owner = &person{role: owner, title: "the owner", account: g.Admin, tap: new(tap)}
	s.people = []*person{{role: stranger, title: "the stranger", tap: s.resident.tap}, s.visitor, s.resident, s.owner}
	s.endedLogin = g.Login(g.Admin)
	verify.OK(s.t, s.endedLogin.Logout(s.endedLogin.Ctx()))
	s.strikeProps()
	return s
}

// spot is where someone stands, apart from the others and within their hearing.
func spot(role people) mgl32.Vec3 { return mgl32.Vec3{120 + float32(role), 120, 26} }

func (s *scene) logIn(u *person) {
	at, home := spot(u.role), s.grid
	if u.role == visitor {
		home = s.abroad
	}
	u.User = home.Login(u.account, e2e.At(fmt.Sprintf("Home&%g&%g&%g", at[0], at[1], at[2])), u.tap.attach)
	if u.role == visitor {
		handle := verify.Must(u.FindRegion(u.Ctx(), strings.TrimPrefix(s.grid.URL, "http://")+":Home"))(s.t)
		u.Must(u.Teleport(u.Ctx(), handle, at))
	}
	s.secrets.addLogin(u.User)
}

func (u *person) logOut() {
	if u.Err() == nil {
		u.Must(u.Logout(u.Ctx()))
	}
}

// settle lets the grid finish what it has been asked, and store it.
func (s *scene) settle() {
	time.Sleep(600 * time.Millisecond)
	synctest.Wait()
}

// strikeProps clears up after a row, and brings back whoever it has logged out.
func (s *scene) strikeProps() {
	for _, undo := range slices.Backward(s.undo) {
		undo()
		s.holdings = nil
	}
	s.undo = nil
	clear(s.props)
	for _, u := range s.people[1:] {
		if u.User == nil || u.Err() != nil {
			s.logIn(u)
			s.holdings = nil
		}
	}
}

// beginAttempt returns the owner's things, and has everyone forget what they have been sent.
func (s *scene) beginAttempt() []string {
	if s.holdings == nil {
		s.settle()
		s.settle() // an avatar that has just come has landed by now
		s.holdings = s.readHoldings()
		s.secrets.gather(s.t, s.grid)
	}
	s.checkForLeaks()
	for _, u := range s.people {
		u.tap.forget()
	}
	return s.holdings
}

func (s *scene) checkForLeaks() {
	for _, u := range []*person{s.visitor, s.resident} {
		for _, secret := range []value{private, s.owner.SessionID, s.owner.SecureSessionID, ownersToken(s)} {
			if u.tap.has(secret) {
				s.t.Errorf("%s: at the turn of %s, %s was sent the owner's %v\n%s", s.door, s.actor.title, u.title, secret, u.tap.excerpt())
				u.tap.forget()
			}
		}
	}
}

// tokenOf is the secret in someone's capabilities.
func tokenOf(u *e2e.User) string { return path.Base(path.Dir(u.Region().Capability("EventQueueGet"))) }

func ownersToken(s *scene) string { return tokenOf(s.owner.User) }

// A value is one that a request or an outcome needs, or a prop that gives it: a func(*scene) T.
type value = any

func (s *scene) resolve(v value) value {
	if prop := reflect.ValueOf(v); prop.Kind() == reflect.Func {
		return s.resolve(prop.Call([]reflect.Value{reflect.ValueOf(s)})[0].Interface())
	}
	return v
}

func (s *scene) resolveAll(values []value) (resolved []value) {
	for _, v := range values {
		resolved = append(resolved, s.resolve(v))
	}
	return resolved
}

func (s *scene) text(v value) string { return fmt.Sprint(s.resolve(v)) }

// joined is the text of some values, one after the other.
func joined(parts ...value) func(*scene) string {
	return func(s *scene) (text string) {
		for _, part := range parts {
			text += s.text(part)
		}
		return text
	}
}

// fresh returns a prop that is made when a row first needs it, and anew once someone has altered the owner's things.
func fresh[T any](build func(*scene) T) func(*scene) T {
	key := new(int)
	return func(s *scene) T {
		if _, made := s.props[key]; !made {
			s.props[key], s.holdings = build(s), nil
		}
		return s.props[key].(T)
	}
}

// staged is fresh for a state of affairs.
func staged(arrange func(*scene)) func(*scene) bool {
	return fresh(func(s *scene) bool {
		arrange(s)
		return true
	})
}

func (s *scene) afterwards(undo func()) { s.undo = append(s.undo, undo) }

// relogged is for a row that leaves the avatars in some odd state.
var relogged = staged(func(s *scene) {
	for _, u := range s.people[1:] {
		s.afterwards(u.logOut)
	}
})

// novel gives a word that has not been used before.
func novel(s *scene) string {
	s.serial++
	return fmt.Sprint("Word", s.serial)
}

func newID(*scene) uuid.UUID      { return uuid.New() }
func ownerID(s *scene) uuid.UUID  { return s.grid.Admin.ID }
func regionID(s *scene) uuid.UUID { return s.grid.Home.ID }

// newcomer has an account and nothing else.
var newcomer = fresh(func(s *scene) account.Account { return s.grid.AddUser("Guest " + novel(s)) })

func newcomerID(s *scene) uuid.UUID { return newcomer(s).ID }
func newcomerName(s *scene) string  { return newcomer(s).Name() }

// guest is the newcomer, standing on the owner's land.
var guest = fresh(func(s *scene) *person {
	u := &person{account: newcomer(s), tap: new(tap)}
	s.logIn(u)
	s.afterwards(u.logOut)
	s.settle()
	u.tap.forget()
	return u
})

func guestID(s *scene) uuid.UUID { return guest(s).ID }

var guestGone = holds(func(s *scene) bool { return guest(s).Err() != nil })
