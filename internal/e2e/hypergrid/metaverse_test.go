package hypergrid_test

import (
	"strings"
	"testing"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/e2e/metaverse"
)

// A stop's address is spelt as OpenSimulator names a link, since the library takes no other answer.
type stop struct {
	Address, LoginURL, Witness string
	// HasBakes is false where a viewer must bake again, as it must from the first OpenSimulator on.
	HasBakes bool
}

func skerryStop(t *testing.T) (stop, *e2e.Grid) {
	g := sandbox(t)
	g.AddUser("Wes Witness")
	return stop{g.URL + "/ Home", g.URL + "/", "Wes Witness", true}, g
}

func openSimStop(t *testing.T) stop {
	address := e2e.OpenSims(t, 1)[0]
	return stop{e2e.GridURL(address) + "/ " + address[strings.LastIndex(address, ":")+1:], e2e.GridURL(address) + "/", "Otto Open", false}
}

// tour has node-metaverse go from home by way of other grids, and home again.
func tour(t *testing.T, traveller string, home stop, away ...stop) {
	input := struct {
		Traveller, Shown string
		Stops            []stop
		Images           [][]byte
	}{traveller, strings.Replace(traveller, " ", ".", 1) + " @" + e2e.HostOf(home.LoginURL), append(away, home), nil}
	hasBakes := home.HasBakes
	for i := range input.Stops {
		hasBakes = hasBakes && input.Stops[i].HasBakes
		input.Stops[i].HasBakes = hasBakes
	}
	const picturesAtAStop = 4 // one for an object, and three bakes
	for range (len(away) + 2) * picturesAtAStop {
		input.Images = append(input.Images, newImage())
	}
	metaverse.Run(t, "journey.ts", strings.TrimSuffix(home.LoginURL, "/"), input, nil)
}

func TestMetaverseBotTours(t *testing.T) {
	metaverse.Need(t)
	t.Parallel()
	fromSkerry := func(t *testing.T, away ...stop) {
		home, g := skerryStop(t)
		g.AddUser("Ann Ash")
		tour(t, "Ann Ash", home, away...)
	}
	skerry := func(t *testing.T) stop {
		s, _ := skerryStop(t)
		return s
	}
	t.Run("Skerries", func(t *testing.T) { fromSkerry(t, skerry(t), skerry(t)) })
	t.Run("to OpenSimulator", func(t *testing.T) { fromSkerry(t, openSimStop(t)) })
	t.Run("by OpenSimulator", func(t *testing.T) { fromSkerry(t, openSimStop(t), skerry(t)) })
	t.Run("from OpenSimulator", func(t *testing.T) { tour(t, "Olga Open", openSimStop(t), skerry(t)) })
}
