// Package verify holds the assertions that tests share.
package verify

import "testing"

// OK ends the test on an error.
func OK(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Must is OK for a call that has a result, as in Must(os.Open(name))(t).
func Must[T any](result T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		OK(t, err)
		return result
	}
}

// Sure is Must where no test is at hand. It panics on an error.
func Sure[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

// Equal fails the test unless got is want, and lets it go on.
func Equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}
