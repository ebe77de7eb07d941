package reach

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/huin/goupnp"
	igd "github.com/huin/goupnp/dcps/internetgateway2"
)

const (
	// mappingLife lets a mapping lapse by itself after a crash.
	mappingLife = time.Hour
	// RenewalInterval is much shorter, since a router that restarts has forgotten the mapping.
	RenewalInterval = 5 * time.Minute
	routerLimit     = 30 * time.Second
	unmapLimit      = 3 * time.Second
)

// A Port is one that a router is to pass on to this machine, under the same number.
type Port struct {
	Protocol string // "TCP" or "UDP"
	Number   uint16
}

// router is what the three UPnP services that map ports have in common.
type router interface {
	GetServiceClient() *goupnp.ServiceClient
	AddPortMappingCtx(ctx context.Context, remoteHost string, externalPort uint16, protocol string,
		internalPort uint16, internalClient string, enabled bool, description string, seconds uint32) error
	DeletePortMappingCtx(ctx context.Context, remoteHost string, externalPort uint16, protocol string) error
}

// A Mapping has the network's UPnP router pass ports on. It is for one goroutine at a time.
type Mapping struct {
	Ports  []Port
	router router // the last that answered
}

// Renew maps the ports, and is to be called at each RenewalInterval.
func (m *Mapping) Renew(ctx context.Context) error {
	r, err := mapOnce(ctx, m.Ports)
	if r != nil {
		m.router = r
	}
	return err
}

// Close has the router forget the ports.
func (m *Mapping) Close() {
	if m.router != nil {
		unmap(m.router, m.Ports)
	}
}

func mapOnce(ctx context.Context, ports []Port) (router, error) {
	ctx, cancel := context.WithTimeout(ctx, routerLimit)
	defer cancel()
	r, err := findRouter(ctx)
	if err != nil {
		return nil, err
	}
	own := r.GetServiceClient().LocalAddr().String()
	for _, p := range ports {
		if err := r.AddPortMappingCtx(ctx, "", p.Number, p.Protocol, p.Number, own, true, "Skerry", uint32(mappingLife.Seconds())); err != nil {
			return r, fmt.Errorf("the router would not open %s port %d: %w", p.Protocol, p.Number, err)
		}
	}
	return r, nil
}

func findRouter(ctx context.Context) (router, error) {
	for _, find := range []func(context.Context) (router, error){
		firstOf(igd.NewWANIPConnection1ClientsCtx), firstOf(igd.NewWANIPConnection2ClientsCtx), firstOf(igd.NewWANPPPConnection1ClientsCtx),
	} {
		if r, err := find(ctx); r != nil || err != nil {
			return r, err
		}
	}
	return nil, errors.New("no router on this network answers UPnP")
}

func firstOf[R router](discover func(context.Context) ([]R, []error, error)) func(context.Context) (router, error) {
	return func(ctx context.Context) (router, error) {
		found, _, err := discover(ctx)
		if len(found) == 0 {
			return nil, err
		}
		return found[0], nil
	}
}

func unmap(r router, ports []Port) {
	ctx, cancel := context.WithTimeout(context.Background(), unmapLimit)
	defer cancel()
	for _, p := range ports {
		if err := r.DeletePortMappingCtx(ctx, "", p.Number, p.Protocol); err != nil {
			slog.Warn("the router keeps ports open for up to an hour", "error", err)
			return
		}
	}
}
