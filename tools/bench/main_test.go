package main

import (
	"io"
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/server/servertest"
)

func TestEverySubjectRunsAndAFailedGridSpoilsNoOther(t *testing.T) {
	g := servertest.Start(t, func(c *config.Config) { c.RemoteAdminPassword = servertest.Password })
	g.AddRegion("Away", 10, 0, 256)
	g.AddRegion("Spare", 20, 0, 256)
	for i := range 11 {
		g.AddUser(botName(i))
	}
	s := settings{Grids: []string{g.URL, g.URL + "/no-grid"}, Builder: "Grid Admin", Password: servertest.Password, Limit: time.Minute, Scales: []int{2}, Only: regexp.MustCompile(".")}
	var out strings.Builder
	err := s.run(t.Context(), &out, io.Discard)
	if err == nil || strings.Contains(err.Error(), g.URL+",") {
		t.Errorf("want errors of the second grid alone, got %v", err)
	}
	if rows := regexp.MustCompile(`\d ms \| failed \|\n`).FindAllString(out.String(), -1); len(rows) != 25 {
		t.Errorf("%d rows in\n%s", len(rows), &out)
	}
}

func TestAServersProcessGivesItsCPUTimeAndMemory(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs Linux")
	}
	g := servertest.Start(t, func(c *config.Config) { c.RemoteAdminPassword = servertest.Password })
	g.AddRegion("Spare", 20, 0, 256)
	self := process(os.Getpid())
	s := settings{
		Grids: []string{g.URL, g.URL}, PIDs: []process{self, self}, Builder: "Grid Admin", Password: servertest.Password,
		Limit: time.Minute, Scales: []int{1}, Only: regexp.MustCompile("archives"),
	}
	var out strings.Builder
	if err := s.run(t.Context(), &out, io.Discard); err != nil {
		t.Fatal(err)
	}
	want := `\| CPU time to save .* ms \([1-9]\d* MB\).*\n.*\n\| the most memory.* \| [1-9]\d* MB \| [1-9]\d* MB, [\d.]+× \|\n`
	if !regexp.MustCompile(want).MatchString(out.String()) || self.cpu() == 0 {
		t.Errorf("%v of CPU time, and\n%s", self.cpu(), &out)
	}
}
