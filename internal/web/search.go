package web

import (
	"slices"
	"strings"

	"github.com/skerry-grid/skerry/internal/store"
)

// showSearch finds only what the map shows, since a viewer's browser is not signed in.
func showSearch(v *visit) error {
	own, err := v.ownPlaces()
	if err != nil {
		return err
	}
	others, err := v.neighbours()
	if err != nil {
		return err
	}
	words := strings.Fields(store.NameKey(v.Field("find")))
	found := slices.DeleteFunc(slices.Concat(own, others), func(p place) bool {
		name := store.NameKey(p.Name)
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(name, word) })
	})
	return render(v, "search", found[:min(len(found), listed)])
}
