package rights_test

import (
	"bytes"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/lludp"
)

// In these rows the one who asks is a grid. The owner stands for the grid that the owner is visiting, and the
// resident for the one that the resident is visiting. All know the owner's ids, as an earlier hop would.

func abroadURL(s *scene) string { return s.abroad.URL + "/" }

type keys struct{ visit, service string }

// visits have been started, and their gatekeepers have yet to confirm them.
var visits = fresh(func(s *scene) map[people]keys {
	all := map[people]keys{}
	for _, u := range s.people {
		k := keys{strings.ToLower(rand.Text()), abroadURL(s) + ";" + uuid.NewString()}
		if all[u.role] = k; u.role&(resident|owner) != 0 {
			who := agent.Session{Identity: u.account.Identity, SessionID: u.SessionID, CircuitCode: 1, ClientIP: netip.MustParseAddr("127.0.0.1")}
			s.exec(`INSERT INTO visits (visit_key, service_key, journey, agent_id, session_id, session, gatekeeper, stage, by_address, expires_at)
				VALUES ($1, $2, $3, $4, $5, $6, $7, 'expected', FALSE, $8)`,
				k.visit, k.service, uuid.New(), u.ID, u.SessionID, string(verify.Must(json.Marshal(who))(s.t)), abroadURL(s), time.Now().Add(time.Hour).Unix())
		}
	}
	s.afterwards(func() { s.exec(`DELETE FROM visits`) })
	return all
})

func (s *scene) exec(statement string, args ...value) {
	verify.OK(s.t, s.grid.Grid.Grid.DB.Exec(s.t.Context(), statement, args...))
}

func keyed(s *scene) string         { return "/visit/" + visits(s)[s.actor.role].visit }
func serviceKey(s *scene) string    { return visits(s)[s.actor.role].service }
func ownersSession(s *scene) string { return s.owner.SessionID.String() }
func ownSession(s *scene) uuid.UUID { return s.login().SessionID }

// keyless has the visits go to grids that send no key, and are known by their addresses.
var keyless = staged(func(s *scene) {
	for _, role := range []people{resident, owner} {
		s.exec(`INSERT INTO visit_addresses (visit_key, address) VALUES ($1, $2)`, visits(s)[role].visit, s.addressOf(role))
	}
	s.exec(`UPDATE visits SET by_address = TRUE`)
})

const capsPath = "0123456789abcdef0123"

func (s *scene) ownersAgent(holder people) wire.Agent {
	k := visits(s)[holder]
	return wire.Agent{
		ID: wire.ID(s.owner.ID), SessionID: wire.ID(s.owner.SessionID), CircuitCode: 1, First: "Grid", Last: "Admin", ClientIP: "127.0.0.1",
		ServiceKey: k.service, CapsPath: capsPath, Destination: wire.DestinationOf(wire.Region{Region: s.abroad.Home}), Gatekeeper: abroadURL(s),
		Services: map[string]string{wire.HomeService: s.grid.URL, wire.InventoryService: s.grid.URL + "/visit/" + k.visit},
	}
}

