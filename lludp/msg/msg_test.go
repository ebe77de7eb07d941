package msg_test

import (
	"bytes"
	"encoding/hex"
	"errors"
	"math"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/lludp/msg"
)

func TestWireForm(t *testing.T) {
	id := uuid.MustParse("00010203-0405-0607-0809-0a0b0c0d0e0f")
	const idHex = "000102030405060708090a0b0c0d0e0f"
	for _, c := range []struct {
		message msg.Message
		wire    string
	}{
		{&msg.StartPingCheck{PingID: msg.StartPingCheckPingID{PingID: 7, OldestUnacked: 258}}, "01 07 02010000"},
		{&msg.PacketAck{Packets: []msg.PacketAckPackets{{ID: 1}, {ID: 2}}}, "fffffffb 02 01000000 02000000"},
		{&msg.AttachedSoundGainChange{DataBlock: msg.AttachedSoundGainChangeDataBlock{ObjectID: id, Gain: 1}}, "ff0e" + idHex + "0000803f"},
		{&msg.ChatFromViewer{
			AgentData: msg.ChatFromViewerAgentData{AgentID: id, SessionID: id},
			ChatData:  msg.ChatFromViewerChatData{Message: "hi", Type: 1, Channel: -2},
		}, "ffff0050" + idHex + idHex + "0300 686900 01 feffffff"},
		{&msg.EnableSimulator{SimulatorInfo: msg.EnableSimulatorSimulatorInfo{
			Handle: 1, IP: netip.MustParseAddr("127.0.0.1"), Port: 9000,
		}}, "ffff0097 0100000000000000 7f000001 2328"},
	} {
		payload := c.message.Append(c.message.MessageID().Append(nil))
		if got, want := hex.EncodeToString(payload), strings.ReplaceAll(c.wire, " ", ""); got != want {
			t.Errorf("%s is\n%s, want\n%s", c.message.MessageID(), got, want)
		}
		number, body, _ := msg.Split(payload)
		decoded := msg.New(number)
		if err := decoded.Decode(body); err != nil || !reflect.DeepEqual(decoded, c.message) {
			t.Errorf("%s came back as %+v, %v", number, decoded, err)
		}
	}
}

// fill sets every field that datagrams carry to a value that survives them exactly.
func fill(v reflect.Value, random *rand.Rand) {
	switch field := v.Addr().Interface().(type) {
	case *netip.Addr:
		*field = netip.AddrFrom4([4]byte{10, 0, 0, byte(random.Uint32())})
	case *mgl32.Quat:
		*field = mgl32.Quat{W: 0.5, V: mgl32.Vec3{0.5, -0.5, 0.5}}
	case *string:
		*field = strings.Repeat("é", random.IntN(5))
	case *bool:
		*field = random.IntN(2) == 0
	default:
		fillByKind(v, random)
	}
}

func fillByKind(v reflect.Value, random *rand.Rand) {
	switch {
	case v.CanInt():
		v.SetInt(int64(random.Uint64()))
	case v.CanUint():
		v.SetUint(random.Uint64())
	case v.CanFloat():
		v.SetFloat(random.NormFloat64())
	case v.Kind() == reflect.Struct:
		for field, value := range v.Fields() {
			if !strings.HasPrefix(field.Name, "RegionSize") && field.Name != "MediaData" && field.Name != "ParcelExtendedFlags" {
				fill(value, random)
			}
		}
	default:
		if n := 1 + random.IntN(3); v.Kind() == reflect.Slice {
			v.Set(reflect.MakeSlice(v.Type(), n, n))
		}
		for i := range v.Len() {
			fill(v.Index(i), random)
		}
	}
}

