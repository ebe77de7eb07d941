package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/doctor"
	"github.com/skerry-grid/skerry/internal/grid"
)

type doctorCommand struct {
	listFlags
	Metrics string `placeholder:"HOST:PORT" help:"Ask the server at this metrics address, and not the data folder's."`
}

func (cmd *doctorCommand) Run(ctx context.Context, c *console) error {
	settings, err := config.Load(c.dataDir)
	if err != nil {
		return err
	}
	findings, err := askServer(ctx, cmp.Or(cmd.Metrics, grid.Announced(c.dataDir)))
	if err != nil {
		silent := doctor.Finding{Text: fmt.Sprintf("No server answers: %v.", err), Mend: "Run skerry serve, and then this again to try its ports."}
		err = c.withGrid(ctx, func(g *grid.Grid) error {
			findings = append(doctor.Examine(ctx, settings, g.Atlas), silent)
			return nil
		})
	}
	if err != nil {
		return err
	}
	err = printList(c, cmd.listFlags, findings, "STATE\tFINDING", func(f doctor.Finding) string {
		if f.Mend == "" {
			return "fine\t" + f.Text
		}
		return "FAULT\t" + f.Text + "\n\t" + f.Mend
	})
	for _, f := range findings {
		if f.Mend != "" {
			return fmt.Errorf("something is wrong: %s", f.Text)
		}
	}
	return err
}

func askServer(ctx context.Context, metrics string) (findings []doctor.Finding, err error) {
	if metrics == "" {
		return nil, errors.New("none is running on this data folder")
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+metrics+"/doctor", nil)
	if err != nil {
		return nil, err
	}
	response, err := (&http.Transport{}).RoundTrip(request) // past any proxy in the environment
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if json.NewDecoder(response.Body).Decode(&findings) != nil {
		return nil, fmt.Errorf("%s is not a Skerry's metrics address", metrics)
	}
	return findings, nil
}
