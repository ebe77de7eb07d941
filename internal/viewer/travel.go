package viewer

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"net/netip"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/lludp/msg"
)

// A TeleportError is the reason that a server gave for a failed teleport.
type TeleportError string

func (e TeleportError) Error() string { return "the teleport failed: " + string(e) }

// Teleport goes to a position in the region with that handle. See Travel.
func (v *Viewer) Teleport(ctx context.Context, handle uint64, position mgl32.Vec3) error {
	return v.Travel(ctx, &msg.TeleportLocationRequest{Info: msg.TeleportLocationRequestInfo{
		RegionHandle: handle, Position: position, LookAt: position.Add(mgl32.Vec3{1, 0, 0}),
	}})
}

// Travel sends a request for a teleport of any kind, and waits until the viewer stands at the other
// end. A server's refusal is a TeleportError.
func (v *Viewer) Travel(ctx context.Context, request msg.Message) error {
	Take[*msg.TeleportLocal](v)
	Take[*msg.TeleportFailed](v)
	Take[*msg.AgentMovementComplete](v)
	v.Send(request)
	var failed []*msg.TeleportFailed
	err := v.Until(ctx, func() bool {
		failed = Take[*msg.TeleportFailed](v)
		return len(failed)+len(Take[*msg.TeleportLocal](v))+len(Take[*msg.AgentMovementComplete](v)) > 0
	})
	if len(failed) > 0 {
		return TeleportError(failed[0].Info.Reason)
	}
	if err == nil {
		err = v.untilLocked(ctx, func() bool { return v.main.settled() })
	}
	if err != nil {
		return fmt.Errorf("teleporting (%s): %w", read(v, v.progress), err)
	}
	return nil
}

// FindRegion resolves a name, or "host:port:Name", to a handle, as the address bar does.
func (v *Viewer) FindRegion(ctx context.Context, name string) (handle uint64, err error) {
	lastPart := func(name string) string { return strings.TrimPrefix(name[strings.LastIndexAny(name, ":/=")+1:], " ") }
	const endOfSearch = 255
	request := &msg.MapNameRequest{NameData: msg.MapNameRequestNameData{Name: name}}
	_, err = Ask(ctx, v, request, func(reply *msg.MapBlockReply) bool {
		for _, block := range reply.Data {
			if block.Access == endOfSearch {
				return true
			}
			if reply.AgentData.Flags == 0 && strings.EqualFold(lastPart(block.Name), lastPart(name)) {
				handle = uint64(block.X)<<40 | uint64(block.Y)<<8
				return true
			}
		}
		return false
	})
	if err == nil && handle == 0 {
		err = fmt.Errorf("the map has no region %q", name)
	}
	return handle, err
}

// The methods below need mu.

func (v *Viewer) takeNeighbour(m *msg.EnableSimulator) {
	info := m.SimulatorInfo
	v.addRegion(place{info.Handle, netip.AddrPortFrom(info.IP, info.Port), info.RegionSizeX}).sendHello()
}

const owedArrival = "AgentMovementComplete or TeleportFailed"

func (v *Viewer) endTeleport() {
	v.teleporting = false
	for _, r := range v.regions {
		r.pay(TravelByQueue, owedArrival, uuid.Nil)
	}
}

func (v *Viewer) takeTeleport(m *msg.TeleportFinish) {
	info := m.Info
	to := netip.AddrPortFrom(info.SimIP, info.SimPort)
	if tried := v.regions[to]; tried != nil && tried.Handle == info.RegionHandle && tried.heard.IsZero() {
		tried.remove() // Firestorm starts the time-out of a failed teleport's circuit anew
	}
	r := v.addRegion(place{info.RegionHandle, to, info.RegionSizeX})
	v.teleporting = true
	r.sendHello()
	v.moveTo(r)
	r.owe(TravelByQueue, owedArrival, uuid.Nil)
	r.setSeed(info.SeedCapability)
}

// takeCrossing sends no UseCircuitCode: the viewer counts on having a circuit to its neighbour.
func (v *Viewer) takeCrossing(m *msg.CrossedRegion) {
	info := m.RegionData
	r := v.addRegion(place{info.RegionHandle, netip.AddrPortFrom(info.SimIP, info.SimPort), info.RegionSizeX})
	v.moveTo(r)
	r.setSeed(info.SeedCapability)
}

func (v *Viewer) moveTo(r *Region) {
	r.Send(&msg.CompleteAgentMovement{AgentData: msg.CompleteAgentMovementAgentData{CircuitCode: v.circuitCode()}})
}

func (r *Region) takeArrival(m *msg.AgentMovementComplete) {
	v := r.viewer
	if m.AgentData.AgentID != v.ID || m.AgentData.SessionID != v.SessionID || m.Data.RegionHandle != r.Handle {
		v.disconnect(OwnAvatar, "AgentMovementComplete names another agent, session or region")
		return
	}
	v.main = r
	v.endTeleport()
	v.helm.face(m.Data.LookAt)
	v.helm.camera = m.Data.Position

	var rates []byte
	for _, share := range [...]float32{0.1, 0.08, 0.02, 0.02, 0.32, 0.32, 0.14} {
		rates = binary.LittleEndian.AppendUint32(rates, math.Float32bits(share*v.options.Bandwidth))
	}
	r.Send(&msg.AgentThrottle{
		AgentData: msg.AgentThrottleAgentData{CircuitCode: v.circuitCode()}, Throttle: msg.AgentThrottleThrottle{Throttles: rates},
	})
	r.Send(&msg.AgentHeightWidth{
		AgentData:        msg.AgentHeightWidthAgentData{CircuitCode: v.circuitCode()},
		HeightWidthBlock: msg.AgentHeightWidthHeightWidthBlock{Height: 1080, Width: 1920},
	})
	v.sendSteering()
	r.Send(&msg.SetAlwaysRun{})
}

// progress describes how far a move has come, for the error of one that stalls.
func (v *Viewer) progress() string {
	r := v.main
	return fmt.Sprintf("under way: %t; at %v, which has sent its handshake: %t, its capabilities: %t, the avatar: %t",
		v.teleporting, r.Addr, r.handshake != nil, r.capabilities != nil, r.object(v.ID) != nil)
}
