//go:build unix

package system

import (
	"math"

	"golang.org/x/sys/unix"
)

// FreeBytes is how much more an ordinary user can write to the disk of a folder.
func FreeBytes(dir string) (int64, error) {
	var disk unix.Statfs_t
	err := unix.Statfs(dir, &disk)
	return int64(disk.Bavail) * int64(disk.Bsize), err //nolint:unconvert // the types differ between systems
}

// MaxOpenFiles is how many files and sockets the process may have.
func MaxOpenFiles() int {
	limit := unix.Rlimit{Cur: math.MaxInt32}
	_ = unix.Getrlimit(unix.RLIMIT_NOFILE, &limit) // which fails only for an unknown resource
	return int(min(limit.Cur, math.MaxInt32))
}
