package upload

import (
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/allowance"
)

const (
	// hourlyBytes may be uploaded by one person, at once or over an hour.
	hourlyBytes = 1 << 30
	// leastCharge is what the smallest upload counts as, in bytes.
	leastCharge = 16 << 10
)

// ErrTooFast keeps one person from filling the disk before an operator can notice.
const ErrTooFast = agent.Refusal("You may upload at most 1 GiB an hour. Please try again in a few minutes.")

// An Allowance limits the bytes that each person has stored in an hour. Its zero value is ready.
type Allowance struct{ byAuthor allowance.Table[uuid.UUID] }

// Spend counts bytes against their author, or returns ErrTooFast.
func (a *Allowance) Spend(author uuid.UUID, bytes int) error {
	if !a.byAuthor.Take(author, allowance.Rate{PerSecond: hourlyBytes / 3600.0, Burst: hourlyBytes}, time.Now(), max(bytes, leastCharge)) {
		return ErrTooFast
	}
	return nil
}
