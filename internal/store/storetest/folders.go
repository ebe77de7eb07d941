package storetest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/skerry-grid/skerry/internal/store"
)

// OnSmallDisk runs the calling test again in a process whose temporary folders are on a disk of its
// own, which it may fill. It reports true in that run.
func OnSmallDisk(t *testing.T, mebibytes int) bool {
	const inside = "SKERRY_TEST_SMALL_DISK"
	if os.Getenv(inside) != "" {
		return true
	}
	mount := []string{"--mount", "sh", "-c", fmt.Sprintf(`mount -t tmpfs -o size=%dm none "$TMPDIR" && exec "$@"`, mebibytes), "sh"}
	run := func(args ...string) ([]byte, error) {
		command := exec.Command("unshare", append(mount, args...)...)
		command.Env = append(os.Environ(), inside+"=1", "TMPDIR="+t.TempDir(), "GOTMPDIR=")
		return command.CombinedOutput()
	}
	if _, err := run("true"); err != nil {
		t.Skip("needs unshare, and the right to mount a small disk")
	}
	if output, err := run(os.Args[0], "-test.run", "^"+t.Name()+"$"); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
	return false
}

// Unpack returns a new data folder with the database that a file holds, compressed with zstd.
func Unpack(t testing.TB, file string) string {
	t.Helper()
	dir := t.TempDir()
	data, err := os.ReadFile(file)
	if err == nil {
		data, err = zstd.DecodeTo(nil, data)
	}
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, store.FileName), data, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}
