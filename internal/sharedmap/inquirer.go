package sharedmap

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"net/http"
	"time"

	"github.com/google/uuid"
	"golang.org/x/image/draw"

	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/hypergrid/solipsis"
	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/bounded"
	"github.com/skerry-grid/skerry/internal/outbound"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
)

const (
	maxPictureBytes = 2 << 20
	maxPictureSide  = 2048 // pixels
	keptPictureSide = 256
)

// An Inquirer asks other grids about their regions.
type Inquirer struct {
	grids *hypergrid.Client
	http  *http.Client
}

// NewInquirer returns an inquirer that makes Hypergrid calls by a client, and others through a guard.
func NewInquirer(grids *hypergrid.Client, guard outbound.Guard) Inquirer {
	client := guard.Client()
	client.Timeout = 8 * time.Second
	return Inquirer{grids, client}
}

// A word is a claim, and the node that makes it.
type word struct {
	Claim
	node solipsis.Fingerprint
}

// A confirmation is what a gatekeeper adds to a true claim.
type confirmation struct {
	id         uuid.UUID
	since      int64 // when it says that it published the region; 0 for a stand-in
	pictureURL string
	picture    []byte // a small JPEG, or nil
}

// confirm checks a word against its gatekeeper's roster, which is nil if it has none. Anyone may
// then stand in for it, but only for a region that it really has at that place.
func (i Inquirer) confirm(ctx context.Context, w word, r *roster) (c confirmation, err error) {
	find := i.link
	if r != nil {
		find = i.grids.Confirm // the roster has vouched for the name
		var ok bool
		if c.since, ok = r.vouches(w); !ok {
			return c, errors.New("its gatekeeper has not published it under that key")
		}
	}
	link, err := find(ctx, hypergrid.Address{Grid: w.Gatekeeper, Region: w.Name})
	switch {
	case err != nil:
		return c, plain(err)
	case link.Gatekeeper != string(w.Gatekeeper):
		return c, fmt.Errorf("its gatekeeper calls itself %s", link.Gatekeeper)
	case link.Cell != w.Cell || link.Size != w.Size || link.Name != w.Name:
		return c, fmt.Errorf("its gatekeeper has %q of %d m at %d,%d instead", link.Name, link.Size, link.X, link.Y)
	}
	c.id, c.pictureURL = link.ID, link.ImageURL
	return c, nil
}

// picture returns nil if there is no usable one, since a region is worth showing without.
func (i Inquirer) picture(ctx context.Context, address string) []byte {
	data, _, _ := i.get(ctx, address, maxPictureBytes)
	whole, err := bounded.Picture(data, func(width, height int) bool { return max(width, height) <= maxPictureSide })
	if err != nil {
		return nil
	}
	var kept bytes.Buffer
	small := image.NewRGBA(image.Rect(0, 0, keptPictureSide, keptPictureSide))
	draw.ApproxBiLinear.Scale(small, small.Rect, whole, whole.Bounds(), draw.Src, nil)
	_ = jpeg.Encode(&kept, small, &jpeg.Options{Quality: 90}) // a buffer takes everything
	return kept.Bytes()
}

// link finds a region under its true name. OpenSimulator's link_region repeats the name that it was
// asked for, and may answer to any with its default region.
func (i Inquirer) link(ctx context.Context, region hypergrid.Address) (wire.Link, error) {
	link, err := i.grids.Confirm(ctx, region)
	if err != nil {
		return link, plain(err)
	}
	answer, err := i.grids.Call(ctx, string(region.Grid), "get_region", xmlrpc.Fields{"region_uuid": link.ID.String()})
	if err != nil {
		return link, plain(err)
	}
	described, err := wire.ParseRegion(answer)
	if err != nil {
		return link, fmt.Errorf("%s does not describe that region to strangers", region.Grid.Host())
	}
	link.Region = described.Region
	return link, nil
}

// plain keeps only the words that a Hypergrid error has for people.
func plain(err error) error {
	if refusal, ok := errors.AsType[agent.Refusal](err); ok {
		return refusal
	}
	return err
}

// Locate returns the claim that a gatekeeper would confirm for one of its regions.
func (i Inquirer) Locate(ctx context.Context, region hypergrid.Address) (Claim, error) {
	link, err := i.link(ctx, region)
	return Claim{hypergrid.Grid(link.Gatekeeper), link.Name, link.Cell, link.Size}, err
}

// StandIn is Locate for a region that this grid may stand in for.
func (i Inquirer) StandIn(ctx context.Context, region hypergrid.Address) (Claim, error) {
	c, err := i.Locate(ctx, region)
	if err != nil {
		return c, err
	}
	switch _, err := i.roster(ctx, c.Gatekeeper); {
	case err == nil:
		return c, fmt.Errorf("%s speaks Solipsis, so only its own operator can publish its regions", c.Gatekeeper.Host())
	case !errors.Is(err, errNoRoster):
		return c, err
	case !c.isOnMap():
		return c, fmt.Errorf("%s is at %d,%d, which is off the map", c.Name, c.X, c.Y)
	}
	return c, nil
}

// Peer returns the UDP address of a grid's node.
func (i Inquirer) Peer(ctx context.Context, gatekeeper hypergrid.Grid) (string, error) {
	r, err := i.roster(ctx, gatekeeper)
	if errors.Is(err, errNoRoster) || err == nil && r.Peer == "" {
		return "", fmt.Errorf("%s has put no region on the shared map", gatekeeper.Host())
	}
	return wire.Line(r.Peer, 300), err
}
