package archive_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/archive"
	"github.com/skerry-grid/skerry/internal/verify"
)

// An openSim is the console of a running OpenSimulator, whose region the tests overwrite.
type openSim struct {
	testing.TB
	input, output string
}

func openSimConsole(t testing.TB) openSim {
	paths := filepath.SplitList(os.Getenv("SKERRY_TEST_OPENSIM_CONSOLE"))
	if len(paths) != 2 {
		t.Skip("needs OpenSimulator: see SKERRY_TEST_OPENSIM_CONSOLE in docs/opensimulator.md")
	}
	return openSim{t, paths[0], paths[1]}
}

var trouble = regexp.MustCompile(`ARCHIVER\]: .*(Abort|Could not|Failed|Error|Unable).*|.*Exception.*`)

func (o openSim) run(command, done string) {
	o.Helper()
	output := verify.Sure(os.Open(o.output))
	defer output.Close()
	start := verify.Sure(output.Stat()).Size()
	verify.Sure(0, os.WriteFile(o.input, []byte(command+"\n"), 0))
	for deadline := time.Now().Add(5 * time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		said := make([]byte, verify.Sure(output.Stat()).Size()-start)
		verify.Sure(output.ReadAt(said, start))
		if found := trouble.Find(said); found != nil {
			o.Fatalf("%s: %s", command, found)
		} else if strings.Contains(string(said), done) {
			return
		}
	}
	o.Fatalf("%s did not end", command)
}

func (o openSim) file(packed []byte) string {
	name := filepath.Join(o.TempDir(), "archive")
	verify.Sure(0, os.WriteFile(name, packed, 0o600))
	return name
}

func (o openSim) loadRegion(name string) { o.run("load oar "+name, "Successfully loaded archive") }
func (o openSim) saveRegion(name string) { o.run("save oar "+name, "Finished writing out OAR") }

func (o openSim) throughRegion(packed []byte) []byte {
	name := o.file(packed)
	o.loadRegion(name)
	o.saveRegion(name)
	return verify.Sure(os.ReadFile(name))
}

func (o openSim) throughInventory(packed []byte) []byte {
	name, user := o.file(packed), "Test U"+uuid.NewString()[:8]
	o.run(fmt.Sprintf(`create user %s secret u@example.org %s ""`, user, uuid.New()), "created successfully")
	o.run(fmt.Sprintf("load iar %s / secret %s", user, name), " items from archive")
	o.run(fmt.Sprintf("save iar --creators %s /* secret %s", user, name), "Saved archive")
	return verify.Sure(os.ReadFile(name))
}

func TestOpenSimulatorReadsOurRegionsAndWeReadItsOwn(t *testing.T) {
	openSimConsole(t)
	eachSample(t, "oar", func(t *testing.T, packed []byte) {
		theirs := openSimConsole(t).throughRegion(throughRegion(t, packed))
		keeps(t, "OpenSimulator", packed, theirs)
		keeps(t, "Skerry", theirs, throughRegion(t, theirs))
	})
}

func TestOpenSimulatorReadsOurInventoriesAndWeReadItsOwn(t *testing.T) {
	openSimConsole(t)
	eachSample(t, "iar", func(t *testing.T, packed []byte) {
		theirs := openSimConsole(t).throughInventory(throughInventory(t, packed))
		keeps(t, "OpenSimulator", packed, theirs)
		keeps(t, "Skerry", theirs, throughInventory(t, theirs))
	})
}

func TestOpenSimulatorKeepsOurLand(t *testing.T) {
	o, from, to := openSimConsole(t), newSite(t), newSite(t)
	was := from.landscape(from.admin.ID)
	from.region("Beside", 1, 0, 256) // so that the archive has the form for several

	to.load(o.throughRegion(from.save(verify.Sure(from.Atlas.List(t.Context()))...)), to.home, archive.LoadOptions{})

	now := to.land(to.home)
	verify.Equal(t, "the ground", now.Estate.Ground(), was.Estate.Ground())
	verify.Equal(t, "the switches", now.Estate.Flags, was.Estate.Flags)
	verify.Equal(t, "the day's length", now.Estate.Environment.Length, was.Estate.Environment.Length)
	verify.Equal(t, "the sun", now.Estate.Environment.Sun(time.Unix(1e9, 0)).ApproxEqualThreshold(was.Estate.Environment.Sun(time.Unix(1e9, 0)), 1e-3), true)
	before, after := was.At(mgl32.Vec3{}), now.At(mgl32.Vec3{})
	verify.Equal(t, "the parcel", fmt.Sprint(after.Name, after.Area, after.Point, after.MusicURL), fmt.Sprint(before.Name, before.Area, before.Point, before.MusicURL))
}
