package faults_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/region"
)

func TestAServerThatIsToldToStopWaitsUntilItCanSave(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t)
	ann := g.Login(g.Admin)
	var mended atomic.Bool
	g.InRegion(g.Home, func(tx *region.Tx) error {
		tx.Keep(func(*region.Tx) region.Write { // a region's later writes wait for one that fails
			return func(context.Context) error {
				if mended.Load() {
					return nil
				}
				return errors.New("no room")
			}
		})
		return nil
	})
	ann.Alerted("cannot be saved")
	cube := ann.Build(site)

	signalled, signal := context.WithCancel(t.Context())
	signal()
	running, stopped := g.Server, make(chan error, 1)
	go func() { stopped <- running.Run(signalled) }()
	e2e.Eventually(t, "the operator is told", func() bool { return g.DoctorSays("will stop once") })
	g.Server = nil
	mended.Store(true)
	verify.OK(t, errors.Join(<-stopped, running.Grid.Close()))

	g.Restart()
	seesOnly(g.Login(g.Admin), cube.FullID)
}
