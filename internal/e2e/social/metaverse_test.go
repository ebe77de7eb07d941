package social_test

import (
	"strings"
	"testing"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/e2e/metaverse"
	"github.com/skerry-grid/skerry/internal/verify"
)

func TestMetaverseBotsWriteBefriendAndLure(t *testing.T) {
	metaverse.Need(t)
	t.Parallel()
	g := e2e.Start(t)
	g.AddRegion("Far", 9, 9, 256)
	g.AddUser("Ann Ash")
	g.AddUser("Bob Birch")
	var heard []string
	metaverse.Run(t, "friends.ts", g.URL, nil, &heard)
	verify.Equal(t, "what they heard", strings.Join(heard, "|"), "Ann Ash: hello|Ann Ash: be my friend|on the map in Far|Ann Ash: while you were out|Bob Birch: join me|Ann is in Far")
}
