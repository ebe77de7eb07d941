package web

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/grid"
)

// policy lets a page load nothing from elsewhere, and run nothing that is written in it.
const policy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; base-uri 'none'; frame-ancestors 'none'"

// A visit is one request for a page. Templates read its exported fields.
type visit struct {
	*Site
	// User is nil unless the browser is signed in.
	User *account.Account
	// Notice and Problem say how an action went.
	Notice, Problem string
	Notes           []string
	// Link is one that holds a secret. It is shown this once.
	Link string

	w        http.ResponseWriter
	r        *http.Request
	ctx      context.Context
	grid     *grid.Grid
	upload   io.Reader // a form's file, or nil
	open     audience
	status   int
	answered bool
}

// serve carries out the action of a form, if one is sent, and then shows the page with the outcome.
func (s *Site) serve(p page) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", policy+"; form-action 'self'")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		v := &visit{Site: s, w: w, r: r, ctx: r.Context(), grid: s.Steward.Grid, status: http.StatusOK}
		err := v.admit(p.open)
		if err == nil && !v.answered {
			err = v.readForm()
		}
		if err == nil && !v.answered && r.Method == http.MethodPost {
			v.act(p.actions)
			if v.upload != nil { // a browser shows no answer until it has sent everything
				_, _ = io.Copy(io.Discard, v.upload)
			}
		}
		if err == nil && !v.answered {
			err = p.show(v)
		}
		if err != nil {
			v.complain(err)
			if render(v, "problem", struct{}{}) != nil {
				http.Error(w, v.Problem, v.status)
			}
		}
	}
}

func (v *visit) admit(open audience) error {
	if err := v.findUser(); err != nil {
		return err
	}
	switch {
	case open != anyone && v.User == nil:
		v.redirect(root + "sign-in?" + url.Values{"next": {v.r.URL.RequestURI()}}.Encode())
	case open == operators && !v.User.Admin:
		v.status = http.StatusForbidden
		return agent.Refusal("That page is for the grid's administrators.")
	default:
		v.open = open
	}
	return nil
}

func (v *visit) act(known actions) {
	name := v.Field("do")
	action := known[name]
	if action == nil {
		v.complain(agent.Refusal("That form is not one of this page's."))
	} else if err := action(v); err != nil {
		v.complain(err)
	} else if v.open == operators {
		slog.Info("an administrator acted", "who", v.User.Name(), "page", v.r.URL.Path, "action", name, "outcome", v.Notice)
	}
}

// complain shows an operator every error, as the command line would. Others see only refusals.
func (v *visit) complain(err error) {
	text, refused := agent.Explain(err)
	status := http.StatusUnprocessableEntity
	switch {
	case refused:
		text = sentence(agent.Refusal(text))
	case v.open == operators || errors.Is(err, account.ErrCredentials) || errors.Is(err, account.ErrBanned) || errors.Is(err, account.ErrNameTaken):
		text = sentence(err)
	default:
		status = http.StatusInternalServerError
		if v.ctx.Err() == nil {
			slog.Error("a web page failed", "page", v.r.URL.Path, "error", err)
		}
	}
	if v.Notice, v.Problem = "", text; v.status == http.StatusOK {
		v.status = status
	}
}

func sentence(err error) string {
	first, size := utf8.DecodeRuneInString(err.Error())
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(err.Error()[size:], ".") + "."
}

// Path is that of the page.
func (v *visit) Path() string { return v.r.URL.Path }

// Operating reports whether the page is one of the operator's.
func (v *visit) Operating() bool { return v.open == operators }

func (v *visit) caller() netip.Addr {
	from, _ := netip.ParseAddrPort(v.r.RemoteAddr)
	return from.Addr().Unmap()
}

func (v *visit) redirect(to string) {
	v.answered = true
	http.Redirect(v.w, v.r, to, http.StatusSeeOther)
}

// takeTime lifts the usual limits on a request, and makes its work outlast the browser's patience.
func (v *visit) takeTime() {
	connection, deadline := http.NewResponseController(v.w), time.Now().Add(longJob)
	_, _ = connection.SetReadDeadline(deadline), connection.SetWriteDeadline(deadline) // else the usual ones hold
	v.ctx = v.Steward.Life
}