func TestEveryMessageSurvivesTheWire(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for id := range msg.IDs() {
		sent, received := msg.New(id), msg.New(id)
		fill(reflect.ValueOf(sent).Elem(), random)
		fill(reflect.ValueOf(received).Elem(), random)
		body := sent.Append(nil)
		for cut := range body {
			_ = received.Decode(body[:cut]) // must not panic, nor leave anything behind
		}
		if err := received.Decode(body); err != nil || !reflect.DeepEqual(sent, received) || sent.MessageID() != id {
			t.Errorf("%s: sent %+v, received %+v, %v", id, sent, received, err)
		}
	}
}

func TestBodyMayEndOnlyBetweenBlocks(t *testing.T) {
	im := msg.ImprovedInstantMessage{EstateBlock: msg.ImprovedInstantMessageEstateBlock{EstateID: 9}}
	im.MessageBlock.Message = "hello"
	body := im.Append(nil)
	const estateAndMetaData = 4 + 1
	older := body[:len(body)-estateAndMetaData]
	if err := im.Decode(older); err != nil || im.EstateBlock.EstateID != 0 || im.MessageBlock.Message != "hello" {
		t.Errorf("an older client's message gave %+v, %v", im, err)
	}
	for _, cut := range [][]byte{nil, older[:len(older)-1], body[:len(older)+1]} {
		if err := im.Decode(cut); !errors.Is(err, msg.ErrTruncated) {
			t.Errorf("%d bytes gave %v", len(cut), err)
		}
	}
}

func TestTextIsCutAtARuneAndCleaned(t *testing.T) {
	for sent, want := range map[string]string{
		"a" + strings.Repeat("é", 200): "a" + strings.Repeat("é", 126),
		"bad\xff":                      "bad\uFFFD",
		"early\x00end":                 "early",
	} {
		m := msg.AlertMessage{AlertData: msg.AlertMessageAlertData{Message: sent}}
		if err := m.Decode(m.Append(nil)); err != nil || m.AlertData.Message != want {
			t.Errorf("%q became %q, %v", sent, m.AlertData.Message, err)
		}
	}
}

func TestNumbersAreSane(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(-1)} {
		m := msg.AgentUpdate{AgentData: msg.AgentUpdateAgentData{Far: float32(bad)}}
		if err := m.Decode(m.Append(nil)); !errors.Is(err, msg.ErrNotFinite) {
			t.Errorf("%v gave %v", bad, err)
		}
	}
	if q := msg.UnpackRotation(mgl32.Vec3{3e38, 3e38, 0}); !mgl32.FloatEqualThreshold(q.Len(), 1, 1e-5) {
		t.Errorf("an overlong rotation became %v", q)
	}
	turn := mgl32.QuatRotate(4, mgl32.Vec3{0, 0, 1}) // its real part is negative
	if q := msg.UnpackRotation(msg.PackRotation(turn)); !q.OrientationEqualThreshold(turn, 1e-5) {
		t.Errorf("%v became %v", turn, q)
	}
}

func TestDecodingAllocatesOnlyWhatTheBodyHolds(t *testing.T) {
	var update msg.AgentUpdate
	body, scratch := update.Append(nil), make([]byte, 0, 200)
	liar := append(make([]byte, 10), 255) // claims 255 objects
	var objects msg.ObjectUpdate
	if n := testing.AllocsPerRun(10, func() {
		if update.Decode(body) != nil || objects.Decode(liar) == nil || !bytes.Equal(update.Append(scratch), body) {
			t.Fatal("wrong result")
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzDecode(f *testing.F) {
	ids := slices.Collect(msg.IDs())
	f.Add(uint16(3), new(msg.AgentUpdate).Append(nil))
	f.Fuzz(func(t *testing.T, index uint16, body []byte) {
		id := ids[int(index)%len(ids)]
		if m := msg.New(id); m.Decode(body) == nil {
			if err := msg.New(id).Decode(m.Append(nil)); err != nil {
				t.Errorf("%s no longer decodes once encoded: %v", id, err)
			}
		}
	})
}

func BenchmarkDecodeAgentUpdate(b *testing.B) {
	var m msg.AgentUpdate
	body := m.Append(nil)
	for b.Loop() {
		_ = m.Decode(body)
	}
}
