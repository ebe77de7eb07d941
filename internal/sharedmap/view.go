package sharedmap

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/jpeg"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/worldmap"
)

// A Region is another grid's, confirmed and on this grid's map.
type Region struct {
	Claim
	ID      uuid.UUID
	picture []byte
}

// draw decides which of the words that are being said go on the map. A region of this grid always
// keeps its place, and of others' the first shown does.
func (s *Service) draw(ctx context.Context, now time.Time, choices Choices) error {
	var shown []Region
	sightings, contested := map[Sighting]bool{}, map[Sighting]string{}
	r := s.presence.read()
	words := s.checker.current(now)
	slices.SortStableFunc(words, s.places.compare)
	for _, w := range words {
		v := s.checker.verdicts[w]
		seen := Sighting{w.Claim, v.problem}
		if v.problem != "" {
			r.unconfirmed++
		} else if slices.ContainsFunc(shown, func(other Region) bool { return other.Claim == w.Claim }) {
			continue // two machines or two stand-ins speak for it
		} else if rival, err := s.rivalOf(ctx, w.Claim, shown); err != nil {
			return err
		} else if rival != "" {
			r.covered++
			seen.Problem = rival + " has that place"
			if at := slices.IndexFunc(choices.Published, func(p Publication) bool { return p.overlaps(w.Claim) && p.Since >= v.since }); at >= 0 {
				ours := choices.Published[at].Name
				seen.Problem = fmt.Sprintf("it was here before %s, which other grids may therefore not show", ours)
				contested[seen] = ours
			}
		} else {
			shown = append(shown, Region{w.Claim, v.id, v.picture})
		}
		sightings[seen] = true
	}
	r.shown, r.preceded = len(shown), len(contested)
	s.shown.Store(&shown)
	s.reading.Store(&r)
	for seen, ours := range contested {
		if s.contested[seen] == "" {
			slog.Warn("another grid's region had the place of a published one first, and other grids may show it instead", "ours", ours, "theirs", seen.Label())
		}
	}
	s.contested = contested
	return s.config.Store.setSightings(ctx, s.config.Machine, sightings)
}

// rivalOf names the region that has a better right to a claim's place, if one has.
func (s *Service) rivalOf(ctx context.Context, c Claim, shown []Region) (string, error) {
	last := c.Size/atlas.CellSize - 1
	if own, err := s.config.Atlas.Within(ctx, c.Cell, atlas.Cell{X: c.X + last, Y: c.Y + last}); err != nil {
		return "", err
	} else if len(own) > 0 {
		return own[0].Name, nil
	}
	if at := slices.IndexFunc(shown, func(r Region) bool { return r.overlaps(c) }); at >= 0 {
		return shown[at].Label(), nil
	}
	return "", nil
}

// At returns the region that covers a cell.
func (s *Service) At(cell atlas.Cell) (Region, bool) {
	for _, r := range *s.shown.Load() {
		if r.overlaps(Claim{Cell: cell, Size: atlas.CellSize}) {
			return r, true
		}
	}
	return Region{}, false
}

// Source returns the service as a part of the viewers' map.
func (s *Service) Source() worldmap.Source {
	return worldmap.Source{
		Within: func(_ context.Context, low, high atlas.Cell) ([]worldmap.Entry, error) {
			area := image.Rect(int(low.X), int(low.Y), int(high.X)+1, int(high.Y)+1)
			return s.entries(func(r Region) bool { return r.cells().Overlaps(area) }), nil
		},
		Search: func(_ context.Context, _ agent.Session, text string) ([]worldmap.Entry, error) {
			key := atlas.NameKey(text)
			return s.entries(func(r Region) bool {
				return strings.Contains(atlas.NameKey(r.Name), key)
			}), nil
		},
	}
}

func (s *Service) entries(wanted func(Region) bool) (entries []worldmap.Entry) {
	for _, r := range *s.shown.Load() {
		if wanted(r) {
			entries = append(entries, worldmap.Entry{Name: r.Label(), Cell: r.Cell, Size: r.Size, Picture: func(context.Context) image.Image {
				picture, _ := jpeg.Decode(bytes.NewReader(r.picture)) // nil if there is none
				return picture
			}})
		}
	}
	return entries
}
