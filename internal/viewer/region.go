package viewer

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/netip"
	"reflect"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/lludp/msg"
)

// A place is a region as logins and events name it.
type place struct {
	handle uint64
	addr   netip.AddrPort
	size   uint32 // 0 stands for 256
}

// A Region is one that the viewer has, or had, a circuit to.
type Region struct {
	Handle uint64
	Addr   netip.AddrPort
	Size   uint32 // metres

	viewer  *Viewer
	circuit *lludp.Circuit

	heard, pingAnswered time.Time
	handshake           *msg.RegionHandshake
	seed                string
	capabilities        map[string]string // nil until the seed has answered
	stopPolling         context.CancelFunc
	objects             map[uint32]*Object
	avatars             int // of the objects
	localIDs            map[uuid.UUID]uint32
}

// Region is where the avatar is.
func (v *Viewer) Region() *Region { return read(v, func() *Region { return v.main }) }

// Regions are the avatar's region and the neighbours in sight, by rising handle.
func (v *Viewer) Regions() []*Region {
	return read(v, func() []*Region {
		return slices.SortedFunc(maps.Values(v.regions), func(a, b *Region) int { return cmp.Compare(a.Handle, b.Handle) })
	})
}

// Handshake is the region's latest description of itself. It is empty until one has come.
func (r *Region) Handshake() *msg.RegionHandshake {
	return read(r.viewer, func() *msg.RegionHandshake { return cmp.Or(r.handshake, &msg.RegionHandshake{}) })
}

// Name is the name in the handshake.
func (r *Region) Name() string { return r.Handshake().RegionInfo.SimName }

// Send sends a message reliably to the avatar's region, as Region.Send does.
func (v *Viewer) Send(m msg.Message) { v.Region().Send(m) }

// Send sends a message reliably. It first fills in AgentID and SessionID of the first block, if null.
func (r *Region) Send(m msg.Message) {
	r.viewer.sign(m)
	r.circuit.Send(m, lludp.Control)
}

// Ping waits until the avatar's region has answered a ping, which is sent once.
func (v *Viewer) Ping(ctx context.Context) error {
	r, sent := v.Region(), time.Now()
	r.circuit.SendUnreliable(&msg.StartPingCheck{}, lludp.Control)
	return v.Until(ctx, func() bool { return read(v, func() bool { return r.pingAnswered.After(sent) }) })
}

func (v *Viewer) sign(m msg.Message) {
	blocks := reflect.ValueOf(m).Elem()
	if blocks.NumField() == 0 || blocks.Field(0).Kind() != reflect.Struct {
		return
	}
	fill := func(name string, id uuid.UUID) {
		if field := blocks.Field(0).FieldByName(name); field.IsValid() && field.IsZero() {
			field.Set(reflect.ValueOf(id))
		}
	}
	fill("AgentID", v.ID)
	fill("SessionID", v.SessionID)
}

// The unexported methods below need the viewer's mu.

// addRegion returns the region at a place, opening a circuit if the viewer has none there.
func (v *Viewer) addRegion(p place) *Region {
	if r := v.regions[p.addr]; r != nil {
		if r.Handle == p.handle {
			return r
		}
		v.violate(OwnPort, "regions %#x and %#x share %v", r.Handle, p.handle, p.addr)
		r.remove()
	}
	for _, r := range v.regions {
		if r.Handle == p.handle {
			if r == v.main {
				v.disconnect(MainRegionStays, "the handle of the avatar's region was given to %v", p.addr)
			}
			r.remove()
		}
	}
	r := &Region{
		Handle: p.handle, Addr: p.addr, Size: cmp.Or(p.size, 256), viewer: v, pingAnswered: time.Now(),
		objects: map[uint32]*Object{}, localIDs: map[uuid.UUID]uint32{}, stopPolling: func() {},
	}
	v.regions[p.addr] = r
	r.circuit = v.endpoint.Dial(p.addr, receiver{r})
	return r
}

func (r *Region) live() bool { return r.viewer.regions[r.Addr] == r }

// talking tells a server that withholds something from a network that is down. Pings come every 5 s.
func (r *Region) talking() bool { return time.Since(r.heard) < 6*time.Second }

func (r *Region) remove() {
	delete(r.viewer.regions, r.Addr)
	r.stopPolling()
	r.circuit.Close()
}

// settled reports whether the region has told all that a viewer needs to show it with the avatar.
func (r *Region) settled() bool {
	return r.handshake != nil && r.capabilities != nil && r.object(r.viewer.ID) != nil
}

func (r *Region) sendHello() {
	v := r.viewer
	r.Send(&msg.UseCircuitCode{CircuitCode: msg.UseCircuitCodeCircuitCode{Code: v.circuitCode(), ID: v.ID}})
}

func (v *Viewer) circuitCode() uint32 { return uint32(v.Login.CircuitCode) }

// The flags of RegionHandshakeReply.
const (
	sendAllCacheable = 1 << iota
	cacheIsEmpty
	acceptsOwnAppearance
)

func (r *Region) takeHandshake(m *msg.RegionHandshake) {
	r.handshake = m
	flags := uint32(sendAllCacheable | acceptsOwnAppearance)
	if empty := r.viewer.options.Cache.open(r.Handle, m.RegionInfo.CacheID); empty {
		flags |= cacheIsEmpty
	}
	r.Send(&msg.RegionHandshakeReply{RegionInfo: msg.RegionHandshakeReplyRegionInfo{Flags: flags}})
}

func (r *Region) takeDisable() {
	if v := r.viewer; r == v.main && !v.leaving {
		v.disconnect(MainRegionStays, "the avatar's region sent DisableSimulator")
	}
	r.remove()
}

// lose handles the end of a circuit that the viewer did not close.
func (r *Region) lose(reason error) {
	if v := r.viewer; r == v.main {
		v.end(fmt.Errorf("lost the circuit to %v: %w", r.Addr, reason))
	} else if r.handshake != nil && v.main != nil && v.main.talking() {
		v.violate(OwnPort, "%v fell silent without DisableSimulator", r.Addr)
	}
	r.remove()
}
