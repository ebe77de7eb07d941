package archive_test

import (
	"archive/tar"
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/archive"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/audit"
	"github.com/skerry-grid/skerry/internal/verify"
)

func TestABadArchiveIsRefusedByNameAndChangesNothing(t *testing.T) {
	s := newSite(t)
	s.MaxBytes = 4 << 20
	s.build(s.home, box(s.admin.ID, 1, 1))
	texture := uuid.New()
	good := []file{control, {"assets/" + texture.String() + "_texture.jp2", "pixels"}, levelGround(256 * 256), objectFile(box(s.admin.ID, 2, 2))}
	with := func(f file) []byte { return pack(append(slices.Clone(good), f)...) }
	plain, whole := tarred(good...), pack(good...)
	withHeader := func(h tar.Header) []byte {
		out := bytes.NewBuffer(slices.Clone(plain[:len(plain)-1024]))
		s.ok(tar.NewWriter(out).WriteHeader(&h))
		return zipped(out.Bytes())
	}
	flipped := slices.Clone(whole)
	flipped[len(flipped)-6]++
	before := unpack(s.save(s.home))[1:]

	for _, bad := range []struct {
		cause  string
		packed []byte
	}{
		{"not an OAR or IAR", nil},
		{"not an OAR or IAR", []byte("<html>Not found</html>")},
		{"has no archive.xml", pack(good[1:]...)},
		{"holds no region", pack(control, file{"inventory/Hats/", ""})},
		{"version 2.0", pack(file{control.name, `<archive major_version="2"/>`})},
		{"at most 4096 a side", pack(file{control.name, `<archive><region_info><size_in_meters>8192,8192</size_in_meters></region_info></archive>`}, good[3])},
		{"truncated", whole[:len(whole)/2]},
		{"truncated", whole[:len(whole)-1]},
		{"truncated", zipped(plain[:len(plain)-1024])},
		{"checksum", flipped},
		{`"objects/../../x" escapes`, with(file{"objects/../../x", ""})},
		{`"/etc/x" escapes`, with(file{"/etc/x", ""})},
		{"escapes", with(file{`..\x`, ""})},
		{`"assets/x" is a link`, withHeader(tar.Header{Name: "assets/x", Typeflag: tar.TypeSymlink, Linkname: "../x"})},
		{`"assets/x" is too large`, withHeader(tar.Header{Name: "assets/x", Size: 1 << 32})},
		{"unpacks to over 4 MiB", with(file{"assets/x", strings.Repeat("0", 5<<20)})},
		{`"objects/x.xml" is damaged`, with(file{"objects/x.xml", "<SceneObjectGroup>"})},
		{`"settings/x.xml" is damaged`, with(file{"settings/x.xml", "<llsd/>"})},
		{"is damaged: illegal base64", with(file{"landdata/x.xml", "<LandData><Bitmap>?</Bitmap></LandData>"})},
		{`"terrains/Old.r32" is damaged`, pack(control, good[1], levelGround(1000))},
	} {
		s.refuses(bad.cause, bad.packed, archive.LoadOptions{})
	}

	verify.Equal(t, "the region is as it was", slices.Equal(unpack(s.save(s.home))[1:], before), true)
	_, err := s.Assets.Get(t.Context(), texture)
	verify.Equal(t, "a refused archive's asset", err, error(asset.ErrNotFound))
	verify.Equal(t, "objects beside a damaged one", s.load(with(file{"objects/x.xml", "<"}), s.home, archive.LoadOptions{SkipDamaged: true}).Objects, 1)
}

// FuzzLoad puts any bytes in each kind of entry.
func FuzzLoad(f *testing.F) {
	s := newSite(f)
	s.build(s.home, box(s.admin.ID, 1, 1))
	seeds := append(unpack(s.save(s.home))[:3], unpack(s.saveInventory(s.admin.ID, archive.IAROptions{Folder: "Body Parts"}))[1:3]...)
	for _, seed := range seeds {
		f.Add(seed.name, seed.data)
	}
	f.Fuzz(func(t *testing.T, name, data string) {
		if tar.NewWriter(&bytes.Buffer{}).WriteHeader(&tar.Header{Name: name}) != nil || strings.HasSuffix(name, "/") {
			return
		}
		s := *s
		s.TB = t
		packed := pack(file{name, verify.Awkward(data)}, control, objectFile(box(s.admin.ID, 1, 1)))
		_, ofRegion := s.LoadOAR(t.Context(), bytes.NewReader(packed), s.home, archive.LoadOptions{})
		_, ofInventory := s.LoadIAR(t.Context(), bytes.NewReader(packed), s.admin.ID, archive.IAROptions{ByResident: true})
		for _, err := range []error{ofRegion, ofInventory} {
			if _, isRefusal := errors.AsType[agent.Refusal](err); err != nil && !isRefusal {
				t.Error(err)
			}
		}
		s.isSound()
	})
}

func (s *site) isSound() {
	s.Helper()
	if report := verify.Sure(audit.Check(s.Context(), s.Grid.DB, func(string, int) func() { return func() {} })); len(report.Faults) > 0 {
		s.Errorf("the grid has the faults %q", report.Faults)
	}
}
