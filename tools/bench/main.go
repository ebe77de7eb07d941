// Bench times what users do, with the same client against each of several grids in turn.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"time"

	"github.com/alecthomas/kong"
)

const description = `Times what users do on each grid in turn, and prints a table.

It fills the grids with folders, items and prims, so give it fresh ones that you can throw away.
Each needs the regions Home, Away and Spare, a builder who may build in Home, the accounts "Bot N1",
"Bot N2", ... for the crowd, and RemoteAdmin. All have the same password.`

type settings struct {
	Grids    []string       `arg:"" name:"login-url" help:"The grids. Ratios are to the first."`
	PIDs     []process      `name:"pid" help:"Each grid's process, in the same order, to report its CPU time and memory (Linux only). Physics and saving an archive need it."`
	Builder  string         `default:"Grid Admin" help:"The account that does the work."`
	Password string         `default:"secret-password"`
	Scales   []int          `name:"scale" default:"1,10" help:"The sizes of input, as multiples of the smallest."`
	Only     *regexp.Regexp `default:"." help:"Run only the subjects that match: inventory, login, assets, chat, messages, objects, teleports, scripts, physics, web, crowd, archives."`
	Limit    time.Duration  `default:"3m" help:"The most that one subject may take at one scale."`
	Seed     uint64         `default:"1"`
}

func main() {
	var s settings
	kong.Parse(&s, kong.Name("bench"), kong.Description(description))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := s.run(ctx, os.Stdout, os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// run prints the table even if some subjects failed.
func (s settings) run(ctx context.Context, out, progress io.Writer) (err error) {
	var results table
	for column, url := range s.Grids {
		g := &grid{settings: s, url: url, record: func(row string, r result) {
			fmt.Fprintf(progress, "%s %s: %v\n", url, row, r)
			results.add(row, column, r)
		}}
		if column < len(s.PIDs) {
			g.server = s.PIDs[column]
		}
		err = errors.Join(err, g.measure(ctx))
	}
	results.print(out, s.Grids)
	return err
}
