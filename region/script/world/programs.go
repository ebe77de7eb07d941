package world

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/google/uuid"
	"golang.org/x/sync/singleflight"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/asset/format"
	"github.com/skerry-grid/skerry/internal/tidy"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/script/compiler"
	"github.com/skerry-grid/skerry/region/script/vm"
)

type programs struct {
	compiler.Cache
	loading singleflight.Group
	read    atomic.Int64
}

// tidyUp follows every burst of so many sources, once their scripts' first states have been stored.
var tidyUp = tidy.After(3 * stateInterval)

const burst = 500

// Compile returns the program that every script with this source shares, or else its mistakes.
func (s *Services) Compile(source []byte) (*vm.Program, compiler.Errors) {
	return s.programs.Compile(format.Text(source))
}

// program reads and compiles a script's asset. The error may be compiler.Errors.
func (s *Services) program(ctx context.Context, r *region.Region, id uuid.UUID) (*vm.Program, error) {
	shared, err, _ := s.programs.loading.Do(id.String(), func() (any, error) {
		source, err := s.read(ctx, r, id, asset.Script)
		if err != nil {
			return nil, err
		}
		if s.Metrics.compiled.Inc(); s.programs.read.Add(1)%burst == 0 {
			tidyUp()
		}
		program, mistakes := s.Compile(source)
		if mistakes != nil {
			return nil, mistakes
		}
		return program, nil
	})
	program, _ := shared.(*vm.Program)
	return program, err
}

func (s *Services) read(ctx context.Context, r *region.Region, id uuid.UUID, want asset.Type) ([]byte, error) {
	found, err := s.Assets.Get(ctx, id)
	if errors.Is(err, asset.ErrNotFound) { // an item reaches its prim just before its new asset is committed
		r.AwaitSave()
		found, err = s.Assets.Get(ctx, id)
	}
	if err == nil && found.Type != want {
		return nil, asset.ErrNotFound
	}
	return found.Data, err
}
