package wire

import (
	"fmt"
	"math"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/opensim"
)

// The names of an agent's service URLs.
const (
	HomeService       = "HomeURI"
	GatekeeperService = "GatekeeperURI"
	AssetService      = "AssetServerURI"
	InventoryService  = "InventoryServerURI"
	// VisitService is Skerry's addition: the base of every service, with the visit's key in it.
	VisitService = "VisitURI"
)

// A Destination names the region that an agent is sent to.
type Destination struct {
	Region ID     `json:"destination_uuid"`
	Name   string `json:"destination_name"`
	X      Number `json:"destination_x"` // metres
	Y      Number `json:"destination_y"`
}

// DestinationOf names a region.
func DestinationOf(r Region) Destination {
	x, y := r.Handle().Metres()
	return Destination{ID(r.ID), r.Name, Number(x), Number(y)}
}

// A Viewer is what a login said of its program and machine. Grids ban by these.
type Viewer struct {
	Version string `json:"viewer"`
	Channel string `json:"channel"`
	MAC     string `json:"mac"`
	ID0     string `json:"id0"`
}

// An Agent is the request to admit someone: to a gatekeeper, or to their home for it to pass on.
type Agent struct {
	ID              ID     `json:"agent_id"`
	SessionID       ID     `json:"session_id"`
	SecureSessionID ID     `json:"secure_session_id"`
	CircuitCode     Number `json:"circuit_code"`
	First           string `json:"first_name"`
	Last            string `json:"last_name"`
	ClientIP        string `json:"client_ip"`
	Viewer
	// ServiceKey is "gatekeeper URL;random token". Only the home sets it.
	ServiceKey string            `json:"service_session_id"`
	Services   map[string]string `json:"serviceurls"`

	// CapsPath is chosen by the region that is left, which builds the viewer's seed URL from it.
	CapsPath string `json:"caps_path"`
	Position Vector `json:"start_pos"`
	Flags    Number `json:"teleport_flags"`
	Child    bool   `json:"child"`
	// Appearance comes in the Update. OpenSimulator logs a warning unless it finds the member here too.
	Appearance struct{} `json:"packed_appearance"`
	Destination
	// Gatekeeper tells a home where to send the agent.
	Gatekeeper string `json:"gatekeeper_serveruri,omitempty"`
}

// SeedURL is where a region will offer the capabilities of an agent with a caps path.
func (r Region) SeedURL(capsPath string) string { return r.ServerURL + "CAPS/" + capsPath + "0000/" }

// An Update follows an Agent, straight from region to region, with the state of the avatar.
type Update struct {
	Type        string `json:"message_type"`
	AgentID     ID     `json:"agent_uuid"`
	SessionID   ID     `json:"session_uuid"`
	CircuitCode Number `json:"circuit_code"`
	// From must not be nil, or OpenSimulator takes the update not to have come.
	From ID `json:"region_id"`
	Destination

	Position Vector  `json:"position"`
	Camera   Vector  `json:"center"`
	At       Vector  `json:"at_axis"`
	Left     Vector  `json:"left_axis"`
	Up       Vector  `json:"up_axis"`
	Rotation string  `json:"body_rotation"`
	Far      float32 `json:"far"` // metres
	Controls Number  `json:"control_flags"`

	Appearance  *Appearance  `json:"packed_appearance"`
	Attachments []Attachment `json:"attach_objects,omitempty"`

	// Wait holds the answer back until the avatar has arrived.
	Wait bool `json:"wait_for_root"`
	// Callback is to be deleted once the viewer no longer needs the region that it left.
	Callback string `json:"cb_uri,omitempty"`
}

// An Attachment is a worn object.
type Attachment struct {
	XML   string `json:"sog"`
	Extra string `json:"extra"`
	State string `json:"state"`
}

