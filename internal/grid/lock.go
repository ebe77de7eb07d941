package grid

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// ErrServed means that a server has the data folder.
var ErrServed = errors.New("another server is running on the data folder")

// metricsFile names the metrics address of the server that has the folder.
const metricsFile = "serve.metrics"

// A Hold keeps servers off a data folder until it is closed or the process ends.
type Hold struct {
	lock *flock.Flock
	dir  string
}

// Lock takes hold of a data folder.
func Lock(dir string) (*Hold, error) {
	lock, locked := flock.New(filepath.Join(dir, "serve.lock")), false
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		locked, err = lock.TryLock()
	}
	if err != nil {
		return nil, fmt.Errorf("data folder %s is not writable: %w", dir, err)
	} else if !locked {
		return nil, fmt.Errorf("%w %s", ErrServed, dir)
	}
	return &Hold{lock, dir}, nil
}

// Announce tells commands the holder's metrics address, which its flags may have chosen.
func (h *Hold) Announce(metrics string) error {
	return os.WriteFile(filepath.Join(h.dir, metricsFile), []byte(metrics), 0o600)
}

// Close lets the folder go.
func (h *Hold) Close() error {
	_ = os.Remove(filepath.Join(h.dir, metricsFile)) // only a server has made one
	return h.lock.Close()
}

// Announced is the metrics address of the folder's server, or "" if it has none. A crash leaves it behind.
func Announced(dir string) string {
	metrics, _ := os.ReadFile(filepath.Join(dir, metricsFile))
	return string(metrics)
}
