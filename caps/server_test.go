package caps_test

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/uuid"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/skerry-grid/skerry/caps"
	"github.com/skerry-grid/skerry/caps/capstest"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/lludp/msg"
)

func someone() agent.Session {
	return agent.Session{Identity: agent.Identity{ID: uuid.New(), First: "Some", Last: "One"}, SessionID: uuid.New()}
}

func refusalsCounted(t *testing.T, registry *prometheus.Registry) map[string]float64 {
	families, err := registry.Gather()
	if err != nil {
		t.Fatal(err)
	}
	counts := map[string]float64{}
	for _, family := range families {
		if family.GetName() == "skerry_capability_refusals_total" {
			for _, metric := range family.GetMetric() {
				counts[metric.GetLabel()[0].GetValue()] = metric.GetCounter().GetValue()
			}
		}
	}
	return counts
}

func TestBadRequestsAreRefusedAndCounted(t *testing.T) {
	registry := prometheus.NewRegistry()
	server := caps.NewServer(registry)
	server.Offer("Try", caps.LLSD(func(_ context.Context, _ *caps.Grant, request llsd.Map) (llsd.Value, error) {
		if request.Has("disk") {
			return nil, errors.New("secret detail")
		}
		return nil, agent.Refusal("Not here.")
	}))
	client := capstest.Connect(t, server, someone(), uuid.New())
	if client.URL("InventoryAPIv3") != "" {
		t.Error("the seed offers what the server does not have")
	}
	url := client.URL("Try")
	for body, status := range map[string]int{
		"<llsd><map/></llsd>":                             http.StatusForbidden,
		"<llsd><map><key>disk</key><undef/></map></llsd>": http.StatusInternalServerError,
		"<llsd>" + strings.Repeat("<array>", 1e4):         http.StatusBadRequest,
		strings.Repeat(" ", 1<<20+1):                      http.StatusRequestEntityTooLarge,
	} {
		if got := client.Do(http.MethodPost, url, nil, []byte(body)); got.Status != status || bytes.Contains(got.Body, []byte("secret")) {
			t.Errorf("%.30q: %d %q, want %d", body, got.Status, got.Body, status)
		}
	}
	client.Grant.Revoke()
	for _, dead := range []string{url, client.Grant.SeedURL()} {
		if got := client.Do(http.MethodPost, dead, nil, nil); got.Status != http.StatusNotFound {
			t.Errorf("a revoked URL answers %d", got.Status)
		}
	}
	want := map[string]float64{"refused": 1, "failed": 1, "malformed": 1, "too_large": 1, "unknown": 2}
	if got := refusalsCounted(t, registry); !reflect.DeepEqual(got, want) {
		t.Errorf("counted %v, want %v", got, want)
	}
}

func TestChosenSeedCannotTakeAnothersPlace(t *testing.T) {
	server := caps.NewServer(nil)
	first := server.GrantWithSeed("http://grid/", someone(), uuid.New(), "abc", nil)
	second := server.GrantWithSeed("http://grid/", someone(), uuid.New(), "abc", nil)
	if first.SeedURL() != "http://grid/CAPS/abc0000/" || second.SeedURL() == first.SeedURL() {
		t.Errorf("seeds %s and %s", first.SeedURL(), second.SeedURL())
	}
}

func TestUploaderWorksOnceAndKeepsItsLimit(t *testing.T) {
	server := caps.NewServer(nil)
	server.Offer("Put", caps.TwoStep(func(context.Context, *caps.Grant, llsd.Map) (caps.Upload, error) {
		return caps.Upload{Limit: 2048, Finish: func(_ context.Context, data []byte) (llsd.Map, error) {
			return llsd.Map{"got": llsd.String(data)}, nil
		}}, nil
	}))
	client := capstest.Connect(t, server, someone(), uuid.New())
	uploader := client.Call("Put", nil).Text("uploader")
	if reply := client.Post(uploader, []byte("bytes")); reply.Text("state") != "complete" || reply.Text("got") != "bytes" {
		t.Errorf("first use: %v", reply)
	}
	if reply := client.Post(uploader, []byte("bytes")); reply.Text("state") != "error" {
		t.Errorf("second use: %v", reply)
	}
	if reply := client.Upload("Put", nil, make([]byte, 2049)); !strings.Contains(reply.Text("message"), "2 KiB") {
		t.Errorf("too large: %v", reply)
	}
}

