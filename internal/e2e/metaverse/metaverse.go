// Package metaverse runs scenarios on node-metaverse, a client that we did not write. A scenario is
// a TypeScript file beside its Go test, and imports harness.ts.
package metaverse

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/skerry-grid/skerry/internal/server/servertest"
	"github.com/skerry-grid/skerry/internal/verify"
)

const (
	// installVariable names the folder in which this package's package.json has been installed.
	installVariable = "SKERRY_METAVERSE"
	timeLimit       = 4 * time.Minute
)

// Need skips a test on a machine without node-metaverse. Run does so too, but after the test's set-up.
func Need(t testing.TB) (modules string) {
	t.Helper()
	dir := os.Getenv(installVariable)
	if dir == "" {
		t.Skip("needs node-metaverse: see " + installVariable + " in docs/testing.md")
	}
	return filepath.Join(dir, "node_modules")
}

// Run runs a scenario against a grid, and ends the test if it fails. The scenario is given input as
// JSON, and what it returns is decoded into output. Either may be nil.
func Run(t testing.TB, file, loginURL string, input, output any) {
	t.Helper()
	modules := Need(t)
	_, err := os.Stat(file) // also tells "go test" that a cached result depends on the file
	verify.OK(t, err)
	resultFile := filepath.Join(t.TempDir(), "result.json")
	task, err := json.Marshal(struct {
		LoginURL, Password, ResultFile string
		Input                          any
	}{loginURL + "/", servertest.Password, resultFile, input})
	verify.OK(t, err)

	ctx, cancel := context.WithTimeout(t.Context(), timeLimit)
	defer cancel()
	node := exec.CommandContext(ctx, "node", "--require", "tsx/cjs", file)
	node.Env = append(os.Environ(), "NODE_PATH="+modules, "SCENARIO_TASK="+string(task))
	node.WaitDelay = time.Second
	log, err := node.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", file, err, log)
	}
	t.Logf("%s", log)
	result, err := os.ReadFile(resultFile) // absent if node ran out of work before the scenario's end
	verify.OK(t, err)
	if output != nil {
		verify.OK(t, json.Unmarshal(result, output))
	}
}
