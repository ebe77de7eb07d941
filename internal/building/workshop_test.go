package building_test

import (
	"cmp"
	"context"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/inventory/inventorytest"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/store/storetest"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/regiontest"
)

// A workshop is a running region on a real database, with people in it who may all build.
type workshop struct {
	t        *testing.T
	db       *store.DB
	service  *building.Service
	region   *region.Region
	people   []uuid.UUID
	unpacked map[inventory.Item][]*prim.Object
}

func newWorkshop(t *testing.T, people int) *workshop {
	db := storetest.Open(t)
	w := &workshop{t: t, db: db, region: regiontest.New().Region, unpacked: map[inventory.Item][]*prim.Object{}}
	verify.OK(t, db.Write(t.Context(), func(tx store.Tx) error {
		_, err := atlas.AddTx(t.Context(), tx, w.region.Info())
		return err
	}))
	w.service = building.NewService(db, asset.NewStore(db), func(building.Change) {})
	verify.OK(w.t, w.service.Open(t.Context(), w.region))
	for range people {
		who := agent.Identity{ID: inventorytest.New(t, db).ID, Admin: true}
		w.people = append(w.people, who.ID)
		w.region.Do(func(tx *region.Tx) {
			tx.Enter(region.Entrance{Identity: who, Position: mgl32.Vec3{128, 128, 30}, Helm: region.NewHelm(false)})
		})
	}
	running, stop := context.WithCancel(context.Background())
	go w.region.Run(running)
	t.Cleanup(stop)
	return w
}

// objects are copies of all in the region, worn ones too, in the order in which they came.
func (w *workshop) objects() (all []*prim.Object) {
	verify.OK(w.t, w.region.Call(w.t.Context(), func(tx *region.Tx) error {
		for o := range tx.Objects() {
			all = append(all, o.Clone())
		}
		for _, a := range tx.Avatars() {
			for _, o := range tx.Attachments(a) {
				all = append(all, o.Clone())
			}
		}
		return nil
	}))
	return all
}

// items are someone's objects and notecards, in an order that does not depend on their ids.
func (w *workshop) items(who uuid.UUID) (all []inventory.Item) {
	owner := inventorytest.Owner{ID: who, T: w.t, DB: w.db}
	for _, folder := range []inventory.FolderType{inventory.Objects, inventory.Notecards, inventory.LostAndFound} {
		all = append(all, owner.System(folder).Items...)
	}
	slices.SortFunc(all, func(a, b inventory.Item) int {
		p, q := a.Permissions, b.Permissions
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(p.Base, q.Base), cmp.Compare(p.Next, q.Next), cmp.Compare(p.Everyone, q.Everyone))
	})
	return all
}

func (w *workshop) addNotecard(rights permission.Set) inventory.Item {
	owner := inventorytest.Owner{ID: rights.OwnerID, T: w.t, DB: w.db}
	return owner.Add(asset.Notecard, []byte("a note"), func(item *inventory.Item) { item.Permissions = rights })
}
