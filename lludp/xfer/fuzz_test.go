package xfer_test

import (
	"bytes"
	"testing"

	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/lludp/xfer"
)

// asked keeps the id of the transfer that was last asked for.
type asked uint64

func (a *asked) Send(m msg.Message, _ lludp.Category) {
	if request, ok := m.(*msg.RequestXfer); ok {
		*a = asked(request.XferID.ID)
	}
}

// FuzzReceive reads each line as a packet, whose first byte is its number and its last-packet flag.
func FuzzReceive(f *testing.F) {
	f.Add([]byte("\x00\x05\x00\x00\x00ab\n\x02late\n\x01cd\n\x01cd\n\x82e"))
	f.Add([]byte("\x80\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, packets []byte) {
		const limit = 32
		var id asked
		x, ends := xfer.New(&id), 0
		x.Fetch(msg.RequestXferXferID{}, limit, func(data []byte, err error) {
			if ends++; len(data) > limit || err != nil && data != nil {
				t.Errorf("%q, %v", data, err)
			}
		})
		for line := range bytes.Lines(packets) {
			m := &msg.SendXferPacket{XferID: msg.SendXferPacketXferID{ID: uint64(id), Packet: uint32(line[0]&0x80)<<24 | uint32(line[0]&7)}}
			m.DataPacket.Data = bytes.TrimSuffix(line[1:], []byte("\n"))
			x.Handle(m)
		}
		if x.Handle(&msg.AbortXfer{XferID: msg.AbortXferXferID{ID: uint64(id)}}); ends != 1 {
			t.Errorf("it ended %d times", ends)
		}
	})
}
