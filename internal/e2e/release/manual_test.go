package release_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

var (
	checkout = os.DirFS("../../..")

	localLink    = regexp.MustCompile(`\]\(([^):# ]*)(?:#([^)]*))?\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation  = regexp.MustCompile(`[^\pL\pN _-]`)
	namedTest    = regexp.MustCompile("`((?:Test|Benchmark|Fuzz)[A-Z]\\w+)`")
	declaredTest = regexp.MustCompile(`(?m)^func ((?:Test|Benchmark|Fuzz)\w+)`)
)

// texts reads the files of the checkout whose names end so.
func texts(t *testing.T, suffix string) map[string]string {
	found := map[string]string{}
	err := fs.WalkDir(checkout, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, suffix) {
			if entry != nil && (entry.Name() == ".git" || entry.Name() == "skerry-data") {
				return fs.SkipDir
			}
			return err
		}
		text, err := fs.ReadFile(checkout, name)
		found[name] = string(text)
		return err
	})
	if err != nil || len(found) == 0 {
		t.Fatalf("%d files: %v", len(found), err)
	}
	return found
}

func hasAnchor(page, anchor string) bool {
	for _, title := range heading.FindAllStringSubmatch(page, -1) {
		if strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-") == anchor {
			return true
		}
	}
	return false
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages := texts(t, ".md")
	for name, page := range pages {
		for _, link := range localLink.FindAllStringSubmatch(page, -1) {
			target := name
			if link[1] != "" {
				target = path.Join(path.Dir(name), link[1])
			}
			if _, err := fs.Stat(checkout, target); err != nil || link[2] != "" && !hasAnchor(pages[target], link[2]) {
				t.Errorf("%s: %s leads nowhere", name, link[0])
			}
		}
	}
}

func TestTheTestsThatTheManualNamesExist(t *testing.T) {
	declared := map[string]bool{}
	for _, source := range texts(t, "_test.go") {
		for _, test := range declaredTest.FindAllStringSubmatch(source, -1) {
			declared[test[1]] = true
		}
	}
	for name, page := range texts(t, ".md") {
		for _, test := range namedTest.FindAllStringSubmatch(page, -1) {
			if !declared[test[1]] {
				t.Errorf("%s names %s", name, test[1])
			}
		}
	}
}
