package system

import (
	"math"

	"golang.org/x/sys/windows"
)

// FreeBytes is how much more this user can write to the disk of a folder.
func FreeBytes(dir string) (int64, error) {
	var free uint64
	path, err := windows.UTF16PtrFromString(dir)
	if err == nil {
		err = windows.GetDiskFreeSpaceEx(path, &free, nil, nil)
	}
	return int64(free), err
}

// MaxOpenFiles is no limit to speak of.
func MaxOpenFiles() int { return math.MaxInt32 }
