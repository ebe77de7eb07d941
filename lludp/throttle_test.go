package lludp

import (
	"bytes"
	"testing"
	"time"
)

// FuzzThrottle holds that no rates stall a category, or lift the limit on all of them.
func FuzzThrottle(f *testing.F) {
	for _, rate := range []string{"\x00\x00\x00\x00", "\x00\x50\xc3\x47", "\xff\xff\x7f\x7f", "\x00\x00\xc0\x7f", "\x01\x00\x00\x00"} {
		f.Add(bytes.Repeat([]byte(rate), int(Control)))
	}
	f.Fuzz(func(t *testing.T, wire []byte) {
		rates, err := parseRates(wire)
		if err != nil {
			return
		}
		var th throttle
		th.setRates(rates)
		th.refill(time.Hour)
		total := 0.0
		for category := range Control {
			if total += th.buckets[category].rate; th.room(category) < minBurst {
				t.Errorf("%v: category %d has room for %d bytes", rates, category, th.room(category))
			}
		}
		if total > maxTotalRate+float64(Control)*minCategoryRate {
			t.Errorf("%v: %v bytes a second in all", rates, total)
		}
	})
}
