package allowance

import (
	"testing"
	"time"
)

var (
	start = time.Unix(1e9, 0)
	slow  = Rate{PerSecond: 1, Burst: 3}
)

func TestEachKeyHasItsOwnAllowanceWhichRefills(t *testing.T) {
	var table Table[string]
	for i, step := range []struct {
		key             string
		seconds, amount int
		want            bool
	}{{"ann", 0, 4, false}, {"ann", 0, 3, true}, {"ann", 0, 1, false}, {"bob", 0, 3, true}, {"ann", 2, 3, false}, {"ann", 2, 2, true}, {"ann", 60, 4, false}} {
		now := start.Add(time.Duration(step.seconds) * time.Second)
		if has, took := table.Has(step.key, slow, now, step.amount), table.Take(step.key, slow, now, step.amount); has != step.want || took != step.want {
			t.Errorf("step %d: has %v, took %v", i, has, took)
		}
	}
}

func TestEachLoanTakesLongerToEarn(t *testing.T) {
	var table Table[string]
	for _, want := range []time.Duration{0, 0, 0, time.Second, 2 * time.Second} {
		if got := table.Borrow("ann", slow, start); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestOnlyFullAllowancesAreForgotten(t *testing.T) {
	var table Table[int]
	const debtor = -1
	never, now := Rate{PerSecond: 1e-9, Burst: 1}, start
	table.Take(debtor, never, now, 1)
	for key := range 10_000 {
		now = now.Add(time.Second)
		table.Take(key, slow, now, 1)
	}
	if len(table.byKey) > 100 {
		t.Errorf("%d keys are kept", len(table.byKey))
	}
	if table.Take(debtor, never, now, 1) {
		t.Error("a spent allowance was forgotten")
	}
}
