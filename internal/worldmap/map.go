// Package worldmap is the map that viewers show: which regions lie where, how they are found by
// name, and the tiles that picture them.
package worldmap

import (
	"cmp"
	"context"
	"image"
	"log/slog"
	"slices"
	"strings"
	"sync"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/estate"
	"github.com/skerry-grid/skerry/internal/presence"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region/land"
	"github.com/skerry-grid/skerry/region/prim"
)

// The most entries in the answer for an area, and for a name.
const maxWithin, maxFound = 4096, 100

// An Entry is a region as the map shows it.
type Entry struct {
	Name     string
	Cell     atlas.Cell
	Size     uint32        // metres
	Maturity land.Maturity // zero if unknown
	// Picture, if set, shows the whole of another grid's region, north up, at any size. It is called
	// for each tile, so it must not wait for that grid. It returns nil if there is no picture.
	Picture func(context.Context) image.Image

	// Region is the id of one of this grid's own regions. A Source leaves it unset.
	Region uuid.UUID
}

func (e Entry) cells() image.Rectangle {
	x, y, side := int(e.Cell.X), int(e.Cell.Y), int(max(e.Size/atlas.CellSize, 1))
	return image.Rect(x, y, x+side, y+side)
}

// A Source adds other grids' regions to the map. Either function may be nil.
type Source struct {
	// Within returns those that cover any cell from low to high, both included. One that overlaps a
	// region of this grid, or of an earlier source, is not shown.
	Within func(ctx context.Context, low, high atlas.Cell) ([]Entry, error)
	// Search returns those that text names, as it was typed. A viewer lists only names that contain
	// the text. An error is shown to the user.
	Search func(ctx context.Context, who agent.Session, text string) ([]Entry, error)
}

// Config is what a Map works with.
type Config struct {
	// URL is the grid's public address, which viewers put before the names of its regions.
	URL      string
	Atlas    *atlas.Directory
	Estates  *estate.Store
	DB       *store.DB
	Assets   *asset.Store
	Presence *presence.Service
	// Objects reads the objects of a region from storage.
	Objects func(ctx context.Context, regionID uuid.UUID, use func(*prim.Object)) error
}

// A Map is safe for concurrent use.
type Map struct {
	config  Config
	sources []Source

	orders    orders
	palette   palette
	composing chan struct{} // a slot for each tile that is being put together
	tiles     struct {
		sync.Mutex
		byKey map[tileKey]*tile
	}
}

// New returns the map of a grid's own regions. It has no pictures unless Paint runs.
func New(config Config) *Map {
	m := &Map{config: config, palette: palette{assets: config.Assets}, composing: make(chan struct{}, 1)}
	m.orders.queue, m.orders.done, m.tiles.byKey = make(chan uuid.UUID, maxOrders), map[uuid.UUID]chan struct{}{}, map[tileKey]*tile{}
	return m
}

// Add adds a source. Call it before the map is used.
func (m *Map) Add(source Source) { m.sources = append(m.sources, source) }

// Within returns the regions that cover any cell from low to high, both included.
func (m *Map) Within(ctx context.Context, low, high atlas.Cell) ([]Entry, error) {
	own, err := m.config.Atlas.Within(ctx, low, high)
	if err != nil {
		return nil, err
	}
	entries, err := m.entriesOf(ctx, own[:min(len(own), maxWithin)])
	for _, source := range m.sources {
		if source.Within == nil {
			continue
		}
		others, err := source.Within(ctx, low, high)
		if err != nil { // this grid's own regions still show
			slog.Warn("a part of the map is missing", "error", err)
		}
		for _, other := range others {
			overlaps := func(e Entry) bool { return e.cells().Overlaps(other.cells()) }
			if len(entries) < maxWithin && !slices.ContainsFunc(entries, overlaps) {
				entries = append(entries, other)
			}
		}
	}
	return entries, err
}

func (m *Map) entriesOf(ctx context.Context, regions []atlas.Region) ([]Entry, error) {
	entries := make([]Entry, len(regions))
	for i, r := range regions {
		maturity, err := m.config.Estates.Maturity(ctx, r)
		if err != nil {
			return nil, err
		}
		entries[i] = Entry{Name: r.Name, Cell: r.Cell, Size: r.Size, Maturity: maturity, Region: r.ID}
	}
	return entries, nil
}

// Search returns the regions that typed text names, best first. It may return some with an error.
func (m *Map) Search(ctx context.Context, who agent.Session, text string) ([]Entry, error) {
	text = strings.TrimSpace(text)
	if address, name, own := m.cutOwnAddress(text); own {
		entries, err := m.searchOwn(ctx, name)
		for i := range entries {
			entries[i].Name = address + entries[i].Name // so that the name contains what was typed
		}
		return entries, err
	} else if text == "" {
		return nil, nil
	}
	entries, failure := m.searchOwn(ctx, text)
	for _, source := range m.sources {
		if source.Search != nil {
			others, err := source.Search(ctx, who, text)
			entries, failure = append(entries, others...), cmp.Or(failure, err)
		}
	}
	return entries[:min(len(entries), maxFound)], failure
}

// cutOwnAddress takes this grid's address, with or without its scheme, off the front of text.
func (m *Map) cutOwnAddress(text string) (address, name string, found bool) {
	const separators = ":/ |"
	_, host, _ := strings.Cut(m.config.URL, "://")
	rest := text
	if _, afterScheme, has := strings.Cut(text, "://"); has {
		rest = afterScheme
	}
	if len(rest) < len(host) || !strings.EqualFold(rest[:len(host)], host) {
		return "", "", false
	}
	rest = rest[len(host):]
	if name = strings.TrimLeft(rest, separators); rest == "" {
		return text + ":", "", true
	}
	port, _, _ := strings.Cut(strings.NewReplacer("/", ":", " ", ":").Replace(name), ":")
	otherPort := !strings.Contains(host, ":") && rest[0] == ':' && port != "" && strings.Trim(port, "0123456789") == ""
	return strings.TrimSuffix(text, name), name, name != rest && !otherPort
}

// searchOwn puts an exact match first, then names that start with text. No text finds the first region.
func (m *Map) searchOwn(ctx context.Context, text string) ([]Entry, error) {
	if text == "" {
		first, err := m.config.Atlas.Default(ctx)
		if err != nil {
			return nil, err
		}
		return m.entriesOf(ctx, []atlas.Region{first})
	}
	all, err := m.config.Atlas.List(ctx)
	if err != nil {
		return nil, err
	}
	var starting, containing []atlas.Region // the list is by name, so an exact match leads
	key := atlas.NameKey(text)
	for _, r := range all {
		if at := strings.Index(atlas.NameKey(r.Name), key); at == 0 {
			starting = append(starting, r)
		} else if at > 0 {
			containing = append(containing, r)
		}
	}
	found := append(starting, containing...)
	return m.entriesOf(ctx, found[:min(len(found), maxFound)])
}
