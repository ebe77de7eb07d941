// Package world runs the scripts in a region's prims, and holds the part of the library that needs
// a world. It knows nothing of packets or SQL.
//
// Each subject has a file with its functions (see library) and, if the region's happenings raise
// its events, a method that listens for them (see Attach).
package world

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/allowance"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script"
)

const (
	// tickSlice is how long scripts may delay a tick's changes.
	tickSlice = 3 * time.Millisecond
	// spareSlice is how long they run at a stretch between ticks, and so delay other work.
	spareSlice = time.Millisecond
	// tickBudget is all that they get from one tick to the next.
	tickBudget = region.TickInterval * 2 / 3
)

// Assets holds the sources of scripts, and notecards.
type Assets interface {
	Get(ctx context.Context, id uuid.UUID) (asset.Asset, error)
}

// Services are what the scripts of all regions share. Any goroutine may use them.
type Services struct {
	Assets  Assets
	Metrics *Metrics
	// Grid and Web are nil for a region that stands alone. Web must guard what it connects to.
	Grid Grid
	Web  *http.Client
	// GridURL is the public address, with no trailing slash.
	GridName, GridURL string
	// MachineURL reaches this very machine, which alone knows the URLs of its scripts.
	MachineURL string
	// Memory limits each owner over all of the regions.
	Memory script.Ledger
	// Secret is the grid's own, and seals the permissions in scripts' saved states.
	Secret []byte
	// Inline does slow work on the region's own goroutine. It is for a region that is stepped.
	Inline bool

	programs  programs
	addresses sync.Map // from the id in a script's URL to that of its region
	woken     sync.Map // has the id of each region that has run since the server started
}

// Scripts are those of one region. The region's goroutine owns them.
type Scripts struct {
	services *Services
	viewers  Viewers
	// tx is that of the latest call from the region, and so is valid whenever this package runs.
	tx     *region.Tx
	engine *script.Engine
	parts  map[*prim.Prim]*part

	slept    bool // the region has run on this server before
	began    time.Time
	now      time.Time // of the last tick, or of work since then
	ticks    int
	blownAt  time.Time     // the start of the wind that viewers were last told of
	dilation float32       // the share of ticks that come on time
	spent    time.Duration // since the last tick began
	busy     time.Duration // the mean of that over about a second
	resuming bool          // a spare slice is queued
	errands  errands
	loaders  int   // scripts that have yet to start
	starting start // for the scripts that are being added
	unread   region.Retries[*instance]
	unsaved  unsaved
	barred   map[*instance]bool // from running where they are
	limiters allowance.Table[ownerLimit]

	listens   map[int32][]*listen // by channel
	sweeps    []*sensor           // those that are due
	presses   map[*region.Avatar]*press
	drivers   map[*region.Avatar]*driver
	gaits     map[*region.Avatar]region.Gait // as their attachments last heard
	linkData  map[*prim.Object]*linkData
	lineages  map[*prim.Object]lineage
	births    []birth
	npcs      map[uuid.UUID]*npc
	shelf     shelf
	materials map[uuid.UUID]llsd.Map
	restyles  []restyle // of the call under way
	urls      urls
	motions   motions
}

// Attach runs the scripts of a region's objects from now on.
func Attach(tx *region.Tx, services *Services, viewers Viewers) *Scripts {
	s := &Scripts{
		services: services, viewers: viewers, tx: tx, engine: script.NewEngine(tx.Now(), &services.Memory), began: tx.Now(), now: tx.Now(), dilation: 1,
		parts: map[*prim.Prim]*part{}, barred: map[*instance]bool{},
		listens: map[int32][]*listen{}, presses: map[*region.Avatar]*press{}, drivers: map[*region.Avatar]*driver{},
		linkData: map[*prim.Object]*linkData{}, lineages: map[*prim.Object]lineage{}, npcs: map[uuid.UUID]*npc{},
		gaits: map[*region.Avatar]region.Gait{},
		urls:  urls{receivers: map[uuid.UUID]*instance{}, owned: map[uuid.UUID]int{}, open: map[uuid.UUID]*Request{}},
	}
	s.errands.region, s.errands.ready = tx.Region(), func(tx *region.Tx) {
		if !s.resuming { // or each errand would leave one more slice in the queue
			s.resume(tx)
		}
	}
	on(s, &tx.Events().Tick, s.tick)
	on(s, &tx.Events().Worked, func(now time.Time) {
		s.now = now
		s.queueSlice()
	})
	s.followObjects()
	s.followChat()
	s.followTouches()
	s.followAvatars()
	s.followNPCs()
	s.followMotion()
	return s
}

// on adds a listener that may use s.tx.
func on[T any](s *Scripts, signal *region.Signal[T], listener func(T)) {
	signal.Listen(func(tx *region.Tx, event T) {
		s.tx = tx
		listener(event)
	})
}

func (s *Scripts) tick(step time.Duration) {
	s.services.Metrics.seconds.Add(s.spent.Seconds())
	s.busy += (s.spent - s.busy) / region.TickRate
	s.now, s.ticks = s.tx.Now(), s.ticks+1
	s.dilation += (min(float32(region.TickInterval)/float32(step), 1) - s.dilation) / region.TickRate
	s.spent = s.finishErrands(tickBudget / 2)
	s.announceBirths()
	s.passEarlyRequests()
	s.admitBarred()
	s.loadUnread()
	s.offerStates()
	s.readKeys()
	s.runSweeps()
	s.blow()
	for a := range s.presses {
		s.repeatTouch(a)
	}
	s.spent += s.engine.Run(s.now, tickSlice)
	s.queueSlice()
}

// queueSlice gives scripts that can run a turn behind whatever else the region has to do.
func (s *Scripts) queueSlice() {
	if s.engine.Busy() && s.spent < tickBudget && !s.resuming {
		s.resuming = s.tx.Region().Post(s.resume)
	}
}

// resume is a slice between ticks.
func (s *Scripts) resume(tx *region.Tx) {
	if s.tx, s.resuming = tx, false; s.spent < tickBudget {
		s.spent += s.finishErrands(spareSlice)
		s.spent += s.engine.Resume(s.now, spareSlice)
		s.queueSlice()
	}
}

// Busy reports whether a script can run now, or waits for work that is under way.
func (s *Scripts) Busy(*region.Tx) bool { return s.engine.Busy() || s.errands.underWay > 0 }

// NextWork returns when the region should next be awake for its scripts' sake, if it should, and
// whether it should be woken when the server starts.
func (s *Scripts) NextWork(tx *region.Tx) (due time.Time, waits, atStart bool) {
	if due, waits = s.engine.NextAlarm(); len(s.npcs) > 0 || s.errands.underWay > 0 || len(s.sweeps) > 0 {
		due, waits = tx.Now(), true
	}
	return due, waits, waits || len(s.urls.receivers) > 0
}
