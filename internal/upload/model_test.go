package upload

import (
	"context"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/region/prim"
)

// FuzzModel holds that a model is refused, or makes an object that can be rezzed.
func FuzzModel(f *testing.F) {
	f.Add([]byte(`{'texture_list':[b64"AA=="],'instance_list':[{'mesh':i0,'mesh_name':'a','position':[r1,r2,r3],'scale':[r1,r1,r1],
		'rotation':[r0,r0,r0,r1],'physics_shape_type':i1,'face_list':[{'image':i0,'fullbright':1,'diffuse_color':[r1,r0,r0,r1]}]},
		{'position':[r3e8,r2,r3],'rotation':[r1e30]}]}`))
	f.Add([]byte(`{'instance_list':[{'position':[r3e38]},{'position':[r3e38],'scale':[r-1]}]}`))
	item := inventory.NewItem(uuid.New(), asset.Object, uuid.Nil, "Model")
	f.Fuzz(func(t *testing.T, text []byte) {
		resources, _ := llsd.ParseNotation(verify.Awkward(text))
		o, err := model{&Service{}, item, llsd.AsMap(resources), map[int32]Draft{0: {}}, map[int32]Draft{0: {}}}.build(t.Context())
		if _, refused := agent.Explain(err); err != nil {
			if !refused {
				t.Error(err)
			}
			return
		}
		again, err := prim.ReadXML(prim.WriteXML(o))
		if size := o.Bounds().Size(); err != nil || len(again[0].Prims) != len(o.Prims) || !prim.Finite(size[:]...) {
			t.Errorf("%d prims of size %v: %v", len(o.Prims), size, err)
		}
	})
}

func TestAModelIsRefusedOnceItsTimeIsUp(t *testing.T) {
	spent, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	if _, err := (model{resources: llsd.Map{"instance_list": llsd.Array{nil}}}).build(spent); err == nil || !strings.Contains(err.Error(), "too long to unpack") {
		t.Error(err)
	}
}
