package hypergrid_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/server/servertest"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

func TestLoggingInStraightToAnotherGridAndOutAgain(t *testing.T) {
	t.Parallel()
	home, away := sandbox(t), sandbox(t)
	account := home.AddUser("Ann Ash")
	ann, local := traveller{home.Login(account)}, join(away, "Lou Local")
	k := ann.pack(ann)
	ann.Must(ann.Logout(ann.Ctx()))

	ann = traveller{home.Login(account, e2e.At(e2e.AddressOf(away)+"&100&110&30"))}
	verify.Equal(t, "the position", ann.Self().Position.Vec2(), mgl32.Vec2{100, 110})
	ann.showsOff(k, local, home.URL)
	ann.dress()
	made := ann.craft(ann.upload(uuid.Nil), uuid.Nil)
	ann.Must(ann.Logout(ann.Ctx()))
	local.Eventually("her home is told", func() bool { return visitsOf(t, home) == 0 })

	ann = traveller{home.Login(account, e2e.At(e2e.HostOf(home.URL)+":Home&50&60&30"))}
	verify.Equal(t, "the position", ann.Self().Position.Vec2(), mgl32.Vec2{50, 60})
	ann.Rez(made.item, ann.beside())
	ann.findsPicture(made.picture, uuid.Nil)

	ann = traveller{home.Login(account, e2e.At("Nowhere@"+e2e.HostOf(away.URL)))}
	verify.Equal(t, "the region after a failure", ann.Region().Handle, uint64(home.Home.Handle()))
	contains(t, "the login's message", errors.New(ann.Login.Message), e2e.HostOf(away.URL)+" did not find the region")
}

func TestATravellerComesHomeToAGridThatHasRestarted(t *testing.T) {
	t.Parallel()
	home, away := e2e.Start(t, servertest.FixedAddress(t)), e2e.Start(t)
	ann := join(home, "Ann Ash")
	ann.GoTo(e2e.AddressOf(away))
	ann.Linger()
	home.Restart()
	ann.GoHome()
	verify.Equal(t, "her name", ann.shownName(), "Ann Ash")
}

func TestAGridWithNoRegionsProvidesIdentities(t *testing.T) {
	t.Parallel()
	world, other := sandbox(t), e2e.Start(t)
	provider := e2e.Start(t, func(c *config.Config) { c.StartAbroad = e2e.AddressOf(world) })
	if err := provider.Grid.Grid.Atlas.Remove(t.Context(), provider.Home.ID); err != nil {
		t.Fatal(err)
	}
	ann := join(provider, "Ann Ash")
	verify.Equal(t, "where she starts", ann.Region().Handle, uint64(world.Home.Handle()))
	verify.Equal(t, "her name", ann.shownName(), "Ann.Ash @"+e2e.HostOf(provider.URL))
	ann.dress()
	contains(t, "going home", ann.Travel(ann.Ctx(), &msg.TeleportLandmarkRequest{}), "where your home is")
	ann.GoTo(e2e.AddressOf(other))

	options := provider.Options(provider.AddUser("Bob Birch"))
	world.Stop()
	_, err := viewer.Login(e2e.Context(t), options)
	contains(t, "a login while that grid is down", err, "cannot be reached")
}

func TestRulesChangeWithoutARestart(t *testing.T) {
	t.Parallel()
	home, away := e2e.Start(t), e2e.Start(t)
	garden := away.AddRegion("Garden", 4, 4, 256)
	ann, bob, grid := join(home, "Ann Ash"), join(home, "Bob Birch"), e2e.HostOf(home.URL)
	rule := func(allow bool, typed string, region uuid.UUID) {
		who, err := hypergrid.ParseWho(typed)
		ann.Must(errors.Join(err, hypergrid.Rules{DB: away.Grid.Grid.DB}.Set(t.Context(), hypergrid.Rule{Who: who, Region: region, Allow: allow})))
	}
	rule(false, "everyone", uuid.Nil)
	contains(t, "everyone", ann.TryGoTo(e2e.AddressOf(away)), e2e.HostOf(away.URL)+" did not let you in", "rules")
	untouched(t, away)

	rule(true, "HTTP://"+grid+"/", uuid.Nil)
	rule(false, "bob birch@"+grid, uuid.Nil)
	rule(false, strings.Split(grid, ":")[0], garden.ID)
	contains(t, "one person", bob.TryGoTo(e2e.AddressOf(away)), "rules")
	contains(t, "one region, from abroad", ann.TryGoTo(e2e.HostOf(away.URL)+":Garden"), "rules")
	ann.GoTo(e2e.AddressOf(away))
	contains(t, "one region, from within", ann.TryGoTo("Garden"), "rules")
	rule(true, ann.ID.String()+"@"+grid, garden.ID)
	ann.GoTo("Garden")

	rule(false, ann.ID.String()+"@"+grid, garden.ID)
	contains(t, "someone who is there", ann.Until(ann.Ctx(), func() bool { return false }), "kicked", "rules")
}
