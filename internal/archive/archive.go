// Package archive loads and saves OpenSimulator's archives of regions (OAR) and inventories (IAR),
// whether or not a server is running. A load reads the whole archive before it changes anything.
// What is wrong with an archive or a request is an agent.Refusal.
package archive

import (
	"fmt"
	"maps"
	"slices"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/internal/store"
)

// A Service is safe for concurrent use. A save holds one of the database's few readers, so give
// it a writer that does not stall, such as a file.
type Service struct {
	DB *store.DB
	// Dir is the data folder. An archive is unpacked there while it loads.
	Dir string
	// Home is this grid's address, by which saved archives name their makers.
	Home hypergrid.Grid
	// MaxBytes lowers the limit on an archive, packed and unpacked, unless it is 0.
	MaxBytes int64
	// Progress, unless nil, is told of a number of steps, and returns what to call after each.
	Progress func(what string, total int) (step func())
}

func (s Service) progress(what string, total int) (step func()) {
	if s.Progress == nil {
		return func() {}
	}
	return s.Progress(what, total)
}

// A Report says what a load or a save carried.
type Report struct {
	Regions, Parcels, Objects, Prims int
	Folders, Items, Assets           int
	// AbsentOwners counts the owners in a loaded region who have no account here.
	AbsentOwners int
	// Notes are sentences for the user, on all that was left out or changed.
	Notes []string
}

func (r *Report) note(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

func (r *Report) noteCount(what string, count int) {
	if count > 0 {
		r.note("%s: %d.", what, count)
	}
}

// A tally counts things under the headings of notes.
type tally map[string]int

func (t tally) add(headings []string) {
	for _, what := range headings {
		t[what]++
	}
}

func (r *Report) noteTally(t tally) {
	for _, what := range slices.Sorted(maps.Keys(t)) {
		r.noteCount(what, t[what])
	}
}
