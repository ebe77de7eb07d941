package hypergrid

import (
	"context"
	"log/slog"
	"net/netip"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/cluster"
)

// Any of a grid's machines answers other grids. A stay is kept by the one that runs the region where
// it began, wherever its avatar goes afterwards.
type machines struct {
	gate    *cluster.Method[bool, Gate]
	receive *cluster.Method[reception, bool]

	fetch  inquiry[uuid.UUID, string] // the answer is why it failed
	folder inquiry[folderQuery, bool]
	depart inquiry[uuid.UUID, map[string]string]
	key    inquiry[uuid.UUID, string]
	leave  inquiry[leaving, bool]
	alert  inquiry[notice, bool]
}

// A Gate is where one machine takes those who come from other grids.
type Gate struct {
	Simulator netip.AddrPort
	URL       Grid
}

// A reception is an agent that has been verified.
type reception struct {
	Who   agent.Session
	Agent wire.Agent
	// Journey is the one that a resident is coming home from.
	Journey uuid.UUID
}

type (
	folderQuery struct{ Visitor, Folder uuid.UUID }
	leaving     struct {
		Agent, Session uuid.UUID
		WentAbroad     bool
	}
	notice struct {
		Agent uuid.UUID
		Text  string
	}
)

func (s *Service) defineMethods(c *cluster.Cluster) {
	s.machines = machines{
		gate: cluster.Define(c, "hypergrid-gate", func(context.Context, bool) (Gate, error) { return s.config.Gate(), nil }),
		receive: cluster.Define(c, "hypergrid-receive", func(ctx context.Context, r reception) (bool, error) {
			return true, s.receiveHere(ctx, r)
		}),
		fetch:  newInquiry(c, "hypergrid-fetch", s.fetchHere),
		folder: newInquiry(c, "hypergrid-folder", s.findFolderHere),
		depart: newInquiry(c, "hypergrid-depart", s.departHere),
		key:    newInquiry(c, "hypergrid-key", s.serviceKeyHere),
		leave:  newInquiry(c, "hypergrid-leave", s.leaveHere),
		alert: newInquiry(c, "hypergrid-alert", func(_ context.Context, n notice) (_, found bool) {
			return true, s.config.Alert(n.Agent, n.Text)
		}),
	}
}

// An inquiry is something that at most one machine can deal with.
type inquiry[Question, Answer any] struct {
	serve  func(context.Context, Question) (_ Answer, found bool)
	method *cluster.Method[Question, []Answer]
}

func newInquiry[Q, A any](c *cluster.Cluster, name string, serve func(context.Context, Q) (A, bool)) inquiry[Q, A] {
	return inquiry[Q, A]{serve, cluster.Define(c, name, func(ctx context.Context, question Q) ([]A, error) {
		if answer, found := serve(ctx, question); found {
			return []A{answer}, nil
		}
		return nil, nil
	})}
}

// ask tries this machine, and then the others.
func (i inquiry[Question, Answer]) ask(ctx context.Context, question Question) (answer Answer, found bool) {
	if answer, found = i.serve(ctx, question); found {
		return answer, true
	}
	replies, err := i.method.CallOthers(ctx, question)
	if err != nil && ctx.Err() == nil {
		slog.Warn("the other machines could not be asked", "error", err)
	}
	for _, answers := range replies {
		if len(answers) > 0 {
			return answers[0], true
		}
	}
	return answer, false
}

func (s *Service) gateOf(ctx context.Context, region uuid.UUID) (Gate, error) {
	machine, err := s.config.Cluster.PlaceAlike(ctx, region)
	if err != nil {
		return Gate{}, err
	}
	return s.machines.gate.Call(ctx, machine, true)
}

func (s *Service) receive(ctx context.Context, r reception) error {
	machine, err := s.config.Cluster.PlaceAlike(ctx, r.Agent.Region.UUID())
	if err == nil {
		_, err = s.machines.receive.Call(ctx, machine, r)
	}
	return err
}

func (s *Service) alert(agentID uuid.UUID, text string) {
	s.later("show a message", func(ctx context.Context) error {
		s.machines.alert.ask(ctx, notice{agentID, text})
		return nil
	})
}
