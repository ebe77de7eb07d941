package server

import (
	"context"
	"net/http"
	"time"

	"github.com/skerry-grid/skerry/region/session"
)

// What tests need to plug in a feature that is faulty, and to set the wall clock.

func (s *Server) Router() *session.Router { return s.router }

func (s *Server) HandleFunc(pattern string, handler http.HandlerFunc) {
	s.mux.HandleFunc(pattern, handler)
}

func (s *Server) Keep(loop func(context.Context)) { s.keep(loop) }

func (s *Server) Every(trouble string, work func(context.Context) error) {
	s.every(time.Second, trouble, work)
}

// ClockWatch returns a second watch, which is told the skew, since the server's own runs meanwhile.
func (s *Server) ClockWatch() func(skew time.Duration) error {
	watch := &clockWatch{server: s, jumps: s.clock.jumps}
	return func(skew time.Duration) error { return watch.look(s.life, skew) }
}
