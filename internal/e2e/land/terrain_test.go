package land

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/skerry-grid/skerry/internal/archive"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region/terrain/heightmap"
)

const (
	raise, revert = 1, 5
	meadow        = 25 // the height of a fresh island's middle
	lastPacket    = 1 << 31
)

// brushing is a viewer's Apply on the square from 128,120 to 144,136, of which the garden has half.
func brushing(action uint8, seconds float32) *msg.ModifyLand {
	return &msg.ModifyLand{
		ModifyBlock: msg.ModifyLandModifyBlock{Action: action, Seconds: seconds},
		ParcelData:  []msg.ModifyLandParcelData{{LocalID: -1, West: 128, South: 120, East: 144, North: 136}},
	}
}

func TestTerraformingKeepsToParcelsAndLimitsAndIsUndone(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, owner surveyor) {
		ann := join(g, "Ann Ash", 140, 128)
		both := func() [2]float32 { return [2]float32{groundAt(g, 130) - meadow, groundAt(g, 140) - meadow} }
		ann.Send(brushing(raise, 1))
		ann.Alerted("may not change the ground")
		owner.garden(flags(mayTerraform))
		owner.order("setregionterrain", "20", "3", "-3")
		viewer.Take[*msg.LayerData](owner.Viewer)

		ann.Send(brushing(raise, 10))
		verify.Equal(t, "the rise", both(), [2]float32{0, 3})
		e2e.Await[*msg.LayerData](owner.User, nil)
		ann.Eventually("she has risen with it", func() bool { return ann.Self().Position[2] > meadow+3 })
		ann.Send(&msg.UndoLand{})
		verify.Equal(t, "the rise after undoing", both(), [2]float32{0, 0})

		owner.Send(brushing(raise, 2))
		owner.order("terrain", "bake")
		owner.Send(&msg.ModifyLand{
			ModifyBlock: msg.ModifyLandModifyBlock{Action: raise, Seconds: 0.5}, ModifyBlockExtended: []msg.ModifyLandModifyBlockExtended{{BrushSize: 4}},
			ParcelData: []msg.ModifyLandParcelData{{LocalID: -1, West: 130, South: 128, East: 130, North: 128}},
		})
		settle()
		g.Restart()
		verify.Equal(t, "the rise after a restart", both(), [2]float32{10, 8})
		g.Login(g.Admin).Send(brushing(revert, 0.5))
		verify.Equal(t, "the baked rise", both(), [2]float32{8, 8})
	})
}

func (u surveyor) download() (file []byte) {
	offer := e2e.Ask[*msg.InitiateDownload](u.User, order("terrain", "download filename", "terrain.raw"), nil)
	u.Send(&msg.RequestXfer{XferID: msg.RequestXferXferID{ID: 7, Filename: offer.FileData.SimFilename}})
	for number, last := uint32(0), false; !last; number++ {
		packet := e2e.Await(u.User, func(m *msg.SendXferPacket) bool { return m.XferID.Packet&^lastPacket == number })
		file, last = append(file, packet.DataPacket.Data...), packet.XferID.Packet&lastPacket != 0
		u.Send(&msg.ConfirmXferPacket{XferID: msg.ConfirmXferPacketXferID{ID: 7, Packet: number}})
	}
	return file[4:]
}

func (u surveyor) upload(file []byte) {
	id := e2e.Ask(u.User, order("terrain", "upload filename", "new.raw"), func(m *msg.RequestXfer) bool { return m.XferID.Filename == "new.raw" }).XferID.ID
	chunks := slices.Collect(slices.Chunk(append(binary.LittleEndian.AppendUint32(nil, uint32(len(file))), file...), 1000))
	for i, chunk := range chunks {
		packet := &msg.SendXferPacket{XferID: msg.SendXferPacketXferID{ID: id, Packet: uint32(i)}, DataPacket: msg.SendXferPacketDataPacket{Data: chunk}}
		if i == len(chunks)-1 {
			packet.XferID.Packet |= lastPacket
		}
		e2e.Ask[*msg.ConfirmXferPacket](u.User, packet, nil)
	}
}

func TestTheOwnerDownloadsAndUploadsRAW(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, owner surveyor) {
		meg := join(g, "Meg Maple", 120, 128)
		owner.enrol(appoint, meg.ID)
		meg.order("terrain", "download filename", "terrain.raw")
		meg.Alerted("Only this estate's owner may")

		file := owner.download()
		sample := file[((255-128)*256+130)*13:]
		verify.Equal(t, "the height in the file", int(sample[0])*int(sample[1]), meadow*128)
		sample[0], sample[1] = 40, 128
		owner.upload(file[:5000])
		owner.Alerted("not Linden RAW")
		owner.upload(file)
		owner.Alerted("terrain is loaded")
		verify.Equal(t, "the heights", [2]float32{groundAt(g, 130), groundAt(g, 131)}, [2]float32{40, meadow})

		sample[0] = 50
		owner.upload(file)
		owner.Alerted("has the old ground")
		kept, _ := filepath.Glob(filepath.Join(g.Dir, "replaced", "*.oar"))
		newest, err := os.ReadFile(slices.Max(kept))
		owner.Must(err)
		_, err = archive.Service{DB: g.Server.Grid.DB, Dir: g.Dir}.LoadOAR(t.Context(), bytes.NewReader(newest), g.Home, archive.LoadOptions{Merge: true, MergeTerrain: true})
		owner.Must(err)
		verify.Equal(t, "the height that was kept", groundAt(g, 130), 40)
	})
}

func level(t *testing.T, g *e2e.Grid, height float32) {
	patches, err := heightmap.Map{Side: 2, Heights: []float32{height, height, height, height}}.Fit(256).Patches(256)
	if err == nil {
		err = g.Server.Grid.Estates.LoadTerrain(t.Context(), g.Home, patches)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestGroundThatACommandLoadsReachesThoseWhoAreThere(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, owner surveyor) {
		settle()
		viewer.Take[*msg.LayerData](owner.Viewer)
		level(t, g, 60)
		e2e.Await[*msg.LayerData](owner.User, nil)
		owner.Eventually("the avatar is on the new ground", func() bool { return owner.Self().Position[2] > 60 })
	})
}
