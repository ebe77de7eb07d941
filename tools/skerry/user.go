package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/grid"
)

type userCommands struct {
	Add      userAdd      `cmd:"" help:"Add a resident. The password comes from a prompt or standard input."`
	Import   userImport   `cmd:"" help:"Add residents from a CSV file with the columns first, last and password: all or none."`
	List     userList     `cmd:"" help:"List residents."`
	Passwd   userPasswd   `cmd:"" help:"Change a resident's password."`
	Ban      userBan      `cmd:"" help:"Log a resident out and keep them out."`
	Unban    userUnban    `cmd:"" help:"Let a banned resident log in again."`
	Spent    userSpent    `cmd:"" help:"List someone's no-copy items that other grids have used up."`
	GiveBack userGiveBack `cmd:"" help:"Give such items back, if a grid took them wrongly."`
}

// userName is a name as an argument, in quotes or not.
type userName struct {
	Name []string `arg:"" help:"First and last name."`
}

func (n userName) String() string { return strings.Join(n.Name, " ") }

// withUser runs work on the resident with a name as typed.
func (c *console) withUser(ctx context.Context, name string, work func(*grid.Grid, account.Account) error) error {
	return c.withGrid(ctx, func(g *grid.Grid) error {
		first, last := account.SplitName(name)
		user, err := g.Accounts.ByName(ctx, first, last)
		if err != nil {
			return fmt.Errorf("%q: %w", name, err)
		}
		return work(g, user)
	})
}

type userAdd struct {
	userName
	Admin bool `help:"Make the resident an administrator."`
}

func (u userAdd) Run(ctx context.Context, c *console) error {
	return c.withGrid(ctx, func(g *grid.Grid) (err error) {
		application := account.Application{Admin: u.Admin}
		application.First, application.Last = account.SplitName(u.String())
		if application.Password, err = c.readPassword(ctx); err != nil {
			return err
		}
		user, err := g.Accounts.Create(ctx, application)
		if err == nil {
			fmt.Fprintf(c.out, "Added %s (%s).\n", user.Name(), user.ID)
		}
		return err
	})
}

type userImport struct {
	File string `arg:"" help:"The CSV file."`
}

func (u userImport) Run(ctx context.Context, c *console) error {
	file, err := os.Open(u.File)
	if err != nil {
		return err
	}
	defer file.Close()
	rows, err := account.ReadCSV(file)
	if err != nil {
		return fmt.Errorf("%s: %w", u.File, err)
	}
	return c.withGrid(ctx, func(g *grid.Grid) error {
		if err := g.Accounts.Import(ctx, rows, c.progress("Hashing passwords", len(rows))); err != nil {
			return fmt.Errorf("%s: %w; nobody was added", u.File, err)
		}
		fmt.Fprintf(c.out, "Users added: %d.\n", len(rows))
		return nil
	})
}

type userList struct{ listFlags }

type listedUser struct {
	ID      uuid.UUID `json:"id"`
	Name    string    `json:"name"`
	First   string    `json:"first"`
	Last    string    `json:"last"`
	Admin   bool      `json:"admin"`
	Banned  bool      `json:"banned"`
	Created time.Time `json:"created"`
}

func (u userList) Run(ctx context.Context, c *console) error {
	return c.withGrid(ctx, func(g *grid.Grid) error {
		users, err := g.Accounts.List(ctx)
		if err != nil {
			return err
		}
		rows := make([]listedUser, len(users))
		for i, u := range users {
			rows[i] = listedUser{u.ID, u.Name(), u.First, u.Last, u.Admin, u.Banned, u.Created}
		}
		return printList(c, u.listFlags, rows, "NAME\tID\tCREATED\tSTATUS", listedUser.line)
	})
}

func (u listedUser) line() string {
	status := "resident"
	if u.Banned {
		status = "banned"
	} else if u.Admin {
		status = "administrator"
	}
	return fmt.Sprintf("%s\t%s\t%s\t%s", u.Name, u.ID, u.Created.Format(time.DateOnly), status)
}

type userPasswd struct{ userName }

func (u userPasswd) Run(ctx context.Context, c *console) error {
	return c.withUser(ctx, u.String(), func(g *grid.Grid, user account.Account) error {
		password, err := c.readPassword(ctx)
		if err != nil {
			return err
		}
		return g.Accounts.SetPassword(ctx, user.ID, password)
	})
}

type (
	userBan   struct{ userName }
	userUnban struct{ userName }
)

func (u userBan) Run(ctx context.Context, c *console) error   { return u.setBanned(ctx, c, true) }
func (u userUnban) Run(ctx context.Context, c *console) error { return u.setBanned(ctx, c, false) }

func (n userName) setBanned(ctx context.Context, c *console, banned bool) error {
	return c.withUser(ctx, n.String(), func(g *grid.Grid, user account.Account) error {
		return g.Accounts.SetBanned(ctx, user.ID, banned)
	})
}
