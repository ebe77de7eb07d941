// Package land tests parcels, estates, terrain and the map as viewers use them.
package land

import (
	"fmt"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
)

// The numbers here are the viewer's, and are not taken from the server's code.
const (
	selection, banLines = -10000, -30000

	mayFly, forSale, mayTerraform, mayBuild, listedOnly = 1 << 0, 1 << 2, 1 << 4, 1 << 6, 1 << 9
	accessList, banList                                 = 1, 2
	allow, ban, unban, appoint                          = 1 << 2, 1 << 6, 1 << 7, 1 << 8
)

// A surveyor is a user with the viewer's land windows.
type surveyor struct{ *e2e.User }

// onGrid runs a test on a fake clock, with the owner of Home standing at its centre.
func onGrid(t *testing.T, test func(t *testing.T, g *e2e.Grid, owner surveyor)) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) { test(t, g, surveyor{g.Login(g.Admin)}) })
}

func join(g *e2e.Grid, name string, x, y int) surveyor {
	return surveyor{g.Join(name, e2e.At(fmt.Sprintf("Home&%d&%d&0", x, y)))}
}

// settle lets all that is under way finish.
func settle() { time.Sleep(3 * time.Second) }

func (u surveyor) standsAt(x, y float32) {
	u.T.Helper()
	u.Eventually(fmt.Sprint("it stands at ", x, y), func() bool { return u.Self().Position.Vec2().Sub(mgl32.Vec2{x, y}).Len() < 1 })
}

func (u surveyor) teleport(x, y float32) error {
	return u.Teleport(u.Ctx(), u.Region().Handle, mgl32.Vec3{x, y, 0})
}

func isSelection(m *msg.ParcelProperties) bool { return m.ParcelData.SequenceID == selection }

func (u surveyor) parcelAt(x, y float32) *msg.ParcelProperties {
	u.T.Helper()
	settle()
	return e2e.Ask(u.User, &msg.ParcelPropertiesRequest{ParcelData: msg.ParcelPropertiesRequestParcelData{
		SequenceID: selection, West: x, South: y, East: x + 4, North: y + 4, SnapSelection: true,
	}}, isSelection)
}

// isOn waits to be told that the avatar is on a parcel.
func (u surveyor) isOn(name string) {
	u.T.Helper()
	e2e.Await(u.User, func(m *msg.ParcelProperties) bool { return m.ParcelData.SequenceID == 0 && m.ParcelData.Name == name })
}

// garden divides off the square from 136,112 to 168,144, and gives it options.
func (u surveyor) garden(options llsd.Map) int32 {
	u.T.Helper()
	id := e2e.Ask(u.User, &msg.ParcelDivide{ParcelData: msg.ParcelDivideParcelData{West: 136, South: 112, East: 168, North: 144}}, isSelection).ParcelData.LocalID
	u.set(id, options)
	return id
}

func (u surveyor) set(parcel int32, options llsd.Map) {
	u.T.Helper()
	request := llsd.Map{"local_id": llsd.Integer(parcel), "name": llsd.String("Garden"), "landing_type": llsd.Integer(2), "parcel_flags": llsd.U32(mayFly)}
	for key, value := range options {
		request[key] = value
	}
	_, err := u.Post(u.Ctx(), "ParcelPropertiesUpdate", request)
	u.Must(err)
}

func flags(bits uint32) llsd.Map { return llsd.Map{"parcel_flags": llsd.U32(bits)} }

// setList sends a list in sections, with a pause between them.
func (u surveyor) setList(parcel int32, which uint32, ids ...uuid.UUID) {
	const perSection = 48
	data := msg.ParcelAccessListUpdateData{Flags: which, LocalID: parcel, TransactionID: uuid.New(), Sections: int32(len(ids)+perSection-1) / perSection}
	for ; data.SequenceID == 0 || len(ids) > 0; ids = ids[min(len(ids), perSection):] {
		data.SequenceID++
		m := &msg.ParcelAccessListUpdate{Data: data}
		for _, id := range ids[:min(len(ids), perSection)] {
			m.List = append(m.List, msg.ParcelAccessListUpdateList{ID: id})
		}
		u.Send(m)
		settle()
	}
}

func order(method string, words ...string) *msg.EstateOwnerMessage {
	m := &msg.EstateOwnerMessage{MethodData: msg.EstateOwnerMessageMethodData{Method: method, Invoice: uuid.New()}}
	for _, word := range words {
		m.ParamList = append(m.ParamList, msg.EstateOwnerMessageParamList{Parameter: msg.TextBytes(word)})
	}
	return m
}

func (u surveyor) order(method string, words ...string) {
	u.Send(order(method, words...))
	settle()
}

func (u surveyor) enrol(change int, id uuid.UUID) {
	u.order("estateaccessdelta", u.ID.String(), fmt.Sprint(change), id.String())
}

// groundAt measures on the line that runs east through the centre.
func groundAt(g *e2e.Grid, x int) (height float32) {
	settle()
	g.InRegion(g.Home, func(tx *region.Tx) error {
		height = tx.Terrain().At(x, 128)
		return nil
	})
	return height
}
