package hypergrid

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
)

const (
	maxInventoryAnswer = 32 << 20 // bytes
	idsPerQuery        = 500

	errSuitcaseRefused = declined("it does not allow that")
)

func xmlRequest(at string, body []byte) request {
	return request{method: http.MethodPost, url: at, header: http.Header{"Content-Type": {"text/xml"}}, body: body}
}

// fetchAsset returns asset.ErrNotFound for one that the service does not have, or does not give.
func (c *Client) fetchAsset(ctx context.Context, service string, id uuid.UUID) (a asset.Asset, err error) {
	found := true
	err = c.do(ctx, stepAsset, service, func(ctx context.Context) error {
		get := request{method: http.MethodGet, url: service + "assets/" + id.String(), maxAnswer: wire.MaxAssetDocument}
		err := c.exchange(ctx, get, func(body io.Reader) (err error) {
			if a, err = wire.DecodeAsset(body); err == nil && a.ID != id {
				return errors.New("another asset came")
			}
			return err
		})
		if errors.Is(err, xmlrpc.StatusError(http.StatusNotFound)) {
			found, err = false, nil
		}
		return err
	})
	if !found {
		return a, asset.ErrNotFound
	}
	return a, err
}

// lacking returns those of the assets that a service does not have.
func (c *Client) lacking(ctx context.Context, service string, ids []uuid.UUID) (lacking []uuid.UUID, err error) {
	for some := range slices.Chunk(ids, idsPerQuery) {
		var query wire.AssetIDs
		for _, id := range some {
			query.IDs = append(query.IDs, wire.ID(id))
		}
		var answer wire.AssetsExist
		if err := c.do(ctx, stepAsset, service, func(ctx context.Context) error {
			return c.exchange(ctx, xmlRequest(service+"get_assets_exist", wire.Document(query)),
				func(body io.Reader) error { return wire.Decode(body, &answer) })
		}); err != nil {
			return nil, err
		}
		for i, id := range some {
			if i >= len(answer.Exist) || !answer.Exist[i] {
				lacking = append(lacking, id)
			}
		}
	}
	return lacking, nil
}

func (c *Client) storeAsset(ctx context.Context, service string, document []byte) error {
	return c.do(ctx, stepAsset, service, func(ctx context.Context) error {
		return c.exchange(ctx, xmlRequest(service+"assets/", document), func(body io.Reader) error {
			var stored wire.StoredAsset
			err := wire.Decode(body, &stored)
			if err == nil && stored.ID == (wire.ID{}) {
				return errSuitcaseRefused
			}
			return err
		})
	})
}

// inventory calls a method of an inventory service on someone's behalf.
func (c *Client) inventory(ctx context.Context, service string, owner uuid.UUID, method string, form url.Values) (answer wire.Node, err error) {
	form.Set("METHOD", method)
	form.Set("PRINCIPAL", owner.String())
	post := formRequest(service+"xinventory", form)
	post.maxAnswer = maxInventoryAnswer
	err = c.do(ctx, stepInventory, service, func(ctx context.Context) error {
		err := c.exchange(ctx, post, func(body io.Reader) error { return wire.Decode(body, &answer) })
		switch {
		case err == nil && answer.Name != "ServerResponse":
			return errors.New("the answer is not an inventory service's")
		case strings.EqualFold(answer.Child("RESULT").Text, "false"):
			return errSuitcaseRefused
		}
		return err
	})
	return answer, err
}

func formRequest(address string, form url.Values) request {
	return request{method: http.MethodPost, url: address, body: []byte(form.Encode()), header: http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}}
}
