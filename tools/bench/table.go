package main

import (
	"fmt"
	"io"
	"strings"
	"time"
)

// A figure is what one piece of work took on the clock and, if that is known, of the server's CPU,
// with the server's resident bytes afterwards.
type figure struct {
	took, cpu time.Duration
	memory    size
}

// A size is in bytes.
type size uint64

func (s size) String() string { return fmt.Sprintf("%d MB", s/1e6) }

// A result is a figure or a size. Two of a row are compared by their amounts.
type result interface {
	fmt.Stringer
	amount() float64
}

func (s size) amount() float64   { return float64(s) }
func (f figure) amount() float64 { return float64(f.took) }

func (f figure) String() string {
	var notes []string
	if f.cpu > 0 {
		notes = append(notes, "CPU "+milliseconds(f.cpu))
	}
	if f.memory > 0 {
		notes = append(notes, f.memory.String())
	}
	if notes == nil {
		return milliseconds(f.took)
	}
	return milliseconds(f.took) + " (" + strings.Join(notes, ", ") + ")"
}

func milliseconds(d time.Duration) string {
	if ms := d.Seconds() * 1000; ms < 100 {
		return fmt.Sprintf("%.3g ms", ms)
	}
	return fmt.Sprintf("%d ms", d.Milliseconds())
}

// A table has a row for each piece of work and a column for each grid.
type table struct {
	rows  []string
	cells map[string]map[int]result
}

func (t *table) add(row string, column int, f result) {
	if t.cells == nil {
		t.cells = map[string]map[int]result{}
	}
	if t.cells[row] == nil {
		t.rows, t.cells[row] = append(t.rows, row), map[int]result{}
	}
	t.cells[row][column] = f
}

func (t *table) print(out io.Writer, grids []string) {
	fmt.Fprintf(out, "| work | %s |\n|%s\n", strings.Join(grids, " | "), strings.Repeat(" --- |", 1+len(grids)))
	for _, row := range t.rows {
		fmt.Fprintf(out, "| %s |", row)
		for column := range grids {
			first := t.cells[row][0]
			switch f, measured := t.cells[row][column]; {
			case !measured:
				fmt.Fprint(out, " failed |")
			case column > 0 && first != nil && first.amount() > 0:
				fmt.Fprintf(out, " %v, %.1f× |", f, f.amount()/first.amount())
			default:
				fmt.Fprintf(out, " %v |", f)
			}
		}
		fmt.Fprintln(out)
	}
}
