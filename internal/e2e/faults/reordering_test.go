package faults_test

import (
	"testing"
	"time"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/memnet"
)

func TestAnAvatarWhoseLeavingOvertakesItsComingIsNoGhost(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		line := memnet.NewLink(1)
		bob := g.Join("Bob Birch", func(o *viewer.Options) { o.Wrap = line.Wrap })
		time.Sleep(5 * time.Second)
		line.SetConditions(memnet.Conditions{Delay: 900 * time.Millisecond})
		ann := g.Join("Ann Ash")
		time.Sleep(50 * time.Millisecond)
		line.SetConditions(memnet.Conditions{})
		ann.Must(ann.Logout(ann.Ctx()))
		bob.Sees(ann.ID, nil)
		bob.Loses(ann.ID)
	})
}
