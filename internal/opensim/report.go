package opensim

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
)

// A Report says what one run of an import brought.
type Report struct {
	Assets, Residents, Items, Friendships int
	Regions, Parcels, Objects, Prims      int
	// Earlier counts the residents and regions that an earlier run had brought.
	Earlier int
	// Notes sum up the lines of the log.
	Notes []Note

	unlogged error
}

// A Note is one kind of thing that was left out or changed.
type Note struct {
	What  string
	Count int
	First []string
}

func (n Note) String() string {
	if more := n.Count - len(n.First); more > 0 {
		return fmt.Sprintf("%s: %s; and %d more", n.What, strings.Join(n.First, "; "), more)
	}
	return n.What + ": " + strings.Join(n.First, "; ")
}

func (im *importer) note(what, format string, args ...any) {
	const shown = 3
	r, which := &im.report, fmt.Sprintf(format, args...)
	i := slices.IndexFunc(r.Notes, func(n Note) bool { return n.What == what })
	if i < 0 {
		i, r.Notes = len(r.Notes), append(r.Notes, Note{What: what})
	}
	if r.Notes[i].Count++; r.Notes[i].Count <= shown {
		r.Notes[i].First = append(r.Notes[i].First, which)
	}
	_, err := fmt.Fprintf(im.Log, "%s: %s\n", what, which)
	r.unlogged = cmp.Or(r.unlogged, err)
}

// unread are the tables with things of value that an import does not bring.
var unread = []struct{ table, clause, what string }{
	{"os_groups_groups", "", "Groups"}, {"diva_groups_groups", "", "Groups"}, {"osgroup", "", "Groups"},
	{"userprofile", "", "Profiles"}, {"userpicks", "", "Picks"}, {"classifieds", "", "Classified advertisements"},
	{"usernotes", "", "Notes on people"}, {"im_offline", "", "Messages that were waiting"},
	{"useraccounts", "WHERE Email <> ''", "E-mail addresses"}, {"regionwindlight", "", "LightShare skies"},
	{"estate_groups", "", "Groups on estates' lists"}, {"xassetsmeta", "", "Assets in XAssets"},
}

func (im *importer) noteTheRest(ctx context.Context) error {
	for _, u := range unread {
		for _, d := range im.source.databases {
			if n, err := d.count(ctx, u.table, u.clause); err != nil {
				return err
			} else if n > 0 {
				im.note(u.what+", which are left out", "%d in %s", n, d.name)
			}
		}
	}
	return nil
}
