package limits

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/store"
)

// An edge is a limit as docs/limits.md states it, and not the code's constant.
type edge struct {
	what  string
	limit int
	cause string // a part of the refusal
	try   func(n int) error
}

// hold shows that each limit is accepted, and that one more is refused by its cause.
func hold(t *testing.T, edges ...edge) {
	t.Helper()
	for _, e := range edges {
		if err := e.try(e.limit); err != nil {
			t.Errorf("%s: %d is refused: %.300v", e.what, e.limit, err)
		}
		if err := e.try(e.limit + 1); err == nil || !strings.Contains(err.Error(), e.cause) {
			t.Errorf("%s: %d gets %.300v, want %q", e.what, e.limit+1, err, e.cause)
		}
	}
}

func needsRoom(t *testing.T) {
	t.Helper()
	if os.Getenv("SKERRY_TEST_LARGE") == "" {
		t.Skip("SKERRY_TEST_LARGE is not set")
	}
}

// counted tries a count that grows by one at each call of add, from where it stands.
func counted(stands int, add func(i int) error) func(int) error {
	return func(n int) (err error) {
		for ; stands < n && err == nil; stands++ {
			err = add(stands)
		}
		return err
	}
}

// fill stores rows faster than a user could add them. Each has its own id, as $1.
func fill(t *testing.T, g *e2e.Grid, rows int, insert string, with uuid.UUID) {
	t.Helper()
	must(t, g.Server.Grid.DB.Write(t.Context(), func(tx store.Tx) (err error) {
		for i := 0; i < rows && err == nil; i++ {
			_, err = tx.ExecContext(t.Context(), insert, uuid.New(), with)
		}
		return err
	}))
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// unless is the refusal of a limit that gives no reason.
func unless(accepted bool, cause string) error {
	if accepted {
		return nil
	}
	return errors.New(cause)
}

func only[T any](_ T, err error) error { return err }

// padded has spaces between its two parts, and n bytes in all.
func padded(n int, before, after string) string {
	return before + strings.Repeat(" ", n-len(before)-len(after)) + after
}

func nested(n int, open, closer string) string {
	return strings.Repeat(open, n) + strings.Repeat(closer, n)
}

func xs(n int) string { return strings.Repeat("x", n) }

// letters take two bytes each, for the limits that count characters.
func letters(n int) string { return strings.Repeat("é", n) }
