package agent

import (
	"sync"
	"time"
	_ "time/tzdata" // for machines without zone files
)

// Pacific is the zone of the clock that viewers show.
var Pacific = sync.OnceValue(func() *time.Location {
	zone, _ := time.LoadLocation("America/Los_Angeles") // embedded by time/tzdata
	return zone
})
