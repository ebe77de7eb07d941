package hypergrid

import (
	"context"
	"net/http"
	"net/url"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
)

// The paths by which a browser goes between a web application and its user's home.
const (
	// IntroductionPath is the home's. Its query has the application's address as "app", and a "state".
	IntroductionPath = "/web/introduce"
	// ArrivalPath is the application's. Its query has the "ticket".
	ArrivalPath = "/hypergrid/arrive"
)

// stepVerifyIntroduction is not verify_agent, since any grid that someone visits can have their home
// send them on, and knows their session.
var stepVerifyIntroduction = step{"verify_introduction", stepVerifyAgent.words, stepVerifyAgent.limit}

// Introduce sends a resident's agent to a web application's gatekeeper, and returns where their
// browser goes next. The agent has a session of its own, which opens nothing here.
func (s *Service) Introduce(ctx context.Context, resident agent.Identity, app Grid, state string) (string, error) {
	if !capsPathForm.MatchString(state) {
		return "", agent.Refusal("The application's request cannot be read.")
	}
	who := agent.Session{Identity: resident, SessionID: uuid.New(), SecureSessionID: uuid.New()}
	a := agentOf(who)
	a.CapsPath, a.ServiceKey, a.ClientIP = state, newServiceKey(app), ""
	a.Services = map[string]string{wire.HomeService: string(s.config.Grid)}
	err := commit(ctx, s.config.DB,
		do(`DELETE FROM introductions WHERE expires_at < $1`, until(0)),
		do(`INSERT INTO introductions (service_key, session_id, expires_at) VALUES ($1, $2, $3)`, a.ServiceKey, who.SessionID, until(expectedLife)))
	if err == nil {
		_, err = s.send(ctx, stepAdmit, app, "foreignagent", a)
	}
	return app.At(ArrivalPath, url.Values{"ticket": {who.SecureSessionID.String()}}), err
}

// At returns the URL of a path, which starts with a slash.
func (g Grid) At(path string, query url.Values) string {
	return string(g) + path[1:] + "?" + query.Encode()
}

// verifyIntroduction succeeds once for each.
func (s *Service) verifyIntroduction(r *http.Request, call xmlrpc.Fields) error {
	return s.config.DB.Write(r.Context(), func(tx store.Tx) error {
		spent, err := store.All(r.Context(), tx, store.One[string], `DELETE FROM introductions
			WHERE session_id = $1 AND service_key = $2 AND expires_at > $3 RETURNING service_key`, agent.ParseID(call["sessionID"]), call["token"], until(0))
		if err == nil && len(spent) == 0 {
			return agent.Refusal("Nobody has agreed to that introduction.")
		}
		return err
	})
}

// An Introduction is a home's word for one of its residents.
type Introduction struct {
	Who agent.Identity
	// State is what the application gave the browser as it left, and Ticket what the home gives it.
	State, Ticket string
}

// Doorman is the gatekeeper of a web application at an address, to be served at "POST /foreignagent/".
// It gives admit only those whom their home has vouched for.
func (c *Client) Doorman(address Grid, admit func(Introduction) error) http.Handler {
	admitting := make(chan struct{}, maxAdmitting)
	return answerAgent(func(why error) error { return why }, func(ctx context.Context, a wire.Agent) error {
		visitor, err := visitorOf(a)
		if err != nil {
			return err
		} else if err := checkMadeOut(a, address); err != nil {
			return err
		}
		select {
		case admitting <- struct{}{}:
			defer func() { <-admitting }()
		default:
			return errBusy
		}
		if err := c.verify(ctx, stepVerifyIntroduction, visitor, a.ServiceKey); err != nil {
			return err
		}
		return admit(Introduction{visitor.Identity, a.CapsPath, visitor.SecureSessionID.String()})
	})
}
