package main

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/xmlrpc"
)

// web fetches the pages that both servers have.
func (g *grid) web(ctx context.Context, scale int) error {
	const cellSize = 256
	v, requests := g.builder, 200*scale
	handle := v.Region().Handle
	for _, page := range []struct{ name, url string }{
		{"the grid's description", strings.TrimSuffix(g.url, "/") + "/get_grid_info"},
		{"a map tile", fmt.Sprintf("%smap-1-%d-%d-objects.jpg", v.Login.MapServerURL, handle>>32/cellSize, uint32(handle)/cellSize)},
	} {
		if err := g.time(fmt.Sprintf("fetch %s %d times", page.name, requests), func() error {
			return inParallel(requests, textureConnections, func(int) error {
				_, err := v.Do(ctx, http.MethodGet, page.url, nil, nil)
				return err
			})
		}); err != nil {
			return err
		}
	}
	return nil
}

// archives saves Home and loads it into Spare, by RemoteAdmin.
func (g *grid) archives(ctx context.Context, _ int) error {
	client, file := xmlrpc.Client{HTTP: http.DefaultClient, MaxResponseBytes: 1 << 20}, uuid.NewString()+".oar"
	call := func(verb, done, region string) error {
		var reply xmlrpc.Fields
		err := client.Call(ctx, g.url, "admin_"+verb+"_oar", xmlrpc.Fields{"password": g.Password, "region_name": region, "filename": file}, &reply)
		if err == nil && !reply.True(done) {
			err = fmt.Errorf("refused: %s", reply["error"])
		}
		return err
	}
	// OpenSimulator answers 5 s after it has saved.
	err := g.timeCPU(fmt.Sprintf("CPU time to save an archive of %d prims", g.prims), func() error { return call("save", "saved", "Home") })
	if err != nil {
		return err
	}
	return g.time(fmt.Sprintf("load an archive of %d prims", g.prims), func() error { return call("load", "loaded", "Spare") })
}
