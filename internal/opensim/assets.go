package opensim

import (
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/store"
)

var errNoFile = errors.New("its file is missing")

// checkAssets refuses a source whose people would come without their things.
func (im *importer) checkAssets(ctx context.Context) error {
	const sampled = 100
	sample, err := im.rows(ctx, "fsassets", fmt.Sprint("LIMIT ", sampled))
	for _, r := range sample {
		if _, err := im.source.readStored(r.text("hash"), false); !errors.Is(err, errNoFile) {
			return nil
		}
	}
	switch {
	case err != nil:
		return err
	case len(sample) > 0 && len(im.source.stores) == 0:
		return errors.New("this grid keeps its assets in FSAssets: name its BaseDirectory with --fsassets")
	case len(sample) > 0:
		return fmt.Errorf("the files of FSAssets are not in %s: name its BaseDirectory with --fsassets", strings.Join(im.source.stores, " or "))
	case im.holders["assets"].name != "":
		return nil
	case im.holders["xassetsmeta"].name != "":
		return errors.New("this grid keeps its assets in XAssets, which cannot be read: save archives from it instead")
	case im.holders["useraccounts"].name != "":
		return errors.New("the source has users but no assets: name Asset.db, or the database of the asset service, too")
	}
	return nil
}

// bringAssets takes FSAssets first, for which OpenSimulator's table of assets is only a fallback.
func (im *importer) bringAssets(ctx context.Context) error {
	for _, table := range []string{"fsassets", "assets"} {
		d := im.holders[table]
		total, err := d.count(ctx, table, "")
		if err != nil {
			return err
		} else if total == 0 {
			continue
		}
		t := assetTable{database: d, table: table, key: "id", columns: "assetType AS type, CreatorID, length(data) AS size"}
		if table == "fsassets" {
			t.columns = "type, hash"
		} else if d.file != nil {
			t.key, t.columns = "UUID", "Type, CreatorID, length(data) AS size"
		}
		step := im.Progress("Assets", total)
		for after := ""; ; {
			page, err := t.page(ctx, after)
			if err == nil {
				err = im.bringPage(ctx, t, page, step)
			}
			if err != nil {
				return err
			} else if len(page) < batchRows {
				break
			}
			after = string(page[len(page)-1].bytes("id"))
		}
	}
	return nil
}

// An assetTable is listed without the bytes, so that a second run need not read those.
type assetTable struct {
	*database
	table, key, columns string
}

func (t assetTable) page(ctx context.Context, after string) (page []record, err error) {
	err = t.query(ctx, func(r record) error {
		page = append(page, r)
		return nil
	}, fmt.Sprintf("SELECT %[1]s AS id, name, asset_flags, %s FROM %s WHERE %[1]s > ? ORDER BY %[1]s LIMIT %[4]d",
		t.key, t.columns, t.tables[t.table], batchRows), after)
	return page, err
}

func (im *importer) bringPage(ctx context.Context, t assetTable, page []record, step func()) error {
	const mapTile = 1
	var wanted []record
	if err := im.grid.DB.Read(ctx, func(q store.Querier) error {
		for _, r := range page {
			if here, err := asset.Exists(ctx, q, r.id("id")); err != nil {
				return err
			} else if here || r.integer("asset_flags")&mapTile != 0 {
				step()
			} else {
				wanted = append(wanted, r)
			}
		}
		return nil
	}); err != nil {
		return err
	}
	for len(wanted) > 0 {
		var batch []asset.Asset
		for size := 0; len(wanted) > 0 && size < batchBytes; wanted = wanted[1:] {
			a, err := im.readAsset(ctx, t, wanted[0])
			if step(); err != nil {
				return err
			} else if a.ID != uuid.Nil {
				batch, size = append(batch, a), size+len(a.Data)
			}
		}
		if err := im.write(ctx, func(tx store.Tx) error {
			for _, a := range batch {
				if err := asset.PutTrusted(ctx, tx, a); errors.Is(err, asset.ErrConflict) {
					im.note("Assets that are left out", "%s, %q: another has its id", a.ID, a.Name)
				} else if err != nil {
					return fmt.Errorf("store the asset %s: %w", a.ID, err)
				}
			}
			return nil
		}); err != nil {
			return err
		}
		im.report.Assets += len(batch)
	}
	return nil
}

// readAsset returns one with no id for what it leaves out.
func (im *importer) readAsset(ctx context.Context, t assetTable, r record) (_ asset.Asset, err error) {
	a := asset.Asset{ID: r.id("id"), Type: asset.Type(r.integer("type")), Name: r.text("name"), CreatorID: r.id("creatorid")}
	var flaw error
	switch {
	case a.ID == uuid.Nil:
		flaw = errors.New("that is not an id")
	case r.integer("size") > asset.MaxSize:
		flaw = errors.New("it is over 64 MiB")
	case t.table == "fsassets":
		if a.Data, flaw = im.source.readStored(r.text("hash"), a.Type == asset.Object); errors.Is(flaw, os.ErrPermission) {
			return a, flaw
		}
	default:
		r, err = t.one(ctx, t.table, "WHERE "+t.key+" = ?", r.text("id"))
		a.Data = r.bytes("data")
	}
	if flaw != nil {
		im.note("Assets that are left out", "%q, %q: %v", r.text("id"), a.Name, flaw)
		return asset.Asset{}, nil
	}
	return a, err
}

// readStored looks for a file of FSAssets in the usual layout, in OSgrid's, and in the spool.
// OpenSimulator rewrites an object after it has taken its hash, so the two need not agree.
func (s *Source) readStored(hash string, isObject bool) ([]byte, error) {
	sum, err := hex.DecodeString(hash)
	if err != nil || len(sum) != sha256.Size {
		return nil, errors.New("its hash is damaged")
	}
	usual, flatter := filepath.Join(hash[:2], hash[2:4], hash[4:6], hash[6:10], hash), filepath.Join(hash[:3], hash[3:6], hash)
	for _, dir := range s.stores {
		for _, name := range []string{usual + ".gz", flatter + ".gz", usual, flatter, hash + ".asset"} {
			data, err := readFile(filepath.Join(dir, name), asset.MaxSize)
			if errors.Is(err, os.ErrNotExist) {
				continue
			} else if err == nil && !isObject && sha256.Sum256(data) != [sha256.Size]byte(sum) {
				return nil, errors.New("its file is damaged")
			}
			return data, err
		}
	}
	return nil, errNoFile
}

// readFile unpacks a file whose name ends in .gz.
func readFile(name string, limit int) (data []byte, err error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var content io.Reader = file
	if filepath.Ext(name) == ".gz" {
		content, err = gzip.NewReader(file)
	}
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(content, int64(limit)+1))
	}
	if err != nil {
		return nil, fmt.Errorf("its file is damaged: %w", err)
	} else if len(data) > limit {
		return nil, fmt.Errorf("it is over %d MiB", limit>>20)
	}
	return data, nil
}
