package rights_test

import (
	"bytes"
	"cmp"
	"io"
	"maps"
	"net/http"
	"net/netip"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/lludp/msg"
)

// A request makes the props that it needs, and returns the attempt of the scene's actor.
type request interface {
	prepare(*scene) (attempt func())
}

type custom func(*scene) func()

func (c custom) prepare(s *scene) func() { return c(s) }

// given makes some props first.
func given(prop value, r request) request {
	return custom(func(s *scene) func() {
		s.resolve(prop)
		return r.prepare(s)
	})
}

func (s *scene) kindAndName() (kind, name string) {
	kind, name, _ = strings.Cut(s.door, " ")
	return kind, name
}

// send is the message, or the instant message, that the door names. A key is "Field" or "Block.Field".
type send map[string]value

// each gives a field a value in each of several instances of its block.
type each []value

func (fields send) prepare(s *scene) func() {
	kind, name := s.kindAndName()
	if kind == "dialog" {
		fields = maps.Clone(fields)
		fields["Dialog"], name = verify.Must(strconv.Atoi(name))(s.t), "ImprovedInstantMessage"
	}
	m := s.message(name, fields)
	return func() { s.deliver(m) }
}

// order is the EstateOwnerMessage or GenericMessage that the door names.
type order []value

func (words order) prepare(s *scene) func() {
	kind, method := s.kindAndName()
	m := s.message(map[string]string{"estate": "EstateOwnerMessage", "generic": "GenericMessage"}[kind], s.wording(method, words))
	return func() { s.deliver(m) }
}

func (s *scene) wording(method string, words []value) send {
	var parameters each
	for _, word := range words {
		parameters = append(parameters, msg.TextBytes(s.text(word)))
	}
	return send{"Method": method, "Parameter": parameters}
}

func (s *scene) message(name string, fields send) msg.Message {
	for id := range msg.IDs() {
		if id.String() == name {
			m := msg.New(id)
			for _, key := range slices.Sorted(maps.Keys(fields)) {
				s.fill(reflect.ValueOf(m).Elem(), key, fields[key])
			}
			return m
		}
	}
	s.t.Fatalf("there is no message %s", name)
	return nil
}

// fill sets a field in the last block that has it.
func (s *scene) fill(m reflect.Value, key string, v value) {
	blockName, name := path.Split(strings.Replace(key, ".", "/", 1))
	values, several := v.(each)
	if !several {
		values = each{v}
	}
	for i := m.NumField() - 1; i >= 0; i-- {
		block, blockType := m.Field(i), m.Field(i).Type()
		if block.Kind() != reflect.Struct {
			blockType = blockType.Elem()
		}
		field, has := blockType.FieldByName(name)
		if !has || blockName != "" && blockName != m.Type().Field(i).Name+"/" {
			continue
		}
		for n, v := range s.resolveAll(values) {
			instance := block
			if block.Kind() == reflect.Slice {
				if n == block.Len() {
					block.Set(reflect.Append(block, reflect.Zero(blockType)))
				}
				instance = block.Index(n)
			}
			instance.FieldByName(name).Set(reflect.ValueOf(v).Convert(field.Type))
		}
		return
	}
	s.t.Fatalf("%v has no field %s", m.Type(), key)
}

// does sends a message that sets the scene, and waits for its effect.
func (s *scene) does(u *person, name string, fields send) {
	u.Send(s.message(name, fields))
	s.settle()
}

func (s *scene) deliver(m msg.Message) {
	if s.spoiler != nil {
		s.spoiler.sendMessages(m)
	}
	if s.actor.role != stranger {
		s.actor.Send(m)
		return
	}
	claim := func(field string, id uuid.UUID) bool {
		blocks := reflect.ValueOf(m).Elem()
		has := blocks.NumField() > 0 && blocks.Field(0).Kind() == reflect.Struct && blocks.Field(0).FieldByName(field).IsValid()
		if has {
			blocks.Field(0).FieldByName(field).Set(reflect.ValueOf(id))
		}
		return has
	}
	if claim("AgentID", s.owner.ID) {
		s.resident.Send(m) // with the resident's own session id
		claim("SessionID", s.owner.SessionID)
		s.resident.Send(m)
	}
	s.circuit(s.actor, s.owner.Region().Addr).SendUnreliable(m, lludp.Control)
}

