package hypergrid

import "github.com/skerry-grid/skerry/internal/store"

// Deadlines are those that the package stores.
var Deadlines = []store.Deadline{
	{Table: "gift_passes", Column: "expires_at", Longest: passLife},
	{Table: "visits", Column: "expires_at", Longest: presentLife},
	{Table: "visits", Column: "expires_at", Longest: max(expectedLife, leftLife), Only: "stage IN ('" + expected + "', '" + left + "')"},
}
