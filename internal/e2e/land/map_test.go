package land

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/jpeg2000"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/lludp/msg"
)

func (u surveyor) search(text string) (names string) {
	request := &msg.MapNameRequest{AgentData: msg.MapNameRequestAgentData{Flags: 2}, NameData: msg.MapNameRequestNameData{Name: text}}
	blocks := e2e.Ask[*msg.MapBlockReply](u.User, request, nil).Data
	for _, b := range blocks[:len(blocks)-1] {
		names += b.Name + ";"
	}
	if end := blocks[len(blocks)-1]; end.Access != 255 || end.X != 0 {
		u.T.Errorf("the search ends with %+v", end)
	}
	return names
}

func (u surveyor) blocks(flags, west, south, east, north uint32) *msg.MapBlockReply {
	return e2e.Ask[*msg.MapBlockReply](u.User, &msg.MapBlockRequest{
		AgentData:    msg.MapBlockRequestAgentData{Flags: flags},
		PositionData: msg.MapBlockRequestPositionData{MinX: uint16(west), MinY: uint16(south), MaxX: uint16(east), MaxY: uint16(north)},
	}, nil)
}

func TestRegionsAreFoundByNameAndByPlace(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, owner surveyor) {
		big := g.AddRegion("Far from Home", 10, 0, 512)
		g.AddRegion("Homestead", 20, 0, 256)
		own := strings.TrimPrefix(g.URL, "http://")
		for text, want := range map[string]string{
			"home": "Home;Homestead;Far from Home;", " FAR  from ": "Far from Home;", "%": "",
			own + ":homes": own + ":Homestead;", g.URL + "/ far": g.URL + "/ Far from Home;", own: own + ":Home;",
		} {
			verify.Equal(t, "the answer to "+text, owner.search(text), want)
		}

		inside := owner.blocks(2, big.X+1, big.Y+1, big.X+4, big.Y+4)
		verify.Equal(t, "the block", inside.Data[0], msg.MapBlockReplyData{X: uint16(big.X), Y: uint16(big.Y), Name: big.Name, Access: 13})
		verify.Equal(t, "its size", inside.Size[0].SizeX, 512)
		sea := owner.blocks(0x10002, 7, 77, 7, 77)
		verify.Equal(t, "the sea", sea.Data[0], msg.MapBlockReplyData{X: 7, Y: 77, Access: 255})
		verify.Equal(t, "its layer", sea.AgentData.Flags, 2)
		located := e2e.Ask[*msg.RegionIDAndHandleReply](owner.User, &msg.RegionHandleRequest{RequestBlock: msg.RegionHandleRequestRequestBlock{RegionID: big.ID}}, nil)
		verify.Equal(t, "the handle", located.ReplyBlock.RegionHandle, uint64(big.Handle()))

		join(g, "Ann Ash", 100, 140)
		dots := e2e.Ask[*msg.MapItemReply](owner.User, &msg.MapItemRequest{RequestData: msg.MapItemRequestRequestData{ItemType: 6, RegionHandle: uint64(g.Home.Handle())}}, nil).Data
		verify.Equal(t, "the dot", [4]uint32{dots[0].X % 256, dots[0].Y % 256, uint32(dots[0].Extra), uint32(dots[1].Extra)}, [4]uint32{100, 140, 1, 0})
	})
}

func (u surveyor) picture(url string) image.Image {
	u.T.Helper()
	response, err := u.Do(u.Ctx(), http.MethodGet, url, nil, nil)
	u.Must(err)
	picture, err := jpeg.Decode(bytes.NewReader(response.Body))
	u.Must(err)
	return picture
}

// seen names the colour at a point.
func seen(picture image.Image, x, y int) string {
	switch c := color.RGBAModel.Convert(picture.At(x, y)).(color.RGBA); {
	case c.B > c.G && c.G > c.R:
		return "sea"
	case c.G > c.R && c.G > c.B:
		return "grass"
	case c.R > c.G && c.G > c.B:
		return "wood"
	default:
		return fmt.Sprint(c)
	}
}

