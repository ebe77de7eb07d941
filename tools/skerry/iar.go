package main

import (
	"context"
	"fmt"
	"io"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/archive"
	"github.com/skerry-grid/skerry/internal/grid"
)

type iarCommands struct {
	Load iarLoad `cmd:"" help:"Add an archive's folders and items to a resident's inventory."`
	Save iarSave `cmd:"" reads-grid:"" help:"Write a resident's inventory to an archive."`
}

type iarFile struct {
	File       string `arg:"" help:"The archive."`
	User       string `required:"" placeholder:"\"FIRST LAST\"" help:"The resident."`
	Folder     string `placeholder:"PATH" help:"A folder such as Clothing/Hats, in place of the whole inventory."`
	AsResident bool   `help:"Allow only what the resident could do for themselves."`
}

func (f iarFile) options() archive.IAROptions {
	return archive.IAROptions{Folder: f.Folder, ByResident: f.AsResident}
}

func inventoryContents(r archive.Report) string {
	return fmt.Sprintf("%s, %s and %s", counted(r.Items, "item"), counted(r.Folders, "folder"), counted(r.Assets, "asset"))
}

type iarLoad struct{ iarFile }

func (cmd iarLoad) Run(ctx context.Context, c *console) error {
	return c.withUser(ctx, cmd.User, func(g *grid.Grid, user account.Account) error {
		report, err := c.loadArchive(g, cmd.File, func(s archive.Service, file io.Reader) (archive.Report, error) {
			return s.LoadIAR(ctx, file, user.ID, cmd.options())
		})
		if err == nil {
			fmt.Fprintf(c.out, "Loaded %s for %s, who sees them at the next login.\n", inventoryContents(report), user.Name())
		}
		return err
	})
}

type iarSave struct{ iarFile }

func (cmd iarSave) Run(ctx context.Context, c *console) error {
	return c.withUser(ctx, cmd.User, func(g *grid.Grid, user account.Account) error {
		report, err := c.saveArchive(ctx, g, cmd.File, func(s archive.Service, file io.Writer) (archive.Report, error) {
			return s.SaveIAR(ctx, file, user.ID, cmd.options())
		})
		if err == nil {
			fmt.Fprintf(c.out, "Saved %s to %s.\n", inventoryContents(report), cmd.File)
		}
		return err
	})
}
