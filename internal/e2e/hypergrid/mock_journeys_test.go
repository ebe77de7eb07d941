package hypergrid_test

import (
	"bytes"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region/prim"
)

func TestOurResidentGoesByTheMockToAnotherSkerryAndHome(t *testing.T) {
	t.Parallel()
	home, m, third := sandbox(t), newMock(t), sandbox(t)
	ann, local := join(home, "Ann Ash"), join(third, "Lou Local")
	k := ann.pack(ann)
	agent, update := m.expects(ann)

	attachment, _ := update["attach_objects"].([]any)[0].(map[string]any)
	objects, err := prim.ReadXML([]byte(document(attachment).text("sog")))
	verify.OK(m.t, err)
	verify.Equal(t, "the attachment's maker", objects[0].Root().CreatorData, home.URL+"/;Ann Ash")
	for _, p := range []picture{k.worn.picture, k.packed.picture} {
		_, data := m.asset(agent, p.id)
		verify.Equal(t, "a picture's bytes", bytes.Equal(data, p.data), true)
	}
	status, _ := m.asset(agent, k.bakes[0])
	verify.Equal(t, "a bake", status, http.StatusOK)
	_, data := m.asset(agent, uuid.MustParse(element("AssetID", m.inventory(agent, "GETITEM", "ID", k.packed.item.String()))))
	verify.Equal(t, "the packed object's maker", element("CreatorData", string(data)), home.URL+"/;Ann Ash")

	// OpenSimulator sends the item first, then the object, and its picture last.
	cube, painted := newCube(agent.text("agent_id"))
	objectID := uuid.New()
	item := newItem(agent.text("agent_id"), uuid.MustParse(element("ID", m.inventory(agent, "GETFOLDERFORTYPE", "TYPE", "6"))), objectID, int(asset.Object))
	verify.Equal(t, "adding an item", element("RESULT", m.inventoryForm(agent, "ADDITEM", item)), "True")
	m.store(agent, objectID, int(asset.Object), prim.WriteXML(cube))
	m.store(agent, painted.id, int(asset.Texture), painted.data)

	m.sendsOn(ann, agent, third, objects...)
	local.findsPicture(k.worn.picture, ann.ID)
	ann.Rez(uuid.MustParse(item.Get("ID")), ann.beside())
	local.findsPicture(painted, uuid.Nil)
	ann.GoHome()
	ann.findsPicture(k.worn.picture, ann.ID)
}

// packMona gives a resident of the mock an attachment and an object in her suitcase.
func packMona(m *mock, agent document) (attachment *prim.Object, k kit) {
	attachment, k.worn.picture = newCube(agent.text("agent_id"))
	cube, painted := newCube(agent.text("agent_id"))
	objectID := uuid.New()
	item := newItem(agent.text("agent_id"), m.suitcase, objectID, int(asset.Object))
	k.packed, k.shape = thing{uuid.MustParse(item.Get("ID")), painted}, slices.Repeat([]msg.AvatarAppearanceVisualParam{{ParamValue: mockSliders}}, 253)
	m.change(func() {
		m.items, m.assets[objectID.String()] = append(m.items, item), assetDocument(objectID, int(asset.Object), prim.WriteXML(cube))
		for _, p := range []picture{k.worn.picture, painted} {
			m.assets[p.id.String()] = assetDocument(p.id, int(asset.Texture), p.data)
		}
	})
	return worn(attachment), k
}

func TestTheMocksResidentVisitsAndGoesHome(t *testing.T) {
	t.Parallel()
	m, away := newMock(t), sandbox(t)
	local, agent := join(away, "Lou Local"), m.resident(away)
	attachment, k := packMona(m, agent)
	mona, err := m.logsIn(agent, away, nil, attachment)
	verify.OK(m.t, err)

	// The mock, like OpenSimulator, does not hand over bakes.
	seen := local.Sees(mona.ID, func(o viewer.Object) bool { return o.Appearance != nil })
	mona.Send(&msg.AgentSetAppearance{})
	verify.Equal(t, "the bake that is asked for", e2e.Await[*msg.RebakeAvatarTextures](mona.User, nil).TextureData.TextureID, seen.Bakes()[0])
	mona.showsOff(k, local, m.url)

	souvenir := mona.craft(local.upload(uuid.Nil), uuid.Nil)
	mona.arrivesAtMock(&msg.TeleportLandmarkRequest{})
	verify.Equal(t, "where her home is to send her", m.next(m.agents).text("gatekeeper_serveruri"), m.url)
	verify.Equal(t, "her attachments", len(m.next(m.updates)["attach_objects"].([]any)), 1)
	m.change(func() {
		item := m.items[len(m.items)-1]
		verify.Equal(t, "the new item", item.Get("ID")+" in "+item.Get("Folder"), souvenir.item.String()+" in "+m.suitcase.String())
		verify.Equal(t, "its object came", m.assets[item.Get("AssetID")] != "", true)
		verify.Equal(t, "its picture's maker", element("CreatorID", m.assets[souvenir.picture.id.String()]), local.ID.String()+";"+away.URL+"/;Lou Local")
	})
	local.Loses(mona.ID)
	local.Eventually("her suitcase is forgotten", func() bool { return rows(t, away, "inventory_items WHERE owner_id = $1", mona.ID) == 0 })
	m.change(func() {
		verify.Equal(t, "she was logged out at home", strings.Contains(strings.Join(m.calls, " "), "logout"), false)
	})
}

func TestWhatAVisitorGainsWaitsWhileTheirHomeIsDown(t *testing.T) {
	t.Parallel()
	m, away := newMock(t), sandbox(t)
	agent := m.resident(away)
	mona, err := m.logsIn(agent, away, nil)
	verify.OK(m.t, err)
	m.change(func() { m.tamper = answerAll(http.StatusServiceUnavailable, "") })
	made := mona.craft(mona.upload(uuid.Nil), uuid.Nil)
	contains(t, "going home", mona.Travel(mona.Ctx(), &msg.TeleportLandmarkRequest{}), e2e.HostOf(m.url), "where your home is")
	mona.Must(mona.Logout(mona.Ctx()))
	away.Restart()

	m.change(func() { m.tamper = nil })
	again := m.resident(away)
	again["agent_id"] = agent["agent_id"]
	mona, err = m.logsIn(again, away, nil)
	verify.OK(m.t, err)
	mona.Must(mona.Logout(mona.Ctx()))
	away.Stop()
	m.change(func() {
		verify.Equal(t, "the items at home", len(m.items), 2)
		verify.Equal(t, "the picture at home", m.assets[made.picture.id.String()] != "", true)
		verify.Equal(t, "the last call", m.calls[len(m.calls)-1], "logout_agent")
	})
}
