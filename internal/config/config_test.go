package config_test

import (
	"net/netip"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/skerry-grid/skerry/internal/config"
)

func load(t *testing.T, text string) (config.Config, error) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, config.FileName), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return config.Load(dir)
}

func TestEnvironmentOverridesFileOverridesDefaults(t *testing.T) {
	t.Setenv("SKERRY_UDP_PORTS", "4")
	t.Setenv("SKERRY_ALLOW_PRIVATE", "10.0.0.0/8, 192.168.1.5")
	want := config.Default()
	want.GridName, want.UDPPorts, want.AllowPrivate = "Île", 4, []string{"10.0.0.0/8", "192.168.1.5"}
	if got, err := load(t, "\ufeffGrid_Name = 'Île'\r\nudp_ports = 9\r\n"); !reflect.DeepEqual(got, want) {
		t.Error(got, err)
	}
	t.Setenv("SKERRY_UDP_PORTS", "many")
	if _, err := config.Load(filepath.Join(t.TempDir(), "absent")); err == nil || !strings.Contains(err.Error(), "SKERRY_UDP_PORTS") {
		t.Error(err)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"\nlisen = ':1'":          `line 2: unknown key "lisen"`,
		"\nwelcome = hello":       "line 2",
		"udp_ports = 'x'":         "line 1: udp_ports cannot take that value",
		"udp_ports = 0":           "udp_ports is 0",
		"listen = '9000'":         `listen is "9000"`,
		"public = 'http://a/b'":   "public is",
		"allow_private = ['lan']": `allow_private has "lan"`,

		`backup_folder = "D:\backups"`:       "single quotes",
		`backup_folder = "D:\skerry"`:        "single quotes",
		`certificate_key = "C:\tls\new.pem"`: "certificate_key is",
		`backup_folder = "~/backups"`:        "in full",
		`certificate = "~/grid.pem"`:         "in full",
		`backup_hours = 9999999`:             "backup_hours",
		`grid_name = “Isles”`:                "straight quotes",
		`allow_private = "10.0.0.0/8"`:       `["a", "b"]`,
		`public = "0.0.0.0"`:                 "nobody can reach",
		`machine = "http://[::]:9000"`:       "nobody can reach",
		`public = "grid.example:90000"`:      "public is",
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestBaseURL(t *testing.T) {
	for public, want := range map[string]string{
		"":                      "http://127.0.0.1:9000",
		"Grid.Example":          "http://grid.example:9000",
		"grid.example:8002/":    "http://grid.example:8002",
		"HTTPS://grid.example/": "https://grid.example",
		"2001:db8::1":           "http://[2001:db8::1]:9000",
	} {
		if got, err := (config.Config{Listen: "0.0.0.0:0", Public: public}).BaseURL(9000); err != nil || got.String() != want {
			t.Errorf("%q: %v, %v", public, got, err)
		}
	}
}

func TestTheManualShowsTheDefaults(t *testing.T) {
	manual, err := os.ReadFile("../../docs/settings.md")
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(manual), "```toml")
	example, _, _ = strings.Cut(example, "```")
	for field := range reflect.TypeFor[config.Config]().Fields() {
		if key := field.Tag.Get("toml"); !strings.Contains(example, key+" = ") {
			t.Errorf("docs/settings.md lacks %s", key)
		}
	}
	if got, err := load(t, example); !reflect.DeepEqual(got, config.Default()) {
		t.Error(got, err)
	}
}

func TestBackupsAreDailyUnlessTheGridIsKeptElsewhere(t *testing.T) {
	const database = "database = 'postgres://db/skerry'\n"
	for text, want := range map[string]int{"": 24, "backup_hours = 0": 0, database: 0, database + "backup_hours = 24": 24} {
		if got, err := load(t, text); got.BackupHours != want {
			t.Errorf("%q gives %d hours, %v", text, got.BackupHours, err)
		}
	}
}

func TestOnlyAGridThatIsForThisMachineAloneReachesLoopback(t *testing.T) {
	for text, want := range map[string]bool{
		``: true, `listen = "localhost:9000"`: true, `public = "grid.example"`: false,
		`listen = "0.0.0.0:9000"`: false, `listen = ":9000"`: false, "listen = \"0.0.0.0:9000\"\npublic = \"127.0.0.1\"": false,
	} {
		c, err := load(t, text)
		if got := c.GridGuard().Check(netip.MustParseAddr("127.0.0.1")) == nil; err != nil || got != want {
			t.Errorf("with %q: %t, %v", text, got, err)
		}
	}
}
