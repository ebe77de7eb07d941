package environment

import (
	"math"
	"testing"

	"github.com/skerry-grid/skerry/internal/verify"
)

// FuzzDay holds that a day which is taken has a sun, and can be loaded once it is stored.
func FuzzDay(f *testing.F) {
	f.Add([]byte(`{'name':'Day','frames':{'w':{'type':'water'},'s':{'type':'sky','sun_rotation':[r0,r1,r0,r0],'moon_rotation':[r0,r0,r0,r-1]},
		't':{'type':'sky','x':[[b64"AA==",d"2030-01-01T00:00:00Z"]]}},'tracks':[[{'key_name':'w','key_keyframe':r0}],
		[{'key_name':'s','key_keyframe':r0.5},{'key_name':'t','key_keyframe':r1}]]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		var day, again Day
		if day.UnmarshalText(verify.Awkward(text)) != nil {
			return
		}
		if err := again.UnmarshalText([]byte(day.notation)); err != nil || len(again.sun) != len(day.sun) {
			t.Fatalf("%s cannot be loaded: %v", day.notation, err)
		}
		for _, position := range []float64{0, 0.25, 0.5, 0.999} {
			if sun := day.sun.at(position); !(math.Abs(float64(sun.Len())-1) < 0.01) {
				t.Errorf("at %v the sun is at %v", position, sun)
			}
		}
	})
}
