package hypergrid_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region/prim"
)

// mockCircuit says that the avatar has arrived, and no more.
type mockCircuit struct {
	*lludp.Circuit
	hello    msg.UseCircuitCodeCircuitCode
	arrivals chan<- struct{}
}

func (m *mock) admit(_ netip.AddrPort, hello *msg.UseCircuitCode, c *lludp.Circuit) lludp.Handler {
	return mockCircuit{c, hello.CircuitCode, m.arrivals}
}

func (c mockCircuit) HandleClose(error) {}

func (c mockCircuit) HandleMessage(id msg.ID, _ []byte) bool {
	switch id {
	case msg.IDCompleteAgentMovement:
		c.Send(&msg.AgentMovementComplete{
			AgentData: msg.AgentMovementCompleteAgentData{AgentID: c.hello.ID, SessionID: c.hello.SessionID},
			Data:      msg.AgentMovementCompleteData{RegionHandle: mockX<<32 | mockY, LookAt: mgl32.Vec3{1, 0, 0}},
		}, lludp.Control)
		select {
		case c.arrivals <- struct{}{}:
		default:
		}
	case msg.IDLogoutRequest:
		c.Send(&msg.LogoutReply{InventoryData: []msg.LogoutReplyInventoryData{{}}}, lludp.Control)
	}
	return true
}

func fetch(client *http.Client, method, at string, header http.Header, body []byte) (status int, answer string) {
	request, err := http.NewRequest(method, at, bytes.NewReader(body))
	if err != nil {
		return 0, err.Error()
	}
	maps.Copy(request.Header, header)
	response, err := client.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(text)
}

func (m *mock) sendJSON(method, at string, d document) string {
	var body bytes.Buffer
	packer := gzip.NewWriter(&body)
	verify.OK(m.t, errors.Join(json.NewEncoder(packer).Encode(d), packer.Close()))
	_, answer := fetch(m.http, method, at, http.Header{"Content-Type": {"application/json"}, "X-Content-Encoding": {"gzip"}}, body.Bytes())
	return answer
}

// post sends an agent to a path such as "foreignagent", and returns the reason for a refusal.
func (m *mock) post(grid, path string, agent document) error {
	var verdict document
	answer := m.sendJSON(http.MethodPost, strings.TrimSuffix(grid, "/")+"/"+path+"/"+agent.text("agent_id")+"/", agent)
	if err := json.Unmarshal([]byte(answer), &verdict); err != nil || verdict["success"] != true {
		return errors.New(answer)
	}
	return nil
}

func (m *mock) call(at, method string, parameter xmlrpc.Fields) (answer xmlrpc.Fields) {
	if err := (xmlrpc.Client{HTTP: m.http, MaxResponseBytes: 1 << 20}).Call(m.t.Context(), at, method, parameter, &answer); err != nil {
		m.t.Errorf("%s: %v", method, err)
	}
	return answer
}

func (m *mock) verifies(agent document, method, token string) bool {
	return m.call(agent.service("HomeURI"), method, xmlrpc.Fields{"sessionID": agent.text("session_id"), "token": token}).True("result")
}

// expects has a traveller teleport to the mock, and returns the agent and the update that it was sent.
func (m *mock) expects(u traveller) (agent, update document) {
	m.t.Helper()
	handle, err := u.FindRegion(u.Ctx(), m.address())
	u.Must(err)
	u.arrivesAtMock(&msg.TeleportLocationRequest{Info: msg.TeleportLocationRequestInfo{RegionHandle: handle, Position: mgl32.Vec3{1, 2, 3}}})
	agent = m.next(m.agents)
	verify.Equal(m.t, "the home vouches for the viewer", m.verifies(agent, "verify_client", "127.0.0.1"), true)
	return agent, m.next(m.updates)
}

func (u traveller) arrivesAtMock(request msg.Message) {
	u.T.Helper()
	e2e.Ask(u.User, request, func(m *msg.AgentMovementComplete) bool { return m.Data.RegionHandle == mockX<<32|mockY })
}

