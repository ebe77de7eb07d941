package login

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/group"
	"github.com/skerry-grid/skerry/internal/travel"
)

// reply is the answer to a login that succeeded. Viewers read its integers as signed 32-bit.
type reply struct {
	Login           string `xmlrpc:"login"`
	Message         string `xmlrpc:"message"`
	AgentID         string `xmlrpc:"agent_id"`
	SessionID       string `xmlrpc:"session_id"`
	SecureSessionID string `xmlrpc:"secure_session_id"`
	CircuitCode     int    `xmlrpc:"circuit_code"`
	FirstName       string `xmlrpc:"first_name"`
	LastName        string `xmlrpc:"last_name"`
	Access          string `xmlrpc:"agent_access"`
	AccessMax       string `xmlrpc:"agent_access_max"`
	RegionAccess    string `xmlrpc:"agent_region_access"`
	Now             int    `xmlrpc:"seconds_since_epoch"`
	MapServerURL    string `xmlrpc:"map-server-url"`
	SearchURL       string `xmlrpc:"search,omitempty"`
	MaxGroups       int    `xmlrpc:"max-agent-groups"`
	Home            string `xmlrpc:"home,omitempty"`

	StartLocation string `xmlrpc:"start_location"`
	LookAt        string `xmlrpc:"look_at"`
	SimIP         string `xmlrpc:"sim_ip"`
	SimPort       int    `xmlrpc:"sim_port"`
	SeedURL       string `xmlrpc:"seed_capability"`
	RegionX       int    `xmlrpc:"region_x"` // metres
	RegionY       int    `xmlrpc:"region_y"`
	RegionSizeX   int    `xmlrpc:"region_size_x"`
	RegionSizeY   int    `xmlrpc:"region_size_y"`

	Flags           []loginFlags `xmlrpc:"login-flags"`
	Root            []folderID   `xmlrpc:"inventory-root"`
	Skeleton        []folder     `xmlrpc:"inventory-skeleton"`
	LibraryRoot     []folderID   `xmlrpc:"inventory-lib-root"`
	LibraryOwner    []agentID    `xmlrpc:"inventory-lib-owner"`
	LibrarySkeleton []folder     `xmlrpc:"inventory-skel-lib"`
	Gestures        []gesture    `xmlrpc:"gestures"`
	Friends         []Friend     `xmlrpc:"-"`
}

// A Friend is listed with the rights that the user has from them, and has given them.
type Friend struct {
	ID         uuid.UUID
	Has, Given int
}

// AppendMembers writes the list of friends.
func (r *reply) AppendMembers(xml []byte) []byte {
	const entrySize = 300 // bytes
	xml = append(slices.Grow(xml, entrySize*(len(r.Friends)+1)), "<member><name>buddy-list</name><value><array><data>"...)
	for _, f := range r.Friends {
		xml = fmt.Appendf(xml, "<value><struct><member><name>buddy_id</name><value><string>%s</string></value></member>"+
			"<member><name>buddy_rights_has</name><value><int>%d</int></value></member>"+
			"<member><name>buddy_rights_given</name><value><int>%d</int></value></member></struct></value>", f.ID, f.Has, f.Given)
	}
	return append(xml, "</data></array></value></member>"...)
}

type loginFlags struct {
	EverLoggedIn    string `xmlrpc:"ever_logged_in"`
	DaylightSavings string `xmlrpc:"daylight_savings"`
	Gendered        string `xmlrpc:"gendered"`
	Stipend         string `xmlrpc:"stipend_since_login"`
}

// newReply fills in all that does not depend on where the agent starts.
func (s *Service) newReply(ctx context.Context, session agent.Session) (*reply, error) {
	now, summerTime := time.Now(), "N"
	if now.In(agent.Pacific()).IsDST() { // a viewer does not work this out for its clock
		summerTime = "Y"
	}
	r := &reply{
		Login: "true", Message: s.config.Welcome,
		AgentID: session.ID.String(), FirstName: session.First, LastName: session.Last,
		SessionID: session.SessionID.String(), SecureSessionID: session.SecureSessionID.String(),
		CircuitCode: int(session.CircuitCode),
		Access:      "M", AccessMax: "A", RegionAccess: "A",
		Now: int(now.Unix()), MaxGroups: group.MaxGroups, MapServerURL: s.config.MapAddress(session), SearchURL: s.config.Pages.Search,
		// An account is dressed when it is made, so a viewer must never take its first-login path.
		Flags: []loginFlags{{EverLoggedIn: "Y", DaylightSavings: summerTime, Gendered: "Y", Stipend: "N"}},
	}
	var err error
	r.Friends, err = s.config.Friends(ctx, session.ID)
	return r, errors.Join(err, s.addHome(ctx, session.ID, r), s.addInventory(ctx, session.ID, r))
}

func (s *Service) addHome(ctx context.Context, user uuid.UUID, r *reply) error {
	home, err := s.config.Accounts.Home(ctx, user)
	if err != nil {
		return err
	}
	region, err := s.config.Atlas.ByID(ctx, home.Region)
	if errors.Is(err, atlas.ErrNotFound) {
		region, err = s.config.Atlas.Default(ctx)
		home = region.Centre()
	}
	if err != nil {
		return unlessNotFound(err)
	}
	x, y := region.Handle().Metres()
	r.Home = fmt.Sprintf("{'region_handle':[r%d,r%d], 'position':%s, 'look_at':%s}", x, y, notation(home.Position), notation(home.LookAt))
	return nil
}

func (r *reply) setStart(start start, ticket travel.Ticket) {
	x, y := ticket.Region.Handle().Metres()
	r.StartLocation, r.LookAt = start.kind, notation(start.LookAt)
	r.SimIP, r.SimPort, r.SeedURL = ticket.Simulator.Addr().Unmap().String(), int(ticket.Simulator.Port()), ticket.SeedURL
	r.RegionX, r.RegionY = int(x), int(y)
	r.RegionSizeX, r.RegionSizeY = int(ticket.Region.Size), int(ticket.Region.Size)
}

func notation(v mgl32.Vec3) string { return fmt.Sprintf("[r%.4f,r%.4f,r%.4f]", v[0], v[1], v[2]) }
