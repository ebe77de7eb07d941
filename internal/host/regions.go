package host

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/contain"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/session"
)

const (
	// drowsiness is how long a region that nobody holds stays awake.
	drowsiness = 30 * time.Second
	// saveInterval keeps every edit that is a second old on disk.
	saveInterval = 500 * time.Millisecond
	// ReviewInterval is how often to call Review.
	ReviewInterval = 10 * time.Second
)

// regions are those that have been awake since the start. One that sleeps has no goroutine or world.
type regions struct {
	config Config
	awake  prometheus.Gauge

	mu     sync.Mutex
	berths map[uuid.UUID]*berth
	closed bool
}

// A berth is one region's place. Its lock is held while the region wakes or falls asleep.
type berth struct {
	mu      sync.Mutex
	hub     *session.Hub // nil while it sleeps
	leased  bool         // this machine is the one to run it, even while it sleeps
	stop    func()
	holders int
	doze    *time.Timer
}

func newRegions(config Config, registerer prometheus.Registerer) *regions {
	return &regions{config: config, berths: map[uuid.UUID]*berth{}, awake: promauto.With(registerer).NewGauge(
		prometheus.GaugeOpts{Name: "skerry_regions_awake", Help: "Regions that are running."})}
}

// Hold wakes a region, and keeps it awake until release is called.
func (h *Host) Hold(ctx context.Context, id uuid.UUID) (hub *session.Hub, release func(), err error) {
	return h.regions.hold(ctx, id)
}

// Awake returns a region's hub if the region is running. It may fall asleep at any time after.
func (h *Host) Awake(id uuid.UUID) *session.Hub {
	hub, _ := h.regions.state(id)
	return hub
}