func TestEventQueue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := caps.NewServer(nil)
		grant := server.Grant("http://grid", someone(), uuid.New())
		post := func(url string, request llsd.Value) (int, llsd.Map) {
			w := httptest.NewRecorder()
			server.ServeHTTP(w, httptest.NewRequest(http.MethodPost, url, bytes.NewReader(llsd.AppendXML(nil, request))))
			reply, _ := llsd.ParseXML(w.Body.Bytes())
			return w.Code, llsd.AsMap(reply)
		}
		_, urls := post(grant.SeedURL(), llsd.Array{llsd.String("EventQueueGet")})
		expect := func(ack llsd.Value, wantStatus int, wantWait time.Duration, want ...string) llsd.Value {
			t.Helper()
			started := time.Now()
			status, reply := post(urls.Text("EventQueueGet"), llsd.Map{"ack": ack})
			var got []string
			for _, event := range reply.Array("events") {
				got = append(got, llsd.AsMap(event).Text("message"))
			}
			if status != wantStatus || time.Since(started) != wantWait || !reflect.DeepEqual(got, want) {
				t.Fatalf("%d with %v after %v, want %d with %v after %v", status, got, time.Since(started), wantStatus, want, wantWait)
			}
			return reply["id"]
		}

		expect(nil, http.StatusBadGateway, 25*time.Second)
		time.AfterFunc(time.Second, func() { grant.Post("A", nil) })
		expect(nil, http.StatusOK, time.Second, "A")
		grant.Post("B", nil)
		ack := expect(nil, http.StatusOK, 0, "A") // the first reply was lost
		ack = expect(ack, http.StatusOK, 0, "B")
		expect(ack, http.StatusBadGateway, 25*time.Second)

		stale := llsd.Map{"ack": ack}
		time.AfterFunc(time.Second, func() { post(urls.Text("EventQueueGet"), stale) }) // one that was given up, and comes late
		expect(ack, http.StatusBadGateway, 25*time.Second)
		time.Sleep(2 * time.Second)

		grant.Post("oldest", nil)
		flood := make([]string, 1024)
		for range flood {
			grant.Post("", nil)
		}
		ack = expect(ack, http.StatusOK, 0, flood...)

		for _, name := range []string{"first", "second", "third"} {
			grant.Post(name, make(llsd.Binary, 3<<20))
		}
		ack = expect(ack, http.StatusOK, 0, "second", "third")

		time.AfterFunc(time.Second, func() { grant.Post("Last", nil); grant.Revoke() })
		ack = expect(ack, http.StatusOK, time.Second, "Last")
		expect(ack, http.StatusNotFound, 0)
	})
}

func TestMessageBodyHasTheViewersTypes(t *testing.T) {
	var enable msg.EnableSimulator
	enable.SimulatorInfo.Handle, enable.SimulatorInfo.Port = 1<<40, 9000
	enable.SimulatorInfo.IP, enable.SimulatorInfo.RegionSizeX = netip.MustParseAddr("127.0.0.1"), 512
	want := llsd.Map{"SimulatorInfo": llsd.Array{llsd.Map{
		"Handle": llsd.Binary{0, 0, 1, 0, 0, 0, 0, 0}, "IP": llsd.Binary{127, 0, 0, 1}, "Port": llsd.Integer(9000),
		"RegionSizeX": llsd.Binary{0, 0, 2, 0}, "RegionSizeY": llsd.Binary{0, 0, 0, 0},
	}}}
	if got := caps.MessageBody(&enable); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
	for id := range msg.IDs() {
		for name, block := range caps.MessageBody(msg.New(id)) {
			if llsd.AsArray(block) == nil {
				t.Errorf("%v: block %s is no array", id, name)
			}
		}
	}
}