// onward is the agent that a region sends to a visitor's home, for a region that a gatekeeper has described.
func onward(agent document, gatekeeper string, region xmlrpc.Fields) document {
	next := maps.Clone(agent)
	delete(next, "service_session_id")
	maps.Copy(next, document{
		"caps_path": uuid.NewString(), "start_pos": "<124, 130, 30>", "teleport_flags": "32", "gatekeeper_serveruri": gatekeeper,
		"first_name": agent.text("first_name") + "." + agent.text("last_name"), "last_name": "@" + e2e.HostOf(agent.service("HomeURI")),
		"destination_uuid": region["uuid"], "destination_x": region["x"], "destination_y": region["y"],
	})
	return next
}

func (m *mock) regionOf(g *e2e.Grid) xmlrpc.Fields {
	return m.call(g.URL, "get_region", xmlrpc.Fields{"region_uuid": m.call(g.URL, "link_region", xmlrpc.Fields{"region_name": ""})["uuid"]})
}

func seedURL(region xmlrpc.Fields, agent document) string {
	return region["server_uri"] + "CAPS/" + agent.text("caps_path") + "0000/"
}

func number(text string) uint64 {
	n, _ := strconv.ParseUint(text, 10, 64)
	return n
}

// update returns the avatar's state as OpenSimulator writes it: without the members that are zero.
func (m *mock) update(agent document, attachments ...*prim.Object) document {
	numbers := func(data []byte) (list []int) {
		for _, b := range data {
			list = append(list, int(b))
		}
		return list
	}
	faces, _ := prim.AllFaces(prim.PlainFace(uuid.MustParse("c228d1cf-4b5d-4ba8-84f4-899a0796aa97"))).Faces()
	for slot := 8; slot <= 10; slot++ {
		faces[slot].Texture = uuid.New()
	}
	var objects []document
	for _, o := range attachments {
		objects = append(objects, document{
			"sog": string(prim.WriteXML2(o)), "extra": "<ExtraFromItemID>" + uuid.NewString() + "</ExtraFromItemID>", "modified": true,
		})
	}
	return document{
		"message_type": "AgentData", "region_id": m.region, "circuit_code": "0", "agent_uuid": agent["agent_id"], "session_uuid": agent["session_id"],
		"position": agent["start_pos"], "at_axis": "<0, 1, 0>", "left_axis": "<-1, 0, 0>", "control_flags": "0", "wait_for_root": true, "god_data": document{},
		"changed_grid": true, "far": 256.0, "motion_state": 6, "default_animation": document{"animation": uuid.New(), "seq_num": 1},
		"cb_uri": fmt.Sprintf("%sagent/%s/%s/release/", m.url, agent["agent_id"], m.region), "attach_objects": objects,
		"packed_appearance": document{
			"serial": 7, "height": 1.7999999523162842, "wrbls8": [][]document{{}}, "wearables": [][]document{{{"item": uuid.New(), "asset": uuid.New()}}},
			"te8": numbers([]byte(faces.Pack())), "visualparams": numbers(bytes.Repeat([]byte{mockSliders}, 253)),
			"bakedcache": []document{{"textureindex": []int{0, 0, 0, 8}, "cacheid": uuid.New(), "textureid": faces[8].Texture}, {"textureindex": []int{0, 0, 0, 11}}},
		},
	}
}

const mockSliders = 77

func (m *mock) put(region xmlrpc.Fields, update document) (arrived bool) {
	return m.sendJSON(http.MethodPut, fmt.Sprintf("%sagent/%s/", region["server_uri"], update["agent_uuid"]), update) == "True"
}

