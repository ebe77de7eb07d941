package main

import (
	"time"

	"github.com/prometheus/procfs"
)

// A process is a server's process id. What cannot be read of it, as off Linux, is zero.
type process int

// cpu is the time that it has used so far, in steps of 10 ms.
func (p process) cpu() time.Duration {
	return time.Duration(read(p, procfs.Proc.Stat).CPUTime() * float64(time.Second))
}

// memory is what is resident now, and the most that has been.
func (p process) memory() (now, peak size) {
	status := read(p, procfs.Proc.NewStatus)
	return size(status.VmRSS), size(status.VmHWM)
}

func read[T any](p process, file func(procfs.Proc) (T, error)) (contents T) {
	if found, err := procfs.NewProc(int(p)); err == nil {
		contents, _ = file(found)
	}
	return contents
}
