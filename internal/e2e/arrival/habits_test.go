package arrival

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

// Firestorm holds back every teleport from a change of rating until the server has repeated it.
func TestPreferencesAreConfirmedOrRefusedAloud(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		ann := g.Join("Ann Ash")
		reply, err := ann.Post(ann.Ctx(), "UpdateAgentInformation", llsd.Map{"access_prefs": llsd.Map{"max": llsd.String("PG")}})
		if err != nil || reply.Map("access_prefs").Text("max") != "PG" {
			t.Errorf("the rating is answered with %v, %v", reply, err)
		}
		for public, want := range map[llsd.Boolean]string{true: "de", false: ""} {
			_, err = ann.Post(ann.Ctx(), "UpdateAgentLanguage", llsd.Map{"language": llsd.String("de"), "language_is_public": public})
			ann.Must(err)
			g.InRegion(g.Home, func(tx *region.Tx) error {
				if got := tx.Avatar(ann.ID).Language; got != want {
					t.Errorf("scripts are told the language %q, want %q", got, want)
				}
				return nil
			})
		}
		if reply, err = ann.Post(ann.Ctx(), "SendPostcard", llsd.Map{}); !strings.Contains(reply.Text("message"), "no email") {
			t.Errorf("a postcard is answered with %v, %v", reply, err)
		}
		e2e.Ask[*msg.AlertMessage](ann, &msg.UpdateUserInfo{UserData: msg.UpdateUserInfoUserData{IMViaEMail: true}}, nil)
	})
}

func TestGoHereWalksUntilAKeyIsPressed(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		ann := g.Join("Ann Ash", e2e.At("Home&128&128&0"))
		west, south := g.Home.Handle().Metres()
		goTo := func(x, y float32) mgl32.Vec2 {
			m := &msg.GenericMessage{MethodData: msg.GenericMessageMethodData{Method: "autopilot"}}
			var meant mgl32.Vec2
			for axis, corner := range []float64{float64(west), float64(south)} {
				text := fmt.Sprintf("%.6g", corner+float64(mgl32.Vec2{x, y}[axis]))
				var rounded float64
				_, _ = fmt.Sscan(text, &rounded)
				meant[axis], m.ParamList = float32(rounded-corner), append(m.ParamList, msg.GenericMessageParamList{Parameter: msg.TextBytes(text)})
			}
			ann.Send(m)
			return meant
		}
		restsNear := func(what string, at mgl32.Vec2, within float32) {
			time.Sleep(20 * time.Second)
			if got := ann.Self().Position.Vec2(); got.Sub(at).Len() > within {
				t.Errorf("%s, the avatar is at %v, want %v", what, got, at)
			}
		}
		goTo(128, 128)
		restsNear("sent to where it stands", mgl32.Vec2{128, 128}, 0.1)
		goal := goTo(108, 148)
		restsNear("sent away", goal, 1)
		goTo(150, 100)
		time.Sleep(time.Second)
		ann.Hold(viewer.Forward)
		time.Sleep(200 * time.Millisecond)
		ann.Hold(0)
		restsNear("after a key", goal, 6)
	})
}

func TestTheCameraIsKeptOnThisSideOfAWall(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		ann := g.Join("Ann Ash")
		e2e.Await[*msg.CameraConstraint](ann, nil)
		time.Sleep(3 * time.Second)
		at := ann.Self().Position
		wall := prim.NewObject(g.Admin.ID, prim.Box, at.Sub(mgl32.Vec3{2.25}))
		wall.Root().Scale = mgl32.Vec3{0.5, 10, 10}
		g.InRegion(g.Home, func(tx *region.Tx) error { return tx.Rez(wall) })
		ann.Trail(mgl32.Vec3{-3, 0, 1})
		if plane := e2e.Await[*msg.CameraConstraint](ann, nil).CameraCollidePlane.Plane; plane.Sub(mgl32.Vec4{1, 0, 0, at[0] - 2}).Len() > 0.01 {
			t.Errorf("the wall is %v", plane)
		}
		ann.Trail(mgl32.Vec3{3, 0, 1})
		if plane := e2e.Await[*msg.CameraConstraint](ann, nil).CameraCollidePlane.Plane; plane != (mgl32.Vec4{}) {
			t.Errorf("in the open, the wall is %v", plane)
		}
	})
}

func TestChatOnANegativeChannelIsHeard(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		ann, heard := g.Join("Ann Ash"), make(chan region.Chat, 1)
		g.InRegion(g.Home, func(tx *region.Tx) error {
			tx.Events().Chat.Listen(func(_ *region.Tx, chat region.Chat) { heard <- chat })
			return nil
		})
		ann.Chat(viewer.Normal, -5, "open")
		select {
		case chat := <-heard:
			if chat.Channel != -5 || chat.Text != "open" || chat.Source != ann.ID || chat.Kind != region.Say {
				t.Errorf("the region hears %+v", chat)
			}
		case <-time.After(time.Minute):
			t.Error("the region hears nothing")
		}
	})
}

func TestATouchAcrossTheBorderIsRefusedAloud(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		east := g.AddRegion("East", 1, 0, 256)
		ann, bell := g.Join("Ann Ash", e2e.At("Home&250&128&30")), prim.NewObject(g.Admin.ID, prim.Box, mgl32.Vec3{2, 128, 30})
		ann.Eventually("the neighbour shows", func() bool { return len(ann.Regions()) == 2 })
		g.InRegion(east, func(tx *region.Tx) error {
			defer func() { bell.Root().Handles = prim.HandlesTouch }()
			return tx.Rez(bell)
		})
		id := ann.Sees(bell.ID(), nil).ID
		for _, r := range ann.Regions() {
			r.Send(&msg.ObjectGrab{ObjectData: msg.ObjectGrabObjectData{LocalID: id}})
		}
		e2e.Await(ann, func(m *msg.AlertMessage) bool { return strings.Contains(m.AlertData.Message, "another region") })
	})
}
