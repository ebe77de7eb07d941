// Package imports_test moves small OpenSimulator grids into grids that are running.
package imports_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/opensim"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
)

type row map[string]any

// A source is a grid as OpenSimulator would have stored it. Its tables have the columns that their rows name.
type source struct {
	t        testing.TB
	dir      string
	onServer bool
	tables   map[string][]row
}

func idOf(name string) uuid.UUID { return uuid.NewSHA1(uuid.Nil, []byte(name)) }

func (s *source) add(table string, r row) { s.tables[table] = append(s.tables[table], r) }

func (s *source) writeFile(name string, data []byte) {
	name = filepath.Join(s.dir, name)
	verify.OK(s.t, os.MkdirAll(filepath.Dir(name), 0o700))
	verify.OK(s.t, os.WriteFile(name, data, 0o600))
}

func zipped(data []byte) []byte {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = packer.Write(data)
	_ = packer.Close()
	return packed.Bytes()
}

// asset uses FSAssets on a server, and returns its file there.
func (s *source) asset(id uuid.UUID, kind int, data []byte) (file string) {
	if !s.onServer {
		s.add("assets", row{"UUID": id, "Name": "", "Type": kind, "asset_flags": 0, "CreatorID": "", "Data": data})
		return ""
	}
	hash := fmt.Sprintf("%X", sha256.Sum256(data))
	file = filepath.Join("fsassets/data", hash[:2], hash[2:4], hash[4:6], hash[6:10], hash+".gz")
	s.add("fsassets", row{"id": id, "name": "", "type": kind, "asset_flags": 0, "hash": hash})
	s.writeFile(file, zipped(data))
	return file
}

var fileOfTable = map[string]string{
	"assets": "Asset.db", "UserAccounts": "userprofiles.db", "auth": "auth.db", "inventoryfolders": "inventory.db",
	"inventoryitems": "inventory.db", "Avatars": "avatars.db", "Friends": "friends.db", "GridUser": "griduser.db",
}

// store writes the databases, and returns the places to import.
func (s *source) store() []string {
	s.add("migrations", row{"name": "migrations", "version": 1})
	if s.onServer {
		db, address := startMariaDB(s.t)
		for table, rows := range s.tables {
			s.fill(db, table, rows)
		}
		return []string{address, s.dir}
	}
	for table, rows := range s.tables {
		file, apart := fileOfTable[table]
		if !apart {
			file = "OpenSim.db"
		}
		db, err := sql.Open("sqlite", filepath.Join(s.dir, file)+"?_pragma=synchronous(OFF)")
		verify.OK(s.t, err)
		s.fill(db, table, rows)
		verify.OK(s.t, db.Close())
	}
	return []string{s.dir}
}

var indexed = []string{"UUID", "id", "avatarID", "agentID", "PrincipalID"}

func (s *source) fill(db *sql.DB, table string, rows []row) {
	types := map[string]string{}
	for _, r := range rows {
		for column, value := range r {
			switch value.(type) {
			case int:
				types[column] = "BIGINT"
			case float64:
				types[column] = "FLOAT"
			case []byte:
				types[column] = "LONGBLOB"
			case uuid.UUID:
				types[column] = "VARCHAR(255)"
			default:
				types[column] = "VARCHAR(1024)"
			}
		}
	}
	columns := slices.Sorted(maps.Keys(types))
	var declared []string
	for _, column := range columns {
		declared = append(declared, "`"+column+"` "+types[column])
	}
	tx, err := db.Begin()
	verify.OK(s.t, err)
	execute := func(statement string, args ...any) {
		_, err := tx.Exec(statement, args...)
		verify.OK(s.t, err)
	}
	execute("CREATE TABLE " + table + " (" + strings.Join(declared, ", ") + ")")
	for _, r := range rows {
		var values []any
		for _, column := range columns {
			values = append(values, r[column])
		}
		execute("INSERT INTO "+table+" VALUES (?"+strings.Repeat(", ?", len(values)-1)+")", values...)
	}
	for _, column := range indexed {
		if types[column] == "VARCHAR(255)" {
			execute(fmt.Sprintf("CREATE INDEX %[1]s_%[2]s ON %[1]s (%[2]s)", table, column))
		}
	}
	verify.OK(s.t, tx.Commit())
}

// startMariaDB runs a server until the test ends. The address is of a user who may only read.
func startMariaDB(t testing.TB) (db *sql.DB, address string) {
	server, err := exec.LookPath("mariadbd")
	if err != nil {
		t.Skip("needs MariaDB's mariadbd and mariadb-install-db")
	}
	me, err := user.Current()
	verify.OK(t, err)
	free, err := net.Listen("tcp", "127.0.0.1:0")
	verify.OK(t, err)
	verify.OK(t, free.Close())
	dir := t.TempDir()
	common := []string{"--no-defaults", "--datadir=" + dir, "--user=" + me.Username, "--innodb-log-file-size=4M", "--innodb-flush-log-at-trx-commit=0"}
	if output, err := exec.Command("mariadb-install-db", append(common, "--auth-root-authentication-method=normal", "--skip-test-db")...).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	process := exec.Command(server, append(common, "--bind-address=127.0.0.1", "--socket=s", "--port="+strconv.Itoa(free.Addr().(*net.TCPAddr).Port))...)
	verify.OK(t, process.Start())
	t.Cleanup(func() {
		_ = process.Process.Kill()
		_ = process.Wait()
	})
	connect := func(name string) *sql.DB {
		db, err := sql.Open("mysql", "root@tcp("+free.Addr().String()+")/"+name+"?multiStatements=true")
		verify.OK(t, err)
		t.Cleanup(func() { _ = db.Close() })
		return db
	}
	db = connect("")
	for ctx := e2e.Context(t); db.PingContext(ctx) != nil; time.Sleep(50 * time.Millisecond) {
		verify.OK(t, ctx.Err())
	}
	_, err = db.Exec(`CREATE DATABASE opensim CHARACTER SET utf8; CREATE USER reader@'127.0.0.1' IDENTIFIED BY 'reads'; GRANT SELECT ON opensim.* TO reader@'127.0.0.1'`)
	verify.OK(t, err)
	return connect("opensim"), "mysql://reader:reads@" + free.Addr().String() + "/opensim"
}

// bring imports, and calls step, unless that is nil, as it goes.
func bring(ctx context.Context, g *e2e.Grid, places []string, step func()) (_ opensim.Report, log string, err error) {
	from, err := opensim.Open(ctx, places, nil)
	if err != nil {
		return opensim.Report{}, "", err
	}
	defer from.Close()
	if step == nil {
		step = func() {}
	}
	var lines strings.Builder
	report, err := opensim.Import(ctx, g.Grid.Grid, from, opensim.Options{Log: &lines, Progress: func(string, int) func() { return step }})
	return report, lines.String(), err
}

func logIn(t *testing.T, g *e2e.Grid, name, password string) *e2e.User {
	return e2e.Login(t, viewer.Options{LoginURL: g.URL, Name: name, Password: password})
}

func wears(u *e2e.User, item uuid.UUID) {
	u.Eventually("the attachment is worn", func() bool {
		return slices.ContainsFunc(u.Region().Prims(), func(o viewer.Object) bool {
			return o.ParentID == u.Self().ID && o.Value("AttachItemID") == item.String()
		})
	})
}
