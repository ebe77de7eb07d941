package world_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/script/compiler"
	"github.com/skerry-grid/skerry/region/script/lsl"
	"github.com/skerry-grid/skerry/region/script/world"
)

// SKERRY_LSL_PRODUCTS is LSLTests/ScriptedStuff of github.com/emperorstarfinder/silversim-testfiles-testing.
func TestRealProductsCompileAndRun(t *testing.T) {
	folder := os.Getenv("SKERRY_LSL_PRODUCTS")
	if folder == "" {
		t.Skip("SKERRY_LSL_PRODUCTS is not set")
	}
	var all, compiled, served float64
	err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".lsl" {
			return err
		}
		source, err := os.ReadFile(path)
		source, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), source) // a few are in UTF-16
		all++
		program, mistakes := compiler.Compile(string(source))
		if mistakes != nil {
			t.Logf("%s: %v", path, mistakes[0])
			return err
		}
		if compiled++; !slices.ContainsFunc(program.Calls, func(f *lsl.Function) bool { return world.StandingOf(f) > world.Retired }) {
			served++
		}
		tryProduct(t, path, string(source))
		return err
	})
	t.Logf("of %.0f scripts, %.0f (%.1f%%) compile and %.0f (%.1f%%) call only functions that work", all, compiled, 100*compiled/all, served, 100*served/all)
	if err != nil || !(compiled/all >= 0.99 && served/all >= 0.95) {
		t.Error("too few", err)
	}
}

// tryProduct starts a script and touches it, in a region that has no network.
func tryProduct(t *testing.T, path, source string) {
	r := newRig(t)
	a, o := r.enter(r.Owner, 128), r.build(source)
	r.do(func(tx *region.Tx) { tx.Touch(region.Touch{Avatar: a, Prim: o.Root()}) })
	for _, line := range r.said {
		if strings.Contains(line, "server failed") {
			t.Errorf("%s: %s", path, line)
		}
	}
}
