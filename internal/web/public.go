package web

import (
	"html/template"
	"net/url"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/sharedmap"
)

// shownRegions is how many regions the front page pictures.
const shownRegions = 6

// A portrait is what anyone may know of the grid.
type portrait struct {
	Regions       []place
	Count, Online int
	SignUp        account.SignUp
}

// A place is a region of this grid or of another.
type place struct {
	atlas.Region
	Grid    hypergrid.Grid
	Foreign bool
}

// Address is what to type into a viewer's map.
func (p place) Address() string { return p.Grid.Host() + ":" + p.Name }

// Hop is a link that a viewer follows. No part of it can end the path or change the scheme.
func (p place) Hop() template.URL {
	return template.URL("hop://" + p.Grid.Host() + "/" + url.PathEscape(p.Name) + "/128/128/0")
}

func (v *visit) ownPlaces() ([]place, error) {
	regions, err := v.grid.Atlas.List(v.ctx)
	places := make([]place, len(regions))
	for i, r := range regions {
		places[i] = place{Region: r, Grid: v.Gatekeeper}
	}
	return places, err
}

// neighbours are the regions of other grids that the shared map shows.
func (v *visit) neighbours() (places []place, err error) {
	sightings, err := sharedmap.Store{DB: v.grid.DB}.Sightings(v.ctx)
	for _, s := range sightings {
		if s.Problem == "" {
			places = append(places, place{atlas.Region{Name: s.Name, Cell: s.Cell, Size: s.Size}, s.Gatekeeper, true})
		}
	}
	return places, err
}

func (v *visit) showPortrait(page string) error {
	places, err := v.ownPlaces()
	if err != nil {
		return err
	}
	roll, err := v.grid.Presence.Roll(v.ctx)
	if err != nil {
		return err
	}
	mode, err := v.grid.Accounts.SignUpMode(v.ctx)
	if err != nil {
		return err
	}
	return render(v, page, portrait{places[:min(len(places), shownRegions)], len(places), len(roll), mode})
}

func showHome(v *visit) error   { return v.showPortrait("home") }
func showSplash(v *visit) error { return v.showPortrait("splash") }
func showJoin(v *visit) error   { return v.showPortrait("join") }
