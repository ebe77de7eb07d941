package config

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net"
	"net/netip"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/outbound"
)

const (
	maxUDPPorts    = 256
	maxBackupHours = 1_000_000 // which a time.Duration holds
)

// Check names the first setting that cannot work.
func (c Config) Check() error {
	if strings.TrimSpace(c.GridName) == "" {
		return errors.New("grid_name is empty")
	}
	if c.UDPPorts < 1 || c.UDPPorts > maxUDPPorts {
		return fmt.Errorf("udp_ports is %d, and must be from 1 to %d", c.UDPPorts, maxUDPPorts)
	}
	if c.SolipsisPort < 0 || c.SolipsisPort > math.MaxUint16 {
		return fmt.Errorf("solipsis_port is %d, and must be from 0 to %d", c.SolipsisPort, math.MaxUint16)
	}
	if err := cmp.Or(checkHostPort("listen", c.Listen), checkHostPort("metrics", c.Metrics)); err != nil {
		return err
	}
	if _, err := c.BaseURL(1); err != nil {
		return err
	}
	for _, name := range c.WithheldAssets {
		if _, known := asset.ParseType(name); !known {
			return fmt.Errorf("withheld_assets has %q, which is not a type of asset such as lsltext, notecard, object or mesh", name)
		}
	}
	if _, err := c.MachineURL(1); err != nil {
		return err
	}
	if c.Peers != "" {
		if err := checkHostPort("peers", c.Peers); err != nil {
			return err
		}
	}
	if err := cmp.Or(checkPath("backup_folder", c.BackupFolder), checkPath("certificate", c.Certificate), checkPath("certificate_key", c.CertificateKey)); err != nil {
		return err
	}
	if own, _ := c.MachineURL(1); c.Certificate != "" && own.Scheme != "https" {
		return fmt.Errorf("there is a certificate, so public must be an HTTPS address, as in https://%s", own.Hostname())
	}
	if length := len(c.RemoteAdminPassword); length > 0 && length < 12 {
		return errors.New("remote_admin_password must have 12 characters or more, since it opens every account")
	}
	if c.BackupHours < 0 || c.BackupHours > maxBackupHours || c.BackupsKept < 1 {
		return fmt.Errorf("backup_hours must be from 0, for none, to %d, and backups_kept 1 or more", maxBackupHours)
	}
	if _, err := c.ProxyNetworks(); err != nil {
		return err
	}
	_, err := c.PrivateNetworks()
	return err
}

// Automatic, as the certificate, has one issued by ACME, whose authority's terms that accepts.
const Automatic = "automatic"

// CertificateFiles returns the paths of the chain and its key. A relative one is in the data folder.
func (c Config) CertificateFiles(dataDir string) (chain, key string) {
	return InFolder(dataDir, c.Certificate), InFolder(dataDir, cmp.Or(c.CertificateKey, c.Certificate))
}

// InFolder resolves a path of the settings.
func InFolder(dataDir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dataDir, path)
}

// GridGuard says which addresses other grids may be reached at. The settings have been checked.
func (c Config) GridGuard() outbound.Guard {
	// Whoever can reach the grid can have it call a "home", so loopback stays shut once other machines can.
	if host, _, _ := net.SplitHostPort(c.Listen); !outbound.IsLoopback(host) {
		return c.Guard()
	}
	base, _ := c.BaseURL(1)
	return c.Guard().ForGrids(base.Hostname())
}

// Guard says which addresses scripts may reach. The settings have been checked.
func (c Config) Guard() outbound.Guard {
	networks, _ := c.PrivateNetworks()
	return outbound.Guard{Allowed: networks}
}

// checkPath refuses what would lead somewhere other than was meant.
func checkPath(key, path string) error {
	if strings.ContainsFunc(path, unicode.IsControl) { // as "D:\backups" does
		return fmt.Errorf("%s is %q, in which a backslash was read as an escape: put the path in single quotes", key, path)
	} else if strings.HasPrefix(path, "~") {
		return fmt.Errorf("%s is %q, but only a shell knows ~: write the path in full", key, path)
	}
	return nil
}

func checkHostPort(key, address string) error {
	_, port, err := net.SplitHostPort(address)
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	if err != nil {
		return fmt.Errorf("%s is %q, and must be HOST:PORT, as in 127.0.0.1:9000", key, address)
	}
	return nil
}

// BaseURL returns the grid's address for viewers and other grids, in lower case and with no path,
// given the TCP port that it listens on. A bare public host gets that port; a URL is taken as it is.
// With no public host it is the listening one, or loopback if that is every interface.
func (c Config) BaseURL(port uint16) (*url.URL, error) { return c.parseURL("public", c.Public, port) }

// MachineURL is BaseURL for what only this machine can serve, such as its regions.
func (c Config) MachineURL(port uint16) (*url.URL, error) {
	return c.parseURL("machine", cmp.Or(c.Machine, c.Public), port)
}

func (c Config) parseURL(key, setting string, port uint16) (*url.URL, error) {
	public := strings.ToLower(strings.TrimSpace(setting))
	if public == "" {
		public, _, _ = net.SplitHostPort(c.Listen)
		if ip, err := netip.ParseAddr(public); public == "" || err == nil && ip.IsUnspecified() {
			public = "127.0.0.1"
		}
	}
	if !strings.Contains(public, "://") {
		public = strings.TrimSuffix(public, "/")
		if _, _, err := net.SplitHostPort(public); err != nil {
			public = net.JoinHostPort(strings.Trim(public, "[]"), strconv.Itoa(int(port)))
		}
		public = "http://" + public
	}
	base, err := url.Parse(strings.TrimSuffix(public, "/"))
	if err != nil || base.Hostname() == "" || base.Scheme != "http" && base.Scheme != "https" ||
		*base != (url.URL{Scheme: base.Scheme, Host: base.Host}) {
		return nil, fmt.Errorf("%s is %q, and must be a host, HOST:PORT or a URL without a path", key, setting)
	}
	if _, err := strconv.ParseUint(cmp.Or(base.Port(), "0"), 10, 16); err != nil {
		return nil, fmt.Errorf("%s is %q, and its port must be at most %d", key, setting, math.MaxUint16)
	}
	if ip, err := netip.ParseAddr(base.Hostname()); err == nil && ip.IsUnspecified() {
		return nil, fmt.Errorf("%s is %q, which nobody can reach: that is for listen, and this is the address that others use", key, setting)
	}
	return base, nil
}

// PrivateNetworks parses AllowPrivate.
func (c Config) PrivateNetworks() ([]netip.Prefix, error) {
	return parseNetworks("allow_private", c.AllowPrivate)
}

// ProxyNetworks parses Proxies.
func (c Config) ProxyNetworks() ([]netip.Prefix, error) { return parseNetworks("proxies", c.Proxies) }

// parseNetworks lets a lone address stand for itself.
func parseNetworks(key string, list []string) ([]netip.Prefix, error) {
	networks := make([]netip.Prefix, len(list))
	for i, text := range list {
		if ip, err := netip.ParseAddr(text); err == nil {
			networks[i] = netip.PrefixFrom(ip, ip.BitLen())
		} else if networks[i], err = netip.ParsePrefix(text); err != nil {
			return nil, fmt.Errorf("%s has %q, which is neither an IP address nor a network such as 192.168.1.0/24", key, text)
		}
	}
	return networks, nil
}
