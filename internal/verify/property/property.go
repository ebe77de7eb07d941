// Package property runs property tests from a fixed seed, so that a run can be repeated.
package property

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// RAPID_SEED or -rapid.seed chooses another seed. The flag is rapid's only way to set one.
func init() {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1") // a number is always taken
	}
}

// Check is rapid.Check.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	rapid.Check(t, property)
}
