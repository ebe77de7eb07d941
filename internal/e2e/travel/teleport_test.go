package travel_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region/session"
)

func TestTeleportsByMapAndHomeAreRemembered(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t)
	big, account := g.AddRegion("Big", 10, 10, 512), g.AddUser("Ann Ash")
	ann := g.Login(account)
	teleport(ann, g.Home, meadow)
	standsIn(ann, g.Home, 100, 110)

	// The map names the cell that was clicked, here the north-eastern one of four.
	ann.Must(ann.Teleport(ann.Ctx(), uint64(atlas.Cell{X: big.X + 1, Y: big.Y + 1}.Handle()), meadow))
	standsIn(ann, big, 356, 366)
	seesRegions(ann, "Big")
	home, err := ann.Post(ann.Ctx(), "HomeLocation", llsd.Map{})
	ann.Must(err)
	if at := home.Map("HomeLocation").Map("LocationPos"); home.Text("success") != "true" || at.Real("X") != 356 || at.Real("Y") != 366 {
		t.Errorf("the viewer is told that its home is %v", home)
	}
	e2e.Await(ann, func(m *msg.AlertMessage) bool { return m.AlertData.Message == "Home position set." })

	teleport(ann, g.Home, mgl32.Vec3{60, 70, 0})
	ann.Must(ann.Travel(ann.Ctx(), &msg.TeleportLandmarkRequest{}))
	standsIn(ann, big, 356, 366)
	teleport(ann, g.Home, mgl32.Vec3{60, 70, 0})
	ann.Must(ann.Logout(ann.Ctx()))

	g.Restart()
	standsIn(g.Login(account), g.Home, 60, 70)
	standsIn(g.Login(account, func(o *viewer.Options) { o.Start = "home" }), big, 356, 366)
}

func TestAFailedTeleportSaysWhyAndLeavesTheAvatarFree(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		ann := g.Join("Ann Ash")
		for cause, request := range map[string]msg.Message{
			"no region": &msg.TeleportLocationRequest{Info: msg.TeleportLocationRequestInfo{RegionHandle: 1 << 40}},
			"landmark":  &msg.TeleportLandmarkRequest{Info: msg.TeleportLandmarkRequestInfo{LandmarkID: uuid.New()}},
		} {
			err := ann.Travel(ann.Ctx(), request)
			if reason, _ := errors.AsType[viewer.TeleportError](err); !strings.Contains(string(reason), cause) {
				t.Errorf("got %v, want a failure that says %q", err, cause)
			}
		}
		ann.Must(ann.WalkTo(ann.Ctx(), 140, 128))
	})
}

func TestATeleportCanBeCancelled(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		ann := g.Join("Ann Ash")
		g.Host.Teleport(ann.ID, session.ViaLocation, func(context.Context, agent.Session) (travel.Goal, error) {
			return travel.Goal{Name: "Slow", Abroad: destinationFunc(neverReady)}, nil
		})
		e2e.Await[*msg.TeleportStart](ann, nil)
		time.Sleep(time.Second)
		if reason := e2e.Ask[*msg.TeleportFailed](ann, &msg.TeleportCancel{}, nil).Info.Reason; !strings.Contains(reason, "cancelled") {
			t.Error(reason)
		}
		ann.Must(ann.WalkTo(ann.Ctx(), 140, 128))
		if in := holders(t, g, ann, g.Home); !slices.Equal(in, []string{"Home"}) {
			t.Errorf("the avatar is in %q", in)
		}
	})
}

type destinationFunc func(context.Context, travel.Arrival) (travel.Ticket, error)

func (f destinationFunc) Expect(ctx context.Context, arrival travel.Arrival) (travel.Ticket, error) {
	return f(ctx, arrival)
}

func neverReady(ctx context.Context, _ travel.Arrival) (travel.Ticket, error) {
	<-ctx.Done()
	return travel.Ticket{}, ctx.Err()
}
