package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"text/tabwriter"

	"golang.org/x/term"

	"github.com/skerry-grid/skerry/internal/grid"
)

// A console is a command's surroundings. Results go to out, and remarks to errOut.
type console struct {
	in           io.Reader
	out, errOut  io.Writer
	dataDir      string
	hidePassword bool
}

// withGrid runs work on the open data folder, and shows the administrator's password if it is new.
func (c *console) withGrid(ctx context.Context, work func(*grid.Grid) error) error {
	g, err := grid.Open(ctx, c.dataDir)
	if err != nil {
		return err
	}
	if f := g.Founder; f != nil && c.hidePassword {
		fmt.Fprintf(c.errOut, "Set up a new grid in %s. Give its administrator a password with: skerry user passwd \"%s %s\"\n", c.dataDir, f.First, f.Last)
	} else if f != nil {
		fmt.Fprintf(c.errOut, "Set up a new grid in %s. Its administrator's password is shown only now.\n  Name:     %s %s\n  Password: %s\n",
			c.dataDir, f.First, f.Last, f.Password)
	}
	return errors.Join(work(g), g.Close())
}

// listFlags are those of every command that lists.
type listFlags struct {
	JSON bool `help:"Print JSON."`
}

// printList prints rows as a JSON array, or as a table from tab-separated headings and lines.
func printList[T any](c *console, flags listFlags, rows []T, headings string, line func(T) string) error {
	if flags.JSON {
		encoder := json.NewEncoder(c.out)
		encoder.SetIndent("", "  ")
		return encoder.Encode(append([]T{}, rows...))
	}
	table := tabwriter.NewWriter(c.out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, headings)
	for _, row := range rows {
		fmt.Fprintln(table, line(row))
	}
	return table.Flush()
}

// progress returns a function to call, from any goroutine, after each of total steps. It shows
// them on a terminal only.
func (c *console) progress(what string, total int) (step func()) {
	if _, isTerminal := terminal(c.errOut); !isTerminal {
		return func() {}
	}
	var done atomic.Int64
	return func() {
		if n := done.Add(1); n < int64(total) {
			fmt.Fprintf(c.errOut, "\r%s: %d of %d", what, n, total)
		} else {
			fmt.Fprintf(c.errOut, "\r%s: %d of %d\n", what, n, total)
		}
	}
}

func terminal[Stream any](stream Stream) (descriptor int, ok bool) {
	file, ok := any(stream).(*os.File)
	if !ok {
		return 0, false
	}
	return int(file.Fd()), term.IsTerminal(int(file.Fd()))
}
