package viewer

import (
	"context"
	"crypto/md5"
	"fmt"
	"math"
	"net/netip"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/xmlrpc"
)

// A Refusal is a grid's answer to a login that it does not allow.
type Refusal struct{ Reason, Message string }

func (r *Refusal) Error() string { return fmt.Sprintf("login refused (%s): %s", r.Reason, r.Message) }

type loginRequest struct {
	First    string   `xmlrpc:"first,omitempty"`
	Last     string   `xmlrpc:"last,omitempty"`
	Username string   `xmlrpc:"username,omitempty"`
	Password string   `xmlrpc:"passwd"`
	Start    string   `xmlrpc:"start"`
	Channel  string   `xmlrpc:"channel"`
	Version  string   `xmlrpc:"version"`
	Platform string   `xmlrpc:"platform"`
	MAC      string   `xmlrpc:"mac"`
	ID0      string   `xmlrpc:"id0"`
	Agree    bool     `xmlrpc:"agree_to_tos"`
	Options  []string `xmlrpc:"options"`
}

// A LoginReply holds the members of a grid's answer, with the types that viewers require.
type LoginReply struct {
	Login           string `xmlrpc:"login"`
	Reason          string `xmlrpc:"reason"`
	Message         string `xmlrpc:"message"`
	AgentID         string `xmlrpc:"agent_id"`
	SessionID       string `xmlrpc:"session_id"`
	SecureSessionID string `xmlrpc:"secure_session_id"`
	CircuitCode     int64  `xmlrpc:"circuit_code"`
	FirstName       string `xmlrpc:"first_name"`
	LastName        string `xmlrpc:"last_name"`
	Home            string `xmlrpc:"home"`
	StartLocation   string `xmlrpc:"start_location"`
	MapServerURL    string `xmlrpc:"map-server-url"`
	SearchURL       string `xmlrpc:"search"`
	MaxGroups       int    `xmlrpc:"max-agent-groups"`

	SimIP       string `xmlrpc:"sim_ip"`
	SimPort     int    `xmlrpc:"sim_port"`
	SeedURL     string `xmlrpc:"seed_capability"`
	RegionX     int    `xmlrpc:"region_x"` // metres
	RegionY     int    `xmlrpc:"region_y"`
	RegionSizeX int    `xmlrpc:"region_size_x"`

	Flags []struct {
		DaylightSavings string `xmlrpc:"daylight_savings"`
	} `xmlrpc:"login-flags"`
	Root            []SkeletonFolder `xmlrpc:"inventory-root"`
	Skeleton        []SkeletonFolder `xmlrpc:"inventory-skeleton"`
	LibraryRoot     []SkeletonFolder `xmlrpc:"inventory-lib-root"`
	LibrarySkeleton []SkeletonFolder `xmlrpc:"inventory-skel-lib"`
	LibraryOwner    []struct {
		ID string `xmlrpc:"agent_id"`
	} `xmlrpc:"inventory-lib-owner"`
	Gestures []struct {
		ItemID  string `xmlrpc:"item_id"`
		AssetID string `xmlrpc:"asset_id"`
	} `xmlrpc:"gestures"`
	Friends []struct {
		ID          string `xmlrpc:"buddy_id"`
		RightsHas   int    `xmlrpc:"buddy_rights_has"`
		RightsGiven int    `xmlrpc:"buddy_rights_given"`
	} `xmlrpc:"buddy-list"`
}

// A SkeletonFolder is a folder as the login lists it.
type SkeletonFolder struct {
	ID      string `xmlrpc:"folder_id"`
	Parent  string `xmlrpc:"parent_id"`
	Name    string `xmlrpc:"name"`
	Version int    `xmlrpc:"version"`
	Type    int    `xmlrpc:"type_default"`
}

// Folder returns the user's first folder of a type, such as 6 for Objects, or the null id.
func (r *LoginReply) Folder(folderType int) uuid.UUID {
	for _, f := range r.Skeleton {
		if f.Type == folderType && (f.Parent == r.Root[0].ID || f.ID == r.Root[0].ID) {
			return parseID(f.ID)
		}
	}
	return uuid.Nil
}

// parseID gives the null id for text that is none, as viewers do.
func parseID(text string) uuid.UUID {
	id, _ := uuid.Parse(text)
	return id
}

func (o Options) request() loginRequest {
	machine := fmt.Sprintf("%x", md5.Sum([]byte(o.Name)))
	request := loginRequest{
		Username: o.Name, Password: o.Password, Start: o.Start, Agree: true,
		Channel: "Skerry test viewer", Version: "1.0.0.0", Platform: "lnx", MAC: machine, ID0: machine,
		Options: []string{
			"inventory-root", "inventory-skeleton", "inventory-lib-root", "inventory-lib-owner", "inventory-skel-lib",
			"initial-outfit", "gestures", "display_names", "event_categories", "event_notifications",
			"classified_categories", "adult_compliant", "buddy-list", "newuser-config", "ui-config", "advanced-mode",
			"max-agent-groups", "map-server-url", "voice-config", "tutorial_setting", "login-flags", "global-textures",
		},
	}
	if first, last, found := strings.Cut(o.Name, " "); found {
		request.Username, request.First, request.Last = "", first, last
		request.Password = fmt.Sprintf("$1$%x", md5.Sum([]byte(o.Password)))
	}
	return request
}

// logIn makes the XML-RPC call, and returns where to start.
func (v *Viewer) logIn(ctx context.Context) (place, error) {
	r, client := &v.Login, xmlrpc.Client{HTTP: v.http, MaxResponseBytes: 256 << 20}
	if err := client.Call(ctx, v.options.LoginURL, "login_to_simulator", v.options.request(), r); err != nil {
		return place{}, Violation{LoginReplyForm, err.Error()}
	}
	if r.Login != "true" {
		return place{}, &Refusal{r.Reason, r.Message}
	}
	v.ID, v.SessionID, v.SecureSessionID = parseID(r.AgentID), parseID(r.SessionID), parseID(r.SecureSessionID)
	ip, _ := netip.ParseAddr(r.SimIP)
	switch {
	case v.ID == uuid.Nil || v.SessionID == uuid.Nil:
		return place{}, Violation{LoginReplyForm, "agent_id or session_id is null"}
	case r.CircuitCode <= 0 || r.CircuitCode > math.MaxInt32:
		return place{}, Violation{LoginReplyForm, fmt.Sprint("circuit_code is ", r.CircuitCode)}
	case !ip.Is4():
		return place{}, Violation{LoginReplyForm, fmt.Sprintf("sim_ip is %q", r.SimIP)}
	case len(r.Root) != 1:
		return place{}, Violation{LoginReplyForm, "inventory-root is not an array of one folder"}
	}
	return place{uint64(r.RegionX)<<32 | uint64(r.RegionY), netip.AddrPortFrom(ip, uint16(r.SimPort)), uint32(r.RegionSizeX)}, nil
}
