package server_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// Each rule forbids the packages that match `from` to import those that match `to`. The project's own
// packages are named from the root, with a leading slash.
var layerRules = []struct{ from, to, reason string }{
	{`/lludp(/.*)?`, `/(internal|region|caps|login|hypergrid|tools).*`, "others use lludp as a library"},
	{`/hypergrid/solipsis(/.*)?`, `/(region|caps|login|lludp|tools).*|/hypergrid`, "others use the overlay as a library"},
	{`/login`, `/lludp.*|/region.*`, "login knows nothing of packets or worlds"},
	{`/caps`, `/lludp|/region/session`, "capabilities know nothing of UDP"},
	{`/hypergrid`, `/lludp.*|/region/session`, "the Hypergrid knows nothing of packets"},
	{`/region`, `net/http|/lludp.*|/caps|/region/session`, "the world knows nothing of HTTP or packets"},
	{`/region(/.*)?`, `database/sql|/internal/store`, "a region never waits for a database"},
	{`/region/(physics|script)(/.*)?`, `/lludp.*|/caps|/region/session`, "physics and scripts know nothing of viewers"},
	{`/internal/viewer`, `/(region/session|caps|login|internal/host)`, "the test viewer must not agree with the server by sharing its code"},
	{`/(lludp|login|caps|region|hypergrid)(/.*)?`, `/internal/(server|host|grid)`, "the wiring imports the parts, never the reverse"},
}

func TestImportsPointOneWay(t *testing.T) {
	const module = "github.com/skerry-grid/skerry"
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range layerRules {
		from, to := regexp.MustCompile("^("+rule.from+")$"), regexp.MustCompile("^("+rule.to+")$")
		for line := range strings.Lines(strings.ReplaceAll(string(listing), module, "")) {
			names := strings.Fields(line)
			for _, imported := range names[1:] {
				if from.MatchString(names[0]) && to.MatchString(imported) {
					t.Errorf("%s imports %s, but %s", names[0], imported, rule.reason)
				}
			}
		}
	}
}

// A panic on a goroutine or timer that package contain did not start ends the whole server.
func TestEveryGoroutineOfAServerIsContained(t *testing.T) {
	// Package lludp is a library, and its handlers contain themselves.
	exempt := regexp.MustCompile(`/(lludp|internal/contain)/`)
	bare := regexp.MustCompile(`(?m)^\s*go .*|.*\b(time\.AfterFunc|sync\.WaitGroup).*`)
	const files = `{{if .Module}}{{if .Module.Main}}{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{end}}{{end}}`
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", files, ".").Output()
	if err != nil || len(listing) == 0 {
		t.Fatal("no files are listed", err)
	}
	for file := range strings.Lines(string(listing)) {
		source, err := os.ReadFile(strings.TrimSpace(file))
		if err != nil {
			t.Fatal(err)
		}
		if line := bare.Find(source); line != nil && !exempt.MatchString(filepath.ToSlash(file)) {
			t.Errorf("%s does not use package contain: %s", strings.TrimSpace(file), bytes.TrimSpace(line))
		}
	}
}
