package archive

import (
	"bytes"
	"context"
	"errors"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region/prim"
)

const assetsPath = "assets/"

// endings follow an asset's id and an underscore in its file's name. Numbers are types that only
// other grids make.
var endings = map[asset.Type]string{
	asset.Texture: "texture.jp2", asset.Sound: "sound.ogg", asset.CallingCard: "callingcard.txt", asset.Landmark: "landmark.txt",
	asset.Clothing: "clothing.txt", asset.Object: "object.xml", asset.Notecard: "notecard.txt", asset.Folder: "folder.txt",
	asset.Script: "script.lsl", asset.BodyPart: "bodypart.txt", asset.JPEG: "image.jpg", asset.Animation: "animation.bvh",
	asset.Gesture: "gesture.txt", asset.Mesh: "mesh.llmesh", asset.Settings: "settings.bin", asset.Material: "prmat.dat",
	asset.FaceMaterial: "material.xml",
	11:                 "bytecode.lso", 12: "texture.tga", 17: "sound.wav", 18: "image.tga", 22: "simstate.bin",
}

// A cargo is the assets of an archive that is being loaded.
type cargo struct {
	bundle *bundle
	order  []uuid.UUID
	crates map[uuid.UUID]crate
	// heirs has the owners whose objects pass to someone here as they are, which a gift would not.
	heirs map[uuid.UUID]uuid.UUID
	// apart has the new ids of objects that differ from the grid's of their id.
	apart map[uuid.UUID]uuid.UUID
}

type crate struct {
	entry
	kind asset.Type
}

func (b *bundle) cargo(report *Report) *cargo {
	types := map[string]asset.Type{}
	for t, ending := range endings {
		types[ending] = t
	}
	c, unknown := &cargo{bundle: b, crates: map[uuid.UUID]crate{}, heirs: map[uuid.UUID]uuid.UUID{}, apart: map[uuid.UUID]uuid.UUID{}}, 0
	for _, e := range b.files(assetsPath) {
		name, ending, _ := strings.Cut(strings.TrimPrefix(e.name, assetsPath), "_")
		id, err := uuid.Parse(name)
		if t, known := types[ending]; known && err == nil && id != uuid.Nil {
			c.put(id, crate{e, t})
		} else {
			unknown++
		}
	}
	report.noteCount("Assets of no known type, which were left out", unknown)
	return c
}

func (c *cargo) has(id uuid.UUID) bool {
	_, found := c.crates[id]
	return found
}

func (c *cargo) put(id uuid.UUID, carried crate) {
	if !c.has(id) {
		c.order, c.crates[id] = append(c.order, id), carried
	}
}

// storeCargo leaves an asset that the grid has as it is.
func (s Service) storeCargo(ctx context.Context, c *cargo, put func(context.Context, store.Tx, asset.Asset) error, report *Report) error {
	step, differing, turns := s.progress("Storing assets", len(c.order)), 0, &turns{db: s.DB}
	for rest := c.order; len(rest) > 0; {
		var batch []asset.Asset
		var objects []*prim.Object
		for size := 0; len(rest) > 0 && size < batchBytes && len(batch) < batchRows; rest = rest[1:] {
			if step(); !c.has(rest[0]) {
				continue
			}
			a, err := c.get(rest[0])
			if err != nil {
				return err
			}
			if a.Type == asset.Object && bytes.Contains(a.Data, []byte("<CreatorData>")) {
				inside, _ := prim.ReadXML(a.Data) // a damaged object names nobody
				objects = append(objects, inside...)
			}
			batch, size = append(batch, a), size+len(a.Data)
		}
		err := turns.write(ctx, func(tx store.Tx) error {
			for _, a := range batch {
				err := put(ctx, tx, a)
				if errors.Is(err, asset.ErrConflict) {
					if err = asset.Reprieve(ctx, tx, a.ID); !asset.IsBuiltIn(a.ID) {
						differing++
					}
				}
				if err != nil {
					return err
				}
			}
			return Credit(ctx, tx, prim.Makers(objects...))
		})
		if err != nil {
			return err
		}
		report.Assets += len(batch)
	}
	report.noteCount("Assets that this grid has with other bytes, which it keeps", differing)
	return nil
}
