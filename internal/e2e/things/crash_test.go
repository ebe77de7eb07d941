package things_test

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/grid"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/inventory/inventorytest"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/server/servertest"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

func TestMain(m *testing.M) { servertest.Main(m) }

// inDataFolder keeps a grid where StartProcess finds it.
func inDataFolder(settings *config.Config) { settings.Database = "" }

// rarities is how many objects there are that may not be copied. Each is one prim, which may be linked
// to others. The audit knows it by its name, and a viewer by its width.
const rarities = 6

func rarityName(n int) string   { return fmt.Sprint("Rarity ", n) }
func rarityWidth(n int) float32 { return 1 + float32(n) }

// A ledger is what the viewers have been promised, over all the lives of one grid.
type ledger struct {
	t                 *testing.T
	dir               string
	ann, bob          viewer.Options
	annID, bobID      uuid.UUID
	regionID, chestID uuid.UUID

	folders []uuid.UUID
	items   map[uuid.UUID][]byte // with the asset's bytes, or nil if a change to them may be under way
	// renames holds when each of the chest's names, which count up, was confirmed.
	renames map[int]time.Time
	// inChest is from the last audit.
	inChest []uuid.UUID
	places  map[string]int
}

// SKERRY_CRASHES=100 is the full run, and holds object edits to their limit of a second. The short
// run allows for a machine that is busy with other tests.
func TestNothingIsLostOrCopiedByACrash(t *testing.T) {
	t.Parallel()
	crashes, _ := strconv.Atoi(os.Getenv("SKERRY_CRASHES"))
	editAge := time.Second
	if crashes == 0 {
		editAge = time.Minute
	}
	l := newLedger(t)
	var oldestLost time.Duration
	for seed := range uint64(cmp.Or(crashes, 4)) {
		killed := l.workUntilKilled(seed)
		lost := l.audit(killed)
		if oldestLost = max(oldestLost, lost); lost > editAge {
			t.Errorf("an edit that was %v old is lost", lost)
		}
		if t.Failed() {
			t.Fatalf("after the crash of seed %d", seed)
		}
	}
	t.Logf("kept %d items and %d folders; the oldest edit lost was %v old; rarities were found in %v", len(l.items), len(l.folders), oldestLost, l.places)
}

func newLedger(t *testing.T) *ledger {
	g := e2e.Start(t, inDataFolder)
	bob := g.AddUser("Bob Birch")
	l := &ledger{
		t: t, dir: g.Dir, ann: g.Options(g.Admin), bob: g.Options(bob), annID: g.Admin.ID, bobID: bob.ID, regionID: g.Home.ID,
		items: map[uuid.UUID][]byte{}, places: map[string]int{},
	}
	for n := range rarities {
		o := prim.NewObject(l.annID, prim.Box, mgl32.Vec3{})
		root := o.Root()
		root.Name, root.Scale[0] = rarityName(n), rarityWidth(n)
		rights := permission.Full &^ permission.Copy
		root.Permissions.Masks = permission.Masks{Base: rights, Owner: rights, Next: rights}
		inventorytest.Owner{ID: l.annID, T: t, DB: g.Grid.Grid.DB}.Add(asset.Object, prim.WriteXML(o), func(item *inventory.Item) {
			item.Name, item.Permissions = root.Name, root.Permissions
		})
	}
	chest := prim.NewObject(l.annID, prim.Box, mgl32.Vec3{120, 120, 40})
	l.chestID, chest.Root().Name = chest.ID(), "0"
	g.InRegion(g.Home, func(tx *region.Tx) error {
		tx.AddObject(chest, region.Rezzed)
		return nil
	})
	g.Stop()
	return l
}

