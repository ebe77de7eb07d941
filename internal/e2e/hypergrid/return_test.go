package hypergrid_test

import (
	"net/http"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/lludp/msg"
)

// loseFarewells drops the first few that one region sends, and counts them all.
func loseFarewells(g *e2e.Grid, of *viewer.Region, lost int32) *atomic.Int32 {
	sent := new(atomic.Int32)
	g.Network.SetFilter(func(from, _ netip.AddrPort, datagram []byte) bool {
		var p lludp.Packet
		return from == of.Addr && p.Parse(datagram) == nil && p.ID == msg.IDDisableSimulator && sent.Add(1) <= lost
	})
	return sent
}

func TestAQuickReturnWaitsOnlyForAFarewellThatIsLost(t *testing.T) {
	for _, lost := range []int32{0, 4} {
		e2e.Simulate(t, func(t *testing.T, home *e2e.Grid) {
			ann, away := join(home, "Ann Ash"), home.Another()
			left := ann.Region()
			sent := loseFarewells(home, left, lost)
			ann.GoTo(e2e.AddressOf(away))
			time.Sleep(200 * time.Millisecond)
			began := time.Now()
			ann.GoHome()
			verify.Equal(t, "she had to wait", time.Since(began) >= 100*time.Millisecond, lost > 0)
			verify.Equal(t, "her viewer has kept the region", ann.Region() == left, false)
			verify.Equal(t, "farewells", sent.Load(), lost+1)
		})
	}
}

func TestAViewerThatNeverHeardTheFarewellCanComeBack(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, home *e2e.Grid) {
		ann, away := join(home, "Ann Ash"), home.Another()
		left := ann.Region()
		loseFarewells(home, left, 1000)
		ann.GoTo(e2e.AddressOf(away))
		time.Sleep(10 * time.Second)
		ann.GoHome()
		verify.Equal(t, "her viewer has kept the region", ann.Region() == left, true)
		time.Sleep(time.Minute)
		ann.Say("still here")
		ann.Hears("still here")
	})
}

// cutOff lets the viewer hear only its own region for a time, and perhaps reach only that.
func (u traveller) cutOff(g *e2e.Grid, length time.Duration, bothWays bool) {
	own, ends, viewerAddr := u.Region().Addr, time.Now().Add(length), netip.AddrPort{}
	g.Network.SetFilter(func(from, to netip.AddrPort, _ []byte) bool {
		if to == own {
			viewerAddr = from
		}
		return from != own && to != own && (to == viewerAddr || bothWays) && time.Now().Before(ends)
	})
}

func TestASecondTryOutlivesTheCircuitOfTheFirst(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, home *e2e.Grid) {
		ann, away := join(home, "Ann Ash"), e2e.AddressOf(home.Another())
		ann.cutOff(home, 56*time.Second, true)
		contains(t, "the first try", ann.TryGoTo(away), "did not see your viewer arrive")
		time.Sleep(25 * time.Second)
		ann.cutOff(home, 15*time.Second, false)
		ann.GoTo(away)
	})
}

func TestTheGridThatIsLeftOutwaitsAnOutageAtTheNext(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, home *e2e.Grid) {
		ann := traveller{home.Login(home.Admin, func(o *viewer.Options) { o.Patience = 2 * time.Minute })}
		handle, err := ann.FindRegion(ann.Ctx(), e2e.AddressOf(home.Another()))
		ann.Must(err)
		ann.cutOff(home, 55*time.Second, false)
		ann.Must(ann.Teleport(t.Context(), handle, ann.beside()))
	})
}

func TestTheGridThatIsLeftDoesNotPullTheAvatarBack(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, home *e2e.Grid) {
		ann := join(home, "Ann Ash")
		ann.GoTo(e2e.AddressOf(home.Another()))
		time.Sleep(500 * time.Millisecond)
		left, slowUntil := ann.Region().Addr, time.Now().Add(2*time.Second)
		var outlines atomic.Int32
		home.Network.SetFilter(func(from, _ netip.AddrPort, datagram []byte) bool {
			var p lludp.Packet
			if p.Parse(datagram) == nil && from == left && p.ID == msg.IDObjectUpdate {
				outlines.Add(1)
			}
			return p.ID == msg.IDCompleteAgentMovement && time.Now().Before(slowUntil)
		})
		ann.GoHome()
		verify.Equal(t, "outlines after she had set out", outlines.Load(), 0)
	})
}

type tripper func(*http.Request) (*http.Response, error)

func (trip tripper) RoundTrip(r *http.Request) (*http.Response, error) { return trip(r) }

func TestAnArrivalJustAfterTheHandOverBrokeCounts(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, home *e2e.Grid) {
		var asked atomic.Bool
		next := home.Network.Transport()
		home.Network.Intercept(t, tripper(func(r *http.Request) (*http.Response, error) {
			switch {
			case r.Method == http.MethodPut: // the connection breaks at this end only
				go func() {
					if answer, err := next.RoundTrip(r.WithContext(t.Context())); err == nil {
						_ = answer.Body.Close()
					}
				}()
				time.Sleep(100 * time.Millisecond)
				return nil, errInjected
			case r.URL.Path == "/friends":
				defer asked.Store(true)
			case strings.HasPrefix(r.URL.Path, "/agent/"): // a recall
				time.Sleep(3 * time.Second)
			}
			return next.RoundTrip(r)
		}))
		ann, away := join(home, "Ann Ash"), home.Another()
		home.Network.SetFilter(func(_, _ netip.AddrPort, datagram []byte) bool {
			var p lludp.Packet
			return p.Parse(datagram) == nil && p.ID == msg.IDCompleteAgentMovement && !asked.Load()
		})
		ann.GoTo(e2e.AddressOf(away))
		time.Sleep(time.Minute)
		verify.Equal(t, "avatars at home", home.Metric("skerry_avatars"), 0)
		verify.Equal(t, "avatars there", away.Metric("skerry_avatars"), 1)
	})
}

func TestFirestormsDetachingOfTheOldAttachmentLeavesTheNewOneOn(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, home *e2e.Grid) {
		ann := traveller{home.Login(home.Admin)}
		ann.Wear(ann.Derez(e2e.Take, ann.Build(ann.beside())).ItemID, chest)
		var earlier []uint32
		for _, g := range []*e2e.Grid{home.Another(), home.Another()} {
			ann.GoTo(e2e.AddressOf(g))
			ann.Eventually("the hat has come", func() bool { return len(ann.Region().Prims()) == 1 })
			for _, id := range earlier {
				ann.Send(&msg.ObjectDetach{ObjectData: []msg.ObjectDetachObjectData{{ObjectLocalID: id}}})
			}
			earlier = append(earlier, ann.Region().Prims()[0].ID)
			time.Sleep(5 * time.Second)
			verify.Equal(t, "attachments", len(attachmentsOf(g, ann.ID)), 1)
		}
	})
}
