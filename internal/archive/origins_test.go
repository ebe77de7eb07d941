package archive_test

import (
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/archive"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/scripting"
	"github.com/skerry-grid/skerry/region/script/world"
)

func TestOnlyTheOperatorsArchiveOpensTheNotecardsThatItsScriptsName(t *testing.T) {
	s := newSite(t)
	ann, card := s.resident("Ann"), s.asset(asset.Notecard, "secret")
	for _, byResident := range []bool{false, true} {
		script := uuid.New()
		s.loadInventory(pack(control, itemFile("", script.String(), asset.Script, script, ""), assetFile(script, "script.lsl", []byte(card.String()))),
			ann.ID, archive.IAROptions{ByResident: byResident})
		if err := (scripting.Grid{Grid: s.Grid}).MayRead(t.Context(), world.Reader{Owner: ann.ID, Text: script}, card); (err != nil) != byResident {
			t.Errorf("by a resident: %v; reading: %v", byResident, err)
		}
	}
}
