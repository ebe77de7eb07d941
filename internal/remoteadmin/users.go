package remoteadmin

import (
	"errors"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/atlas"
)

func (c call) user() (account.Account, error) {
	if err := c.need("user_firstname", "user_lastname"); err != nil {
		return account.Account{}, err
	}
	return c.grid.Accounts.ByName(c.ctx, c.Fields["user_firstname"], c.Fields["user_lastname"])
}

// startRegion returns the zero region if the call names none, or a place where there is none: front
// ends send a fixed one, and OpenSimulator goes on without a home too.
func (c call) startRegion() (atlas.Region, error) {
	cell, err := c.cell("start_region")
	if err != nil {
		return atlas.Region{}, err
	}
	region, err := c.grid.Atlas.At(c.ctx, cell)
	if errors.Is(err, atlas.ErrNotFound) {
		err = nil
	}
	return region, err
}

func (c call) setHome(user uuid.UUID, home atlas.Region) error {
	if home.ID == uuid.Nil {
		return nil
	}
	return c.grid.Accounts.SetHome(c.ctx, user, home.Centre())
}

func createUser(c call, r *reply) error {
	r.Avatar = uuid.Nil.String()
	home, err := c.startRegion()
	if err := errors.Join(err, c.need("user_firstname", "user_lastname", "user_password")); err != nil {
		return err
	}
	user, err := c.grid.Accounts.Create(c.ctx, account.Application{
		First: c.Fields["user_firstname"], Last: c.Fields["user_lastname"], Password: c.Fields["user_password"],
	})
	if err != nil {
		return err
	}
	r.Avatar = user.ID.String()
	return c.setHome(user.ID, home)
}

func existsUser(c call, r *reply) error {
	r.First, r.Last, r.LastLogin = c.Fields["user_firstname"], c.Fields["user_lastname"], new(0) // the time is not kept
	_, err := c.user()
	return err
}

func updateUser(c call, r *reply) error {
	r.Avatar = uuid.Nil.String()
	user, userErr := c.user()
	home, err := c.startRegion()
	if err := errors.Join(userErr, err); err != nil {
		return err
	}
	if password := c.Fields["user_password"]; password != "" {
		if err := c.grid.Accounts.SetPassword(c.ctx, user.ID, password); err != nil {
			return err
		}
		if err := c.Login.Dismiss(c.ctx); err != nil {
			return err
		}
	}
	r.Avatar = user.ID.String()
	return c.setHome(user.ID, home)
}

// authenticateUser is sent the MD5 of the password, in hexadecimal.
func authenticateUser(c call, _ *reply) error {
	if err := c.need("user_firstname", "user_lastname", "user_password"); err != nil {
		return err
	}
	name := c.Fields["user_firstname"] + " " + c.Fields["user_lastname"]
	_, err := c.Login.Authenticate(c.ctx, c.from, name, account.ParseDigest("$1$"+c.Fields["user_password"]))
	return err
}
