package world_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/regiontest"
	"github.com/skerry-grid/skerry/region/script/world"
)

// faltering fails its first reads.
type faltering struct {
	world.Assets
	failures, reads int
}

func (f *faltering) Get(ctx context.Context, id uuid.UUID) (asset.Asset, error) {
	if f.reads++; f.reads <= f.failures {
		return asset.Asset{}, errors.New("the home is out of reach")
	}
	return f.Assets.Get(ctx, id)
}

func TestAScriptThatCannotBeReadIsTriedAgainWhileItIsThere(t *testing.T) {
	for _, stays := range []bool{true, false} {
		r := newRig(t)
		assets := &faltering{Assets: r.Services.Assets, failures: 2}
		r.Services.Assets = assets
		_, o := r.wearScript(`default { attach(key wearer) { llOwnerSay("worn"); } }`)
		verify.Equal(t, "the complaints", len(r.said), 1)
		if r.said = nil; !stays {
			r.do(func(tx *region.Tx) { tx.RemoveObject(o, region.Derezzed) })
		}
		regiontest.Region{Region: r.Region.Region}.Pass(90 * time.Second)
		if stays {
			r.expect("worn")
		} else {
			verify.Equal(t, "the reads of what has gone", assets.reads, 1)
		}
	}
}
