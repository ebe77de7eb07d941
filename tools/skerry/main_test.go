package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A shell runs commands on one data folder.
type shell struct {
	*testing.T
	dir string
}

func newShell(t *testing.T) shell { return shell{t, filepath.Join(t.TempDir(), "data")} }

func (s shell) run(stdin string, args ...string) (status int, stdout, stderr string) {
	var out, errOut strings.Builder
	status = run(s.Context(), append(args, "--data", s.dir), &console{in: strings.NewReader(stdin), out: &out, errOut: &errOut})
	return status, out.String(), errOut.String()
}

func (s shell) succeeds(stdin string, args ...string) (stdout string) {
	s.Helper()
	status, stdout, stderr := s.run(stdin, args...)
	if status != 0 {
		s.Fatalf("%v: %s", args, stderr)
	}
	return stdout
}

func (s shell) fails(cause string, args ...string) {
	s.Helper()
	if status, _, stderr := s.run("", args...); status == 0 || !strings.Contains(stderr, cause) || strings.Count(stderr, "\n") != 1 {
		s.Errorf("%v: status %d, %q; want one line with %q", args, status, stderr, cause)
	}
}

func listed[T any](s shell, args ...string) (rows []T) {
	s.Helper()
	if err := json.Unmarshal([]byte(s.succeeds("", append(args, "--json")...)), &rows); err != nil {
		s.Fatal(err)
	}
	return rows
}

func TestThePasswordStaysOutOfAServicesLog(t *testing.T) {
	t.Setenv("SKERRY_HIDE_PASSWORD", "true")
	s := newShell(t)
	if _, _, stderr := s.run("", "user", "list"); strings.Contains(stderr, "Password: ") || !strings.Contains(stderr, `user passwd "Grid Admin"`) {
		t.Error(stderr)
	}
	s.succeeds("a long password\n", "user", "passwd", "Grid Admin")
}

func TestThePasswordIsShownOnceAndApartFromData(t *testing.T) {
	s := newShell(t)
	if _, stdout, stderr := s.run("", "user", "list", "--json"); !json.Valid([]byte(stdout)) || !strings.Contains(stderr, "Password: ") {
		t.Error(stdout, stderr)
	}
	if _, _, stderr := s.run("", "user", "list"); stderr != "" {
		t.Error(stderr)
	}
}

func TestUserCommands(t *testing.T) {
	s := newShell(t)
	table := filepath.Join(t.TempDir(), "users.csv")
	if err := os.WriteFile(table, []byte("first,last,password\nBo,Ko,x\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	s.succeeds("secret\r\n", "user", "add", "Ann Lee")
	s.succeeds("", "user", "import", table)
	s.succeeds("other", "user", "passwd", "ann", "lee")
	s.succeeds("", "user", "ban", "ann.lee")
	s.succeeds("", "user", "ban", "Bo Ko")
	s.succeeds("", "user", "unban", "Bo Ko")
	s.fails("line 2: there is already a user", "user", "import", table)
	s.fails("the password is empty", "user", "add", "Cy Do")
	s.fails(`"Cy Do": no such user`, "user", "ban", "Cy Do")
	if users := listed[listedUser](s, "user", "list"); len(users) != 3 || users[0].Name != "Ann Lee" || !users[0].Banned || users[1].Banned {
		t.Error(users)
	}
}

func TestRegionCommands(t *testing.T) {
	s := newShell(t)
	s.succeeds("", "region", "add", "--at", "1000, 1001", "Big Isle", "--size=512")
	s.fails(`overlap "Big Isle"`, "region", "add", "Rock", "--at", "1001,1002")
	s.fails("not X,Y", "region", "add", "Rock", "--at", "0,0")
	s.fails("unknown flag", "region", "add", "Rock", "--colour")
	if r := listed[listedRegion](s, "region", "list"); len(r) != 2 || r[0] != (listedRegion{r[0].ID, "Big Isle", 1000, 1001, 512}) {
		t.Error(r)
	}
}
