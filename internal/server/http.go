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
)

const (
	// What a slow client may take: for its headers, and for a whole upload or download.
	headerLimit, transferLimit = 20 * time.Second, 5 * time.Minute
	idleLimit                  = 2 * time.Minute
	maxHeaderBytes             = 64 << 10
	// drainLimit is how long requests under way may go on at shutdown.
	drainLimit = 2 * time.Second
)

func (s *Server) serveHTTP(listener net.Listener, room allotment, handler http.Handler) *http.Server {
	server := &http.Server{
		Handler: outlivingPanics(handler), ConnState: newCallers(room, s.shed).note,
		MaxHeaderBytes: maxHeaderBytes, ErrorLog: slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
		ReadHeaderTimeout: headerLimit, ReadTimeout: transferLimit, WriteTimeout: transferLimit, IdleTimeout: idleLimit,
	}
	s.background.Go(func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			slog.Error("HTTP has stopped", "address", listener.Addr(), "error", err)
		}
	})
	return server
}

// outlivingPanics counts a handler's panic, and breaks the answer off so that it cannot pass for whole.
func outlivingPanics(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer func() {
			if fault := recover(); fault != nil {
				if fault != http.ErrAbortHandler { //nolint:errorlint // as net/http compares it
					contain.Report(fault)
				}
				panic(http.ErrAbortHandler)
			}
		}()
		next.ServeHTTP(w, r)
	})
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
		prometheus.NewCounterFunc(prometheus.CounterOpts{Name: storeErrorsMetric, Help: "Transactions that the database failed."},
			func() float64 { return float64(g.DB.Failures()) }),
		prometheus.NewCounterFunc(prometheus.CounterOpts{Name: panicsMetric, Help: "Work of any kind that ended in a fault of the server."},
			func() float64 { return float64(contain.Panics()) }),
		prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: "skerry_asset_cache_bytes", Help: "Memory of the assets that were read most recently; at most 32 MiB."},
			func() float64 { return float64(g.Assets.CachedBytes()) }),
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