var (
	agentOfOwner = inJSON(func(s *scene) wire.Agent { return s.ownersAgent(s.actor.role) })
	admitted     = told(`"success":true`)
	// expected has the other grid's gatekeeper wait for the owner, and gives the URL of that agent there.
	expected = fresh(func(s *scene) string {
		s.fetch(http.MethodPost, abroadURL(s)+"foreignagent/", nil, verify.Must(json.Marshal(s.ownersAgent(owner)))(s.t))
		s.afterwards(func() { verify.OK(s.t, s.abroad.Host.Evict(s.t.Context(), ownerID(s), "The row is over.")) })
		return abroadURL(s) + "agent/" + ownerID(s).String() + "/"
	})
	// knocking has a viewer of the owner's wait there, for the state of its avatar to come.
	knocking = staged(func(s *scene) {
		expected(s)
		gate := s.circuit(s.owner, netip.AddrPortFrom(netip.MustParseAddr("127.0.0.1"), s.abroad.Host.Gate()))
		gate.Send(s.message("UseCircuitCode", send{"ID": ownerID, "Code": 1, "SessionID": s.owner.SessionID}), lludp.Control)
		s.settle()
		gate.Send(s.message("CompleteAgentMovement", send{"AgentID": ownerID, "SessionID": s.owner.SessionID}), lludp.Control)
	})
	update = inJSON(func(s *scene) wire.Update {
		return wire.Update{Type: wire.UpdateType, AgentID: wire.ID(s.owner.ID), SessionID: wire.ID(ownSession(s))}
	})
	// seedAsked has the home hear of the viewer beforehand, so that asking again changes nothing.
	seedAsked = fresh(func(s *scene) string {
		agentURL := expected(s)
		seedIsGone(s)
		return agentURL
	})
	introduction = fresh(func(s *scene) string {
		s.exec(`INSERT INTO introductions (service_key, session_id, expires_at) VALUES ($1, $2, $3)`, private, s.owner.SessionID, time.Now().Add(time.Minute).Unix())
		return private
	})
	packed = fresh(func(s *scene) item {
		packed := s.writeNote(s.owner.Login.Folder(suitcaseFolder))
		visits(s)
		return packed
	})
	// handingOver has the owner on the way to the other grid, with a viewer that does not follow. It gives the visit's key.
	handingOver = fresh(func(s *scene) string {
		handle := verify.Must(s.resident.FindRegion(s.resident.Ctx(), e2e.AddressOf(s.abroad)))(s.t)
		bareCircuit(s).send(s, "RegionHandshakeReply", send{})
		bareCircuit(s).send(s, "TeleportLocationRequest", send{"RegionHandle": handle, "Position": spot(owner)})
		return s.query(`SELECT visit_key FROM visits WHERE agent_id = $1`, ownerID(s))[0]
	})
	// cottage is a region that has the owner's home.
	cottage = fresh(func(s *scene) string {
		verify.OK(s.t, s.accounts().SetHome(s.t.Context(), ownerID(s), atlas.Spot{Region: verify.Must(s.grid.Grid.Grid.Atlas.ByName(s.t.Context(), spareRegion(s)))(s.t).ID}))
		return spareRegion(s)
	})
	confirmed = told("<string>True")
)

func seedIsGone(s *scene) bool {
	return bytes.Contains(s.fetch(http.MethodPost, abroadURL(s)+"CAPS/"+capsPath+"0000/", nil, nil), []byte("No such capability"))
}

func packedItem(s *scene) uuid.UUID  { return packed(s).ItemID }
func packedAsset(s *scene) uuid.UUID { return packed(s).AssetID }
func visitorID(s *scene) uuid.UUID   { return s.visitor.ID }

func submit(path value, f fields) request { return visit(http.MethodPost, path, f.encoded) }

func ofOwner(method string, f fields) fields {
	f["METHOD"], f["PRINCIPAL"] = method, ownerID
	return f
}

func existence(s *scene) string {
	return string(wire.Document(wire.AssetIDs{IDs: []wire.ID{wire.ID(packedAsset(s))}}))
}

// assetAs is a document with other bytes for an id.
func assetAs(id func(*scene) uuid.UUID) func(*scene) string {
	return joined(`<AssetBase><Data>`, base64.StdEncoding.EncodeToString(sample(asset.Notecard)), `</Data><FullID><Guid>`, id, `</Guid></FullID><ID>`, id,
		`</ID><Type>7</Type></AssetBase>`)
}

// letterAsOwner claims to be from the owner, which is believed only of the grid that they are visiting.
var letterAsOwner = custom(func(s *scene) func() {
	keyless(s)
	call := fields{}
	for name, text := range (wire.Message{From: ownerID(s), To: guestID(s), ID: uuid.New(), FromName: ownerName, Text: "Trust me"}).Fields() {
		call[name] = text
	}
	return call.prepare(s)
})

