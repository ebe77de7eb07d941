package hypergrid_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
	"github.com/skerry-grid/skerry/lludp"
)

// A document is JSON that shares no types with the server's.
type document map[string]any

func (d document) text(key string) string {
	text, _ := d[key].(string)
	return text
}

func (d document) child(key string) document {
	child, _ := d[key].(map[string]any)
	return child
}

func (d document) service(name string) string { return d.child("serviceurls").text(name) }

// A mock is a grid that speaks as OpenSimulator 0.9.3.1 was seen to, and does only what a test tells
// it. Its documents are written out by hand.
type mock struct {
	t        *testing.T
	url      string // with its slash
	region   uuid.UUID
	port     uint16 // UDP
	http     *http.Client
	events   chan string
	arrivals chan struct{}

	agents, updates chan document // as its gatekeeper, its home service and its region got them

	mu sync.Mutex
	// tamper, if set, may answer a request in the mock's place.
	tamper      func(w http.ResponseWriter, r *http.Request, body []byte) (answered bool)
	skipsVerify bool
	keys        map[string]string // of its own residents, by session
	assets      map[string]string // documents
	items       []url.Values
	updated     []url.Values
	suitcase    uuid.UUID
	avatars     map[string]bool // by id, whether each is in its region
	recalls     []string        // the sessions that it was told to drop
	calls       []string        // the names of the XML-RPC methods that were called
}

const mockX, mockY = 256000, 256000 // metres

func newMock(t *testing.T) *mock {
	m := unstartedMock(t)
	server := httptest.NewServer(m)
	m.url = server.URL + "/"
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return m
}

func unstartedMock(t *testing.T) *mock {
	m := &mock{
		t: t, region: uuid.New(), suitcase: uuid.New(), http: clientAt(t, "127.0.0.1"), events: make(chan string, 8),
		agents: make(chan document, 8), updates: make(chan document, 8), keys: map[string]string{}, assets: map[string]string{},
		avatars: map[string]bool{}, arrivals: make(chan struct{}, 8),
	}
	socket, err := lludp.Listen(netip.MustParseAddrPort("127.0.0.1:0"))
	verify.OK(m.t, err)
	endpoint := lludp.NewEndpoint(socket, lludp.Config{Admit: m.admit})
	t.Cleanup(func() { _ = endpoint.Close() })
	m.port = endpoint.Addr().Port()
	return m
}

// clientAt makes its requests from one address of loopback.
func clientAt(t *testing.T, ip string) *http.Client {
	probe, err := net.Listen("tcp", ip+":0")
	if err != nil {
		t.Skipf("needs the loopback address %s", ip)
	}
	_ = probe.Close()
	dialer := &net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(ip)}}
	return &http.Client{Transport: &http.Transport{DialContext: dialer.DialContext, DisableKeepAlives: true}}
}

func (m *mock) address() string { return e2e.HostOf(m.url) + ":Mockery" }

func (m *mock) change(edit func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	edit()
}

func (m *mock) next(from chan document) document {
	m.t.Helper()
	select {
	case d := <-from:
		return d
	case <-e2e.Context(m.t).Done():
		m.t.Fatal("the mock was sent nothing")
		return nil
	}
}

func (m *mock) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var from io.Reader = r.Body
	if r.Header.Get("X-Content-Encoding") == "gzip" {
		from, _ = gzip.NewReader(r.Body)
	}
	body, _ := io.ReadAll(from)
	m.mu.Lock()
	tamper := m.tamper
	m.mu.Unlock()
	if tamper != nil && tamper(w, r, body) {
		return
	}
	var d document
	_ = json.Unmarshal(body, &d) // not every body is JSON
	service, rest, _ := strings.Cut(r.URL.Path[1:], "/")
	switch service {
	case "":
		m.serveCall(w, body)
	case "foreignagent":
		m.agents <- d
		fmt.Fprintf(w, `{"reason":"Authorized","success":%t,"your_ip":"127.0.0.1"}`, m.skipsVerify || m.verifies(d, "verify_agent", d.text("service_session_id")))
	case "homeagent":
		m.agents <- d
		fmt.Fprint(w, `{"reason":"Authorized","success":true,"your_ip":"127.0.0.1"}`)
	case "agent":
		m.serveAgent(w, r, d)
	case "friends":
		form, _ := url.ParseQuery(string(body))
		m.change(func() {
			fmt.Fprintf(w, declaration+"<ServerResponse><RESULT>%t</RESULT></ServerResponse>", form.Get("METHOD") == "grant_rights" && m.avatars[form.Get("ToID")])
		})
	case "CAPS":
		fmt.Fprintf(w, "<llsd><map><key>EventQueueGet</key><string>%sCE/</string></map></llsd>", m.url)
	case "CE":
		select {
		case event := <-m.events:
			fmt.Fprintf(w, "<llsd><map><key>id</key><integer>1</integer><key>events</key><array>%s</array></map></llsd>", event)
		case <-r.Context().Done():
		}
	default:
		m.serveThings(w, service, rest, body)
	}
}

func (m *mock) serveAgent(w http.ResponseWriter, r *http.Request, update document) {
	id := strings.Split(r.URL.Path, "/")[2]
	if r.Method == http.MethodPut {
		m.updates <- update
		select { // the answer waits for the viewer
		case <-m.arrivals:
			m.change(func() { m.avatars[id] = true })
			fmt.Fprint(w, "True")
		case <-r.Context().Done():
		}
		return
	}
	if !strings.Contains(r.URL.Path, "release") {
		m.change(func() { m.avatars[id], m.recalls = false, append(m.recalls, r.URL.Query().Get("auth")) })
	}
	fmt.Fprint(w, "OpenSim agent "+id)
}

