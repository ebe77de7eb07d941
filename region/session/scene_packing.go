package session

import (
	"encoding/binary"

	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

// The messages that carry many prims, in the order in which part-filled ones leave.
const (
	packKills = iota
	packFull
	packCompressed
	packProbes
	packTerse
	packProperties
	packerCount
)

var packings = [packerCount]struct {
	id msg.ID
	// makesGood is what the viewer still needs if the datagram is lost.
	makesGood need
	isUpdate  bool
}{
	packKills:      {msg.IDKillObject, needBody | wasRemoval, false},
	packFull:       {msg.IDObjectUpdate, needBody, true},
	packCompressed: {msg.IDObjectUpdateCompressed, needBody, true},
	packProbes:     {msg.IDObjectUpdateCached, needProbe, true},
	packTerse:      {msg.IDImprovedTerseObjectUpdate, needMotion, true},
	packProperties: {msg.IDObjectProperties, needProperties, false},
}

// A packer is a datagram that is being filled.
type packer struct {
	body    []byte
	countAt int
	ids     []uint32
	also    need // beside the packing's makesGood
}

// A delivery is one viewer's datagrams about objects in one tick.
type delivery struct {
	tx      *region.Tx
	out     *Outlet
	stage   *stage
	flights flights
	// open is false once the viewer's throttle is used up.
	open bool
}

// begin returns the packer to append a block of some size to.
func (d *delivery) begin(kind int, localID uint32, size int) *packer {
	p := &d.stage.packers[kind]
	if len(p.body)+size > lludp.MaxBody || len(p.ids) == msg.MaxBlocks {
		d.send(kind)
	}
	if len(p.ids) == 0 {
		if p.body = append(p.body[:0], 0); packings[kind].isUpdate {
			p.body = AppendUpdateHeader(p.body[:0], d.tx)
		}
		p.countAt = len(p.body) - 1
	}
	p.ids = append(p.ids, localID)
	d.flights.launch(localID, packings[kind].makesGood)
	return p
}

func (d *delivery) send(kind int) {
	p := &d.stage.packers[kind]
	if len(p.ids) == 0 {
		return
	}
	if kind != packKills { // an object may be back under a new local id, and must not go again
		d.send(packKills)
	}
	p.body[p.countAt] = uint8(len(p.ids))
	d.out.Send(lludp.Task, packings[kind].id, p.body, Receipt{uint8(packings[kind].makesGood | p.also), p.ids})
	p.body, p.ids, p.also = p.body[:0], p.ids[:0], 0
	d.open = d.out.Room(lludp.Task) > 0
}

func (d *delivery) finish() {
	for kind := range packerCount {
		d.send(kind)
	}
}

// underWay reports whether some datagram is begun, so that more blocks cost next to nothing.
func (d *delivery) underWay() bool {
	return len(d.stage.packers[packTerse].ids)+len(d.stage.packers[packFull].ids) > 0
}

func (d *delivery) block(kind int, localID uint32, block []byte) *packer {
	p := d.begin(kind, localID, len(block))
	p.body = append(p.body, block...)
	return p
}

func (d *delivery) numbers(kind int, localID uint32, numbers ...uint32) {
	p := d.begin(kind, localID, 4*len(numbers))
	for _, n := range numbers {
		p.body = binary.LittleEndian.AppendUint32(p.body, n)
	}
}

func (d *delivery) compressed(p *prim.Prim, flags uint32) {
	update := p.Update()
	to := d.begin(packCompressed, p.LocalID, 6+len(update))
	to.body = append(binary.LittleEndian.AppendUint16(binary.LittleEndian.AppendUint32(to.body, flags), uint16(len(update))), update...)
}

func (d *delivery) full(p *prim.Prim, flags uint32, selected bool) {
	block := d.stage.fullBlock(d.tx, p)
	to := d.block(packFull, p.LocalID, block)
	if selected {
		flags |= createSelected
		to.also = needSelecting
	}
	binary.LittleEndian.PutUint32(to.body[len(to.body)-len(block)+updateFlagsAt:], flags)
}

// overrides follow a prim that has any. A viewer keeps them for a prim that has yet to come.
func (d *delivery) overrides(p *prim.Prim) {
	if p.Details().Overrides != "" {
		d.flights.accompany(p.LocalID)
		d.out.Send(lludp.Task, msg.IDGenericStreamingMessage, primOverrides(p).Append(nil), Receipt{uint8(needBody), []uint32{p.LocalID}})
		d.open = d.out.Room(lludp.Task) > 0
	}
}