func (l *ledger) workUntilKilled(seed uint64) (killed time.Time) {
	server := servertest.StartProcess(l.t, l.dir)
	login := func(options viewer.Options) owner {
		options.LoginURL = server.URL
		v, err := viewer.Login(e2e.Context(l.t), options)
		verify.OK(l.t, err)
		return owner{&e2e.User{Viewer: v, T: l.t}}
	}
	ann, bob := login(l.ann), login(l.bob)
	defer ann.Close()
	defer bob.Close()
	chest := ann.Sees(l.chestID, nil).ID

	ctx, stop := context.WithCancel(l.t.Context())
	var work sync.WaitGroup
	l.renames = map[int]time.Time{}
	moment := time.Duration(rand.New(rand.NewPCG(seed, 0)).Int64N(int64(2 * time.Second)))
	dying := make(chan struct{})
	steps := []func(*rand.Rand) error{
		func(random *rand.Rand) error { return l.makeSomething(ctx, ann, random) },
		func(*rand.Rand) error { return l.renameChest(ctx, ann, chest, seed) },
	}
	if seed%4 != 0 { // each move saves the region, so without them the edits depend on its timer
		steps = append(steps, func(random *rand.Rand) error { return l.moveARarity(ctx, ann, bob, chest, random) })
	}
	for i, step := range steps {
		work.Go(func() {
			random, err := rand.New(rand.NewPCG(seed, uint64(1+i))), error(nil)
			for err == nil {
				err = step(random)
			}
			select {
			case <-dying:
			default:
				l.t.Errorf("before the crash: %v", err)
			}
		})
	}
	time.Sleep(moment)
	close(dying)
	killed = time.Now()
	server.Kill()
	stop()
	work.Wait()
	return killed
}

// audit compares the data folder with the promises, and returns the age of the oldest edit that is lost.
func (l *ledger) audit(killed time.Time) (lost time.Duration) {
	ctx := l.t.Context()
	g, err := grid.Open(ctx, l.dir)
	verify.OK(l.t, err)
	defer func() { verify.OK(l.t, g.Close()) }()
	verify.OK(l.t, g.DB.Read(ctx, func(q store.Querier) error {
		l.auditInventory(q)
		return nil
	}))

	found, objects := map[string][]string{}, building.NewService(g.DB, g.Assets, nil)
	note := func(place string, o *prim.Object) {
		for _, p := range o.Prims {
			found[p.Name] = append(found[p.Name], place)
		}
		l.places["a link set"] += len(o.Prims) - 1
	}
	noteItem := func(place string, item inventory.Item) {
		packed, err := objects.Unpack(ctx, item)
		verify.OK(l.t, err)
		for _, o := range packed {
			note(place, o)
		}
	}
	for who, id := range map[string]uuid.UUID{"Ann's inventory": l.annID, "Bob's inventory": l.bobID} {
		for _, t := range []inventory.FolderType{inventory.Objects, inventory.Trash, inventory.LostAndFound} {
			for _, item := range (inventorytest.Owner{ID: id, T: l.t, DB: g.DB}).System(t).Items {
				noteItem(who, item)
			}
		}
	}
	l.inChest = nil
	name := -1
	var standing []*prim.Object
	verify.OK(l.t, objects.Each(ctx, l.regionID, func(o *prim.Object) { standing = append(standing, o) }))
	for _, o := range standing {
		note("the world", o)
		if o.ID() == l.chestID {
			name, _ = strconv.Atoi(o.Root().Name)
		}
		for _, item := range o.Root().Contents {
			noteItem("a prim", building.AsInventory(o.ID(), &item))
			l.inChest = append(l.inChest, item.ID)
		}
	}
	worn, err := objects.Attachments(ctx, l.annID)
	verify.OK(l.t, err)
	for _, o := range worn { // which is its item, for as long as Ann has that
		l.places["worn from the inventory"]++
		if _, err := g.Inventory.Source(ctx, l.annID, o.Attachment.Item); err != nil {
			note("an attachment with no item", o)
		}
	}
	for n := range rarities {
		if places := found[rarityName(n)]; len(places) != 1 {
			l.t.Errorf("%s is in %q", rarityName(n), places)
		} else {
			l.places[places[0]]++
		}
	}
	for number, confirmed := range l.renames {
		if number > name {
			lost = max(lost, killed.Sub(confirmed))
		}
	}
	return lost
}

func (l *ledger) auditInventory(q store.Querier) {
	ctx, view := l.t.Context(), inventory.Read(q, l.annID)
	for _, id := range l.folders {
		if _, err := view.Folder(ctx, id); err != nil {
			l.t.Errorf("folder %v: %v", id, err)
		}
	}
	for id, promised := range l.items {
		item, err := view.Item(ctx, id)
		var data []byte
		if err == nil && !item.AssetType.IsLink() {
			data, err = item.Open(ctx, q)
		}
		if err != nil || promised != nil && !bytes.Equal(data, promised) {
			l.t.Errorf("item %v has %d bytes for %d: %v", id, len(data), len(promised), err)
		}
	}
}