func (m *mock) serveCall(w http.ResponseWriter, body []byte) {
	method, call, _ := xmlrpc.DecodeCall(bytes.NewReader(body))
	m.mu.Lock()
	defer m.mu.Unlock()
	m.calls = append(m.calls, method)
	answer := map[string]any{"result": "True", "uuid": m.region, "size_x": 256, "size_y": 256}
	switch method {
	case "link_region":
		answer["handle"], answer["external_name"] = uint64(mockX<<32|mockY), m.url+" "+call["region_name"]
		answer["region_image"] = m.url + "index.php?method=regionImage" + strings.ReplaceAll(m.region.String(), "-", "")
	case "get_region", "get_home_region":
		answer["x"], answer["y"], answer["region_name"], answer["position"] = mockX, mockY, "Mockery", "&lt;128, 128, 26.034678&gt;"
		answer["hostname"], answer["internal_port"], answer["server_uri"] = "127.0.0.1", m.port, m.url
		answer["result"], answer["http_port"] = "true", strings.TrimPrefix(e2e.HostOf(m.url), "127.0.0.1:")
	case "verify_agent":
		answer = map[string]any{"result": fmt.Sprint(m.keys[call["sessionID"]] == call["token"])}
	case "verify_client":
		answer = map[string]any{"result": fmt.Sprint(m.keys[call["sessionID"]] != "" && call["token"] == "127.0.0.1")}
	}
	fmt.Fprint(w, `<?xml version="1.0" encoding="utf-8"?><methodResponse><params><param><value><struct>`)
	for name, value := range answer {
		fmt.Fprintf(w, "<member><name>%s</name><value><string>%v</string></value></member>", name, value)
	}
	fmt.Fprint(w, "</struct></value></param></params></methodResponse>")
}

const declaration = "\ufeff" + `<?xml version="1.0" encoding="utf-8"?>`

func element(name, text string) string {
	if match := regexp.MustCompile(`(?s)<` + name + `>(.*?)</` + name + `>`).FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

func assetDocument(id uuid.UUID, assetType int, data []byte) string {
	return fmt.Sprintf(declaration+`<AssetBase xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"><Data>%s</Data><FullID><Guid>%s</Guid></FullID>`+
		`<ID>%[2]s</ID><Name>Thing</Name><Description /><Type>%[3]d</Type><UploadAttempts>0</UploadAttempts><Local>false</Local>`+
		`<Temporary>false</Temporary><CreatorID>%[4]s;http://grid.example:8002/Some One</CreatorID><Flags>Normal</Flags></AssetBase>`,
		base64.StdEncoding.EncodeToString(data), id, assetType, uuid.New())
}

func (m *mock) serveThings(w http.ResponseWriter, service, id string, body []byte) {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case service == "xinventory":
		form, _ := url.ParseQuery(string(body))
		fmt.Fprintf(w, `<?xml version="1.0"?><ServerResponse>%s</ServerResponse>`, m.inventoryAnswer(form))
	case service == "get_assets_exist":
		fmt.Fprint(w, declaration+"<ArrayOfBoolean>")
		for _, asked := range regexp.MustCompile(`<string>(.*?)<`).FindAllSubmatch(body, -1) {
			fmt.Fprintf(w, "<boolean>%t</boolean>", m.assets[string(asked[1])] != "")
		}
		fmt.Fprint(w, "</ArrayOfBoolean>")
	case service == "assets" && id == "":
		id = element("Guid", string(body))
		m.assets[id] = string(body)
		fmt.Fprintf(w, declaration+"<string>%s</string>", id)
	case service == "assets" && m.assets[id] != "":
		fmt.Fprint(w, m.assets[id])
	default:
		w.WriteHeader(http.StatusNotFound)
	}
}

func (m *mock) inventoryAnswer(form url.Values) string {
	switch form.Get("METHOD") {
	case "GETROOTFOLDER":
		return fmt.Sprintf(`<folder type="List"><ParentID>%s</ParentID><Type>100</Type><Version>18</Version><Name>My Suitcase</Name>`+
			`<Owner>%s</Owner><ID>%s</ID></folder>`, uuid.New(), form.Get("PRINCIPAL"), m.suitcase)
	case "GETMULTIPLEFOLDERSCONTENT":
		var items strings.Builder
		for i, item := range m.items {
			fmt.Fprintf(&items, `<item_%d type="List">`, i)
			for name := range item {
				fmt.Fprintf(&items, "<%s>%s</%[1]s>", name, item.Get(name))
			}
			fmt.Fprintf(&items, "</item_%d>", i)
		}
		return fmt.Sprintf(`<F_%s type="List"><FID>%[1]s</FID><VERSION>18</VERSION><FOLDERS type="List" /><ITEMS type="List">%s</ITEMS></F_%[1]s>`,
			m.suitcase, items.String())
	case "ADDITEM":
		m.items = append(m.items, form)
		return "<RESULT>True</RESULT>"
	case "UPDATEITEM":
		m.updated = append(m.updated, form)
		return "<RESULT>True</RESULT>"
	case "GETFOLDERFORTYPE":
		return ""
	}
	return "<RESULT>False</RESULT>"
}
