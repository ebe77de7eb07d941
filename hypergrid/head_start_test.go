package hypergrid

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestAHeadStartLastsForAsLongAsAssetsAreFetched(t *testing.T) {
	for fetches, want := range map[int]time.Duration{0: firstFetchPause, 8: 5 * time.Second, 100: maxHeadStart} {
		synctest.Test(t, func(t *testing.T) {
			s, began := &Service{}, time.Now()
			h := &headStart{service: s, key: "visit", handOver: func(ctx context.Context) error {
				for range fetches {
					time.Sleep(time.Second / 2)
					s.noteFetch([]visit{{key: "another"}, {key: "visit"}})
				}
				<-ctx.Done()
				return ctx.Err()
			}}
			if err := h.precede(t.Context()); err != nil || time.Since(began) != want {
				t.Errorf("with %d fetches it took %v: %v", fetches, time.Since(began), err)
			}
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			if err := h.await(ctx); err == nil {
				t.Error("a viewer that never came has arrived")
			}
		})
	}
}

func TestARefusalEndsAHeadStart(t *testing.T) {
	refusal := errors.New("no")
	h := &headStart{service: &Service{}, handOver: func(context.Context) error { return refusal }}
	if first, second := h.precede(t.Context()), h.await(t.Context()); !errors.Is(first, refusal) || !errors.Is(second, refusal) {
		t.Error(first, second)
	}
}