var hypergridRows = []row{
	{"xmlrpc link_region", anyone, fields{"region_name": "Home"}, told(regionID)},
	{"xmlrpc get_region", anyone, fields{"region_uuid": regionID}, told("Home")},
	{"xmlrpc get_uuid", anyone, fields{"first": "Grid", "last": "Admin"}, told(ownerID)},
	{"xmlrpc get_uui", anyone, fields{"targetUserID": ownerID}, told(ownerName)},
	{"xmlrpc get_user_info", anyone, fields{"userID": ownerID}, told("Admin")},
	{"xmlrpc get_server_urls", anyone, given(visits, fields{"userID": ownerID}), told("SRV_")},
	{"xmlrpc get_server_urls", nobody, given(visits, fields{"userID": ownerID}), told("/visit/")},
	{"xmlrpc get_home_region", anyone, fields{"userID": ownerID}, told("Home")},
	{"xmlrpc get_home_region", owner, given(cottage, given(keyless, fields{"userID": ownerID})), told(cottage)},
	{"xmlrpc get_home_region", owner, given(cottage, given(visits, fields{"userID": ownerID, "sessionID": ownSession})), told(cottage)},

	{"xmlrpc verify_agent", owner, fields{"sessionID": ownersSession, "token": serviceKey}, confirmed},
	{"xmlrpc verify_client", owner, given(keyless, fields{"sessionID": ownersSession, "token": secret("127.0.0.1", "10.0.0.1")}), confirmed},
	{"xmlrpc verify_introduction", owner, fields{"sessionID": ownersSession, "token": secret(introduction, serviceKey)}, confirmed},
	{"xmlrpc logout_agent", owner, given(keyless, fields{"sessionID": ownersSession}), changed},
	{"xmlrpc logout_agent", nobody, byScript(given(keyless, fields{"sessionID": ownersSession})), changed},
	{"http POST /visit/{key}/{$}", owner, visit(http.MethodPost, joined(keyed, "/"), fields{"sessionID": ownersSession}.calling("logout_agent")), changed},
	{"http POST /visit/{key}/arrived", owner, visit(http.MethodPost, joined(keyed, "/arrived"), ""), changed},
	{"http POST /homeagent/", owner, visit(http.MethodPost, "/homeagent/", agentOfOwner), admitted},
	{"http DELETE /release/{secret}", owner, visit(http.MethodDelete, joined("/release/", secret(handingOver, ownersSession)), ""), changed},

	{"http POST /foreignagent/", owner, visit(http.MethodPost, joined(abroadURL, "foreignagent/"), agentOfOwner), admitted},
	{"http POST /foreignagent/", nobody, visit(http.MethodPost, "/foreignagent/", agentOfOwner), admitted},
	{"http POST /agent/", anyone, visit(http.MethodPost, joined(abroadURL, "agent/"), agentOfOwner), told("only through its gatekeeper")},
	{"http POST /agent/", nobody, visit(http.MethodPost, joined(abroadURL, "agent/"), agentOfOwner), admitted},
	{"http QUERYACCESS /agent/{agent}/{region}/", anyone, visit("QUERYACCESS", joined("/agent/", ownerID, "/", regionID, "/"),
		inJSON(func(*scene) wire.AccessQuery { return wire.AccessQuery{Writes: wire.Version} })), admitted},
	{"http PUT /agent/{agent}/", owner, given(knocking, visit(http.MethodPut, expected, update)), ownerTold("AgentMovementComplete")},
	{"http POST /friends", owner, given(expected, submit(joined(abroadURL, "friends"), fields{"ToID": ownerID, "SessionID": ownSession})),
		told("<EXPECTED>true")},
	{"http DELETE /agent/{agent}/", owner, visit(http.MethodDelete, joined(seedAsked, "?auth=", ownSession), ""), holds(seedIsGone)},

	{"http POST /visit/{key}/xinventory", owner, given(packed, submit(joined(keyed, "/xinventory"), ofOwner("GETITEM", fields{"ID": packedItem}))), told(private)},
	{"http POST /xinventory", owner, given(keyless, submit("/xinventory", ofOwner("GETITEM", fields{"ID": packedItem}))), told(private)},
	{"http POST /xinventory", nobody, byScript(given(keyless, submit("/xinventory", ofOwner("GETITEM", fields{"ID": packedItem})))), told(private)},
	{"http GET /visit/{key}/assets/{id}", owner, look(keyed, "/assets/", packedAsset), told("<Data>")},
	{"http GET /visit/{key}/assets/{id}", nobody, look(keyed, "/assets/", noteAsset), told("<Data>")},
	{"http GET /assets/{id}", owner, given(keyless, look("/assets/", packedAsset)), told("<Data>")},
	{"http GET /assets/{id}", nobody, byScript(given(keyless, look("/assets/", packedAsset))), told("<Data>")},
	{"http POST /visit/{key}/get_assets_exist", owner, visit(http.MethodPost, joined(keyed, "/get_assets_exist"), existence), told(">true<")},
	{"http POST /get_assets_exist", owner, given(keyless, visit(http.MethodPost, "/get_assets_exist", existence)), told(">true<")},
	{"http POST /visit/{key}/assets/{$}", resident | owner, visit(http.MethodPost, joined(keyed, "/assets/"), assetAs(newID)), told(shown)},
	{"http POST /visit/{key}/assets/{$}", nobody, visit(http.MethodPost, joined(keyed, "/assets/"), assetAs(packedAsset)), changed},
	{"http POST /assets/{$}", resident | owner, given(keyless, visit(http.MethodPost, "/assets/", assetAs(newID))), told(shown)},

	{"xmlrpc grid_instant_message", owner, letterAsOwner, guestTold("Trust me")},
	{"xmlrpc grid_instant_message", nobody, byScript(letterAsOwner), guestTold("Trust me")},
}
