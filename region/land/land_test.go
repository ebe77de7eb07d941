package land

import (
	"encoding/json"
	"errors"
	"math"
	"math/bits"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"
	"pgregory.net/rapid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/verify/property"
	"github.com/skerry-grid/skerry/region/environment"
)

var (
	owner, manager, tenant, stranger = someone(1), someone(2), someone(3), someone(4)
	// impostor comes from another grid with the owner's id.
	impostor = agent.Identity{ID: owner.ID, HomeURL: "http://example.org/"}
	now      = time.Unix(1_800_000_000, 0)
	yard     = mgl32.Vec3{20, 20, 25} // on the tenant's parcel
)

func someone(n byte) agent.Identity { return agent.Identity{ID: uuid.UUID{n}} }

type failer interface{ Fatal(...any) }

func edit(t failer, l *Land, by agent.Identity, change func(Draft) error) *Land {
	next, err := l.Edit(by, now, change)
	if err != nil {
		t.Fatal(err)
	}
	return next
}

func setFlags(id int32, flags ParcelFlags) func(Draft) error {
	return func(d Draft) error { return d.SetOptions(id, func(o *Options) { o.Flags = flags }) }
}

// settled is a region with a manager, where the tenant owns parcel 2.
func settled(t failer) *Land {
	l := edit(t, New(atlas.Region{Name: "Home", Size: 256, Owner: owner.ID}), owner, func(d Draft) error {
		return errors.Join(d.Enrol(Managers, manager.ID, true), d.Divide(d.Select(16, 16, 48, 48)), setFlags(2, ForSale)(d))
	})
	return edit(t, l, tenant, func(d Draft) error { return d.Buy(2, uuid.Nil) })
}

func TestBuildingIsClosedUntilItIsOpened(t *testing.T) {
	l := settled(t)
	for who, want := range map[agent.Identity]error{owner: nil, manager: nil, tenant: nil, stranger: ErrNoBuilding, impostor: ErrNoBuilding} {
		if err := l.MayBuild(who, yard); !errors.Is(err, want) {
			t.Errorf("%v: %v", who, err)
		}
	}
	if err := l.MayBring(stranger, mgl32.Vec3{48, 20}); err != nil {
		t.Errorf("a visitor's vehicle cannot enter a new parcel: %v", err)
	}
	l = edit(t, edit(t, l, owner, setFlags(1, 0)), tenant, setFlags(2, AllowBuilding))
	if l.MayBuild(stranger, yard) != nil || l.MayBuild(stranger, mgl32.Vec3{48, 20}) == nil || l.MayMove(stranger, yard, mgl32.Vec3{48, 20}) == nil {
		t.Error("building is not open on just that parcel")
	}
}

func TestChangesAreRefusedByName(t *testing.T) {
	options := func(change func(*Options)) func(Draft) error {
		return func(d Draft) error { return d.SetOptions(2, change) }
	}
	configure := func(change func(*Estate)) func(Draft) error {
		return func(d Draft) error { return d.Configure(change) }
	}
	nan := float32(math.NaN())
	for i, c := range []struct {
		by     agent.Identity
		change func(Draft) error
		want   error
	}{
		{tenant, options(func(o *Options) { o.MusicURL = "file:///etc/passwd" }), ErrAddress},
		{tenant, options(func(o *Options) { o.Point = mgl32.Vec3{100, 100, 20} }), ErrLandingPoint},
		{tenant, options(func(o *Options) { o.Point = mgl32.Vec3{20, 20, nan} }), ErrLandingPoint},
		{tenant, options(func(o *Options) { o.Flags, o.Price = ForSale, 10 }), ErrPrice},
		{tenant, setFlags(9, 0), ErrNoParcel},
		{tenant, func(d Draft) error { return d.Divide(d.Select(16, 16, 48, 48)) }, ErrDivide},
		{owner, func(d Draft) error { return d.Divide(d.Select(0, 0, 20, 20)) }, ErrDivide},
		{owner, func(d Draft) error { return d.Join(d.Select(0, 0, 20, 20)) }, ErrJoin},
		{stranger, func(d Draft) error { return d.Buy(2, uuid.Nil) }, ErrNotForSale},
		{manager, func(d Draft) error { return d.Enrol(Managers, stranger.ID, true) }, ErrNotOwner},
		{manager, func(d Draft) error { return d.Enrol(Banned, owner.ID, true) }, ErrBanManager},
		{manager, configure(func(e *Estate) { e.WaterHeight = nan }), ErrSetting},
		{manager, configure(func(e *Estate) { e.Bands[2].Range = 0 }), ErrSetting},
		{manager, configure(func(e *Estate) { e.Environment.Length = 60 }), environment.ErrClock},
	} {
		if _, err := settled(t).Edit(c.by, now, c.change); !errors.Is(err, c.want) {
			t.Errorf("case %d: %v, want %v", i, err, c.want)
		}
	}
}

func TestListsKeepPeopleOutUpToAHeightAndATime(t *testing.T) {
	l := edit(t, settled(t), tenant, func(d Draft) error {
		return errors.Join(setFlags(2, ListedOnly)(d), d.SetList(2, true, []Entry{{stranger.ID, now.Unix() + 60}, {manager.ID, 0}}))
	})
	for i, c := range []struct {
		who    agent.Identity
		height float32
		after  time.Duration
		want   error
	}{
		{stranger, 100, 0, ErrParcelBan}, {stranger, 100, time.Minute, nil}, {stranger, 1, time.Minute, ErrPrivateParcel},
		{manager, 1, 0, nil}, {tenant, 1, 0, nil}, {impostor, 1, 0, ErrPrivateParcel},
	} {
		if err := l.MayEnter(c.who, l.Parcel(2), c.height, now.Add(c.after)); !errors.Is(err, c.want) {
			t.Errorf("case %d: %v, want %v", i, err, c.want)
		}
	}
}

