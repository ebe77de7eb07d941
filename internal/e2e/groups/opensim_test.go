package groups_test

import (
	"os"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

// openSimWith returns the address of a running OpenSimulator that has a module, which is off by default.
func openSimWith(t *testing.T, module string) string {
	t.Helper()
	if !strings.Contains(os.Getenv("SKERRY_TEST_OPENSIM_MODULES"), module) {
		t.Skipf("needs OpenSimulator with %s: see docs/groups.md", module)
	}
	return e2e.OpenSims(t, 1)[0]
}

// lenient logs in a viewer that is to meet OpenSimulator, whose breaches of the rules are not ours.
func lenient(t *testing.T, grid, name string) member {
	t.Helper()
	return member{e2e.Lenient(t, viewer.Options{LoginURL: grid, Name: name})}
}

func TestProfilesAreReadBothWaysWithOpenSimulator(t *testing.T) {
	address, home := openSimWith(t, "profiles"), e2e.Start(t)
	home.AddUser("Ann Ash")
	ann, otto := lenient(t, home.URL, "Ann Ash"), lenient(t, e2e.GridURL(address), "Otto Open")
	hers, his := ann.describeSelf("I row."), otto.describeSelf("I sail.")
	verify.Equal(t, "who is found there", ann.pickPerson("Otto.Open@" + e2e.HostOf(e2e.GridURL(address)))[0].AvatarID, otto.ID)
	pick := ann.reads(otto.ID, "I sail.", his)
	verify.Equal(t, "he has a birthday", ann.profileOf(otto.ID).BornOn != "", true)
	verify.Equal(t, "who is found here", otto.pickPerson("Ann.Ash@" + e2e.HostOf(home.URL))[0].AvatarID, ann.ID)
	otto.reads(ann.ID, "I row.", hers)
	ann.follows(pick)
	otto.Sees(ann.ID, nil)
}

func TestOurResidentJoinsAnOpenSimulatorGroup(t *testing.T) {
	address, home := openSimWith(t, "groups"), e2e.Start(t)
	home.AddUser("Ann Ash")
	ann, otto := lenient(t, home.URL, "Ann Ash"), lenient(t, e2e.GridURL(address), "Otto Open")
	name := "Sailors " + uuid.NewString()[:8]
	group := otto.found(name)
	ann.GoTo(address)
	verify.Equal(t, "joining there", ann.enter(group), true)
	ann.GoHome()
	ann.Send(&msg.RetrieveInstantMessages{})
	verify.Equal(t, "confirming at home", ann.agree(ann.gets(invitation)), true)
	verify.Equal(t, "the group at home", ann.groupProfile(group).Name, name+" @ "+e2e.HostOf(e2e.GridURL(address)))
	otto.say(notice, group, uuid.Nil, "Regatta|At dawn", 0)
	e2e.Await(ann.User, func(m *msg.ImprovedInstantMessage) bool {
		return m.MessageBlock.Message == "Regatta|At dawn" && m.AgentData.AgentID == group && strings.Contains(m.MessageBlock.FromAgentName, " @ ")
	})
	verify.Equal(t, "leaving from home", ann.leave(group), true)
	otto.Eventually("she is out", func() bool { return len(otto.members(group)) == 1 })
}

func TestOpenSimulatorsResidentJoinsOurGroup(t *testing.T) {
	address, here := openSimWith(t, "groups"), e2e.Start(t)
	ann, otto := member{here.Join("Ann Ash")}, lenient(t, e2e.GridURL(address), "Otto Open")
	group := ann.found("Rowing Club")
	otto.GoTo(e2e.HostOf(here.URL) + ":Home")
	verify.Equal(t, "joining here", otto.enter(group), true)
	// OpenSimulator drops a login that comes before it has dismissed the viewer that left.
	otto.Eventually("his home has dismissed him", func() bool { return len(otto.Regions()) == 1 })
	otto.Must(otto.Logout(otto.Ctx()))
	ann.Loses(otto.ID)

	otto = lenient(t, e2e.GridURL(address), "Otto Open")
	otto.listed(group, nil)
	verify.Equal(t, "the charter, read from his home", otto.groupProfile(group).Charter, "We row.")
	verify.Equal(t, "the members, read from his home", len(otto.members(group)), 2)
	ann.say(notice, group, uuid.Nil, "Race|At noon")
	otto.Eventually("his home lists the notice", func() bool {
		listed := e2e.Ask[*msg.GroupNoticesListReply](otto.User, &msg.GroupNoticesListRequest{Data: msg.GroupNoticesListRequestData{GroupID: group}}, nil).Data
		return len(listed) > 0 && listed[0].Subject == "Race"
	})
	otto.leave(group)
	ann.Eventually("he is out", func() bool { return len(ann.members(group)) == 1 })
}
