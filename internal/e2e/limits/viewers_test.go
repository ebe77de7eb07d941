package limits

import (
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

// alerted sends messages on the fake clock, and returns the first refusal that they bring.
func alerted(u *e2e.User, messages ...msg.Message) error {
	for _, m := range messages {
		u.Send(m)
	}
	time.Sleep(time.Second)
	var told []error
	for _, m := range viewer.Take[*msg.AgentAlertMessage](u.Viewer) {
		told = append(told, errors.New(m.AlertData.Message))
	}
	for _, m := range viewer.Take[*msg.AlertMessage](u.Viewer) {
		told = append(told, errors.New(m.AlertData.Message))
	}
	return errors.Join(told...)
}

func instant(dialog uint8, to uuid.UUID, text string) msg.Message {
	return &msg.ImprovedInstantMessage{MessageBlock: msg.ImprovedInstantMessageMessageBlock{Dialog: dialog, ToAgentID: to, ID: to, Message: text}}
}

func TestMessages(t *testing.T) {
	t.Parallel()
	const text, friendship = 0, 38
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		ann, bob := g.Join("Ann Ash"), g.Join("Bob Birch")
		fill(t, g, 4999, `INSERT INTO mutes (muted_id, owner_id, name, kind, allowed) VALUES ($1, $2, 'x', 1, 0)`, ann.ID)
		fill(t, g, 4999, `INSERT INTO friendships (friend_id, owner_id, rights, secret) VALUES ($1, $2, 1, '')`, ann.ID)
		fill(t, g, 249, `INSERT INTO friend_offers (from_id, to_id, secret, made_at) VALUES ($1, $2, '', 2000000000)`, g.Admin.ID)
		hold(t,
			edge{"an instant message", 3000, "3,000 bytes", func(n int) error { return alerted(ann, instant(text, bob.ID, xs(n))) }},
			edge{"a block list", 5000, "5000 entries", counted(4999, func(int) error {
				return alerted(ann, &msg.UpdateMuteListEntry{MuteData: msg.UpdateMuteListEntryMuteData{MuteID: uuid.New(), MuteName: "x", MuteType: 1}})
			})},
			edge{"open offers", 250, "too many offers", counted(249, func(i int) error {
				return alerted([]*e2e.User{ann, bob}[i%2], instant(friendship, g.Admin.ID, ""))
			})},
			edge{"friends", 5000, "5000 people", counted(4999, func(i int) error {
				offerer := g.Join("Cat " + xs(i%2+1))
				return errors.Join(alerted(offerer, instant(friendship, ann.ID, "")),
					alerted(ann, &msg.AcceptFriendship{TransactionBlock: msg.AcceptFriendshipTransactionBlock{TransactionID: offerer.ID}}))
			})},
			edge{"a conference", 200, "200 people", func(n int) error {
				start := llsd.Map{"method": llsd.String("start conference"), "params": make(llsd.Array, n-1)}
				return errors.Join(only(bob.Post(bob.Ctx(), "ChatSessionRequest", start)), alerted(bob))
			}},
		)
	})
}

func TestTerrainThroughAViewer(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		hold(t, edge{"cells a side", 4, "too large for a viewer", func(n int) error {
			u := g.Login(g.Admin, e2e.At(g.AddRegion("Big"+xs(n), 10*n, 0, uint32(256*n)).Name))
			return alerted(u, &msg.EstateOwnerMessage{
				MethodData: msg.EstateOwnerMessageMethodData{Method: "terrain"},
				ParamList:  []msg.EstateOwnerMessageParamList{{Parameter: []byte("upload filename")}, {Parameter: []byte("a.raw")}},
			})
		}})
	})
}

// offer posts to a capability, and returns an answer that fails or lacks what is wanted. It waits for
// leave to send the body, since the server may refuse by the length alone, and close.
func offer(u *e2e.User, capability, body, want string) error {
	request := verify.Sure(http.NewRequestWithContext(u.Ctx(), http.MethodPost, u.Region().Capability(capability), strings.NewReader(body)))
	request.Header.Set("Expect", "100-continue")
	patient := &http.Transport{ExpectContinueTimeout: time.Minute}
	defer patient.CloseIdleConnections()
	response, err := patient.RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK || !strings.Contains(string(answer), want) {
		return errors.New(string(answer))
	}
	return err
}

func TestRequests(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t)
	u := g.Login(g.Admin)
	cube := u.Build(mgl32.Vec3{130, 128, 30})
	post := func(name string, request llsd.Value) error { return only(u.Post(u.Ctx(), name, request)) }
	hold(t,
		edge{"a capability's request", 1 * mib, "1024 KiB", func(n int) error {
			return offer(u, "FetchInventory2", padded(n, "{", "}"), "<llsd>")
		}},
		edge{"items in a fetch", 4096, "at most 4096", func(n int) error { return post("FetchInventory2", llsd.Map{"items": make(llsd.Array, n)}) }},
		edge{"folders in a fetch", 4096, "at most 4096", func(n int) error {
			return post("FetchInventoryDescendents2", llsd.Map{"folders": make(llsd.Array, n)})
		}},
		edge{"materials", 255, "255 entries", func(n int) error { return post("RenderMaterials", llsd.Map{"Zipped": llsd.Zip(make(llsd.Array, n))}) }},
		edge{"hover height in cm", 300, "at most 3 m", func(n int) error { return post("AgentPreferences", llsd.Map{"hover_height": llsd.Real(n) / 100}) }},
		edge{"faces with a PBR material", 14, "no room", counted(0, func(i int) error {
			return post("ModifyMaterialParams", llsd.Array{llsd.Map{"object_id": llsd.UUID(cube.FullID), "side": llsd.Integer(i), "asset_id": llsd.UUID{1}}})
		})},
		edge{"names", 512, "at most 512", func(n int) error {
			query := url.Values{}
			for range n {
				query.Add("ids", uuid.NewString())
			}
			return only(u.Call(u.Ctx(), http.MethodGet, "GetDisplayNames", "?"+query.Encode(), nil))
		}},
		edge{"an XML-RPC call", 64 * kib, "over 64 KiB", func(n int) error {
			call := padded(n, "<methodCall><methodName>unknown</methodName><params><param><value><struct/></value></param></params>", "</methodCall>")
			response, err := u.Do(u.Ctx(), http.MethodPost, g.URL, nil, []byte(call))
			if answer := string(response.Body); !strings.Contains(answer, "no such method") {
				return errors.New(answer)
			}
			return err
		}},
	)
}
