package cluster_test

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/cluster"
	"github.com/skerry-grid/skerry/internal/contain"
	"github.com/skerry-grid/skerry/internal/presence"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/store/storetest"
	"github.com/skerry-grid/skerry/internal/verify"
)

type machine struct {
	*cluster.Cluster
	db    *store.DB
	greet *cluster.Method[string, string]
}

func join(t *testing.T, database string) machine {
	db, err := store.OpenPostgres(t.Context(), database)
	verify.OK(t, err)
	t.Cleanup(func() { verify.OK(t, db.Close()) })
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	verify.OK(t, err)
	m := machine{Cluster: cluster.New(db), db: db}
	trust, err := m.Join(t.Context(), listener.Addr().String())
	verify.OK(t, err)
	m.greet = cluster.Define(m.Cluster, "greet", func(_ context.Context, name string) (string, error) {
		if name == "Nobody" {
			return "", agent.Refusal("Who are you?")
		}
		return "Hello, " + name, nil
	})
	server := &http.Server{Handler: m.Calls}
	go func() { _ = server.Serve(tls.NewListener(listener, trust)) }() // ends with Close
	t.Cleanup(func() { verify.OK(t, server.Close()) })
	return m
}

// setClocks stands in for the time that passes on the database.
func (m machine) setClocks(t *testing.T, assignments string) {
	_, err := m.db.OutOfTurn(t.Context(), "UPDATE machines SET "+assignments+" WHERE id = $1", m.Self.ID)
	verify.OK(t, err)
}

const (
	longAgo, farOff = "1", "9000000000000000"
	justBeaten      = "(extract(epoch FROM clock_timestamp()) * 1000)::BIGINT + 7999"
)

func TestAMachineThatLostItsLeaseCanWriteNothing(t *testing.T) {
	database, region := storetest.Postgres(t), uuid.New()
	stalled, heir := join(t, database), join(t, database)
	for _, m := range []machine{stalled, heir} {
		if holder, err := m.Claim(t.Context(), region); err != nil || holder != stalled.Self {
			t.Fatalf("the holder is %v, %v", holder, err)
		}
	}
	stalled.setClocks(t, "alive_until = "+longAgo)
	heir.setClocks(t, "alive_until = "+justBeaten+", steady_from = "+longAgo)
	if orphans, err := heir.Bury(t.Context(), presence.Vacate); err != nil || !slices.Equal(orphans, []uuid.UUID{region}) {
		t.Fatalf("the orphans are %v, %v", orphans, err)
	}
	if holder, err := heir.Claim(t.Context(), region); err != nil || holder != heir.Self {
		t.Errorf("the holder is %v, %v", holder, err)
	}
	writeErr := stalled.db.Write(t.Context(), func(store.Tx) error { return errors.New("the work ran") })
	if beatErr := stalled.Beat(t.Context()); !errors.Is(writeErr, cluster.ErrExpelled) || !errors.Is(beatErr, cluster.ErrExpelled) {
		t.Errorf("a write gave %v, and a beat %v", writeErr, beatErr)
	}
}

func TestNobodyIsBuriedForAnOutageOfTheDatabase(t *testing.T) {
	database := storetest.Postgres(t)
	first, second := join(t, database), join(t, database)
	_, err := second.Claim(t.Context(), uuid.New())
	verify.OK(t, err)
	for _, m := range []machine{first, second} {
		m.setClocks(t, "alive_until = "+longAgo+", steady_from = "+longAgo)
	}
	go contain.Every(t.Context(), cluster.BeatInterval, first.Beat, func(error) {})
	for back := false; !back; {
		others, err := second.Others(t.Context())
		verify.OK(t, err)
		back = len(others) > 0
		if orphans, err := first.Bury(t.Context(), presence.Vacate); err != nil || len(orphans) > 0 {
			t.Fatalf("the orphans are %v, %v", orphans, err)
		}
	}
}

func TestAJumpOfTheDatabasesClockBuriesTheDeadAndOnlyThem(t *testing.T) {
	for name, lastBeat := range map[string]string{"forwards": longAgo, "backwards": farOff} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			database, region := storetest.Postgres(t), uuid.New()
			judge, living, dead := join(t, database), join(t, database), join(t, database)
			_, err := dead.Claim(t.Context(), region)
			verify.OK(t, err)
			_, err = living.Claim(t.Context(), uuid.New())
			verify.OK(t, err)
			for _, m := range []machine{judge, living, dead} {
				m.setClocks(t, "alive_until = "+lastBeat+", steady_from = "+lastBeat)
			}
			var orphans []uuid.UUID
			for end := time.Now().Add(time.Minute); len(orphans) == 0 && time.Now().Before(end); time.Sleep(100 * time.Millisecond) {
				verify.OK(t, judge.Beat(t.Context()))
				orphans, err = judge.Bury(t.Context(), presence.Vacate)
				verify.OK(t, errors.Join(err, living.Beat(t.Context())))
			}
			if !slices.Equal(orphans, []uuid.UUID{region}) {
				t.Errorf("the orphans are %v", orphans)
			}
		})
	}
}

func TestOnlyTheGridsOwnMachinesCanCall(t *testing.T) {
	database := storetest.Postgres(t)
	caller, callee, stranger := join(t, database), join(t, database), join(t, storetest.Postgres(t))
	if reply, err := caller.greet.Call(t.Context(), callee.Self, "Ann"); err != nil || reply != "Hello, Ann" {
		t.Errorf("a call gave %q, %v", reply, err)
	}
	if _, err := caller.greet.Call(t.Context(), callee.Self, "Nobody"); !errors.Is(err, agent.Refusal("Who are you?")) {
		t.Errorf("a refusal came as %v", err)
	}
	if reply, err := stranger.greet.Call(t.Context(), callee.Self, "Eve"); err == nil {
		t.Errorf("another grid's machine was answered %q", reply)
	}
	keyless := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}}
	if response, err := keyless.Post("https://"+callee.Self.Address+"/greet", "", nil); err == nil {
		t.Errorf("a caller with no key was answered %s", response.Status)
		verify.OK(t, response.Body.Close())
	}
}

func TestAnAddressIsTakenOverOnlyFromAMachineThatHasStopped(t *testing.T) {
	database := storetest.Postgres(t)
	running, stopped := join(t, database), join(t, database)
	go contain.Every(t.Context(), cluster.BeatInterval, running.Beat, func(error) {})
	for address, refused := range map[string]bool{running.Self.Address: true, stopped.Self.Address: false} {
		if _, err := cluster.New(stopped.db).Join(t.Context(), address); (err != nil) != refused {
			t.Errorf("joining gives %v, and is to be refused: %v", err, refused)
		}
	}
}