// circuit opens a new socket, and says nothing on it.
func (s *scene) circuit(u *person, to netip.AddrPort) *lludp.Circuit {
	socket := verify.Must(s.grid.Network.Listen(netip.MustParseAddrPort("127.0.0.1:0")))(s.t)
	endpoint := lludp.NewEndpoint(u.tap.socket(socket), lludp.Config{})
	s.t.Cleanup(func() { verify.OK(s.t, endpoint.Close()) })
	return endpoint.Dial(to, deaf{})
}

type deaf struct{}

func (deaf) HandleMessage(msg.ID, []byte) bool { return true }
func (deaf) HandleClose(error)                 {}

// post is an LLSD map, which is posted to the capability that the door names. An array is an each.
type post map[string]value

func (body post) prepare(s *scene) func() {
	if kind, method := s.kindAndName(); kind == "chat" {
		body = maps.Clone(body)
		body["method"] = method
	}
	return call(http.MethodPost, "", body).prepare(s)
}

func get(query ...value) request { return call(http.MethodGet, joined(query...), nil) }

func call(method string, suffix, body value) request {
	return custom(func(s *scene) func() {
		url, document := s.capability()+s.text(suffix), []byte(nil)
		if body != nil {
			document = llsd.AppendXML(nil, s.llsd(body))
		}
		return func() { s.fetch(method, url, nil, document) }
	})
}

// upload takes both steps, if the first is allowed.
func upload(description post, data value) request {
	return custom(func(s *scene) func() {
		url, document, content := s.capability(), llsd.AppendXML(nil, s.llsd(description)), s.resolve(data).([]byte)
		return func() {
			reply, _ := llsd.ParseXML(s.fetch(http.MethodPost, url, nil, document)) // a refusal is not LLSD
			if uploader := llsd.AsMap(reply).Text("uploader"); uploader != "" {
				s.fetch(http.MethodPost, uploader, nil, content)
			}
		}
	})
}

// login is the one whose capabilities the actor has.
func (s *scene) login() *e2e.User { return cmp.Or(s.actor.User, s.endedLogin) }

// capability builds the URL, since viewers do not ask a seed for all that there is.
func (s *scene) capability() string {
	kind, name := s.kindAndName()
	if kind == "chat" {
		name = "ChatSessionRequest"
	}
	return strings.TrimSuffix(s.login().Region().Capability("EventQueueGet"), "EventQueueGet") + name
}

func (s *scene) llsd(v value) llsd.Value {
	switch v := s.resolve(v).(type) {
	case post:
		members := llsd.Map{}
		for _, key := range slices.Sorted(maps.Keys(v)) {
			members[key] = s.llsd(v[key])
		}
		return members
	case each:
		var elements llsd.Array
		for _, element := range v {
			elements = append(elements, s.llsd(element))
		}
		return elements
	case llsd.Value:
		return v
	case uuid.UUID:
		return llsd.UUID(v)
	case bool:
		return llsd.Boolean(v)
	case int:
		return llsd.Integer(v)
	case uint32:
		return llsd.Integer(v)
	case float64:
		return llsd.Real(v)
	default:
		return llsd.String(v.(string))
	}
}

// fetch makes one request as the actor, and follows no redirect.
func (s *scene) fetch(method, url string, header http.Header, body []byte) []byte {
	if s.spoiler != nil {
		s.spoiler.sendRequests(method, url, header, body)
	}
	_, answer := s.exchange(method, url, header, body)
	return answer
}

func (s *scene) exchange(method, url string, header http.Header, body []byte) (status int, answer []byte) {
	request := verify.Must(http.NewRequestWithContext(e2e.Context(s.t), method, url, bytes.NewReader(body)))(s.t)
	maps.Copy(request.Header, header)
	response, err := tappedTransport{s.grid.HTTP.Transport, s.actor.tap}.RoundTrip(request)
	verify.OK(s.t, err)
	defer response.Body.Close()
	return response.StatusCode, verify.Must(io.ReadAll(response.Body))(s.t)
}
