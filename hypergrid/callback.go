package hypergrid

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/contain"
)

// callbackLimit is how long a callback may follow the answer. It outlasts the minute's outage that a
// circuit survives, and the resends after it.
const callbackLimit = 70 * time.Second

var errReleased = errors.New("the destination has called back")

// A callback is the destination's word that the viewer knows itself to be there.
type callback struct {
	secret string
	// came ends when it has come, or is no longer waited for.
	came context.Context
	end  context.CancelCauseFunc
}

func (s *Service) newCallback(secret string) callback {
	c := callback{secret: secret}
	c.came, c.end = context.WithCancelCause(s.life)
	s.callbacks.Store(secret, c.end)
	context.AfterFunc(c.came, func() { s.callbacks.Delete(secret) })
	return c
}

// handOver sends an avatar's state, and returns nil on the destination's word that it has arrived:
// its answer, or its callback. OpenSimulator's answer alone can miss someone who goes straight on.
func (s *Service) handOver(ctx context.Context, to farRegion, who agent.Session, u wire.Update, c callback) error {
	asking, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(c.came, func() { cancel(context.Cause(c.came)) })()
	u.Callback = string(s.config.Gate().URL) + "release/" + c.secret
	err := s.update(asking, to, u)
	if errors.Is(context.Cause(c.came), errReleased) {
		return nil
	} else if err != nil && !errors.Is(ctx.Err(), context.Canceled) && s.hasArrived(to.stop(), who) {
		err = nil // only the answer was lost
	}
	if err != nil {
		c.end(err)
		return err
	}
	contain.AfterFunc(callbackLimit, func() { c.end(nil) })
	return nil
}

// hasArrived decides a hand-over whose answer has not come. A region that still expects the avatar is
// first told not to, or it might take it just after saying no, and there would be two.
func (s *Service) hasArrived(at stop, who agent.Session) bool {
	said := s.locate(s.life, at, who)
	if said == coming {
		_ = s.recall(s.life, at, who, "") // which is tried again if the hand-over fails
		said = s.locate(s.life, at, who)
	}
	return said == there
}

// release ends the hand-over with a secret, if that is still under way.
func (s *Service) release(secret string) {
	if end, waiting := s.callbacks.Load(secret); waiting {
		end.(context.CancelCauseFunc)(errReleased)
	}
}

func (s *Service) takeCallback(w http.ResponseWriter, r *http.Request) {
	s.release(r.PathValue("secret"))
	reply(w, "text/plain", nil)
}
