package worldmap

import "github.com/skerry-grid/skerry/internal/store"

// Deadlines are those that the package stores.
var Deadlines = []store.Deadline{
	{Table: "map_pictures", Column: "rest_until", Longest: leastRest},
}
