// Package scripts_test tries scripts as people do: from viewers.
package scripts_test

import (
	"context"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/asset/format"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/inventory/inventorytest"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

const chest = 1 // an attachment point

// A scripter does what a person does with Firestorm, on any grid.
type scripter struct{ *e2e.User }

func admin(g *e2e.Grid, edits ...func(*viewer.Options)) scripter {
	return scripter{g.Login(g.Admin, edits...)}
}

func source(t testing.TB, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func own(t testing.TB, name string) string { return source(t, "testdata", name+".lsl") }

// An item is one in the user's inventory.
type item struct {
	id, assetID uuid.UUID
	kind        asset.Type
	name        string
}

func (u scripter) create(name string, kind asset.Type, capability string, data []byte) item {
	u.T.Helper()
	id, assetID, err := u.Write(u.Ctx(), name, int8(kind), capability, data)
	u.Must(err)
	return item{id, assetID, kind, name}
}

func (u scripter) script(name, text string) item {
	u.T.Helper()
	return u.create(name, asset.Script, "UpdateScriptAgent", []byte(text))
}

func (u scripter) notecard(name, text string) item {
	u.T.Helper()
	return u.create(name, asset.Notecard, "UpdateNotecardAgentInventory", format.Notecard{Text: text}.Bytes())
}

// restricted adds a notecard of another's making, over which the user lacks some rights.
func (u scripter) restricted(g *e2e.Grid, name string, lacking permission.Mask) item {
	set := permission.New(uuid.New())
	set.Next = permission.Full &^ lacking
	owner := inventorytest.Owner{ID: u.ID, T: u.T, DB: g.Grid.Grid.DB}
	added := owner.Add(asset.Notecard, []byte("x"), func(i *inventory.Item) { i.Name, i.Permissions = name, set.PassedTo(u.ID) })
	return item{added.ID, added.AssetID, asset.Notecard, name}
}

// animation uploads one that holds the pelvis still for a second.
func (u scripter) animation(name string) item {
	u.T.Helper()
	var data []byte
	for _, field := range []any{
		[2]uint16{1, 0}, int32(4), float32(1), uint8(0), [2]float32{0, 1}, int32(1), [2]float32{0.3, 0.3}, uint32(1),
		uint32(1), []byte("mPelvis\x00"), int32(4), int32(1), [4]uint16{0, 0x7fff, 0x7fff, 0x7fff}, int32(0), int32(0),
	} {
		data, _ = binary.Append(data, binary.LittleEndian, field) // each has a fixed size
	}
	reply, err := u.Upload(u.Ctx(), "NewFileAgentInventory", llsd.Map{
		"asset_type": llsd.String("animatn"), "inventory_type": llsd.String("animation"), "name": llsd.String(name),
		"next_owner_mask": llsd.Integer(permission.Full),
	}, data)
	u.Must(err)
	return item{reply.UUID("new_inventory_item"), reply.UUID("new_asset"), asset.Animation, name}
}

func (u scripter) beside() mgl32.Vec3 { return u.Self().Position.Add(mgl32.Vec3{2, 0, 0}) }

// make builds a cube, and drops the items into it in turn.
func (u scripter) make(items ...item) viewer.Object {
	u.T.Helper()
	cube := u.Build(u.beside())
	u.drop(cube, items...)
	return cube
}

func (u scripter) drop(o viewer.Object, items ...item) {
	for _, i := range items {
		if i.kind == asset.Script {
			u.DropScript(o, i.id, i.name)
			continue
		}
		u.Send(&msg.UpdateTaskInventory{
			UpdateData:    msg.UpdateTaskInventoryUpdateData{LocalID: o.ID},
			InventoryData: msg.UpdateTaskInventoryInventoryData{ItemID: i.id, OwnerID: u.ID, Type: int8(i.kind), Name: i.name},
		})
	}
}

// run makes a cube with one script, and waits until that has started.
func (u scripter) run(text string, items ...item) viewer.Object {
	u.T.Helper()
	const scripted = 0x40
	cube := u.make(append(items, u.script("Script "+uuid.NewString()[:8], text))...)
	return u.Sees(cube.FullID, func(o viewer.Object) bool { return o.UpdateFlags&scripted != 0 })
}

func (u scripter) take(o viewer.Object) item {
	u.T.Helper()
	taken, err := u.TakeObject(e2e.Context(u.T), o)
	u.Must(err)
	return item{id: taken.ItemID, kind: asset.Object, name: taken.Name}
}

// touch waits until the viewer would offer that.
func (u scripter) touch(o viewer.Object) {
	u.T.Helper()
	const touchable = 0x80
	o = u.Sees(o.FullID, func(o viewer.Object) bool { return o.UpdateFlags&touchable != 0 })
	u.Touch(o)
}

// press waits for a dialog with a button, and presses that.
func (u scripter) press(label string) {
	u.T.Helper()
	d := e2e.Await(u.User, func(m *msg.ScriptDialog) bool {
		return slices.Contains(m.Buttons, msg.ScriptDialogButtons{ButtonLabel: label})
	})
	u.Send(&msg.ScriptDialogReply{Data: msg.ScriptDialogReplyData{ObjectID: d.Data.ObjectID, ChatChannel: d.Data.ChatChannel, ButtonLabel: label}})
}

// answer waits for a question, and gives those permissions.
func (u scripter) answer(permissions int32) msg.ScriptQuestionData {
	u.T.Helper()
	q := e2e.Await[*msg.ScriptQuestion](u.User, nil).Data
	u.Send(&msg.ScriptAnswerYes{Data: msg.ScriptAnswerYesData{TaskID: q.TaskID, ItemID: q.ItemID, Questions: permissions}})
	return q
}

// hearsOf waits for a line that holds the words, and returns what follows them.
func (u scripter) hearsOf(words string) string {
	u.T.Helper()
	line := e2e.Await(u.User, func(m *msg.ChatFromSimulator) bool { return strings.Contains(m.ChatData.Message, words) })
	_, rest, _ := strings.Cut(line.ChatData.Message, words)
	return rest
}

// asks repeats a command on channel 5 until a script that may still be starting replies.
func (u scripter) asks(command, reply string) string {
	u.T.Helper()
	for range 20 {
		u.Chat(viewer.Normal, 5, command)
		ctx, cancel := context.WithTimeout(u.Ctx(), 2*time.Second)
		line, err := viewer.Await(ctx, u.Viewer, func(m *msg.ChatFromSimulator) bool { return strings.HasPrefix(m.ChatData.Message, reply) })
		if cancel(); err == nil {
			return strings.TrimPrefix(line.ChatData.Message, reply)
		}
	}
	u.T.Fatalf("nothing replies to %q", command)
	return ""
}

func (u scripter) sit(o viewer.Object) {
	u.T.Helper()
	u.Send(&msg.AgentRequestSit{TargetObject: msg.AgentRequestSitTargetObject{TargetID: o.FullID}})
	u.Sees(u.ID, func(self viewer.Object) bool { return self.ParentID != 0 })
}

func (u scripter) seesPlaying(who, animation uuid.UUID, playing bool) {
	u.T.Helper()
	u.Sees(who, func(o viewer.Object) bool { return slices.Contains(o.Animations, animation) == playing })
}

// visit logs in to a grid whose breaches of a viewer's rules are not ours.
func visit(t testing.TB, options viewer.Options) scripter {
	t.Helper()
	return scripter{e2e.Lenient(t, options)}
}
