package sharedmap

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/hypergrid/solipsis"
	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/contain"
)

// These bound what claims can cost us, and the gatekeepers that they name.
const (
	maxWords       = 2048 // that are remembered; further ones wait for room
	maxWordsByNode = 2 * maxEntities
	maxInquiries   = 8 // at once, and so begun in one tick
	maxBatch       = 32
	inquiryLimit   = 20 * time.Second

	firstRetry = 5 * time.Second // doubles up to recheck; a node also waits this long after a failure
	recheck    = 10 * time.Minute
	// quickRecheck is how soon a stand-in notices that its region has died, and how soon a region
	// that was away is confirmed again: it may have been made anew, with another id.
	quickRecheck = 30 * time.Second
)

const unchecked = "not yet confirmed"

// A verdict is what is known of a word.
type verdict struct {
	confirmation
	problem  string    // empty while it is confirmed
	first    time.Time // of its first confirmation
	heard    time.Time
	pictured time.Time
	due      time.Time
	pause    time.Duration
}

// A checker has words confirmed, one batch in each lane at a time. It belongs to the service's
// goroutine; an inquiry has its own, and only sends its findings.
type checker struct {
	inquirer  Inquirer
	own       solipsis.Fingerprint
	verdicts  map[word]*verdict
	listened  time.Time // when it last heard
	busy      map[lane]bool
	resting   map[solipsis.Fingerprint]time.Time // until when
	findings  chan findings
	inquiries contain.Group
}

// A lane is another node, or one gatekeeper that we stand in for: one that hangs delays no other.
type lane struct {
	node       solipsis.Fingerprint
	gatekeeper hypergrid.Grid
}

func (c *checker) laneOf(w word) lane {
	if w.node == c.own {
		return lane{w.node, w.Gatekeeper}
	}
	return lane{node: w.node}
}

// findings are what an inquiry learned: it stops at the first word that fails.
type findings struct {
	words        []word
	withPictures bool
	confirmed    []confirmation
	err          error
}

func newChecker(inquirer Inquirer) *checker {
	return &checker{
		inquirer: inquirer, verdicts: map[word]*verdict{}, findings: make(chan findings, maxInquiries),
		busy: map[lane]bool{}, resting: map[solipsis.Fingerprint]time.Time{},
	}
}

// hear notes the words that are being said now. Others are kept for a while, in case they return.
func (c *checker) hear(now time.Time, words []word) {
	for _, w := range words {
		if v := c.verdicts[w]; v != nil {
			if soon := now.Add(quickRecheck); v.heard.Before(c.listened) && v.due.After(soon) {
				v.due = soon
			}
			v.heard = now
		}
	}
	c.listened = now
	isCrowded := len(c.verdicts) >= maxWords
	maps.DeleteFunc(c.verdicts, func(_ word, v *verdict) bool {
		return v.heard.Before(now) && (isCrowded || v.first.IsZero() || now.Sub(v.heard) > recheck)
	})
	byNode := map[solipsis.Fingerprint]int{}
	for w := range c.verdicts {
		byNode[w.node]++
	}
	for _, w := range words {
		if c.verdicts[w] == nil && len(c.verdicts) < maxWords && byNode[w.node] < maxWordsByNode {
			c.verdicts[w] = &verdict{problem: unchecked, heard: now, pause: firstRetry}
			byNode[w.node]++
		}
	}
}

// inquire begins the inquiries that are due. The map's random order shares them out.
func (c *checker) inquire(ctx context.Context, now time.Time) {
	maps.DeleteFunc(c.resting, func(_ solipsis.Fingerprint, until time.Time) bool { return !now.Before(until) })
	batches := map[lane][]word{}
	for w, v := range c.verdicts {
		l := c.laneOf(w)
		if _, rests := c.resting[w.node]; rests || c.busy[l] || v.heard.Before(now) || now.Before(v.due) {
			continue
		}
		batch := batches[l]
		if batch == nil && len(c.busy)+len(batches) < maxInquiries || batch != nil && len(batch) < maxBatch && batch[0].Gatekeeper == w.Gatekeeper {
			batches[l] = append(batch, w)
		}
	}
	for l, batch := range batches {
		c.busy[l] = true
		withPictures := slices.ContainsFunc(batch, func(w word) bool { return now.Sub(c.verdicts[w].pictured) >= recheck })
		c.inquiries.Go(func() { c.findings <- c.inquirer.confirmAll(ctx, batch, withPictures) })
	}
}

func (i Inquirer) confirmAll(ctx context.Context, words []word, withPictures bool) findings {
	ctx, cancel := context.WithTimeout(ctx, inquiryLimit)
	defer cancel()
	began, f := time.Now(), findings{words: words, withPictures: withPictures}
	found, err := i.roster(ctx, words[0].Gatekeeper)
	r := &found
	if errors.Is(err, errNoRoster) {
		r = nil
	} else if f.err = err; err != nil {
		return f
	}
	for _, w := range words {
		confirmed, err := i.confirm(ctx, w, r)
		if f.err = err; err != nil {
			break
		}
		if withPictures {
			confirmed.picture = i.picture(ctx, confirmed.pictureURL)
		}
		if f.confirmed = append(f.confirmed, confirmed); time.Since(began) > inquiryLimit/4 {
			break // a slow grid's next word should not fail for lack of time
		}
	}
	return f
}

func (c *checker) record(now time.Time, f findings) {
	node, interval := f.words[0].node, recheck
	delete(c.busy, c.laneOf(f.words[0]))
	if node == c.own {
		interval = quickRecheck
	}
	for i, confirmed := range f.confirmed {
		if v := c.verdicts[f.words[i]]; v != nil {
			if f.withPictures {
				v.pictured = now
			}
			if confirmed.picture == nil {
				confirmed.picture = v.picture
			}
			v.confirmation, v.problem, v.due, v.pause = confirmed, "", now.Add(interval), firstRetry
			if v.first.IsZero() {
				v.first = now
			}
		}
	}
	if f.err == nil {
		return
	}
	if node != c.own {
		c.resting[node] = now.Add(firstRetry)
	}
	if v := c.verdicts[f.words[len(f.confirmed)]]; v != nil {
		const maxProblem = 300 // bytes; another grid wrote some of them
		v.problem, v.due, v.pause = wire.Line(f.err.Error(), maxProblem), now.Add(v.pause), min(2*v.pause, interval)
	}
}

func (c *checker) isConfirmed(w word) bool {
	return c.verdicts[w] != nil && c.verdicts[w].problem == ""
}

// current returns the words that are still heard, the longest known first.
func (c *checker) current(now time.Time) (words []word) {
	verdicts := c.verdicts
	for w, v := range verdicts {
		if !v.heard.Before(now) {
			words = append(words, w)
		}
	}
	slices.SortFunc(words, func(a, b word) int {
		return cmp.Or(verdicts[a].first.Compare(verdicts[b].first), cmp.Compare(a.Gatekeeper, b.Gatekeeper), strings.Compare(a.Name, b.Name),
			cmp.Compare(a.Handle(), b.Handle()), bytes.Compare(a.node[:], b.node[:]))
	})
	return words
}
