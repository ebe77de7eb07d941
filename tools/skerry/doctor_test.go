package main

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestDoctorPassesAFreshGrid(t *testing.T) {
	s := newShell(t)
	_, metricsURL := s.serve()
	for _, command := range [][]string{{"doctor"}, {"doctor", "--metrics", strings.TrimPrefix(metricsURL, "http://")}} {
		if report := s.succeeds("", command...); !strings.Contains(report, "All 16 UDP ports") {
			t.Error(command, report)
		}
	}
}

func TestDoctorDoesNotTakeAnotherGridForThisOne(t *testing.T) {
	_, metricsURL := newShell(t).serve()
	t.Setenv("SKERRY_METRICS", strings.TrimPrefix(metricsURL, "http://"))
	s := newShell(t)
	s.succeeds("", "region", "list")
	s.fails("none is running on this data folder", "doctor")
}

func TestDoctorExaminesAGridThatIsNotRunning(t *testing.T) {
	s := newShell(t)
	s.succeeds("", "region", "add", "Usual", "--at", "1000,1000")
	s.fails("Usual lies at 1000,1000", "doctor")
	t.Setenv("SKERRY_PUBLIC", "grid.example")
	s.fails("listens only on 127.0.0.1", "doctor")
	t.Setenv("SKERRY_LISTEN", "0.0.0.0:9000")
	t.Setenv("SKERRY_PUBLIC", "https://grid.example")
	s.fails("has no certificate", "doctor")
	t.Setenv("SKERRY_PUBLIC", "")
	s.fails("to go to 127.0.0.1", "doctor")
}

func TestDoctorSaysWhatLoadsHaveReplaced(t *testing.T) {
	s, ground := newShell(t), filepath.Join(t.TempDir(), "ground.r32")
	s.succeeds("", "region", "list")
	s.succeeds("", "terrain", "save", ground, "--region", "Home")
	for range 2 { // the first replaces only what the region was made with
		s.succeeds("", "terrain", "load", ground, "--region", "Home")
	}
	s.serve()
	if report := s.succeeds("", "doctor"); !strings.Contains(report, "replaced has 1 archive (") {
		t.Error(report)
	}
}
