package world

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

// The bits of llSetStatus. Those that free an axis are the ones that lock it in a prim's details.
const (
	statusPhysics       = 0x1
	statusRotate        = int32(region.LockX | region.LockY | region.LockZ)
	statusPhantom       = 0x10
	statusBlockGrab     = 0x40
	statusDieAtEdge     = 0x80
	statusBlockAllGrabs = 0x400
)

var statusFlags = map[int32]prim.Flags{statusPhysics: prim.Physical, statusPhantom: prim.Phantom}

func statusSwitches(d *region.Dynamics) map[int32]*bool {
	return map[int32]*bool{statusBlockGrab: &d.BlockGrab, statusDieAtEdge: &d.DieAtEdge, statusBlockAllGrabs: &d.BlockAllGrabs}
}

func defineStatus(l functions) {
	l.Void("llSetStatus", setStatus)
	l.Bool("llGetStatus", func(c call) bool {
		o, bit := c.object(), c.Int(0)
		if on := statusSwitches(c.tx.Dynamics(o))[bit]; on != nil {
			return *on
		}
		return o.Is(statusFlags[bit]) || bit&statusRotate&^int32(o.Root().Details().AxisLocks) != 0
	})
	for _, name := range []string{"llVolumeDetect", "osVolumeDetect"} {
		l.Void(name, func(c call) {
			if c.Bool(0) || c.object().Is(prim.VolumeDetect) {
				c.setFlags(prim.VolumeDetect|prim.Phantom, c.Bool(0))
			}
		})
	}
	defineFinite(l, "llSetPhysicsMaterial", setPhysicsMaterial)
	l.List("llGetPhysicsMaterial", func(c call) lsl.List {
		d := c.prim.Details()
		return lsl.ListOf([]float32{d.Gravity, d.Restitution, d.Friction, d.Density}, lsl.Float)
	})
	l.Text("osGetPhysicsEngineType", func(call) string { return "Skerry" })
	l.Text("osGetPhysicsEngineName", func(call) string { return "Skerry" })
}

func (c call) setFlags(flags prim.Flags, on bool) {
	o := c.object()
	was := o.Flags
	if o.Set(flags, on); o.Is(prim.VolumeDetect) {
		o.Set(prim.Phantom, true)
	}
	if o.Flags != was {
		c.tx.ChangeObject(o, region.PrimShape)
	}
}

func setStatus(c call) {
	o, bits, on := c.object(), c.Int(0), c.Bool(1)
	for bit, flag := range statusFlags {
		if bits&bit != 0 && !o.Attachment.Worn {
			c.setFlags(flag, on)
		}
	}
	if bits&^(statusPhysics|statusPhantom) == 0 {
		return
	}
	c.tx.Steer(o, func(d *region.Dynamics) {
		for bit, field := range statusSwitches(d) {
			if bits&bit != 0 {
				*field = on
			}
		}
		o.Root().EditDetails(func(d *prim.Details) {
			if d.AxisLocks |= uint8(bits & statusRotate); on {
				d.AxisLocks &^= uint8(bits & statusRotate)
			}
		})
	})
}

func setPhysicsMaterial(c call) {
	const density, friction, restitution, gravity = 1, 2, 4, 8
	set := func(bit int32, field *float32, argument int, low, high float32) {
		if c.Int(0)&bit != 0 {
			*field = mgl32.Clamp(c.Float(argument), low, high)
		}
	}
	for _, p := range c.object().Prims {
		p.EditDetails(func(d *prim.Details) {
			set(gravity, &d.Gravity, 1, -1, 28)
			set(restitution, &d.Restitution, 2, 0, 1)
			set(friction, &d.Friction, 3, 0, 255)
			set(density, &d.Density, 4, 1, 22587)
		})
	}
	c.tx.ChangeObject(c.object(), region.PrimShape)
}
