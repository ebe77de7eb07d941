package viewer

import (
	"slices"

	"github.com/skerry-grid/skerry/lludp/msg"
)

// Everything here needs the viewer's mu.

func (r *Region) takeFull(m *msg.ObjectUpdate, packet uint32) {
	if m.RegionData.RegionHandle != r.Handle {
		r.viewer.violate(OwnAvatar, "an ObjectUpdate from region %#x has the handle %#x", r.Handle, m.RegionData.RegionHandle)
		return
	}
	for _, block := range m.ObjectData {
		o, err := readFull(block)
		if err != nil {
			r.viewer.violate(Bounds, "object %v: %v", block.FullID, err)
			continue
		}
		r.viewer.options.Cache.forget(r.Handle, o.ID)
		r.put(o, packet)
	}
}

func (r *Region) takeCompressed(m *msg.ObjectUpdateCompressed, packet uint32) {
	v := r.viewer
	for _, block := range m.ObjectData {
		o, err := readCompressed(block)
		if err != nil {
			v.violate(Bounds, "compressed object %v: %v", o.FullID, err)
			continue
		}
		if known, err := v.options.Cache.store(r.Handle, o, block.Data); err != nil {
			v.violate(HonestCRC, "object %v: %v", o.FullID, err)
		} else if !known || r.objects[o.ID] != nil { // a viewer builds nothing from an update that it knows
			r.put(o, packet)
		}
	}
}

func (r *Region) takeCached(m *msg.ObjectUpdateCached) {
	var misses msg.RequestMultipleObjects
	for _, block := range m.ObjectData {
		if o, hit := r.viewer.options.Cache.probe(r.Handle, block.ID, block.CRC); hit {
			o.UpdateFlags = block.UpdateFlags
			r.put(o, 0)
		} else {
			misses.ObjectData = append(misses.ObjectData, msg.RequestMultipleObjectsObjectData{ID: block.ID})
		}
	}
	if len(misses.ObjectData) > 0 {
		r.Send(&misses)
	}
}

func (r *Region) takeTerse(m *msg.ImprovedTerseObjectUpdate, packet uint32) {
	v := r.viewer
	for _, block := range m.ObjectData {
		update, err := readTerse(block.Data)
		o := r.objects[update.localID]
		switch {
		case err != nil:
			v.violate(Bounds, "terse update: %v", err)
		case o == nil: // ignored, and not asked for
		case update.hasPlane && !o.IsAvatar():
			v.violate(Bounds, "prim %v has a foot plane", o.FullID)
		default:
			v.options.Cache.forget(r.Handle, o.ID)
			if o.move(update.Motion, packet); len(block.TextureEntry) > 4 {
				o.TextureEntry = block.TextureEntry[4:]
			}
		}
	}
}

// move applies an update, of which only the velocities count if a later packet has overtaken it.
func (o *Object) move(m Motion, packet uint32) {
	if packet != 0 && packet < o.packet {
		m.Position, m.Rotation, packet = o.Shown(), o.Rotation, o.packet
	}
	o.Motion, o.packet = m, packet
}

// put adds or replaces an object, taking it from another region if it was there.
func (r *Region) put(o Object, packet uint32) {
	heard := o.Motion
	if from, old := r.viewer.find(o.FullID); old != nil {
		o.Appearance, o.Animations = old.Appearance, old.Animations
		if from == r {
			o.Motion, o.packet = old.Motion, old.packet
		}
		from.drop(old)
	}
	if displaced := r.objects[o.ID]; displaced != nil {
		r.drop(displaced)
	}
	o.move(heard, packet)
	r.objects[o.ID], r.localIDs[o.FullID] = &o, o.ID
	if o.IsAvatar() {
		r.avatars++
		r.meet(&o)
	}
}

func (r *Region) drop(o *Object) {
	if o.IsAvatar() {
		r.avatars--
	}
	delete(r.objects, o.ID)
	delete(r.localIDs, o.FullID)
}

// takeKill removes objects with their children, but lets seated avatars stay.
func (r *Region) takeKill(m *msg.KillObject) {
	var doomed []uint32
	for _, block := range m.ObjectData {
		if o := r.objects[block.ID]; o != nil && o.FullID != r.viewer.ID {
			r.drop(o)
			r.viewer.options.Cache.forget(r.Handle, o.ID)
			doomed = append(doomed, o.ID)
		}
	}
	for len(doomed) > 0 {
		var children []uint32
		for _, o := range r.objects {
			if !o.IsAvatar() && slices.Contains(doomed, o.ParentID) {
				r.drop(o)
				children = append(children, o.ID)
			}
		}
		doomed = children
	}
}
