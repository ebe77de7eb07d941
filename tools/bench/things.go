package main

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

// How many connections a viewer opens for each purpose, and how many folders it asks for at once.
const inventoryConnections, textureConnections, foldersPerRequest = 4, 8, 10

// Types of folders and assets.
const rootFolder, texturesFolder, object, notecard, script = 8, 0, 6, 7, 10

func (g *grid) inventory(ctx context.Context, scale int) error {
	const itemsPerFolder = 10
	v, folders := g.builder, make([]uuid.UUID, 50*scale)
	err := g.time(fmt.Sprintf("make %d folders, one by one", len(folders)), func() error {
		for i := range folders {
			parent := v.Login.Folder(rootFolder)
			if i > 0 {
				parent = folders[g.dice.IntN(i)]
			}
			reply, err := v.Post(ctx, "CreateInventoryCategory", llsd.Map{
				"folder_id": llsd.UUID(uuid.New()), "parent_id": llsd.UUID(parent), "type": llsd.Integer(-1), "name": llsd.String(g.words(3)),
			})
			if folders[i] = reply.UUID("folder_id"); err != nil {
				return err
			}
		}
		return nil
	})
	items := itemsPerFolder * len(folders)
	if err == nil {
		err = g.time(fmt.Sprintf("make %d notecards", items), func() error { return g.makeNotecards(ctx, folders, items) })
	}
	if err != nil {
		return err
	}
	return g.timeEach(fmt.Sprintf("fetch those %d items", items), 5, nil, func(int) error { return g.fetchFolders(ctx, folders, items) })
}

func (g *grid) words(count int) (text string) {
	for range count {
		word := make([]byte, 3+g.dice.IntN(6))
		for i := range word {
			word[i] = byte('a' + g.dice.IntN(26))
		}
		text += " " + string(word)
	}
	return text[1:]
}

// inFlight is how many requests over UDP go unanswered at a time.
const inFlight = 50

func (g *grid) makeNotecards(ctx context.Context, folders []uuid.UUID, count int) error {
	for sent := range count + inFlight {
		if sent >= inFlight {
			if _, err := viewer.Await[*msg.UpdateCreateInventoryItem](ctx, g.builder, nil); err != nil {
				return err
			}
		}
		if sent < count {
			g.builder.Send(&msg.CreateInventoryItem{InventoryBlock: msg.CreateInventoryItemInventoryBlock{
				CallbackID: uint32(sent + 1), FolderID: folders[g.dice.IntN(len(folders))],
				Type: notecard, InvType: notecard, Name: g.words(3), Description: g.words(5),
			}})
		}
	}
	return nil
}

func (g *grid) fetchFolders(ctx context.Context, folders []uuid.UUID, items int) error {
	requests := slices.Collect(slices.Chunk(folders, foldersPerRequest))
	var fetched atomic.Int64
	err := inParallel(len(requests), inventoryConnections, func(i int) error {
		contents, err := g.builder.FetchFolders(ctx, g.builder.ID, requests[i]...)
		for _, folder := range contents {
			fetched.Add(int64(len(folder.Array("items"))))
		}
		return err
	})
	if err == nil && fetched.Load() != int64(items) {
		err = fmt.Errorf("%d items came", fetched.Load())
	}
	return err
}

func (g *grid) assets(ctx context.Context, scale int) error {
	v := g.builder
	blank, err := v.Asset(ctx, "texture", uuid.MustParse("5748decc-f629-461c-9a36-a35a221fe21f"))
	if err != nil {
		return err
	}
	const count, downloads = 20, 400
	kilobytes, ids, textures := 50*scale, make([]uuid.UUID, count), make([][]byte, count)
	for i := range textures {
		textures[i] = g.pad(blank, kilobytes)
	}
	err = g.timeEach(fmt.Sprintf("upload a texture of %d kB", kilobytes), count, nil, func(i int) error {
		reply, err := v.Upload(ctx, "NewFileAgentInventory", llsd.Map{
			"folder_id": llsd.UUID(v.Login.Folder(texturesFolder)), "asset_type": llsd.String("texture"), "inventory_type": llsd.String("texture"),
			"name": llsd.String(g.words(2)), "description": llsd.String(""), "expected_upload_cost": llsd.Integer(0),
		}, textures[i])
		ids[i] = reply.UUID("new_asset")
		return err
	})
	if err != nil {
		return err
	}
	return g.time(fmt.Sprintf("%d downloads of those, at %d kB", downloads, kilobytes), func() error {
		return inParallel(downloads, textureConnections, func(i int) error {
			texture, err := v.Asset(ctx, "texture", ids[i%count])
			if err == nil && !slices.Equal(texture, textures[i%count]) {
				err = errors.New("a texture came back changed")
			}
			return err
		})
	})
}

// pad makes a distinct texture that compresses no better than a real one, by adding comments of
// random bytes after a codestream's first segment.
func (g *grid) pad(texture []byte, kilobytes int) []byte {
	const commentMarker, commentSize = 0xff64, 1000
	head := 4 + int(binary.BigEndian.Uint16(texture[4:]))
	padded := slices.Clone(texture[:head])
	for range kilobytes {
		padded = binary.BigEndian.AppendUint64(padded, commentMarker<<48|(commentSize-2)<<32)
		for range commentSize/8 - 1 {
			padded = binary.BigEndian.AppendUint64(padded, g.dice.Uint64())
		}
	}
	return append(padded, texture[head:]...)
}
