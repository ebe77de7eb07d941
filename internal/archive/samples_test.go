package archive_test

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/archive"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/region/prim"
)

// eachSample runs a test on each archive of a kind, "oar" or "iar", that others have made.
func eachSample(t *testing.T, kind string, test func(t *testing.T, packed []byte)) {
	samples, _ := filepath.Glob(filepath.Join(os.Getenv("SKERRY_SAMPLES"), kind, "*."+kind))
	if len(samples) == 0 {
		t.Skipf("SKERRY_SAMPLES names no folder with %s/*.%[1]s", kind)
	}
	for _, sample := range samples {
		t.Run(filepath.Base(sample), func(t *testing.T) { test(t, verify.Sure(os.ReadFile(sample))) })
	}
}

var (
	nodeID    = regexp.MustCompile(`__[0-9a-f-]{36}`)
	itemFacts = regexp.MustCompile(`<(?:AssetID|AssetType|InvType|CreationDate)>[^<]*`)
	// newcomers matches what every account starts with, and the clear texture that OpenSimulator has itself.
	newcomers = regexp.MustCompile(`^Current Outfit|/Starter |^8dcd4a48-2d37-4909-9f78-f7a9eb4ef903`)
)

// factsOf counts what a load and a save must keep, by any server. OpenSimulator changes the ids and
// owners of objects and items, and each server has its own bytes for the viewer's standard textures.
func factsOf(packed []byte) map[string]int {
	facts := map[string]int{}
	for _, f := range unpack(packed) {
		switch kind, name, _ := strings.Cut(f.name, "/"); {
		case kind == "objects":
			o := verify.Sure(prim.ReadXML([]byte(f.data)))[0]
			for _, p := range o.Prims {
				facts[fmt.Sprintf("prim of %d at %.1f %.2f: %.2f %v", len(o.Prims), o.Position, p.Offset, p.Scale, p.Shape)]++
				for _, item := range p.Contents {
					facts[fmt.Sprintf("item %q at %.1f: %s", item.Name, o.Position, item.AssetID)]++
				}
			}
		case newcomers.MatchString(name):
		case kind == "inventory" && path.Ext(name) == ".xml":
			facts[fmt.Sprint(nodeID.ReplaceAllString(name, ""), slices.Sorted(slices.Values(itemFacts.FindAllString(f.data, -1))))]++
		case kind == "assets" && asset.IsBuiltIn(uuid.MustParse(name[:36])):
		case kind == "assets" && strings.HasSuffix(name, "_object.xml"):
			facts[fmt.Sprint(name, len(verify.Sure(prim.ReadXML([]byte(f.data)))[0].Prims))]++
		case kind == "assets":
			facts[fmt.Sprintf("%s %x", name, sha256.Sum256([]byte(f.data)))]++
		case kind == "terrains":
			facts[fmt.Sprintf("terrain %x", sha256.Sum256([]byte(f.data)))]++
		}
	}
	return facts
}

func keeps(t *testing.T, who string, before, after []byte) {
	t.Helper()
	lost, kept := factsOf(before), factsOf(after)
	all := len(lost)
	if maps.DeleteFunc(lost, func(fact string, n int) bool { return kept[fact] == n }); len(lost) > 0 || all == 0 {
		t.Errorf("%s changed %d of %d facts: %.600s", who, len(lost), all, fmt.Sprint(lost))
	}
}

func throughRegion(t *testing.T, packed []byte) []byte {
	s := newSite(t)
	s.load(packed, s.home, archive.LoadOptions{})
	s.isSound()
	return s.save(s.home)
}

func throughInventory(t *testing.T, packed []byte) []byte {
	s := newSite(t)
	s.loadInventory(packed, s.admin.ID, archive.IAROptions{})
	s.isSound()
	return s.saveInventory(s.admin.ID, archive.IAROptions{})
}

func TestSampleRegionsSurvive(t *testing.T) {
	eachSample(t, "oar", func(t *testing.T, packed []byte) { keeps(t, "Skerry", packed, throughRegion(t, packed)) })
}

func TestSampleInventoriesSurvive(t *testing.T) {
	eachSample(t, "iar", func(t *testing.T, packed []byte) { keeps(t, "Skerry", packed, throughInventory(t, packed)) })
}
