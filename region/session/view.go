package session

import (
	"encoding/binary"
	"math"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
)

const (
	// Draw distances in metres: before a viewer has named one, and the most that it may ask for.
	defaultFar, maxFar = 64, 1024
	// neighbourShare is the part of a viewer's bandwidth that each neighbouring region may use.
	neighbourShare = 0.25
)

// A View is where a viewer is and looks from, in metres from one region's corner.
type View struct {
	Position mgl32.Vec3 // of the avatar, which may be in a neighbour
	Camera   mgl32.Vec3 // the viewer's claim
	Far      float32    // the draw distance
}

// DistanceSquared measures to p from the avatar or the camera, whichever is nearer.
func (v *View) DistanceSquared(p mgl32.Vec3) float32 {
	return min(p.Sub(v.Position).LenSqr(), p.Sub(v.Camera).LenSqr())
}

// An Outlook is what a viewer tells only the region that its avatar is in.
type Outlook struct {
	Region   atlas.Region // that View is measured in
	View     View
	Throttle [7]float32 // bits a second; zero until the viewer has asked
}

// viewpoint passes a client's outlook on to its other regions.
type viewpoint struct {
	mu sync.Mutex
	Outlook
	axes mgl32.Mat3 // of the camera: ahead, left and up
	// angle is the height of the view in radians, and aspect its width over its height. Both start at zero.
	angle, aspect float32
}

// Outlook returns the client's latest.
func (c *Client) Outlook() Outlook {
	c.viewpoint.mu.Lock()
	defer c.viewpoint.mu.Unlock()
	return c.viewpoint.Outlook
}

// SetOutlook is for a client whose avatar is on another machine.
func (c *Client) SetOutlook(outlook Outlook) {
	c.viewpoint.mu.Lock()
	defer c.viewpoint.mu.Unlock()
	c.viewpoint.Outlook = outlook
}

// throttleShare is what a session last gave its circuit.
type throttleShare struct {
	throttle [7]float32
	share    float32
}

// View returns the viewer's view as of the last tick.
func (s *Session) View(*region.Tx) *View { return &s.view }

func (p *viewpoint) reset(in atlas.Region, position mgl32.Vec3) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.Region, p.View.Position, p.View.Camera = in, position, position
}

func (p *viewpoint) aim(in atlas.Cell, update *msg.AgentUpdateAgentData) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if in == p.Region.Cell {
		p.View.Camera, p.View.Far = update.CameraCenter, mgl32.Clamp(update.Far, defaultFar, maxFar)
		p.axes = mgl32.Mat3FromCols(update.CameraAtAxis, update.CameraLeftAxis, update.CameraUpAxis)
	}
}

func (p *viewpoint) setThrottle(throttle [7]float32) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.Throttle = throttle
}

func (s *Session) updateView(tx *region.Tx) {
	p, here := &s.viewpoint, tx.Info().Cell
	wanted := throttleShare{share: neighbourShare}
	p.mu.Lock()
	if s.avatar != nil && p.Region.Cell == here {
		p.View.Position, wanted.share = s.avatar.Position(), 1
	}
	offset := here.OffsetOf(p.Region)
	s.view = View{p.View.Position.Add(offset), p.View.Camera.Add(offset), p.View.Far}
	wanted.throttle = p.Throttle
	p.mu.Unlock()

	if wanted.throttle != [7]float32{} && wanted != s.throttled {
		s.throttled = wanted
		var wire []byte
		for _, bits := range wanted.throttle {
			wire = binary.LittleEndian.AppendUint32(wire, math.Float32bits(bits*wanted.share))
		}
		if s.outlet.circuit.SetThrottle(wire) != nil {
			s.refuse("malformed")
		}
	}
}
