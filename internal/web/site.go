// Package web is a grid's web pages: for visitors, residents and the operator. They are plain forms,
// and keep all their state in the database, so any machine can serve any request.
package web

import (
	"net/http"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/internal/route"
	"github.com/skerry-grid/skerry/internal/steward"
	"github.com/skerry-grid/skerry/login"
)

// root holds every page. The session's cookie goes nowhere else, and so to no script's URL.
const root = "/web/"

// longJob is the time allowed for a backup or an archive, with its transfer.
const longJob = 2 * time.Hour

// Config is what a Site works with.
type Config struct {
	Name, Welcome string
	URL           string // the grid's public address, with no trailing slash
	Gatekeeper    hypergrid.Grid

	Steward   *steward.Steward
	Login     *login.Service
	Hypergrid *hypergrid.Service
}

// A Site is safe for concurrent use.
type Site struct {
	Config
	turns struct {
		sync.Mutex
		taken map[uuid.UUID]bool // by resident
	}
}

// New returns a site, which answers once it is mounted.
func New(config Config) *Site {
	s := &Site{Config: config}
	s.turns.taken = map[uuid.UUID]bool{}
	return s
}

// ViewerPages returns the pages that the grid at a URL names to viewers.
func ViewerPages(gridURL string) login.Pages {
	at := gridURL + root
	return login.Pages{
		Splash: at + "splash", About: at, Help: at + "join", SignUp: at + "sign-up", Password: at + "reset",
		Search: at + "search?find=[QUERY]", // given none, Firestorm sends what its user looks for to a third party
	}
}

// A page has the actions that its forms may name as "do".
type page struct {
	path    string
	open    audience
	show    func(*visit) error
	actions actions
}

type actions map[string]func(*visit) error

type audience int

const (
	anyone audience = iota
	residents
	operators
)

func (s *Site) pages() []page {
	return []page{
		{"{$}", anyone, showHome, nil},
		{"splash", anyone, showSplash, nil},
		{"join", anyone, showJoin, nil},
		{"map", anyone, showMap, nil},
		{"search", anyone, showSearch, nil},
		{"sign-in", anyone, showSignIn, actions{"sign-in": signIn, "sign-out": signOut}},
		{"sign-up", anyone, showSignUp, actions{"sign-up": signUp}},
		{"reset", anyone, showReset, actions{"reset": resetPassword}},
		{"account", residents, showAccount, actions{"password": changePassword, "save-inventory": saveOwnInventory, "load-inventory": loadOwnInventory}},
		{hypergrid.IntroductionPath[len(root):], residents, showIntroduction, actions{"introduce": introduce}},
		{"admin/{$}", operators, showHere, actions{"broadcast": broadcast, "log-out": logOut, "ban": banOccupant}},
		{"admin/users", operators, showUsers, actions{"add": addUser, "reset": issueReset, "ban": ban, "unban": unban}},
		{"admin/sign-ups", operators, showSignUps, actions{"mode": setSignUpMode, "invite": invite, "approve": decide, "decline": decide}},
		{"admin/bans", operators, showBans, actions{"ban": ban, "unban": unban}},
		{"admin/regions", operators, showRegions, actions{"add": addRegion, "remove": removeRegion}},
		{"admin/hypergrid", operators, showRules, actions{"allow": setRule, "deny": setRule, "forget": forgetRule}},
		{"admin/archives", operators, showArchives, actions{
			"save-region": saveRegion, "load-region": loadRegion, "save-inventory": saveInventory, "load-inventory": loadInventory,
		}},
		{"admin/backups", operators, showBackups, actions{"back-up": backUp}},
		{"admin/health", operators, showHealth, nil},
	}
}

// Pages lists each page by its path, and each action after that of its page.
func (s *Site) Pages() (names []string) {
	for _, p := range s.pages() {
		names = append(names, root+p.path)
		for action := range p.actions {
			names = append(names, root+p.path+" "+action)
		}
	}
	return names
}

// Mount adds the pages to mux.
func (s *Site) Mount(mux *route.Mux) {
	pages := http.NewServeMux()
	for _, p := range s.pages() {
		pages.Handle("GET "+root+p.path, s.serve(p))
		if p.actions != nil {
			pages.Handle("POST "+root+p.path, s.serve(p))
		}
	}
	pages.HandleFunc("GET "+root+"static/{file}", serveStatic)

	sameOrigin := http.NewCrossOriginProtection()
	_ = sameOrigin.AddTrustedOrigin(s.URL) // for a proxy that rewrites Host; the settings have been checked
	mux.Handle(root, sameOrigin.Handler(pages))
	for _, path := range []string{"/{$}", "/web"} {
		mux.Handle("GET "+path, http.RedirectHandler(root, http.StatusFound))
	}
}
