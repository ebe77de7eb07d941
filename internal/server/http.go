package server

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/http/pprof"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/skerry-grid/skerry/internal/contain"
	"github.com/skerry-grid/skerry/internal/grid"
	"github.com/skerry-grid/skerry/internal/route"
	"github.com/skerry-grid/skerry/internal/store"
)

const (
	// What a slow client may take: for its headers, and for a whole upload or download.
	headerLimit, transferLimit = 20 * time.Second, 5 * time.Minute
	idleLimit                  = 2 * time.Minute
	maxHeaderBytes             = 64 << 10
	// drainLimit is how long requests under way may go on at shutdown.
	drainLimit = 2 * time.Second
)

func (s *Server) serveHTTP(listener net.Listener, handler http.Handler) *http.Server {
	server := &http.Server{
		Handler: handler, MaxHeaderBytes: maxHeaderBytes, ErrorLog: slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
		ReadHeaderTimeout: headerLimit, ReadTimeout: transferLimit, WriteTimeout: transferLimit, IdleTimeout: idleLimit,
	}
	s.background.Go(func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			slog.Error("HTTP has stopped", "address", listener.Addr(), "error", err)
		}
	})
	return server
}

func stopHTTP(server *http.Server) error {
	ctx, cancel := context.WithTimeout(context.Background(), drainLimit)
	defer cancel()
	if server.Shutdown(ctx) == nil {
		return nil
	}
	return server.Close()
}

func newRegistry(g *grid.Grid) *prometheus.Registry {
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		prometheus.NewCounterFunc(prometheus.CounterOpts{Name: "skerry_store_errors_total", Help: "Transactions that the database failed."},
			func() float64 { return float64(g.DB.Failures()) }),
		prometheus.NewCounterFunc(prometheus.CounterOpts{Name: "skerry_panics_total", Help: "Work of any kind that ended in a fault of the server."},
			func() float64 { return float64(contain.Panics()) }),
	)
	return registry
}

// monitoring is what the metrics address serves.
func (s *Server) monitoring() *route.Mux {
	mux := new(route.Mux)
	mux.Handle("GET /metrics", promhttp.HandlerFor(s.registry, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /healthz", s.serveHealth)
	mux.HandleFunc("GET /doctor", s.serveDiagnosis)
	mux.HandleFunc("GET /debug/pprof/", pprof.Index)
	mux.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	return mux
}

func (s *Server) serveHealth(w http.ResponseWriter, r *http.Request) {
	err := s.Grid.DB.Read(r.Context(), func(q store.Querier) error {
		_, err := q.ExecContext(r.Context(), "SELECT 1 FROM regions LIMIT 1")
		return err
	})
	if err != nil {
		http.Error(w, "the database does not answer: "+err.Error(), http.StatusServiceUnavailable)
		return
	}
	_, _ = w.Write([]byte("ok\n")) // a prober that has gone needs no answer
}
