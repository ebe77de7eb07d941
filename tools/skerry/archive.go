package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"strconv"

	"github.com/dustin/go-humanize/english"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/internal/archive"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/grid"
)

func (c *console) archives(g *grid.Grid) (archive.Service, error) {
	home, err := c.homeGrid()
	return archive.Service{DB: g.DB, Dir: c.dataDir, Home: home, Progress: c.progress}, err
}

// homeGrid is the grid's address by its settings file.
func (c *console) homeGrid() (hypergrid.Grid, error) {
	settings, err := config.Load(c.dataDir)
	if err != nil {
		return "", err
	}
	_, written, _ := net.SplitHostPort(settings.Listen) // the settings have been checked
	port, _ := strconv.ParseUint(written, 10, 16)
	base, err := settings.BaseURL(uint16(port))
	if err != nil {
		return "", err
	}
	return hypergrid.ParseGrid(base.String())
}

func (c *console) loadArchive(g *grid.Grid, name string, load func(archive.Service, io.Reader) (archive.Report, error)) (report archive.Report, err error) {
	service, err := c.archives(g)
	if err != nil {
		return report, err
	}
	file, err := os.Open(name)
	if err != nil {
		return report, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return report, err
	}
	read := &mebibytes{step: c.progress("Unpacking, in MiB", int(info.Size()>>20)), limit: info.Size()}
	if report, err = load(service, io.TeeReader(file, read)); err != nil {
		return report, fmt.Errorf("%s: %w", name, err)
	}
	c.showNotes(report)
	return report, nil
}

// mebibytes steps once for each that is written, up to a limit in bytes.
type mebibytes struct {
	step         func()
	bytes, limit int64
}

func (m *mebibytes) Write(p []byte) (int, error) {
	before := m.bytes >> 20
	m.bytes = min(m.bytes+int64(len(p)), m.limit)
	for range m.bytes>>20 - before {
		m.step()
	}
	return len(p), nil
}

func (c *console) saveArchive(ctx context.Context, g *grid.Grid, name string, save func(archive.Service, io.Writer) (archive.Report, error)) (report archive.Report, err error) {
	service, err := c.archives(g)
	if err != nil {
		return report, err
	}
	if err := c.prepareToWrite(ctx, g, name); err != nil {
		return report, err
	}
	if err := archive.WriteFile(name, func(file io.Writer) (err error) {
		report, err = save(service, file)
		return err
	}); err != nil {
		return report, fmt.Errorf("%s was not written: %w", name, err)
	}
	c.showNotes(report)
	return report, nil
}

// keepRegion comes before a region's ground is overwritten.
func (c *console) keepRegion(ctx context.Context, g *grid.Grid, r atlas.Region) error {
	service, err := c.archives(g)
	if err = cmp.Or(err, c.checkpoint(ctx, g)); err != nil {
		return err
	}
	name, err := service.KeepRegion(ctx, r)
	if err == nil && name != "" {
		fmt.Fprintf(c.errOut, "What %s held before is in %s.\n", r.Name, name)
	}
	return err
}

func (c *console) showNotes(report archive.Report) {
	for _, note := range report.Notes {
		fmt.Fprintln(c.errOut, note)
	}
}

func counted(n int, thing string) string { return english.Plural(n, thing, "") }
