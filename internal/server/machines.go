package server

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"strconv"
	"time"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/cluster"
	"github.com/skerry-grid/skerry/internal/contain"
	"github.com/skerry-grid/skerry/internal/presence"
)

const burialInterval, evictionInterval = time.Second, time.Second

// join makes the server one of the grid's machines.
func (s *Server) join(ctx context.Context) error {
	if s.cluster = cluster.New(s.Grid.DB); s.cluster.Alone() {
		return s.Grid.Presence.Clear(ctx) // whoever was here at a crash is gone
	}
	bound := s.sockets.peers.Addr().(*net.TCPAddr)
	ip := bound.IP.String()
	if bound.IP.IsUnspecified() {
		ip = s.sockets.address.IP().String()
	}
	trust, err := s.cluster.Join(ctx, net.JoinHostPort(ip, strconv.Itoa(bound.Port)))
	if err == nil {
		s.sockets.peers = tls.NewListener(s.sockets.peers, trust)
	}
	return err
}

// keepInTouch answers the other machines, and takes over from those that die.
func (s *Server) keepInTouch() {
	if s.cluster.Alone() {
		return
	}
	s.peers = s.serveHTTP(s.sockets.peers, privateAllotment, s.cluster.Calls)
	s.every(cluster.BeatInterval, "the database cannot be told that this machine lives", s.beat)
	s.every(burialInterval, "the regions of dead machines cannot be taken over", s.takeOver)
	s.every(evictionInterval, "logins that others have replaced cannot be found", s.Host.EvictReplaced)
}

func (s *Server) beat(ctx context.Context) error {
	err := s.cluster.Beat(ctx)
	if errors.Is(err, cluster.ErrExpelled) && len(s.failed) == 0 {
		s.failed <- err
	}
	return err
}

// takeOver wakes each region of a dead machine, which then stays awake if it has work.
func (s *Server) takeOver(ctx context.Context) error {
	orphans, err := s.cluster.Bury(ctx, presence.Vacate)
	if err != nil {
		return err
	}
	for _, id := range orphans {
		if _, release, holdErr := s.Host.Hold(ctx, id); holdErr == nil {
			release()
		} else if _, elsewhere := agent.Explain(holdErr); !elsewhere {
			err = errors.Join(err, holdErr)
		}
	}
	return err
}

func (s *Server) leave() error {
	if s.cluster.Alone() {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), closeLimit)
	defer cancel()
	return s.cluster.Leave(ctx)
}

// impatience keeps a shutdown from waiting for ever on a database server that is gone. One that is
// merely slow is waited for.
func (s *Server) impatience() (stop func()) {
	closing, stop := context.WithCancel(context.Background())
	if db, began := s.Grid.DB, time.Now(); db.Shared() {
		contain.Go(func() {
			contain.Every(closing, answerLimit, func(ctx context.Context) error {
				if time.Since(began) < closeLimit {
					return nil
				}
				ctx, cancel := context.WithTimeout(ctx, answerLimit)
				defer cancel()
				_, err := db.OutOfTurn(ctx, "SELECT 1")
				return err
			}, func(error) { db.Abandon() })
		})
	}
	return stop
}
