package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/skerry-grid/skerry/internal/server/servertest"
	"github.com/skerry-grid/skerry/internal/sharedmap"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/verify"
)

func TestSimulate(t *testing.T) {
	s, drawing := newShell(t), filepath.Join(t.TempDir(), "mesh.svg")
	var report struct {
		Awareness    float64 `json:"local_awareness"`
		Connectivity float64 `json:"global_connectivity"`
		Messages     float64 `json:"messages_per_entity_s"`
		Kbps         float64 `json:"kbps_per_entity"`
	}
	err := json.Unmarshal([]byte(s.succeeds("", "solipsis", "simulate", "--entities", "100", "--json", "--svg", drawing)), &report)
	if err != nil || report.Awareness < 0.99 || report.Connectivity < 0.99 || report.Messages == 0 || report.Kbps == 0 {
		t.Error(report, err)
	}
	if svg, err := os.ReadFile(drawing); err != nil || strings.Count(string(svg), "<circle") != 100 {
		t.Error(err)
	}
	if table := s.succeeds("", "solipsis", "simulate", "--entities", "9", "--placement", "lattice", "--mobility", "still"); !strings.Contains(table, "11.111%") {
		t.Errorf("only the middle one of nine can have a hull:\n%s", table)
	}
	s.fails("loss is 2", "solipsis", "simulate", "--loss", "2")
	if _, err := os.Stat(s.dir); err == nil {
		t.Error("it made a data folder")
	}
}

func TestPublishJoinAndPlace(t *testing.T) {
	t.Parallel()
	other, s := servertest.Start(t), newShell(t)
	address := strings.TrimPrefix(other.URL, "http://")
	s.succeeds("", "solipsis", "leave")
	s.fails("has put no region", "solipsis", "join", address)
	s.fails("neither a grid's address", "solipsis", "join", "Home")
	s.fails("allow_private", "solipsis", "join", "udp://192.168.1.1:9016")
	s.fails("its own operator", "solipsis", "stand-in", address+":Home")
	s.fails(`"Nowhere": no such region`, "solipsis", "publish", "Home", "Nowhere")
	s.fails("has not put that region", "solipsis", "unpublish", "Home")
	s.fails("knows no peer", "solipsis", "place", "Home")

	// Only the cell to the north of Hub is free on the other grid's side.
	const away = 2000 // from this grid's Home
	store := sharedmap.Store{DB: other.Grid.DB}
	for name, at := range map[string][2]int{"Hub": {0, 0}, "West": {-1, 0}, "East": {1, 0}, "South": {0, -1}} {
		if err := store.Publish(t.Context(), other.AddRegion(name, away+at[0], at[1], 256).ID); err != nil {
			t.Fatal(err)
		}
	}
	for began, poll := time.Now(), time.Tick(100*time.Millisecond); other.Metric("skerry_solipsis_neighbours") < 12; <-poll {
		if time.Since(began) > 2*time.Minute {
			t.Fatal("the other grid's regions have not linked")
		}
	}
	s.succeeds("", "solipsis", "join", address)
	if got, want := s.succeeds("", "solipsis", "place", address+":Hub"), fmt.Sprintf("%d,%d\n", other.Home.X+away, other.Home.Y+1); got != want {
		t.Errorf("the free place is %q, want %q", got, want)
	}
	s.succeeds("", "solipsis", "publish", "home")
	if rows := listed[listedClaim](s, "solipsis", "list"); len(rows) != 1 || rows[0].Name != "Home" || rows[0].State != "published" {
		t.Error(rows)
	}
	s.succeeds("", "solipsis", "unpublish", "Home")
	if rows := listed[listedClaim](s, "solipsis", "list"); len(rows) != 0 {
		t.Error(rows)
	}
}

// What list shows has no scheme, and is not always an address that leads back to the region.
func TestARegionIsNamedAsListShowsIt(t *testing.T) {
	s := newShell(t)
	s.succeeds("", "solipsis", "leave")
	db := verify.Must(store.Open(t.Context(), s.dir))(t)
	defer db.Close()
	for _, c := range []sharedmap.Claim{
		{Gatekeeper: "https://127.0.0.1:1/", Name: "Welcome", Size: 256}, {Gatekeeper: "http://127.0.0.1:1/", Name: "Shop 24/7", Size: 256},
	} {
		verify.OK(t, sharedmap.Store{DB: db}.StandIn(t.Context(), c))
		name := listed[listedClaim](s, "solipsis", "list")[0].Name
		s.succeeds("", "solipsis", "unpublish", strings.ToUpper(name))
		verify.Equal(t, "regions", len(listed[listedClaim](s, "solipsis", "list")), 0)
		found, err := solipsisPlace{Beside: name}.find(t.Context(), outside{}, []sharedmap.Claim{c})
		verify.OK(t, err)
		verify.Equal(t, "the region to place beside", found, c)
	}
}

// A chatter is a running peer command.
type chatter struct {
	*testing.T
	typing io.Writer
	lines  *bufio.Scanner
}

func (s shell) chatter(args ...string) chatter {
	in, typing := io.Pipe()
	printed, out, err := os.Pipe() // it has a buffer
	if err != nil {
		s.Fatal(err)
	}
	ctx, stop := context.WithTimeout(context.Background(), 2*time.Minute)
	go func() {
		defer out.Close()
		run(ctx, append([]string{"solipsis", "peer", "--data", s.dir}, args...), &console{in: in, out: out, errOut: out})
	}()
	s.Cleanup(func() {
		stop()
		_, _ = io.Copy(io.Discard, printed)
		_, _ = typing.Close(), printed.Close()
	})
	return chatter{s.T, typing, bufio.NewScanner(printed)}
}

func (c chatter) types(line string) { fmt.Fprintln(c.typing, line) }

func (c chatter) sees(text string) (rest string) {
	c.Helper()
	for c.lines.Scan() {
		if _, rest, found := strings.Cut(c.lines.Text(), text); found {
			return rest
		}
	}
	c.Fatalf("it never printed %q", text)
	return ""
}

func TestPeersMoveAndChat(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	ann := s.chatter("--name", "Ann", "--at", "100,100")
	address := ann.sees("Others can join at ")
	bo := s.chatter("--name", "Bo", "--at", "101,100", "--join", address)
	s.fails("both or neither", "solipsis", "peer", "--listen", "0.0.0.0:0", "--join", address)
	bo.sees("+ Ann")
	ann.sees("+ Bo")
	bo.types("hello \x1b[2Jthere")
	if said := ann.sees("]: "); said != "hello [2Jthere" {
		t.Errorf("Ann hears %q", said)
	}
	bo.types("/walk 103,100")
	bo.sees("You have reached 103,100")
	ann.types("/teleport 200,200")
	poll := time.Tick(100 * time.Millisecond)
	for answer := ""; !strings.HasSuffix(answer, "at 200,200"); <-poll {
		bo.types("/who\n/help") // the help ends the answer, even an empty one
		for bo.sees("You are at 103,100"); bo.lines.Scan() && bo.lines.Text() != peerHelp; {
			answer = bo.lines.Text()
		}
	}
	bo.types("/quit")
	ann.sees("- Bo")
}
