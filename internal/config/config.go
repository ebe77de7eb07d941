// Package config reads a grid's settings: the defaults, then skerry.toml in the data folder, then
// SKERRY_* environment variables.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// FileName is the settings file's name in the data folder.
const FileName = "skerry.toml"

// Config holds every setting. A field may be a string, an int, a bool or a list of strings.
type Config struct {
	GridName string `toml:"grid_name"`
	Welcome  string `toml:"welcome"`
	Listen   string `toml:"listen"`
	// Public is how others reach the grid: a host, a host and port, or a URL. See BaseURL.
	Public   string `toml:"public"`
	Metrics  string `toml:"metrics"`
	UDPPorts int    `toml:"udp_ports"`
	// Certificate is a PEM file of the chain, or Automatic. Without one the server speaks HTTP.
	Certificate string `toml:"certificate"`
	// CertificateKey is a PEM file; by default the certificate's own.
	CertificateKey string `toml:"certificate_key"`
	// ACMEDirectory is the URL of the authority for automatic certificates; by default Let's Encrypt.
	ACMEDirectory string `toml:"acme_directory"`
	// Proxies are the addresses and networks whose X-Forwarded-For is believed.
	Proxies []string `toml:"proxies"`
	// MapPorts asks the network's router to pass the grid's ports on.
	MapPorts bool `toml:"map_ports"`
	// SolipsisPort is the shared map's UDP port. 0 is the one after the viewers'.
	SolipsisPort int `toml:"solipsis_port"`
	// AllowPrivate lists the private networks that grids and scripts may be reached on.
	AllowPrivate []string `toml:"allow_private"`
	// WithheldAssets are the types of asset that other grids never get.
	WithheldAssets []string `toml:"withheld_assets"`
	// StartAbroad is where residents start if the grid has no region.
	StartAbroad string `toml:"start_abroad"`
	// Database is a PostgreSQL URL. Without one, the grid is in the data folder.
	Database string `toml:"database"`
	// Bucket is the S3 address, with its two keys, where the larger assets are kept.
	Bucket       string `toml:"bucket"`
	BucketKeyID  string `toml:"bucket_key_id"`
	BucketSecret string `toml:"bucket_secret"`
	// BackupHours is the time between scheduled backups, or 0 for none.
	BackupHours int `toml:"backup_hours"`
	BackupsKept int `toml:"backups_kept"`
	// BackupFolder is relative to the data folder.
	BackupFolder string `toml:"backup_folder"`
	// RemoteAdminPassword turns on the XML-RPC methods that web front ends call.
	RemoteAdminPassword string `toml:"remote_admin_password"`
	// Machine is how viewers reach this one of the grid's machines, in the forms of Public.
	Machine string `toml:"machine"`
	// Peers is the HOST:PORT at which the grid's other machines call this one.
	Peers string `toml:"peers"`
}

// Default returns the settings of a grid that has none.
func Default() Config {
	return Config{
		GridName:     "Skerry",
		Welcome:      "Welcome to Skerry.",
		Listen:       "127.0.0.1:9000",
		Metrics:      "127.0.0.1:9900",
		UDPPorts:     16,
		BackupHours:  24,
		BackupsKept:  7,
		BackupFolder: "backups",
	}
}

// Load returns the settings for a data folder, which need not exist. Whoever changes them
// afterwards calls Check again.
func Load(dir string) (Config, error) {
	const unset = math.MinInt
	c := Default()
	c.BackupHours = unset
	path := filepath.Join(dir, FileName)
	if err := c.readFile(path); err != nil {
		return Config{}, fmt.Errorf("%s: %w", path, err)
	}
	if err := c.readEnvironment(); err != nil {
		return Config{}, err
	}
	if c.BackupHours == unset {
		// Nobody expects a whole bucket, or a database server's grid, to be copied to each machine daily.
		if c.BackupHours = 0; c.Database == "" && c.Bucket == "" {
			c.BackupHours = Default().BackupHours
		}
	}
	return c, c.Check()
}

func (c *Config) readFile(path string) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return errors.Unwrap(err)
	}
	defer file.Close()
	err = toml.NewDecoder(transform.NewReader(file, unicode.BOMOverride(transform.Nop))).DisallowUnknownFields().Decode(c)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("line %d: unknown key %q", line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := malformed.Position()
		if key := malformed.Key(); len(key) > 0 { // the library would name a Go field
			err = fmt.Errorf("%s cannot take that value", strings.Join(key, "."))
		}
		return fmt.Errorf(`line %d: %w (put text in straight quotes, a Windows path in single quotes, and a list as ["a", "b"]; a whole number, true or false has no quotes)`, line, err)
	}
	return err
}

func (c *Config) readEnvironment() (err error) {
	for field, value := range reflect.ValueOf(c).Elem().Fields() {
		name := "SKERRY_" + strings.ToUpper(field.Tag.Get("toml"))
		text := os.Getenv(name)
		if text == "" {
			continue
		}
		switch setting := value.Addr().Interface().(type) {
		case *string:
			*setting = text
		case *int:
			*setting, err = strconv.Atoi(text)
		case *bool:
			*setting, err = strconv.ParseBool(text)
		case *[]string:
			*setting = strings.Fields(strings.ReplaceAll(text, ",", " "))
		}
		if err != nil {
			return fmt.Errorf("%s: %q is not a valid %s", name, text, field.Type)
		}
	}
	return nil
}

var emptyDatabase = regexp.MustCompile(`(?im)^[ \t]*database[ \t]*=[ \t]*(""|'').*\n?`)

// SetDatabase adds the database setting to a data folder's file, which has none, and keeps it private.
func SetDatabase(dir, address string) error {
	path := filepath.Join(dir, FileName)
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	if err != nil {
		return err
	}
	line, err := toml.Marshal(map[string]string{"database": address})
	if err != nil {
		return err
	}
	draft := path + ".new"
	if err := os.WriteFile(draft, append(line, emptyDatabase.ReplaceAll(text, nil)...), 0o600); err != nil {
		return err
	}
	return os.Rename(draft, path)
}