func TestTilesShowTheGroundAndWhatIsBuiltAtEveryZoom(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, owner surveyor) {
		tile := func(zoom int) (picture image.Image, left, top, cell int) {
			side := uint32(1) << (zoom - 1)
			x, y, cell := g.Home.X%side, g.Home.Y%side, 256/int(side)
			return owner.picture(fmt.Sprintf("%s/map-%d-%d-%d-objects.jpg", g.URL, zoom, g.Home.X-x, g.Home.Y-y)), int(x) * cell, int(side-1-y) * cell, cell
		}
		island, _, _, _ := tile(1)
		verify.Equal(t, "the island", [2]string{seen(island, 128, 128), seen(island, 2, 2)}, [2]string{"grass", "sea"})

		deck := owner.Build(mgl32.Vec3{140, 160, 40})
		size, _ := binary.Append(nil, binary.LittleEndian, mgl32.Vec3{30, 10, 1})
		owner.Send(&msg.MultipleObjectUpdate{ObjectData: []msg.MultipleObjectUpdateObjectData{{ObjectLocalID: deck.ID, Type: 4, Data: size}}})
		time.Sleep(15 * time.Second)
		built := owner.picture(fmt.Sprintf("%s/map-region-%s.jpg", g.URL, g.Home.ID))
		verify.Equal(t, "the deck and south of it", [2]string{seen(built, 150, 255-160), seen(built, 140, 255-145)}, [2]string{"wood", "grass"})

		level(t, g, meadow)
		time.Sleep(15 * time.Second)
		for zoom := 1; zoom <= 8; zoom++ {
			picture, left, top, cell := tile(zoom)
			_, green, _, _ := picture.At(left+cell/2, top+cell/2).RGBA()
			if beyond := seen(picture, (left+128)%256, top); green>>8 < 0x58 || zoom > 1 && beyond != "sea" {
				t.Errorf("zoom %d has %v on Home, and %s beyond", zoom, picture.At(left+cell/2, top+cell/2), beyond)
			}
		}
		for _, path := range []string{"map-1-7-77-objects.jpg", "map-9-0-0-objects.jpg", "map-0-0-0-objects.jpg", "map-region-" + uuid.NewString() + ".jpg", "other"} {
			if response, _ := owner.Do(owner.Ctx(), http.MethodGet, g.URL+"/"+path, nil, nil); response.Status != http.StatusNotFound {
				t.Errorf("%s: status %d", path, response.Status)
			}
		}
	})
}

func TestClientsWithoutTilesGetATexture(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, owner surveyor) {
		stream, err := owner.Asset(owner.Ctx(), "texture", owner.blocks(0, g.Home.X, g.Home.Y, g.Home.X, g.Home.Y).Data[0].MapImageID)
		owner.Must(err)
		thumbnail, err := jpeg2000.Thumbnail(stream)
		owner.Must(err)
		verify.Equal(t, "the island", [2]string{seen(thumbnail, 4, 4), seen(thumbnail, 0, 0)}, [2]string{"grass", "sea"})
	})
}

func TestOnlyThoseWhoAreLoggedInSeeAPrivateEstate(t *testing.T) {
	onGrid(t, func(t *testing.T, g *e2e.Grid, owner surveyor) {
		ann := join(g, "Ann Ash", 100, 140)
		owner.order("estatechangeinfo", "", "0")
		ann.isKicked("private")
		time.Sleep(15 * time.Second)
		for address, corner := range map[string]string{
			owner.Login.MapServerURL: "sea", g.URL + "/": "grass", ann.Login.MapServerURL: "grass", fmt.Sprintf("%s/map/%s/guess/", g.URL, owner.ID): "grass",
		} {
			for _, name := range []string{fmt.Sprintf("map-1-%d-%d-objects.jpg", g.Home.X, g.Home.Y), fmt.Sprintf("map-region-%s.jpg", g.Home.ID)} {
				verify.Equal(t, "the corner of "+address+name, seen(owner.picture(address+name), 2, 2), corner) // a blank is green all over
			}
		}
	})
}
