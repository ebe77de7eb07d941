package release

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/reach/reachtest"
	"github.com/skerry-grid/skerry/internal/verify"
)

const deploy = "../../../tools/deploy/"

// A prometheus scrapes one grid and evaluates the alert rules, five times a second.
type prometheus struct {
	*testing.T
	url string
}

func startPrometheus(t *testing.T, g *e2e.Grid) prometheus {
	dir, address := t.TempDir(), fmt.Sprint("127.0.0.1:", reachtest.FreePort(t))
	rules, err := filepath.Abs(deploy + "alerts.yml")
	verify.OK(t, err)
	verify.OK(t, os.WriteFile(filepath.Join(dir, "prometheus.yml"), fmt.Appendf(nil, `
global: {scrape_interval: 200ms, evaluation_interval: 200ms}
rule_files: [%q]
scrape_configs: [{job_name: skerry, static_configs: [{targets: [%q]}]}]
`, rules, strings.TrimPrefix(g.MetricsURL, "http://")), 0o600))
	server := exec.CommandContext(t.Context(), "prometheus", "--config.file=prometheus.yml", "--web.listen-address="+address)
	server.Dir = dir
	verify.OK(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // reports the kill
	return prometheus{t, "http://" + address}
}

// answers waits until a query has a result.
func (p prometheus) answers(query string) {
	p.Helper()
	var reply struct {
		Error string
		Data  struct{ Result []json.RawMessage }
	}
	for ctx := e2e.Context(p.T); len(reply.Data.Result) == 0; time.Sleep(50 * time.Millisecond) {
		response, err := http.Get(p.url + "/api/v1/query?query=" + url.QueryEscape(query))
		if err == nil {
			err = json.NewDecoder(response.Body).Decode(&reply)
			verify.OK(p.T, response.Body.Close())
		}
		if reply.Error != "" || ctx.Err() != nil {
			p.Fatalf("%s has no result: %s %v", query, reply.Error, err)
		}
	}
}

func TestTheDashboardAndAlertsWorkOnARealPrometheus(t *testing.T) {
	if _, err := exec.LookPath("prometheus"); err != nil {
		t.Skip("needs prometheus")
	}
	g := e2e.Start(t)
	p, far, ann := startPrometheus(t, g), g.AddRegion("Far", 5, 5, 256), g.Join("Ann Ash")
	ann.Must(ann.Teleport(ann.Ctx(), uint64(far.Handle()), mgl32.Vec3{128, 128, 0}))
	p.answers("skerry_avatars == 1")

	text, err := os.ReadFile(deploy + "dashboard.json")
	verify.OK(t, err)
	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	verify.OK(t, json.Unmarshal(text, &dashboard))
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			p.answers(strings.ReplaceAll(target.Expr, "$__rate_interval", "1m"))
		}
	}
	rules, err := os.ReadFile(deploy + "alerts.yml")
	verify.OK(t, err)
	for _, series := range regexp.MustCompile(`skerry_\w+(\{.*?\})?`).FindAllString(string(rules), -1) {
		p.answers(series)
	}

	p.answers("absent(ALERTS)")
	ann.Must(ann.Logout(ann.Ctx()))
	g.Stop()
	p.answers(`ALERTS{alertname="SkerryDown"}`)
}
