package hypergrid

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/agent"
)

const (
	// arrivalLimit is how long a hop between two other grids may take. OpenSimulator gives up after 55 s.
	arrivalLimit = time.Minute
	// A region is asked after firstAsk, and then half as long again each time, up to slowestAsk.
	firstAsk, slowestAsk = 200 * time.Millisecond, 2 * time.Second

	errGoneOn = agent.Refusal("Your home grid cannot tell where you are. Teleport home, and set out again from there.")
)

// A stop is a region of another grid, as far as it takes to ask after someone there.
type stop struct {
	region uuid.UUID
	url    string // of its server, with the slash
}

func (r farRegion) stop() stop { return stop{r.ID, r.ServerURL} }

// whereabouts are what a region says of an avatar.
type whereabouts uint8

const (
	unsaid whereabouts = iota // it gave no answer
	absent
	coming // only a Skerry says this, or the next
	notComing
	there
)

// locate asks a region whether someone's avatar is there. The wire has no call for that, but one that
// changes a friend's rights fails unless it is. A stranger's change from none to none does nothing else.
func (c *Client) locate(ctx context.Context, at stop, who agent.Session) (said whereabouts) {
	_ = c.do(ctx, stepLocate, at.url, func(ctx context.Context) error { // which counts and logs a failure
		var answer wire.Node
		err := c.exchange(ctx, formRequest(at.url+"friends", url.Values{
			"METHOD": {"grant_rights"}, "FromID": {uuid.NewString()}, "ToID": {who.ID.String()}, "UserFlags": {"0"}, "Rights": {"0"},
			"SessionID": {who.SessionID.String()},
		}), func(body io.Reader) error { return wire.Decode(body, &answer) })
		said = map[string]whereabouts{"true": there, "false": absent}[strings.ToLower(answer.Child("RESULT").Text)]
		if said == absent {
			said = cmp.Or(map[string]whereabouts{"true": coming, "false": notComing}[strings.ToLower(answer.Child("EXPECTED").Text)], absent)
		}
		return err
	})
	return said
}

// serveWhereabouts answers locate, but only for a grid that knows the session.
func (s *Service) serveWhereabouts(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxAnswer)
	who, session := agent.ParseID(r.PostFormValue("ToID")), agent.ParseID(r.PostFormValue("SessionID"))
	var arrived, awaited bool
	if st := s.stays.of(who); st == nil { // that of a resident ends as they arrive
		arrived = s.hasSession(r.Context(), who, session)
	} else if st.who.SessionID == session && !st.ended.Load() {
		arrived, awaited = st.present.Load(), true
	}
	reply(w, "text/xml", wire.Answer(wire.Text("RESULT", strconv.FormatBool(arrived)), wire.Text("EXPECTED", strconv.FormatBool(awaited))))
}

func (s *Service) hasSession(ctx context.Context, who, session uuid.UUID) bool {
	at, err := s.config.Presence.Of(ctx, who)
	return err == nil && at.SessionID == session
}

// pause reports false if the service closes first.
func (s *Service) pause(length time.Duration) bool {
	select {
	case <-time.After(length):
		return true
	case <-s.closing:
		return false
	}
}

// insist makes a call up to five times, in a minute and a half.
func (s *Service) insist(call func() error) error {
	err := call()
	for wait := time.Second; err != nil && wait < 2*time.Minute && s.pause(wait); wait *= 4 {
		err = call()
	}
	return err
}

// watch learns how a hop between two other grids ends, so that only one of them keeps its rights.
// The grid that is left could say anything, and so it is the other that is asked.
func (s *Service) watch(ctx context.Context, from, to visit) error {
	said := unsaid
	for began, wait := time.Now(), firstAsk; said != notComing && time.Since(began) < arrivalLimit; wait = min(wait*3/2, slowestAsk) {
		if !s.pause(wait) {
			return nil
		} else if both, err := s.visits.all(ctx, "agent_id = $2", to.who.ID); err != nil || !hasKey(both, from.key) || !hasKey(both, to.key) {
			return err
		}
		if said = s.locate(ctx, to.stop, to.who); said == there {
			return s.visits.arrive(ctx, to.key)
		}
	}
	undone, err := s.visits.undo(ctx, from.key, to.key, said == unsaid)
	if undone {
		s.withdraw(to)
	}
	return err
}

// mayTryAgain lets a grid that seems to have been left send the resident on, if the next grid says
// that they never came.
func (s *Service) mayTryAgain(ctx context.Context, from visit) error {
	later, err := s.visits.all(ctx, "agent_id = $2 AND stage = '"+present+"'", from.who.ID)
	for _, to := range later {
		if said := s.locate(ctx, to.stop, to.who); said == unsaid {
			return s.refuse("no_visit", errGoneOn)
		} else if said == there {
			return errors.Join(s.refuse("no_visit", errNoVisit), s.visits.arrive(ctx, to.key))
		}
	}
	return err
}

// withdraw has a region drop the agent of a visit that has ended. A resident could otherwise be there
// while another grid has the rights.
func (s *Service) withdraw(v visit) {
	if v.stop.url != "" {
		s.later("withdraw an agent", func(ctx context.Context) error { return s.recall(ctx, v.stop, v.who, v.key) })
	}
}
