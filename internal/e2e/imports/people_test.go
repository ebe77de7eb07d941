package imports_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
)

func TestSomeonesLatestRowSaysWhereTheyLiveAndWere(t *testing.T) {
	t.Parallel()
	s, g := sample(t, false), e2e.Start(t)
	s.tables["GridUser"][0]["Login"] = "1700000000"
	s.add("GridUser", row{"UserID": vera.String() + ";http://given-up.invalid/;Vera Far", "Login": "1400000000", "Logout": "1400000600"})
	s.add("GridUser", row{
		"UserID": ann.String() + ";http://old.invalid/;Ann Ash", "Logout": "1700000000",
		"LastRegionID": meadow, "LastPosition": "<60, 70, 30>", "LastLookAt": "<0,1,0>",
	})
	delete(s.tables, "Friends") // which name Vera's home too
	_, _, err := bring(t.Context(), g, s.store(), nil)
	verify.OK(t, err)
	verify.Equal(t, "Vera comes to her things", g.Grid.Grid.Accounts.Remember(t.Context(), agent.Identity{ID: vera, First: "Vera", Last: "Far", HomeURL: farGrid}), nil)
	verify.Equal(t, "where Ann left", logIn(t, g, "Ann Ash", oldPassword).Self().Position.Vec2(), mgl32.Vec2{60, 70})
}