// sendsOn has a visitor's home launch them at a Skerry, and sends the viewer and the update there.
func (m *mock) sendsOn(u traveller, agent document, to *e2e.Grid, attachments ...*prim.Object) {
	m.t.Helper()
	region := m.regionOf(to)
	next := onward(agent, to.URL+"/", region)
	access := m.sendJSON("QUERYACCESS", fmt.Sprintf("%sagent/%s/%s/", region["server_uri"], agent["agent_id"], region["uuid"]), document{
		"viaTeleport": true, "position": next["start_pos"], "my_version": "SIMULATION/0.3", "agent_home_uri": agent.service("HomeURI"),
		"simulation_service_supported_min": 0.30000001192092896, "simulation_service_supported_max": 0.800000011920929,
		"simulation_service_accepted_min": 0.30000001192092896, "simulation_service_accepted_max": 0.800000011920929,
	})
	verify.Equal(m.t, "the version is settled", strings.Contains(access, `"success":true`), true)
	verify.OK(m.t, m.post(agent.service("HomeURI"), "homeagent", next))
	handle := number(region["x"])<<32 | number(region["y"])
	m.events <- fmt.Sprintf(`<map><key>message</key><string>TeleportFinish</string><key>body</key><map><key>Info</key><array><map>`+
		`<key>SimIP</key><binary>fwAAAQ==</binary><key>SimPort</key><integer>%s</integer><key>RegionHandle</key><binary>%s</binary>`+
		`<key>SeedCapability</key><string>%s</string></map></array></map></map>`,
		region["internal_port"], base64.StdEncoding.EncodeToString(binary.BigEndian.AppendUint64(nil, handle)), seedURL(region, next))
	verify.Equal(m.t, "the region has the avatar", m.put(region, m.update(next, attachments...)), true)
	m.change(func() { m.avatars[agent.text("agent_id")] = false })
	u.Eventually("the viewer is there", func() bool {
		return u.Region().Handle == handle && u.Self().ID != 0 && u.Region().Capability("ViewerAsset") != ""
	})
}

// resident returns the agent of a new resident of the mock, with a key for a Skerry's gatekeeper.
func (m *mock) resident(to *e2e.Grid) document {
	agent := document{
		"agent_id": uuid.NewString(), "session_id": uuid.NewString(), "secure_session_id": uuid.NewString(), "circuit_code": "460539095",
		"caps_path": uuid.NewString(), "child": true, "first_name": "Mona", "last_name": "Mock", "client_ip": "127.0.0.1", "start_pos": "<124, 130, 30>",
		"service_session_id": to.URL + "/;" + uuid.NewString(), "destination_uuid": to.Home.ID, "teleport_flags": "128",
		"packed_appearance": document{"height": 1.9, "attachments": []document{}},
		"serviceurls":       map[string]any{"HomeURI": m.url, "InventoryServerURI": m.url, "AssetServerURI": m.url},
	}
	m.change(func() { m.keys[agent.text("session_id")] = agent.text("service_session_id") })
	return agent
}

// logsIn starts a viewer of one of the mock's residents on a Skerry.
func (m *mock) logsIn(agent document, to *e2e.Grid, edit func(*viewer.Options), attachments ...*prim.Object) (traveller, error) {
	m.t.Helper()
	region := m.regionOf(to)
	if err := m.post(to.URL, "foreignagent", agent); err != nil {
		return traveller{}, err
	}
	return m.arrives(agent, region, edit, func() bool { return m.put(region, m.update(agent, attachments...)) })
}

// arrives starts the viewer of an agent that is expected, while put sends the update.
func (m *mock) arrives(agent document, region xmlrpc.Fields, edit func(*viewer.Options), put func() bool) (traveller, error) {
	m.t.Helper()
	arrived := make(chan bool, 1)
	go func() { arrived <- put() }()
	options := viewer.Options{LoginURL: "http://login.invalid/", Name: "Mona Mock", Transport: m.http.Transport}
	if edit != nil {
		edit(&options)
	}
	options.Transport = loginAnswer{options.Transport, viewer.LoginReply{
		Login: "true", AgentID: agent.text("agent_id"), SessionID: agent.text("session_id"), SecureSessionID: agent.text("secure_session_id"),
		FirstName: "Mona", LastName: "Mock", CircuitCode: int64(number(agent.text("circuit_code"))), SeedURL: seedURL(region, agent),
		SimIP: region["hostname"], SimPort: int(number(region["internal_port"])), RegionX: int(number(region["x"])), RegionY: int(number(region["y"])),
		Root: []viewer.SkeletonFolder{{ID: m.suitcase.String()}},
	}}
	v, err := viewer.Login(e2e.Context(m.t), options)
	if err != nil {
		return traveller{}, err
	}
	m.t.Cleanup(v.Close)
	verify.Equal(m.t, "the region has the avatar", <-arrived, true)
	return traveller{&e2e.User{Viewer: v, T: m.t}}, nil
}

