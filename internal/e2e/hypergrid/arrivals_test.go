package hypergrid_test

import (
	"net/http"
	"net/url"
	"slices"
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
)

// launches has a visitor's home send them to another mock, and returns the agent that it gets.
func (m *mock) launches(agent document, to *mock) (document, error) {
	if err := m.post(agent.service("HomeURI"), "homeagent", onward(agent, to.url, xmlrpc.Fields{"uuid": to.region.String()})); err != nil {
		return nil, err
	}
	return to.next(to.agents), nil
}

func (m *mock) opensSuitcase(agent document) bool {
	return element("Name", m.inventory(agent, "GETROOTFOLDER")) != ""
}

func (m *mock) awaitRecall(u traveller) {
	m.t.Helper()
	e2e.Eventually(m.t, "the mock is told to drop the agent", func() (told bool) {
		m.change(func() { told = slices.Contains(m.recalls, u.SessionID.String()) })
		return told
	})
}

// knocked has a resident go to one mock, and her viewer knock at a second.
func knocked(t *testing.T) (home *e2e.Grid, ann traveller, first, second *mock, agent document) {
	home, first, second = e2e.Start(t), newMock(t), newMock(t)
	first.http, ann = clientAt(t, elsewhere), join(home, "Ann Ash") // or it would share the second's rights
	agent, _ = first.expects(ann)
	sent, err := first.launches(agent, second)
	verify.OK(first.t, err)
	second.verifies(sent, "verify_client", "127.0.0.1")
	return home, ann, first, second, agent
}

func TestAGridCannotRegainItsRightsAfterAnArrivalAtOpenSimulator(t *testing.T) {
	t.Parallel()
	_, ann, first, second, agent := knocked(t)
	second.change(func() { second.avatars[ann.ID.String()] = true })
	_, err := first.launches(agent, first)
	contains(t, "sending her on again", err, "no such visit")
	verify.Equal(t, "the first grid opens her suitcase", first.opensSuitcase(agent), false)
}

func TestAHomeLearnsOfAnArrivalAtOpenSimulatorUnasked(t *testing.T) {
	t.Parallel()
	home, ann, _, second, _ := knocked(t)
	second.change(func() { second.avatars[ann.ID.String()] = true })
	e2e.Eventually(t, "the first visit is over", func() bool { return visitsOf(t, home) == 1 })
}

func TestAHopThatFailsAfterTheKnockCanBeTriedAgain(t *testing.T) {
	t.Parallel()
	_, ann, first, second, agent := knocked(t)
	_, err := first.launches(agent, newMock(t))
	verify.OK(first.t, err)
	verify.Equal(t, "the first grid opens her suitcase", first.opensSuitcase(agent), true)
	second.awaitRecall(ann)
}

func TestAfterAHopInDoubtTheOnlyWayIsHome(t *testing.T) {
	t.Parallel()
	home, ann, first, second, agent := knocked(t)
	second.change(func() { second.tamper = answerAll(http.StatusNotFound, "") })
	_, err := first.launches(agent, first)
	contains(t, "sending her on again", err, "Teleport home")
	verify.Equal(t, "the first grid opens her suitcase", first.opensSuitcase(agent), false)
	first.sendsOn(ann, agent, home)
}

func TestAHopThatIsGivenUpIsWithdrawn(t *testing.T) {
	t.Parallel()
	home, first, second := e2e.Start(t), newMock(t), newMock(t)
	ann := join(home, "Ann Ash")
	agent, _ := first.expects(ann)
	for _, to := range []*mock{second, first} { // she could still be sent to the second, which would have no rights
		_, err := first.launches(agent, to)
		verify.OK(first.t, err)
	}
	second.awaitRecall(ann)
}

func TestNoKeyDropsAVisitorWhoseHomeGaveNone(t *testing.T) {
	t.Parallel()
	away, m := e2e.Start(t), newMock(t)
	mona := m.visits(away, m.resident(away))
	for _, key := range []string{"", ".", e2e.HostOf(m.url)} {
		fetch(m.http, http.MethodDelete, away.URL+"/agent/"+mona.ID.String()+"/"+away.Home.ID.String()+"/?auth="+mona.SessionID.String()+"&key="+key, nil, nil)
	}
	local := join(away, "Lou Local")
	mona.Say("still here")
	local.Hears("still here")
}

func TestANewLoginRemovesTheAvatarAbroad(t *testing.T) {
	t.Parallel()
	home, away, m := e2e.Start(t), e2e.Start(t), newMock(t)
	account, local := home.AddUser("Ann Ash"), join(away, "Lou Local")
	ann := traveller{home.Login(account)}
	m.expects(ann)
	again := traveller{home.Login(account)}
	m.awaitRecall(ann)

	again.GoTo(e2e.AddressOf(away))
	local.Sees(ann.ID, nil)
	asks := func(session uuid.UUID) string {
		form := url.Values{"ToID": {ann.ID.String()}, "SessionID": {session.String()}}
		_, answer := fetch(m.http, http.MethodPost, away.URL+"/friends", http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}, []byte(form.Encode()))
		return element("RESULT", answer)
	}
	for _, key := range []string{"", "&key=a-guess"} {
		fetch(m.http, http.MethodDelete, away.URL+"/agent/"+ann.ID.String()+"/"+away.Home.ID.String()+"/?auth="+again.SessionID.String()+key, nil, nil)
	}
	again.Say("still here")
	local.Hears("still here")
	verify.Equal(t, "she is there, for a grid that knows her session", asks(again.SessionID), "true")
	verify.Equal(t, "she is there, for a stranger", asks(ann.SessionID), "false")
	home.Login(account)
	local.Loses(ann.ID)
}
