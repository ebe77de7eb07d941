package archive

import (
	"cmp"
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/skerry-grid/skerry/internal/contain"
)

// inParallel reads entries on all cores, and calls what each read returns in the entries' order.
func inParallel(ctx context.Context, entries []entry, step func(), read func(entry) (take func(), err error)) error {
	const windowBytes = 4 << 20 // bounds what waits to be taken
	for len(entries) > 0 {
		count := 0
		for size := int64(0); count < len(entries) && size < windowBytes; count++ {
			size += entries[count].size
		}
		var readers errgroup.Group
		takes, cores := make([]func(), count), runtime.GOMAXPROCS(0)
		for core := range cores {
			readers.Go(func() (err error) {
				for i := core; i < count && err == nil; i += cores {
					err = contain.Call(func() (err error) {
						takes[i], err = read(entries[i])
						return err
					})
				}
				return err
			})
		}
		if err := cmp.Or(readers.Wait(), ctx.Err()); err != nil {
			return err
		}
		for _, take := range takes {
			take()
			step()
		}
		entries = entries[count:]
	}
	return nil
}
