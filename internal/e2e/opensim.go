package e2e

import (
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/procfs"

	"github.com/skerry-grid/skerry/internal/server/servertest"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
)

// OpenSims returns the addresses, "host:port:Region", of running OpenSimulators. It skips the test
// if there are fewer than it needs.
func OpenSims(t testing.TB, need int) []string {
	t.Helper()
	addresses := strings.Fields(os.Getenv("SKERRY_TEST_OPENSIM"))
	if len(addresses) < need {
		t.Skipf("needs %d of OpenSimulator: see SKERRY_TEST_OPENSIM in docs/testing.md", need)
	}
	return addresses
}

// GridURL is the grid of an address "host:port:Region".
func GridURL(address string) string { return "http://" + address[:strings.LastIndex(address, ":")] }

// Lenient logs in a viewer that is to meet another server, whose breaches of the rules are not ours.
// The password is that of every test account.
func Lenient(t testing.TB, options viewer.Options) *User {
	t.Helper()
	options.Password = servertest.Password
	u := connect(t, options)
	t.Cleanup(u.Quit)
	return u
}

// Quit logs out, and does not insist on an answer, which OpenSimulator sometimes omits.
func (u *User) Quit() { u.quitWithin(2 * time.Second) }

// ServerProcess reads the processor time and memory of a Linux process.
func ServerProcess(t testing.TB, pid string) procfs.ProcStat {
	t.Helper()
	process := verify.Must(procfs.NewProc(verify.Must(strconv.Atoi(pid))(t)))(t)
	return verify.Must(process.Stat())(t)
}
