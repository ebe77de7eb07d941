package social

import "github.com/skerry-grid/skerry/internal/store"

// Deadlines are those that the package stores.
var Deadlines = []store.Deadline{
	{Table: "letters", Column: "due_at", Longest: maxPause},
	{Table: "letters", Column: "held_until", Longest: max(viewerHold, courierHold)},
	{Table: "letters", Column: "doubt_until", Longest: doubtLife},
	{Table: "lures", Column: "expires_at", Longest: lureLife},
}