// loginAnswer answers a viewer's login itself, and passes on all else.
type loginAnswer struct {
	next  http.RoundTripper
	reply viewer.LoginReply
}

func (l loginAnswer) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.URL.Host != "login.invalid" {
		return l.next.RoundTrip(r)
	}
	call, err := xmlrpc.EncodeCall("", l.reply)
	_, params, _ := strings.Cut(string(call), "</methodName>")
	body := "<methodResponse>" + strings.Replace(params, "methodCall", "methodResponse", 1)
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(body))}, err
}

// asset reads from a visitor's asset server, which OpenSimulator can reach only if its URL has no path.
func (m *mock) asset(agent document, id uuid.UUID) (status int, data []byte) {
	base := agent.service("AssetServerURI")
	if parsed, _ := url.Parse(base); parsed.Path != "/" {
		m.t.Errorf("OpenSimulator takes %s to be invalid", base)
	}
	status, answer := fetch(m.http, http.MethodGet, base+"assets/"+id.String(), nil, nil)
	data, _ = base64.StdEncoding.DecodeString(element("Data", answer))
	return status, data
}

func (m *mock) store(agent document, id uuid.UUID, assetType int, data []byte) {
	m.t.Helper()
	status, _ := fetch(m.http, http.MethodPost, agent.service("AssetServerURI")+"assets/", nil, []byte(assetDocument(id, assetType, data)))
	verify.Equal(m.t, "the status of an upload", status, http.StatusOK)
}

// inventory takes the method, and then names and values.
func (m *mock) inventory(agent document, method string, fields ...string) string {
	form := url.Values{"PRINCIPAL": {agent.text("agent_id")}}
	for i := 0; i < len(fields); i += 2 {
		form.Add(fields[i], fields[i+1])
	}
	return m.inventoryForm(agent, method, form)
}

func (m *mock) inventoryForm(agent document, method string, form url.Values) string {
	header := http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}
	_, answer := fetch(m.http, http.MethodPost, agent.service("InventoryServerURI")+"/xinventory", header, []byte("METHOD="+method+"&"+form.Encode()))
	return answer
}

// newItem has the rights that OpenSimulator gives, which lack the one to export.
func newItem(owner string, folder, assetID uuid.UUID, assetType int) url.Values {
	item, _ := url.ParseQuery(fmt.Sprintf("AssetID=%s&AssetType=%d&Name=Thing&Owner=%s&ID=%s&InvType=%[2]d&Folder=%[5]s&CreatorId=%[3]s&CreatorData&Description"+
		"&NextPermissions=532480&CurrentPermissions=581647&BasePermissions=581647&EveryOnePermissions=0&GroupPermissions=0&GroupID=%[6]s"+
		"&GroupOwned=False&SalePrice=0&SaleType=0&Flags=0&CreationDate=1798866884", assetID, assetType, owner, uuid.New(), folder, uuid.Nil))
	return item
}

// newCube returns an object with a new picture.
func newCube(owner string) (*prim.Object, picture) {
	o, p := prim.NewObject(uuid.MustParse(owner), prim.Box, mgl32.Vec3{}), picture{id: uuid.New(), data: newImage()}
	o.Root().Texture = prim.AllFaces(prim.PlainFace(p.id))
	return o, p
}

func worn(o *prim.Object) *prim.Object {
	o.Attachment = prim.Attachment{Point: chest, Worn: true}
	return o
}