func (rs *regions) state(id uuid.UUID) (hub *session.Hub, leased bool) {
	rs.mu.Lock()
	b := rs.berths[id]
	rs.mu.Unlock()
	if b == nil {
		return nil, false
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.hub, b.leased
}

func (h *Host) allAwake() (hubs []*session.Hub) {
	h.regions.mu.Lock()
	ids := slices.Collect(maps.Keys(h.regions.berths))
	h.regions.mu.Unlock()
	for _, id := range ids {
		if hub := h.Awake(id); hub != nil {
			hubs = append(hubs, hub)
		}
	}
	return hubs
}

// SaveAll stores all that the regions which are awake hold, scripts' states included.
func (h *Host) SaveAll(ctx context.Context) (err error) {
	for _, hub := range h.allAwake() {
		if saveErr := hub.Region().SaveAll(ctx); !errors.Is(saveErr, region.ErrStopped) { // it saved as it fell asleep
			err = errors.Join(err, saveErr)
		}
	}
	return err
}

// Review brings the regions that are awake up to date with what commands have stored. Each learns who the
// administrators are, and one that has been removed dismisses its onlookers, so that it falls asleep.
func (h *Host) Review(ctx context.Context) error {
	hubs := h.allAwake()
	if len(hubs) == 0 {
		return nil
	}
	admins, adminsErr := h.config.Accounts.Administrators(ctx)
	listed, err := h.config.Atlas.List(ctx)
	if err = errors.Join(adminsErr, err); err != nil {
		return err
	}
	for _, hub := range hubs {
		r := hub.Region()
		r.Post(func(tx *region.Tx) { tx.SetAdministrators(admins) })
		if id := r.Info().ID; !slices.ContainsFunc(listed, func(other atlas.Region) bool { return other.ID == id }) {
			hub.DismissOnlookers()
		}
	}
	return nil
}

func (rs *regions) hold(ctx context.Context, id uuid.UUID) (*session.Hub, func(), error) {
	info, err := rs.config.Atlas.ByID(ctx, id)
	if err != nil {
		return nil, nil, err
	}
	b := rs.berth(id)
	b.mu.Lock()
	defer b.mu.Unlock()
	if rs.isClosed() {
		return nil, nil, errClosing
	}
	if b.hub == nil {
		r, err := rs.load(ctx, info)
		if err != nil {
			return nil, nil, err
		}
		b.start(session.NewHub(r, rs.config.Router))
		rs.awake.Inc()
	}
	b.holders++
	return b.hub, sync.OnceFunc(func() { rs.release(b) }), nil
}

// load takes a region's lease, and only then reads what is stored of it.
func (rs *regions) load(ctx context.Context, info atlas.Region) (*region.Region, error) {
	holder, err := rs.config.Cluster.Claim(ctx, info.ID)
	if err != nil {
		return nil, err
	}
	if holder != rs.config.Cluster.Self {
		return nil, errElsewhere
	}
	r, err := rs.config.Load(ctx, info)
	if err != nil {
		rs.giveUpLease(info)
		return nil, fmt.Errorf("load region %s: %w", info.Name, err)
	}
	return r, nil
}

// giveUpLease reports true if it fails, since the lease is then still this machine's.
func (rs *regions) giveUpLease(info atlas.Region) (kept bool) {
	ctx, cancel := context.WithTimeout(context.Background(), storeLimit)
	defer cancel()
	err := rs.config.Cluster.Release(ctx, info.ID)
	if err != nil {
		slog.Warn("a sleeping region stays with this machine", "region", info.Name, "error", err)
	}
	return err != nil
}

func (rs *regions) berth(id uuid.UUID) *berth {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if rs.berths[id] == nil {
		rs.berths[id] = &berth{}
	}
	return rs.berths[id]
}

func (rs *regions) isClosed() bool {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	return rs.closed
}

func (b *berth) start(hub *session.Hub) {
	running, stopRunning := context.WithCancel(context.Background())
	var goroutines contain.Group
	goroutines.Go(func() { hub.Region().Run(running) })
	goroutines.Go(func() { keepSaved(running, hub) })
	b.hub, b.leased, b.stop = hub, true, func() {
		stopRunning()
		goroutines.Wait()
	}
}

// keepSaved logs a failure once, and tells those who are there, so that they stop building.
func keepSaved(ctx context.Context, hub *session.Hub) {
	r := hub.Region()
	contain.Every(ctx, saveInterval, r.Save, func(err error) {
		if err == nil {
			slog.Info("a region is saved again", "region", r.Info().Name)
			hub.Announce("This region is being saved again, with all its changes.")
			return
		}
		slog.Error("a region cannot be saved, and will keep trying", "region", r.Info().Name, "error", err)
		hub.Announce("This region cannot be saved at the moment. Changes will be lost if it stops.")
	})
}

func (rs *regions) release(b *berth) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.holders--; b.holders > 0 || b.hub == nil {
		return
	}
	if b.doze == nil {
		b.doze = contain.AfterFunc(drowsiness, func() { rs.doze(b) })
	} else {
		b.doze.Reset(drowsiness)
	}
}

// doze puts an unheld region to sleep, but never with changes unsaved. One whose scripts have timers or
// URLs keeps its lease, since only this machine knows of those.
func (rs *regions) doze(b *berth) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.holders > 0 || b.hub == nil {
		return
	}
	if b.hub.Region().SaveAll(context.Background()) != nil {
		b.doze.Reset(drowsiness)
		return
	}
	info, scripted := b.hub.Region().Info(), false
	b.hub.Region().Try(context.Background(), func(tx *region.Tx) { _, _, scripted = b.hub.Scripts(tx).NextWork(tx) })
	rs.halt(b)
	b.leased = scripted || rs.giveUpLease(info)
}

func (rs *regions) halt(b *berth) {
	if b.doze != nil {
		b.doze.Stop()
	}
	b.stop()
	b.hub.Region().AwaitSave() // a trade must not land after the region has started again, here or elsewhere
	b.hub, b.stop = nil, nil
	rs.awake.Dec()
}

func (rs *regions) close(ctx context.Context) (err error) {
	rs.mu.Lock()
	rs.closed = true
	berths := slices.Collect(maps.Values(rs.berths))
	rs.mu.Unlock()
	for _, b := range berths {
		b.mu.Lock()
		if b.hub != nil {
			if saveErr := b.hub.Region().SaveAll(ctx); saveErr != nil {
				err = errors.Join(err, fmt.Errorf("save region %s: %w", b.hub.Region().Info().Name, saveErr))
			}
			rs.halt(b)
		}
		b.mu.Unlock()
	}
	return err
}
