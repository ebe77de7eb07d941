package web

import (
	"strings"
	"unicode/utf8"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/agent"
)

const (
	minPassword = 8   // characters
	maxPassword = 255 // characters; viewers take no more
	maxNote     = 500 // characters
)

func (v *visit) newPassword() (string, error) {
	password := v.r.PostForm.Get("password")
	if length := utf8.RuneCountInString(password); length < minPassword || length > maxPassword {
		return "", agent.Refusef("A password has from %d to %d characters.", minPassword, maxPassword)
	} else if password != v.r.PostForm.Get("again") {
		return "", agent.Refusal("The two passwords differ.")
	}
	return password, nil
}

func (v *visit) application() (a account.Application, err error) {
	a.First, a.Last = account.SplitName(v.Field("name"))
	if a.Password, err = v.newPassword(); err != nil {
		return a, err
	} else if err := a.Check(); err != nil {
		return a, agent.Refusal(sentence(err))
	}
	return a, nil
}

// secretLink puts a secret after the #, which browsers send to no server, and so to no proxy's log.
func (v *visit) secretLink(page, secret string) string { return v.URL + root + page + "#" + secret }

// code reads a secret, or the whole link to it.
func (v *visit) code() string {
	typed := v.Field("code")
	return strings.ToUpper(typed[strings.LastIndexByte(typed, '#')+1:])
}

func showSignUp(v *visit) error {
	mode, err := v.grid.Accounts.SignUpMode(v.ctx)
	if err != nil {
		return err
	}
	return render(v, "sign-up", mode)
}

func signUp(v *visit) error {
	application, err := v.application()
	if err != nil {
		return err
	}
	if v.code() != "" {
		user, err := v.grid.Accounts.Join(v.ctx, v.code(), application)
		if err == nil {
			v.Notice = "Welcome, " + user.Name() + ". You can log in with your viewer now."
		}
		return err
	}
	if utf8.RuneCountInString(v.Field("note")) > maxNote {
		return agent.Refusef("A note has at most %d characters.", maxNote)
	}
	v.Notice = "Thank you. You can log in as soon as the operator has approved your account."
	return v.grid.Accounts.Apply(v.ctx, application, v.Field("note"), v.caller())
}

func showReset(v *visit) error { return render(v, "reset", struct{}{}) }

func resetPassword(v *visit) error {
	password, err := v.newPassword()
	if err != nil {
		return err
	}
	user, err := v.grid.Accounts.Reset(v.ctx, v.code(), password)
	if err != nil {
		return err
	}
	v.Notice = "The password of " + user.Name() + " has been set."
	return v.Login.Dismiss(v.ctx)
}

func showAccount(v *visit) error { return render(v, "account", struct{}{}) }

func changePassword(v *visit) error {
	password, err := v.newPassword()
	if err != nil {
		return err
	}
	if _, err := v.authenticate(v.User.Name(), "current"); err != nil {
		return err
	}
	if err := v.grid.Accounts.SetPassword(v.ctx, v.User.ID, password); err != nil {
		return err
	}
	user, err := v.grid.Accounts.ByID(v.ctx, v.User.ID)
	if err != nil {
		return err
	}
	v.Notice = "Your password has been changed, and your viewer and other browsers are signed out."
	if err := v.beginSession(user); err != nil {
		return err
	}
	return v.Login.Dismiss(v.ctx)
}
