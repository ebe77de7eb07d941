package scripting

import (
	"encoding/json"
	"testing"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/grid"
	"github.com/skerry-grid/skerry/internal/store/storetest"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/world"
)

func FuzzReadLooks(f *testing.F) {
	f.Add(`{'visualparams':b64"AAEC",'height':r1.8,'aphz':r0,'textures':[!,u5748decc-f629-461c-9a36-a35a221fe21f],'attachments':[{'point':i2}]}`)
	f.Add(`{'visualparams':b(1)"a",'te8':b(18)"aaaaaaaaaaaaaaaa` + "\x00\x00" + `"}`)
	db := storetest.Open(f)
	g := Grid{Grid: &grid.Grid{DB: db, Assets: asset.NewStore(db)}}
	f.Fuzz(func(t *testing.T, notecard string) {
		looks, err := g.ReadLooks(t.Context(), world.Reader{}, verify.Awkward(notecard))
		if _, refused := agent.Explain(err); refused {
			return
		}
		_, unreadable := prim.TextureEntry(looks.Appearance.TextureEntry).Faces()
		if _, unstorable := json.Marshal(looks.Appearance); err != nil || unreadable != nil || unstorable != nil {
			t.Error(err, unreadable, unstorable)
		}
	})
}
