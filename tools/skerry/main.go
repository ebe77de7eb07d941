// Skerry runs and manages a virtual world grid.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
)

// commands is the command line. Each group has a file of its own, and each command is a
// Run(context.Context, *console) error.
type commands struct {
	Data         string `default:"skerry-data" env:"SKERRY_DATA" placeholder:"DIR" help:"The grid's data folder (default: skerry-data)."`
	HidePassword bool   `env:"SKERRY_HIDE_PASSWORD" help:"Do not print the password of a new grid's administrator, as where output goes to a log."`

	Serve    serveCommand     `cmd:"" help:"Run the grid."`
	User     userCommands     `cmd:"" help:"Manage residents."`
	Region   regionCommands   `cmd:"" help:"Manage regions."`
	Terrain  terrainCommands  `cmd:"" help:"Load and save the ground of regions."`
	OAR      oarCommands      `cmd:"" name:"oar" help:"Load and save OpenSimulator's region archives."`
	IAR      iarCommands      `cmd:"" name:"iar" help:"Load and save OpenSimulator's inventory archives."`
	Import   importCommands   `cmd:"" help:"Move in from another server."`
	Visitors visitorCommands  `cmd:"" help:"Say who may visit from other grids."`
	Solipsis solipsisCommands `cmd:"" help:"Share one map with other grids."`
	Script   scriptCommands   `cmd:"" help:"Check and try LSL scripts."`
	Doctor   doctorCommand    `cmd:"" help:"Find what keeps people from reaching the grid."`
	Backup   backupCommand    `cmd:"" reads-grid:"" help:"Write the whole grid to one file, also while it runs."`
	Restore  restoreCommand   `cmd:"" help:"Make a grid from a backup, in a new data folder."`
	Move     moveCommand      `cmd:"" reads-grid:"" help:"Move the grid from its data folder to PostgreSQL."`
	Check    checkCommand     `cmd:"" reads-grid:"" help:"Verify every asset and reference."`
	Collect  collectCommand   `cmd:"" reads-grid:"" help:"Quarantine unused assets, and delete those that stay unused."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	os.Exit(run(ctx, os.Args[1:], &console{in: os.Stdin, out: os.Stdout, errOut: os.Stderr}))
}

// run carries out one command and returns the exit status.
func run(ctx context.Context, args []string, c *console) int {
	if len(args) == 0 {
		args = []string{"--help"}
	}
	var line commands
	parser := kong.Must(&line, kong.Name("skerry"), kong.Description("Skerry runs and manages a virtual world grid."),
		kong.Writers(c.out, c.errOut), kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.BindTo(ctx, (*context.Context)(nil)), kong.Bind(c))
	command, err := parser.Parse(args)
	if err == nil {
		c.dataDir, c.hidePassword = line.Data, line.HidePassword
		if command.Selected().Tag.Has("reads-grid") {
			err = c.needGrid(ctx)
		}
	}
	if err == nil {
		err = command.Run()
	}
	if err != nil {
		fmt.Fprintln(c.errOut, "skerry:", strings.ReplaceAll(err.Error(), "\n", "; "))
		return 1
	}
	return 0
}
