package session

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/region/land"
)

// FuzzEstateOrders holds that any words are either refused, or give settings that can be stored.
func FuzzEstateOrders(f *testing.F) {
	orders := []func(*land.Estate, params){setRegionOptions, setDebugOptions, setWaterAndLimits, setGroundTextures, setTextureBands}
	for i, words := range []string{"N|N|Y|Y|40.0|1.5|13|N|Y", "Y|true|1", "20|NaN|-1e39", "3 " + uuid.Max.String(), "0 10.5 60|3 Inf 0x1p4"} {
		f.Add(uint8(i), words)
	}
	owner := agent.Identity{ID: uuid.New()}
	fresh := land.New(atlas.Region{Name: "Home", Size: atlas.CellSize, Owner: owner.ID})
	f.Fuzz(func(t *testing.T, which uint8, words string) {
		l, err := fresh.Edit(owner, time.Now(), func(d land.Draft) error {
			return d.Configure(func(e *land.Estate) { orders[int(which)%len(orders)](e, strings.Split(verify.Awkward(words), "|")) })
		})
		if _, refused := agent.Explain(err); refused {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		if _, err := json.Marshal(l.Estate); err != nil || l.Estate.AgentLimit < 0 || l.Estate.Maturity > land.Adult {
			t.Errorf("%+v: %v", l.Estate, err)
		}
	})
}
