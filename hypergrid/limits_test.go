package hypergrid

import (
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/uuid"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/outbound"
	"github.com/skerry-grid/skerry/internal/store/storetest"
	"github.com/skerry-grid/skerry/internal/verify"
)

// The numbers here are those of docs/limits.md, and not the code's constants.

func TestOnlySoManyVisitorsAreExpected(t *testing.T) {
	var all stays
	admitted := func(grid, tries int) (count int) {
		for range tries {
			who := agent.Identity{ID: uuid.New(), HomeURL: fmt.Sprintf("http://grid%d.example/", grid)}
			if all.haveRoomFor(who) {
				all.put(&stay{who: agent.Session{Identity: who}, luggage: &luggage{}})
				count++
			}
		}
		return count
	}
	for grid := range 5 {
		verify.Equal(t, "from one grid", admitted(grid, 101), 100)
	}
	verify.Equal(t, "past 500 in all", admitted(5, 1), 0)
	all.visitors()[0].present.Store(true)
	verify.Equal(t, "once one has arrived", admitted(5, 2), 1)
}

func TestTheOldestAddressOnTheMapGivesWay(t *testing.T) {
	s := &Service{config: Config{DB: storetest.Open(t)}}
	lend := func() (standIn, func() bool) {
		wanted := standIn{"http://grid.example:80/", uuid.New()}
		cell := verify.Must(s.cellOf(t.Context(), wanted))(t)
		return wanted, func() bool { return verify.Must(s.standInAt(t.Context(), cell))(t) == wanted }
	}
	_, firstIsKept := lend()
	other, _ := lend()
	verify.OK(t, s.config.DB.Exec(t.Context(), `UPDATE stand_ins SET serial = 2045 WHERE region_id = $1`, other.region))
	lend()
	verify.Equal(t, "the first of 2,046 is kept", firstIsKept(), true)
	lend()
	verify.Equal(t, "the first of 2,047 is kept", firstIsKept(), false)
}

func countingRefusals() *Service {
	return &Service{refusals: prometheus.NewCounterVec(prometheus.CounterOpts{Name: "refusals"}, []string{"reason"})}
}

func TestAJourneyStoresAGibibyte(t *testing.T) {
	s := countingRefusals()
	verify.OK(t, s.charge(visit{key: "the first hop"}, 1<<30))
	wantRefusal(t, s.charge(visit{key: "the next"}, 1), string(errTooMuch))
}

func TestAnAddressGivesAGibibyteADay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // whose clock starts at midnight
		s := countingRefusals()
		s.config.DB = storetest.Open(t)
		give := func(address string, size int64) error {
			verify.OK(t, s.config.DB.Exec(t.Context(), `INSERT INTO gift_passes (recipient_id, gift_id, giver_id, grid, address, expires_at)
				VALUES ($1, $1, $1, 'http://grid.example:80/', $2, $3)`, uuid.New(), address, until(time.Minute)))
			return s.charge(verify.Must(s.withGiving(t.Context(), nil, netip.MustParseAddr(address)))(t)[0], size)
		}
		verify.OK(t, give("192.0.2.1", 1<<30))
		time.Sleep(24*time.Hour - time.Second)
		verify.OK(t, give("192.0.2.2", 1<<30))
		wantRefusal(t, give("192.0.2.1", 1), string(errTooMuch))
		time.Sleep(time.Second)
		verify.OK(t, give("192.0.2.1", 1<<30))
	})
}

func TestAVisitorBringsAGibibyte(t *testing.T) {
	picture := asset.Asset{ID: uuid.New(), Type: asset.Texture, Data: make([]byte, 1000)}
	s := &Service{Client: hearing(string(wire.EncodeAsset(picture, ""))), config: Config{DB: storetest.Open(t)}}
	for before, want := range map[int64]error{1<<30 - 16<<10 - 1000: nil, 1<<30 - 16<<10 - 999: errTooMuch} {
		c := newLuggage(s, agent.Identity{ID: uuid.New()}, "http://grid.example/", "").courier
		c.fetched.Store(before)
		_, isNew, err := c.fetch(t.Context(), picture.ID)
		verify.Equal(t, fmt.Sprint("the answer after ", before, " bytes"), err, want)
		verify.Equal(t, "it is to be kept", isNew, want == nil)
	}
}

// A refrain is the answer to every request.
type refrain string

func (body refrain) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(string(body)))}, nil
}

func hearing(answer string) *Client {
	c := NewClient(outbound.Guard{}, nil)
	c.http.Transport = refrain(answer)
	return c
}

func holdAnswers(t *testing.T, limit int, ask func(*Client) error) {
	t.Helper()
	const start, end = "<ServerResponse>", "</ServerResponse>"
	padding := strings.Repeat(" ", limit-len(start+end))
	verify.OK(t, ask(hearing(start+padding+end)))
	if ask(hearing(start+padding+" "+end)) == nil {
		t.Error("one byte more is read")
	}
}

func TestTheEdgeOfAProfilesPicture(t *testing.T) {
	db := storetest.Open(t)
	for size, kept := range map[int]bool{4 << 20: true, 4<<20 + 1: false} {
		picture := asset.Asset{ID: uuid.New(), Type: asset.Texture, Data: make([]byte, size)}
		far := FarProfile{
			service: &Service{Client: hearing(string(wire.EncodeAsset(picture, ""))), config: Config{DB: db}},
			who:     agent.Identity{ID: uuid.New(), HomeURL: "http://grid.example/"}, urls: map[string]string{wire.AssetService: "http://grid.example/"},
		}
		verify.Equal(t, fmt.Sprint("one of ", size, " bytes is kept"), far.picture(t.Context(), wire.ID(picture.ID)) != uuid.Nil, kept)
	}
}

func TestTheEdgeOfAnAnswer(t *testing.T) {
	holdAnswers(t, 256<<10, func(c *Client) error {
		return c.exchange(t.Context(), formRequest("http://grid.example/", nil), func(body io.Reader) error { return wire.Decode(body, new(wire.Node)) })
	})
}

func TestLargeAnswersAboutInventory(t *testing.T) {
	if os.Getenv("SKERRY_TEST_LARGE") == "" {
		t.Skip("SKERRY_TEST_LARGE is not set")
	}
	holdAnswers(t, 32<<20, func(c *Client) error {
		_, err := c.inventory(t.Context(), "http://grid.example/", uuid.New(), "GETROOTFOLDER", url.Values{})
		return err
	})
}

func TestHowLongAGridMayTake(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := NewClient(outbound.Guard{}, nil)
		c.http.Transport = silence{}
		for seconds, at := range map[time.Duration]step{8: stepLink, 18: stepAdmit, 25: stepLaunch} {
			began := time.Now()
			_, err := c.send(t.Context(), at, "http://slow.example:8002/", "foreignagent", wire.Agent{})
			wantRefusal(t, err, "it took too long")
			verify.Equal(t, "the wait", time.Since(began), seconds*time.Second)
		}
	})
}
