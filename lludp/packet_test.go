package lludp

import (
	"bytes"
	"encoding/hex"
	"errors"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/skerry-grid/skerry/internal/verify/property"
	"github.com/skerry-grid/skerry/lludp/msg"
)

func unhex(t testing.TB, text string) []byte {
	t.Helper()
	data, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestDatagramLayout(t *testing.T) {
	for wire, packet := range map[string]Packet{
		"d0 00000102 00 ffff 0001 50 07 0005 09 00000003 01": {
			Flags: FlagReliable, Sequence: 258, ID: msg.IDChatFromViewer, Body: []byte{7, 0, 0, 0, 0, 0, 9}, Acks: []uint32{3},
		},
		"00 00000001 00 04 070007": {Sequence: 1, ID: msg.IDAgentUpdate, Body: []byte{7, 0, 7}}, // zero-coding would lengthen it
		"00 00000001 00 0f 000000": {Sequence: 1, ID: msg.IDImprovedTerseObjectUpdate, Body: []byte{0, 0, 0}},
	} {
		if got := packet.Append(nil); !bytes.Equal(got, unhex(t, wire)) {
			t.Errorf("got %x, want %s", got, wire)
		}
	}
}

func TestParseReadsRareForms(t *testing.T) {
	for wire, body := range map[string][]byte{
		"80 00000001 00 04 00 00 02":  make([]byte, 258),
		"00 00000001 02 04 aabb 0102": {1, 2}, // an extra header
	} {
		var p Packet
		if err := p.Parse(unhex(t, wire)); err != nil || p.ID != msg.IDAgentUpdate || !bytes.Equal(p.Body, body) {
			t.Errorf("%s gave %+v, %v", wire, p, err)
		}
	}
}

func TestParseRefusesMalformedDatagrams(t *testing.T) {
	for wire, want := range map[string]error{
		"00 00000001 00":                                 ErrShortDatagram,
		"00 00000001 00 ffff00":                          ErrShortDatagram,
		"00 00000001 09 04":                              ErrShortDatagram,
		"10 00000001 00 04 00000001 02":                  ErrShortDatagram,
		"10 00000001 00 00":                              ErrShortDatagram,
		"80 00000001 00 04 00":                           ErrShortDatagram,
		"80 00000001 00 04" + strings.Repeat("00ff", 33): ErrLongDatagram,
		strings.Repeat("01", MaxDatagram+1):              ErrLongDatagram,
	} {
		if err := new(Packet).Parse(unhex(t, wire)); !errors.Is(err, want) {
			t.Errorf("%.40s gave %v, want %v", wire, err, want)
		}
	}
}

func checkSurvives(t interface{ Fatalf(string, ...any) }, sent *Packet) {
	var got Packet
	err := got.Parse(sent.Append(nil))
	if err != nil || got.Sequence != sent.Sequence || got.ID != sent.ID || !bytes.Equal(got.Body, sent.Body) || !slices.Equal(got.Acks, sent.Acks) {
		t.Fatalf("sent %+v, got %+v, %v", sent, got, err)
	}
}

func TestPacketSurvivesTheWire(t *testing.T) {
	ids := slices.Collect(msg.IDs())
	property.Check(t, func(t *rapid.T) {
		p := Packet{
			Sequence: rapid.Uint32().Draw(t, "sequence"), ID: rapid.SampledFrom(ids).Draw(t, "id"),
			Acks: rapid.SliceOfN(rapid.Uint32(), 0, 255).Draw(t, "acks"),
		}
		for _, run := range rapid.SliceOfN(rapid.IntRange(0, 600), 0, 8).Draw(t, "zeros") {
			p.Body = append(append(p.Body, rapid.SliceOfN(rapid.Byte(), 0, 3).Draw(t, "bytes")...), make([]byte, run)...)
		}
		checkSurvives(t, &p)
	})
}

func FuzzParse(f *testing.F) {
	f.Add(unhex(f, "d0 00000102 00 ffff 0001 50 07 0005 09 00000003 01"))
	f.Fuzz(func(t *testing.T, datagram []byte) {
		var p Packet
		if p.Parse(datagram) == nil && p.ID != 0xff && len(p.Body)+4*len(p.Acks) <= MaxLargeBody {
			checkSurvives(t, &p)
		}
	})
}

func TestHistoryAgreesWithASetAcrossTheWrap(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		front := rapid.Uint32Range(sequenceMask-3*historyLength, sequenceMask).Draw(t, "start")
		h, set := history{newest: front}, map[uint32]bool{}
		for _, step := range rapid.SliceOf(rapid.OneOf(rapid.IntRange(-3, 3), rapid.IntRange(1-historyLength, 2*historyLength))).Draw(t, "steps") {
			sequence := (front + uint32(step)) & sequenceMask
			if h.has(sequence, true) != set[sequence] {
				t.Fatalf("%d: the set says %v", sequence, set[sequence])
			}
			h.add(sequence)
			set[sequence], front = true, front+uint32(max(step, 0))
		}
	})
}
