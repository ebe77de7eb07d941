// Package release tests the program as its users get it.
package release

import (
	"bufio"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
)

func run(t *testing.T, dir string, env []string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), args[0], args[1:]...)
	command.Dir, command.Env = dir, append(os.Environ(), env...)
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

// clone returns a fresh copy of what is committed.
func clone(t *testing.T) string {
	t.Helper()
	if os.Getenv("SKERRY_TEST_BUILDS") == "" {
		t.Skip("takes minutes: set SKERRY_TEST_BUILDS=1")
	}
	dir := t.TempDir()
	run(t, dir, nil, "git", "clone", "--depth=1", "file://"+run(t, ".", nil, "git", "rev-parse", "--show-toplevel"), ".")
	return dir
}

func TestItCompilesForWindowsAndMacOS(t *testing.T) {
	source := clone(t)
	for _, system := range [][]string{{"GOOS=windows", "GOARCH=amd64"}, {"GOOS=darwin", "GOARCH=arm64"}} {
		run(t, source, append(system, "CGO_ENABLED=0"), "go", "build", "-trimpath", "-o", t.TempDir(), "./tools/skerry")
	}
}

func TestABuildFromACloneRunsAloneAndStopsOnSIGTERM(t *testing.T) {
	source, home := clone(t), t.TempDir()
	run(t, source, []string{"CGO_ENABLED=0"}, "go", "build", "-trimpath", "-o", home, "./tools/skerry")
	verify.OK(t, os.RemoveAll(source))
	doesTheMainJob(t, filepath.Join(home, "skerry"))
}

func TestTheDebianPackageRunsTheMainJob(t *testing.T) {
	if _, err := exec.LookPath("dpkg-deb"); err != nil {
		t.Skip("needs dpkg-deb")
	}
	source, root := clone(t), t.TempDir()
	run(t, source, nil, "tools/deploy/build-deb", "0.0.1", root)
	verify.OK(t, os.RemoveAll(source))
	run(t, root, nil, "dpkg-deb", "--extract", "skerry_0.0.1_"+runtime.GOARCH+".deb", ".")
	unit, err := os.ReadFile(filepath.Join(root, "lib/systemd/system/skerry.service"))
	verify.OK(t, err)
	doesTheMainJob(t, root+string(regexp.MustCompile(`ExecStart=(\S+) serve`).FindSubmatch(unit)[1]))
}

// doesTheMainJob adds a user, serves her viewer, and stops on SIGTERM.
func doesTheMainJob(t *testing.T, program string) {
	home := t.TempDir()
	skerry := func(args ...string) *exec.Cmd {
		command := exec.CommandContext(t.Context(), program, args...)
		command.Dir, command.Env = home, []string{}
		return command
	}
	addUser := skerry("user", "add", "Ann Ash")
	addUser.Stdin = strings.NewReader("her password\n")
	verify.OK(t, addUser.Run())

	server := skerry("serve", "--listen", "127.0.0.1:0", "--metrics", "127.0.0.1:0")
	output, err := server.StdoutPipe()
	verify.OK(t, err)
	verify.OK(t, server.Start())
	greeting, err := bufio.NewReader(output).ReadString('\n')
	verify.OK(t, err)
	ann := e2e.Login(t, viewer.Options{LoginURL: regexp.MustCompile(`http://\S+`).FindString(greeting), Name: "Ann Ash", Password: "her password"})
	_, err = ann.Dress(ann.Ctx())
	verify.OK(t, err)

	verify.OK(t, server.Process.Signal(syscall.SIGTERM))
	verify.OK(t, server.Wait())
	ann.Eventually("she is told why", func() bool { return errors.Is(ann.Err(), viewer.Kicked("The grid is shutting down.")) })
}
