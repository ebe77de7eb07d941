//go:build unix

package social_test

import (
	"bytes"
	"io"
	"net/http"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/viewer"
)

func report(b *testing.B, name string, times []time.Duration) {
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1000, name+"p50-ms")
	b.ReportMetric(times[len(times)*95/100].Seconds()*1000, name+"p95-ms")
}

// BenchmarkMessage times a message from one viewer's sending to its reading by another in another
// region. Ten senders take turns, which keeps a run of 1,000 within their allowances.
func BenchmarkMessage(b *testing.B) {
	g := e2e.Start(b)
	_, bob := twoPeople(g)
	var senders []person
	for i := range 10 {
		senders = append(senders, person{g.Join("Sender N" + strconv.Itoa(i))})
	}
	var times []time.Duration
	for i := 0; b.Loop(); i++ {
		began := time.Now()
		senders[i%len(senders)].write(bob.ID, text, "How are you today?")
		bob.reads(text, "")
		times = append(times, time.Since(began))
	}
	report(b, "", times)
}

// skimming takes the list of friends out of a login's reply once all of that has come.
type skimming struct{ http.RoundTripper }

func (s skimming) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := s.RoundTripper.RoundTrip(r)
	if err != nil || r.URL.Path != "" && r.URL.Path != "/" {
		return response, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if before, list, found := bytes.Cut(body, []byte("<member><name>buddy-list</name>")); found {
		_, after, _ := bytes.Cut(list, []byte("</array></value></member>"))
		body = append(before, after...)
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, err
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // the arguments are valid
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkLogin times whole logins in turn: with no friends, and with 500 on silent grids. The test
// viewer's parsing of their list is no work of the grid's, so a third login does it, and those two do not.
func BenchmarkLogin(b *testing.B) {
	g := e2e.Start(b)
	alone, popular := g.AddUser("Lone Wolf"), g.AddUser("Far Friends")
	withSilentFriends(b, g, popular.ID)
	var times, work [3][]time.Duration
	for b.Loop() {
		for i, user := range []account.Account{alone, popular, popular} {
			transport := new(http.Transport)
			began, used := time.Now(), processorTime()
			p := person{g.Login(user, func(o *viewer.Options) {
				if o.Transport = transport; i < 2 {
					o.Transport = skimming{transport}
				}
			})}
			p.settle()
			times[i], work[i] = append(times[i], time.Since(began)), append(work[i], processorTime()-used)
			p.leave()
			transport.CloseIdleConnections()
			time.Sleep(1500 * time.Millisecond) // what a logout causes is not the next login's cost
		}
	}
	for i, name := range []string{"alone-", "silent-", "parsed-"} {
		report(b, name, times[i])
		report(b, name+"cpu-", work[i])
	}
}
