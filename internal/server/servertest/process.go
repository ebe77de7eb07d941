package servertest

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/grid"
	"github.com/skerry-grid/skerry/internal/server"
	"github.com/skerry-grid/skerry/internal/verify"
)

// serveVariable makes a test binary a server on the data folder that it names.
const serveVariable = "SKERRY_TEST_SERVE"

// Main is the TestMain of a package that uses StartProcess.
func Main(m *testing.M) {
	if dir := os.Getenv(serveVariable); dir == "" {
		m.Run()
	} else if err := serve(dir); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// serve prints the grid's URLs, and runs until it is killed or its parent has gone.
func serve(dir string) error {
	settings, err := config.Load(dir)
	if err != nil {
		return err
	}
	settings.Listen, settings.Metrics = "127.0.0.1:0", "127.0.0.1:0"
	g, err := grid.OpenWith(context.Background(), dir, settings)
	if err != nil {
		return err
	}
	running, err := server.Start(context.Background(), g, dir, settings, server.System)
	if err != nil {
		return err
	}
	fmt.Println(running.URL, running.MetricsURL)
	_, err = io.Copy(io.Discard, os.Stdin)
	return err
}

// A Process is a server that a test can kill without warning. It runs until the test ends.
type Process struct {
	// URL and MetricsURL are set by AwaitReady.
	URL, MetricsURL string
	ID              int
	Kill            func()

	t      testing.TB
	output io.Reader
	log    string // a file
}

// StartProcess serves a data folder from a process of its own. Settings may be given as environment
// variables, "NAME=value".
func StartProcess(t testing.TB, dir string, settings ...string) *Process {
	t.Helper()
	p := Launch(t, dir, settings...)
	p.AwaitReady()
	return p
}

// Launch is StartProcess without the wait for the server to be ready.
func Launch(t testing.TB, dir string, settings ...string) *Process {
	t.Helper()
	log, err := os.CreateTemp(t.TempDir(), "log")
	verify.OK(t, err)
	defer log.Close()
	p, child := &Process{t: t, log: log.Name()}, exec.Command(os.Args[0])
	child.Env, child.Stderr = append(append(os.Environ(), serveVariable+"="+dir), settings...), log
	_, err = child.StdinPipe()
	verify.OK(t, err)
	p.output, err = child.StdoutPipe()
	verify.OK(t, err)
	verify.OK(t, child.Start())
	p.ID = child.Process.Pid
	p.Kill = sync.OnceFunc(func() {
		verify.OK(t, child.Process.Kill())
		_ = child.Wait() // reports the kill
	})
	t.Cleanup(func() {
		if p.Kill(); strings.Contains(p.Log(), "panic") {
			t.Error("the server panicked")
		}
		if t.Failed() {
			t.Logf("the server's log:\n%s", p.Log())
		}
	})
	return p
}

// AwaitReady returns once the server takes logins.
func (p *Process) AwaitReady() {
	p.t.Helper()
	_, err := fmt.Fscanln(p.output, &p.URL, &p.MetricsURL)
	verify.OK(p.t, err)
}

// Log returns all that the server has logged.
func (p *Process) Log() string {
	p.t.Helper()
	text, err := os.ReadFile(p.log)
	verify.OK(p.t, err)
	return string(text)
}

// Monitor fetches a path of the metrics address, whatever its status. It leaves no connection open.
func (p *Process) Monitor(path string) string {
	p.t.Helper()
	return fetch(p.t, &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}, p.MetricsURL+path)
}

// Metric is as that of a Grid.
func (p *Process) Metric(prefix string) float64 {
	p.t.Helper()
	return sumSamples(p.t, p.Monitor("/metrics"), prefix)
}