const (
	// UpdateType tells an Update from the position reports that neighbours exchange.
	UpdateType = "AgentData"

	controlFly          = 1 << 13
	defaultFar          = 128
	extraOpen, extraEnd = "<ExtraFromItemID>", "</ExtraFromItemID>"
	maxAttachments      = 38
)

// UpdateOf describes an arrival, which must have an appearance.
func UpdateOf(a travel.Arrival, from uuid.UUID, to Region) Update {
	heading := math.Atan2(float64(a.Spot.LookAt[1]), float64(a.Spot.LookAt[0]))
	sin, cos := math.Sincos(heading)
	u := Update{
		Type: UpdateType, AgentID: ID(a.Agent.ID), SessionID: ID(a.Agent.SessionID), CircuitCode: Number(a.Agent.CircuitCode),
		From: ID(from), Destination: DestinationOf(to), Position: Vector(a.Spot.Position), Camera: Vector(a.Spot.Position),
		At: Vector{float32(cos), float32(sin), 0}, Left: Vector{float32(-sin), float32(cos), 0}, Up: Vector{0, 0, 1},
		Rotation: fmt.Sprintf("<0, 0, %.6f, %.6f>", math.Sin(heading/2), math.Cos(heading/2)),
		Far:      defaultFar, Appearance: packAppearance(*a.Appearance), Wait: true,
	}
	if a.Flying {
		u.Controls = controlFly
	}
	for _, o := range a.Attachments {
		u.Appearance.Attachments = append(u.Appearance.Attachments, worn{Point: int(o.Attachment.Point), Item: ID(o.Attachment.Item)})
		u.Attachments = append(u.Attachments, Attachment{XML: string(prim.WriteXML2(o)), Extra: extraOpen + o.Attachment.Item.String() + extraEnd})
	}
	return u
}

// ApplyTo gives an arrival the update's pose and outfit. An attachment that cannot be read, or is
// not the agent's own, is left out.
func (u Update) ApplyTo(a *travel.Arrival) {
	u.ApplyPoseTo(a)
	if u.Appearance != nil {
		u.Appearance.applyTo(a.Appearance)
	}
	a.Attachments = append(a.Attachments, u.Worn(a.Agent.ID)...)
}

// Worn returns the update's attachments that can be read and are the wearer's own.
func (u Update) Worn(wearer uuid.UUID) (objects []*prim.Object) {
	for _, attachment := range u.Attachments[:min(len(u.Attachments), maxAttachments)] {
		if o := attachment.object(wearer); o != nil {
			objects = append(objects, o)
		}
	}
	return objects
}

// ApplyPoseTo gives an arrival the update's heading, and whether it flies.
func (u Update) ApplyPoseTo(a *travel.Arrival) {
	a.Flying = u.Controls&controlFly != 0
	if u.At[0] != 0 || u.At[1] != 0 {
		a.Spot.LookAt = mgl32.Vec3{u.At[0], u.At[1], 0}
	}
}

func (a Attachment) object(wearer uuid.UUID) *prim.Object {
	objects, err := prim.ReadXML([]byte(a.XML))
	if err != nil {
		return nil
	}
	o := objects[0]
	if o.Attachment.Point == 0 || len(o.Prims) > prim.MaxLinked || o.Owner() != wearer {
		return nil
	}
	states := map[uuid.UUID]*string{}
	for _, p := range o.Prims {
		for i := range p.Contents {
			states[p.Contents[i].ID] = &p.Contents[i].ForeignState
		}
	}
	opensim.Unbundle(a.State, states)
	o.Renew() // its ids are another grid's word, and may be those of something here
	o.PassTo(wearer)
	o.Set(prim.Physical|prim.Temporary, false)
	o.Position, o.Velocity, o.Attachment.Worn = o.Attachment.Offset, mgl32.Vec3{}, true
	if o.Attachment.Item, err = uuid.Parse(strings.TrimSuffix(strings.TrimPrefix(a.Extra, extraOpen), extraEnd)); err != nil {
		o.Attachment.Item = uuid.New()
	}
	return o
}
