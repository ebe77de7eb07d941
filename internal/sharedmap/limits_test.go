package sharedmap

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/skerry-grid/skerry/hypergrid/solipsis"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/store/storetest"
	"github.com/skerry-grid/skerry/internal/verify"
)

// The numbers here are those of docs/limits.md, and not the code's constants.

func TestOnlySoManyClaimsAreTrackedAndConfirmedAtOnce(t *testing.T) {
	heard := func(nodes, each int) *checker {
		var words []word
		for i := range nodes * each {
			w := word{node: solipsis.Fingerprint{byte(i % nodes)}}
			w.Name = fmt.Sprint(i)
			words = append(words, w)
		}
		c := newChecker(newInquirer(onLoopback))
		c.hear(time.Time{}, words)
		return c
	}
	verify.Equal(t, "of 513 from one node", len(heard(1, 513).verdicts), 512)
	verify.Equal(t, "of 2,050", len(heard(5, 410).verdicts), 2048)

	ended, end := context.WithCancel(t.Context()) // so that nothing is asked
	end()
	c := heard(9, 1)
	c.inquire(ended, time.Time{})
	c.inquiries.Wait()
	verify.Equal(t, "inquiries about 9 nodes", len(c.findings), 8)
}

func TestTheFirstPlacesAreKept(t *testing.T) {
	s, claims := Store{storetest.Open(t)}, make([]Claim, 4097)
	for i := range claims {
		claims[i].X = uint32(i)
	}
	verify.OK(t, s.hold(t.Context(), claims))
	verify.Equal(t, "the first 4,096", slices.Equal(verify.Must(s.Places(t.Context()))(t), claims[:4096]), true)
}

func TestTheLastSixteenNamedPeersAreKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := Store{DB: verify.Must(store.Open(t.Context(), t.TempDir()))(t)}
		defer s.DB.Close()
		for i := range 17 {
			verify.OK(t, s.Name(t.Context(), fmt.Sprintf("peer%d.example:9000", i)))
			time.Sleep(time.Second)
		}
		kept := verify.Must(s.Peers(t.Context()))(t)
		verify.Equal(t, "peers", len(kept), 16)
		verify.Equal(t, "the oldest", kept[len(kept)-1], "peer1.example:9000")
	})
}
