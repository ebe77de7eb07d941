package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/grid"
	"github.com/skerry-grid/skerry/internal/server"
)

type serveCommand struct {
	Listen  string `placeholder:"HOST:PORT" help:"Where to serve logins, and the first UDP port (default: 127.0.0.1:9000)."`
	Public  string `placeholder:"HOST" help:"How others reach the grid: a host, HOST:PORT or a URL."`
	Metrics string `placeholder:"HOST:PORT" help:"Where to serve /metrics and /healthz (default: 127.0.0.1:9900)."`
}

func (cmd *serveCommand) Run(ctx context.Context, c *console) error {
	settings, err := config.Load(c.dataDir)
	if err != nil {
		return err
	}
	settings.Listen = cmp.Or(cmd.Listen, settings.Listen)
	settings.Public = cmp.Or(cmd.Public, settings.Public)
	settings.Metrics = cmp.Or(cmd.Metrics, settings.Metrics)
	if err := settings.Check(); err != nil {
		return err
	}
	return c.withGrid(ctx, func(g *grid.Grid) error {
		running, err := server.Start(ctx, g, c.dataDir, settings, server.System)
		if err != nil {
			return err
		}
		fmt.Fprintf(c.out, "%s is ready. To log in, add this grid to your viewer: %s/\nMetrics are at %s/metrics\n",
			settings.GridName, running.URL, running.MetricsURL)
		return running.Run(ctx)
	})
}