func TestGroupAccessAloneClosesNoParcel(t *testing.T) {
	for flags, want := range map[ParcelFlags]error{GroupOnly: nil, GroupOnly | ListedOnly: ErrPrivateParcel} {
		l := edit(t, settled(t), tenant, func(d Draft) error {
			return errors.Join(setFlags(2, flags)(d), d.SetList(2, true, []Entry{{manager.ID, 0}}))
		})
		if err := l.MayEnter(stranger, l.Parcel(2), 1, now); !errors.Is(err, want) {
			t.Errorf("flags %x: %v, want %v", flags, err, want)
		}
	}
}

func anyChange(t *rapid.T) func(Draft) error {
	metres := rapid.Float32Range(-10, 270)
	west, south, east, north := metres.Draw(t, "west"), metres.Draw(t, "south"), metres.Draw(t, "east"), metres.Draw(t, "north")
	id, whom := rapid.Int32Range(-1, 5).Draw(t, "parcel"), someone(rapid.ByteRange(1, 4).Draw(t, "whom")).ID
	changes := []func(Draft) error{
		func(d Draft) error { return d.Divide(d.Select(west, south, west+east/8, south+north/8)) },
		func(d Draft) error { return d.Divide(d.Select(west, south, east, north)) },
		func(d Draft) error { return d.Join(d.Select(west, south, east, north)) },
		setFlags(id, ParcelFlags(rapid.Uint32().Draw(t, "flags"))),
		func(d Draft) error {
			return d.SetOptions(id, func(o *Options) { o.Point = mgl32.Vec3{west, south, 30} })
		},
		func(d Draft) error { return d.Ban(id, whom) },
		func(d Draft) error { return d.Release(id) },
		func(d Draft) error { return d.SetAutoReturn(id, 5) },
		func(d Draft) error { return d.Enrol(EstateList(id+1)%3, whom, west > south) },
		func(d Draft) error { return d.Configure(func(e *Estate) { e.WaterHeight = west }) },
		func(d Draft) error {
			return d.SetEnvironment(id, func(e *environment.Environment) error { return e.Reset(environment.AllTracks) })
		},
	}
	return changes[rapid.IntRange(0, len(changes)-1).Draw(t, "change")]
}

// record writes down the estate, and each parcel and its shape unless it belongs to except.
func record(l *Land, except uuid.UUID) string {
	text, _ := json.Marshal(l.Estate)
	for p := range l.Parcels() {
		if settings, _ := json.Marshal(p); p.Owner != except {
			text = append(append(text, settings...), l.Bitmap(p)...)
		}
	}
	return string(text)
}

func TestParcelsAlwaysTileTheRegion(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		l := settled(t)
		for range 12 {
			before := record(l, uuid.Nil)
			next, err := l.Edit(owner, now, anyChange(t))
			if record(l, uuid.Nil) != before {
				t.Fatal("an edit changed the land that it began from")
			} else if err == nil {
				l = next
			}
		}
		var covered [512]byte
		for p := range l.Parcels() {
			plots := 0
			for i, mine := range l.Bitmap(p) {
				if covered[i]&mine != 0 {
					t.Fatalf("parcel %d overlaps another", p.ID)
				}
				covered[i], plots = covered[i]|mine, plots+bits.OnesCount8(mine)
			}
			if plots == 0 || int(p.Area) != plots*PlotSize*PlotSize || l.At(l.Heart(p)) != p {
				t.Fatalf("%+v has %d plots and its heart at %v", p, plots, l.Heart(p))
			}
		}
		for _, plots := range covered {
			if plots != 0xff {
				t.Fatal("a plot has no parcel")
			}
		}
	})
}

func areaOf(l *Land, who agent.Identity) (area int32) {
	for p := range l.Parcels() {
		if p.Owner == who.ID {
			area += p.Area
		}
	}
	return area
}

func TestNobodyChangesWhatIsNotTheirs(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		l := settled(t)
		for range 12 {
			who := rapid.SampledFrom([]agent.Identity{tenant, tenant, stranger, impostor}).Draw(t, "who")
			next, err := l.Edit(who, now, anyChange(t))
			if err != nil {
				continue
			}
			released := areaOf(next, tenant) < areaOf(l, tenant)
			if who != tenant || areaOf(next, tenant) > areaOf(l, tenant) || !released && record(next, tenant.ID) != record(l, tenant.ID) {
				t.Fatalf("%v changed another's land", who)
			}
			l = next
		}
	})
}

func TestTheOverlayDrawsBordersAndOwners(t *testing.T) {
	cells := settled(t).Overlay(0, tenant)
	for plot, want := range map[[2]int]byte{{0, 0}: 0xc1, {3, 4}: 0x01, {4, 4}: 0xc3, {5, 5}: 0x03, {12, 5}: 0x41, {5, 12}: 0x81} {
		if got := cells[plot[1]*64+plot[0]]; got != want {
			t.Errorf("plot %v is %#x, want %#x", plot, got, want)
		}
	}
}

func TestPlaceIDsAreOpenSimulators(t *testing.T) {
	in, at := atlas.Region{Cell: atlas.Cell{X: 1000, Y: 1001}}, mgl32.Vec3{300, 5, 22}
	id := PlaceID(in, at)
	if corner, back := ParsePlaceID(id); id.String() != "00e90300-00e8-0300-2c01-160005000000" || corner != in.Cell || back != at {
		t.Error(id, corner, back)
	}
}
