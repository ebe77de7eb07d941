// Lsltable writes the table of LSL functions in the docs.
package main

import (
	"cmp"
	"fmt"
	"log"
	"os"
	"regexp"
	"strings"
	"sync"

	"github.com/skerry-grid/skerry/region/script/lsl"
	"github.com/skerry-grid/skerry/region/script/world"
)

import _ "embed"

//go:generate go run . ../../docs/script-functions.md

// Each line of noteTable is a regular expression for whole names, a tab, and how those functions
// differ from Second Life's or OpenSimulator's, or why they are missing. The first that fits counts.
//
//go:embed notes.txt
var noteTable string

const heading = `# LSL functions

` + "`go generate ./tools/lsltable`" + ` writes this page from the server's own library. [Scripting](scripting.md) has the limits.

A function that works with no remark does what the LSL Portal or OpenSimulator's wiki says. The delay is how long a script
sleeps after the call. Every function compiles, and ` + "`skerry script check`" + ` warns of the last two kinds.

| kind | meaning | Second Life's | OpenSimulator's |
| --- | --- | --- | --- |
%s
| function | delay | here |
| --- | --- | --- |
`

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: lsltable FILE")
	}
	if err := os.WriteFile(os.Args[1], []byte(table()), 0o644); err != nil {
		log.Fatal(err)
	}
}

var standings = [...]struct{ label, meaning string }{
	world.Works:       {"Works.", "For everyone"},
	world.ForManagers: {"Works for estate managers.", "Others' scripts are refused, and told so"},
	world.Retired:     {"Retired.", "It does nothing, as in Second Life"},
	world.Unavailable: {"**Unavailable.**", "Its system is absent, and it gives the answer that says so"},
	world.Missing:     {"**Missing.**", "It does nothing and returns an empty value, and the owner is told so by name"},
}

func table() string {
	var rows, kinds strings.Builder
	var counts [len(standings)][2]int
	for _, f := range lsl.Functions() {
		standing, delay := world.StandingOf(f), ""
		counts[standing][lsl.Truth(!strings.HasPrefix(f.Name, "ll"))]++
		if f.Delay > 0 {
			delay = fmt.Sprint(f.Delay.Seconds(), " s")
		}
		fmt.Fprintf(&rows, "| `%v` | %s | %s |\n", f, delay, strings.TrimSpace(standings[standing].label+" "+noteOn(f.Name)))
	}
	for standing, s := range standings {
		fmt.Fprintf(&kinds, "| %s | %s | %d | %d |\n", s.label, s.meaning, counts[standing][0], counts[standing][1])
	}
	rows.WriteString("\n## Events\n\n| event | here |\n| --- | --- |\n")
	for event := range lsl.EventCount {
		fmt.Fprintf(&rows, "| `%v(%s)` | %s |\n", event, lsl.JoinTypes(event.Params()), cmp.Or(noteOn(event.String()), "Comes."))
	}
	return fmt.Sprintf(heading, kinds.String()) + rows.String()
}

type note struct {
	names *regexp.Regexp
	text  string
}

var notes = sync.OnceValue(func() (all []note) {
	for line := range strings.Lines(noteTable) {
		names, text, _ := strings.Cut(strings.TrimSpace(line), "\t")
		all = append(all, note{regexp.MustCompile("^(" + names + ")$"), text})
	}
	return all
})

func noteOn(name string) string {
	for _, n := range notes() {
		if n.names.MatchString(name) {
			return n.text
		}
	}
	return ""
}
