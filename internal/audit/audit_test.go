package audit_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/audit"
	"github.com/skerry-grid/skerry/internal/config"
	"github.com/skerry-grid/skerry/internal/grid"
	"github.com/skerry-grid/skerry/internal/inventory/inventorytest"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/store/storetest"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/region/prim"
)

type fixture struct {
	*grid.Grid
	admin inventorytest.Owner
	t     *testing.T
}

func open(t *testing.T) fixture {
	g, err := grid.OpenWith(t.Context(), t.TempDir(), config.Config{Database: storetest.Address(t)})
	f := fixture{Grid: g, t: t}
	verify.OK(f.t, err)
	t.Cleanup(func() { verify.OK(f.t, g.Close()) })
	admin, err := g.Accounts.Administrator(t.Context())
	verify.OK(f.t, err)
	f.admin = inventorytest.Owner{ID: admin.ID, T: t, DB: g.DB}
	return f
}

func (f fixture) exec(statement string, args ...any) {
	f.t.Helper()
	verify.OK(f.t, f.DB.Write(f.t.Context(), func(tx store.Tx) error {
		_, err := tx.ExecContext(f.t.Context(), statement, args...)
		return err
	}))
}

// loose stores an asset that nothing names.
func (f fixture) loose(name string, t asset.Type, text string) uuid.UUID {
	id := uuid.New()
	verify.OK(f.t, f.Assets.Put(f.t.Context(), asset.Asset{ID: id, Type: t, Name: name, Data: []byte(name + " " + text)}))
	return id
}

func (f fixture) box(held uuid.UUID) *prim.Object {
	o := prim.NewObject(f.admin.ID, prim.Box, mgl32.Vec3{})
	o.Root().Contents = []prim.Item{{ID: uuid.New(), AssetID: held, AssetType: int8(asset.Notecard)}}
	return o
}

func (f fixture) place(data []byte) {
	f.exec("INSERT INTO objects (region_id, id, data) SELECT id, $1, $2 FROM regions", uuid.New(), data)
}

func (f fixture) faults() string {
	report, err := audit.Check(f.t.Context(), f.DB, func(string, int) func() { return func() {} })
	verify.OK(f.t, err)
	return strings.Join(report.Faults, "\n")
}

func TestCheckNamesEachKindOfLoss(t *testing.T) {
	for fault, harm := range map[string]func(fixture, uuid.UUID){
		"is damaged: its bytes": func(f fixture, _ uuid.UUID) {
			f.exec("UPDATE asset_blobs SET encoding = 'raw', data = $1", []byte("rot"))
		},
		"lacks its asset":       func(f fixture, id uuid.UUID) { f.exec("DELETE FROM assets WHERE id = $1", id) },
		"in Home is damaged":    func(f fixture, _ uuid.UUID) { f.place([]byte{0xff}) },
		"in Home holds an item": func(f fixture, _ uuid.UUID) { f.place(f.box(uuid.New()).Marshal()) },
		", holds an item":       func(f fixture, _ uuid.UUID) { f.admin.Add(asset.Object, prim.WriteXML(f.box(uuid.New()))) },
		"is not within":         func(f fixture, _ uuid.UUID) { f.exec("UPDATE inventory_folders SET parent_id = id WHERE type = 6") },
	} {
		t.Run(fault, func(t *testing.T) {
			f := open(t)
			texture := f.admin.Add(asset.Texture, []byte("pixels"))
			f.place(f.box(texture.AssetID).Marshal())
			if found := f.faults(); found != "" {
				t.Fatalf("a sound grid has the faults:\n%s", found)
			}
			harm(f, texture.AssetID)
			if found := f.faults(); !strings.Contains(found, fault) {
				t.Errorf("the faults found are:\n%s", found)
			}
		})
	}
}

// collect returns a line for each verdict, in order.
func (f fixture) collect() (lines []string) {
	cases, err := audit.Unused(f.t.Context(), f.DB)
	verify.OK(f.t, err)
	verify.OK(f.t, audit.Collect(f.t.Context(), f.DB, cases))
	for _, c := range cases {
		lines = append(lines, string(c.Verdict)+" "+c.Name)
	}
	return slices.Sorted(slices.Values(lines))
}

func (f fixture) expect(verdicts ...string) {
	f.t.Helper()
	if got := f.collect(); !slices.Equal(got, verdicts) {
		f.t.Fatalf("the verdicts are %q, want %q", got, verdicts)
	}
}

func TestAnAssetIsKeptHoweverItIsNamed(t *testing.T) {
	f := open(t)
	shouted, bare := f.loose("shouted", asset.Sound, ""), f.loose("bare", asset.Texture, "")
	script := f.loose("script", asset.Script, `llPlaySound("`+strings.ToUpper(shouted.String())+`"); // 0`+strings.ReplaceAll(bare.String(), "-", ""))
	f.place(f.box(script).Marshal())

	packed := f.box(f.loose("held", asset.Notecard, ""))
	remembered := f.loose("remembered", asset.Texture, "")
	packed.Root().Description = remembered.String()
	f.admin.Add(asset.Object, prim.WriteXML(packed))
	f.expect()
}

func TestAnAssetGoesOnlyAfterAMonthUnnamedAndUnread(t *testing.T) {
	f := open(t)
	read, named := f.loose("read", asset.Texture, ""), f.loose("named", asset.Texture, "")
	litter := f.loose("litter", asset.Script, f.loose("litter's", asset.Texture, "").String())
	f.expect("quarantine litter", "quarantine litter's", "quarantine named", "quarantine read")
	f.expect("wait litter", "wait litter's", "wait named", "wait read")

	f.exec("UPDATE asset_quarantine SET since = since - $1", int64(asset.QuarantineTime.Seconds()))
	f.place(f.box(named).Marshal())
	cases, err := audit.Unused(t.Context(), f.DB)
	verify.OK(f.t, err)
	_, err = f.Assets.Get(t.Context(), read) // between the verdict and its carrying out
	verify.OK(f.t, err)
	verify.OK(f.t, audit.Collect(t.Context(), f.DB, cases))
	f.expect("quarantine read")
	if _, err := f.Assets.Get(t.Context(), litter); !errors.Is(err, asset.ErrNotFound) || f.faults() != "" {
		t.Errorf("the litter gives %v, and the faults are %q", err, f.faults())
	}
}

func TestAnAssetThatIsReadInQuarantineKeepsWhatItNames(t *testing.T) {
	f := open(t)
	script := f.loose("script", asset.Script, f.loose("sound", asset.Sound, "").String())
	f.expect("quarantine script", "quarantine sound")
	f.exec("UPDATE asset_quarantine SET since = since - $1", int64(asset.QuarantineTime.Seconds()))
	_, err := f.Assets.Get(t.Context(), script)
	verify.OK(f.t, err)
	f.expect("quarantine script", "wait sound")
}
