package server

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/skerry-grid/skerry/internal/contain"
	"github.com/skerry-grid/skerry/internal/doctor"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/system"
)

const (
	healthInterval = time.Minute
	// answerLimit is how long a check of health waits for the database.
	answerLimit = 5 * time.Second
	// symptomLife is how long the doctor speaks of something that has happened.
	symptomLife = time.Hour
	// leastFreeBytes is the room on the data folder's disk below which the operator is warned.
	leastFreeBytes = 256 << 20

	storeErrorsMetric = "skerry_store_errors_total"
	panicsMetric      = "skerry_panics_total"
	clockJumpsMetric  = "skerry_clock_jumps_total"
	shedMetric        = "skerry_http_connections_shed_total"
)

// symptoms are the counters that never rise on a healthy server.
var symptoms = []struct{ metric, text, mend string }{
	{storeErrorsMetric, "The database failed", "See whether its disk is full, or its server is down. Keep Skerry running: it saves what it holds as soon as it can."},
	{panicsMetric, "A fault in Skerry stopped some work", "Please report the stack in the log."},
	{clockJumpsMetric, "The clock jumped", "See that the machine's time is right, and kept by a time service."},
	{shedMetric, "HTTP connections were too many, and some were closed", "The log names the address that had the most."},
}

// health is what the server knows of its own faults.
type health struct {
	troubles sync.Map // what background work is failing at, and its error

	mu     sync.Mutex
	counts map[string]float64   // by a symptom's metric
	risen  map[string]time.Time // when that was last seen to have risen
}

// addHealth watches the server itself.
func (s *Server) addHealth() {
	with := promauto.With(s.registry)
	with.NewGaugeFunc(prometheus.GaugeOpts{Name: "skerry_troubles", Help: "Kinds of background work that are failing now."},
		func() float64 { return float64(len(s.troubleFindings())) })
	s.shed = with.NewCounter(prometheus.CounterOpts{Name: shedMetric, Help: "HTTP connections that were closed to make room for new ones."})
	free := with.NewGauge(prometheus.GaugeOpts{Name: "skerry_disk_free_bytes", Help: "Room on the data folder's disk."})
	s.every(healthInterval, "the data folder's disk needs more room", func(context.Context) error {
		bytes, err := system.FreeBytes(s.dataDir)
		if free.Set(float64(bytes)); err == nil && bytes < leastFreeBytes {
			return fmt.Errorf("only %d MiB are free", bytes>>20)
		}
		return err
	})
	s.watchClock()
	// Panics are counted for the whole process.
	s.health.counts, s.health.risen = map[string]float64{panicsMetric: float64(contain.Panics())}, map[string]time.Time{}
	s.every(healthInterval, "the server cannot watch its own health", func(context.Context) error {
		s.symptomFindings()
		return nil
	})
}

func (s *Server) troubleFindings() (findings []doctor.Finding) {
	for trouble, err := range s.health.troubles.Range {
		findings = append(findings, doctor.Finding{Text: fmt.Sprintf("At present %s: %v.", trouble, err), Mend: "Remove the cause. The server keeps trying."})
	}
	slices.SortFunc(findings, func(a, b doctor.Finding) int { return strings.Compare(a.Text, b.Text) })
	return findings
}

// symptomFindings also notes which counters have risen.
func (s *Server) symptomFindings() (findings []doctor.Finding) {
	h := &s.health
	h.mu.Lock()
	defer h.mu.Unlock()
	counts := s.counts()
	for _, symptom := range symptoms {
		if counts[symptom.metric] > h.counts[symptom.metric] {
			h.risen[symptom.metric] = time.Now()
		}
		if ago := time.Since(h.risen[symptom.metric]); ago < symptomLife {
			findings = append(findings, doctor.Finding{Text: fmt.Sprintf("%s, last about %.0f min ago.", symptom.text, ago.Minutes()), Mend: symptom.mend})
		}
	}
	h.counts = counts
	return findings
}

// counts sums the samples of each counter.
func (s *Server) counts() map[string]float64 {
	sums := map[string]float64{}
	families, _ := s.registry.Gather() // which returns all that it could gather
	for _, family := range families {
		for _, sample := range family.GetMetric() {
			sums[family.GetName()] += sample.GetCounter().GetValue()
		}
	}
	return sums
}

// Diagnose makes every check of "skerry doctor".
func (s *Server) Diagnose(ctx context.Context) []doctor.Finding {
	examining, cancel := context.WithTimeout(ctx, answerLimit)
	defer cancel()
	return slices.Concat(doctor.Examine(examining, s.config, s.Grid.Atlas), s.reachFindings(ctx), s.troubleFindings(), s.symptomFindings(), s.replacedFindings())
}

// replacedFindings names a folder that only grows. That is no fault.
func (s *Server) replacedFindings() []doctor.Finding {
	dir, files, bytes := s.archives().Replaced()
	if files == 0 {
		return nil
	}
	return []doctor.Finding{{Text: fmt.Sprintf("%s has %s (%s) of what loads have replaced. Delete those that nobody wants back.",
		dir, english.Plural(files, "archive", ""), humanize.Bytes(uint64(bytes)))}}
}

func (s *Server) serveDiagnosis(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(s.Diagnose(r.Context())) // a caller that has gone needs no answer
}

func (s *Server) serveHealth(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), answerLimit)
	defer cancel()
	err := s.Grid.DB.Read(ctx, func(q store.Querier) error {
		_, err := q.ExecContext(ctx, "SELECT 1 FROM regions LIMIT 1")
		return err
	})
	if err != nil {
		http.Error(w, "the database does not answer: "+err.Error(), http.StatusServiceUnavailable)
		return
	}
	_, _ = w.Write([]byte("ok\n")) // a prober that has gone needs no answer
}
