package atlas

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"gopkg.in/ini.v1"

	"github.com/skerry-grid/skerry/internal/store"
)

const (
	maxINIBytes = 4 << 20
	// maxSettings is for one region, since the library takes their square in time. OpenSimulator has some 30.
	maxSettings = 256
)

// ParseCell reads "X,Y".
func ParseCell(text string) (Cell, error) {
	east, north, _ := strings.Cut(text, ",")
	x, xErr := strconv.ParseUint(strings.TrimSpace(east), 10, 16)
	y, yErr := strconv.ParseUint(strings.TrimSpace(north), 10, 16)
	if xErr != nil || yErr != nil || y < MinRow {
		return Cell{}, fmt.Errorf("%q is not X,Y on the map, which has x from 0 and y from %d, both to %d", text, MinRow, MaxCell)
	}
	return Cell{X: uint32(x), Y: uint32(y)}, nil
}

// ReadINI reads the ids, names, places and sizes in OpenSimulator's Regions.ini.
func ReadINI(r io.Reader) (regions []Region, err error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxINIBytes+1))
	if err != nil {
		return nil, err
	} else if len(text) > maxINIBytes {
		return nil, errors.New("it is over 4 MiB")
	}
	text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	if isCrowded(text) {
		return nil, fmt.Errorf("a region has over %d settings", maxSettings)
	}
	file, err := ini.LoadSources(ini.LoadOptions{InsensitiveKeys: true, AllowShadows: true, AllowNonUniqueSections: true, IgnoreContinuation: true}, text)
	if err != nil {
		return nil, fmt.Errorf("a line is not [Name] or Key = value: %.100q", strings.TrimSpace(err.Error()))
	}
	for _, section := range file.Sections() {
		if section.Name() == ini.DefaultSection && len(section.Keys()) == 0 {
			continue
		} else if section.Name() == ini.DefaultSection {
			return nil, fmt.Errorf("%q stands before the first [Name] of a region", section.Keys()[0].Name())
		}
		region, err := regionOf(section)
		if err != nil {
			return nil, fmt.Errorf("[%s]: %w", section.Name(), err)
		}
		regions = append(regions, region)
	}
	if regions == nil {
		return nil, errors.New("it has no [Name] of a region")
	}
	return regions, nil
}

func isCrowded(text []byte) bool {
	settings := 0
	for line := range bytes.Lines(text) {
		switch line = bytes.TrimSpace(line); {
		case len(line) == 0 || line[0] == ';' || line[0] == '#':
		case line[0] == '[':
			settings = 0
		case settings == maxSettings:
			return true
		default:
			settings++
		}
	}
	return false
}

func regionOf(section *ini.Section) (r Region, err error) {
	values := map[string]string{}
	for _, key := range section.Keys() {
		given := slices.Compact(key.ValueWithShadows())
		if len(given) > 1 && slices.Contains([]string{"regionuuid", "location", "sizex", "sizey"}, key.Name()) {
			return r, fmt.Errorf("%s is given as both %q and %q", key.Name(), given[0], given[1])
		} else if len(given) > 0 {
			values[key.Name()] = strings.Trim(given[0], `"' `)
		}
	}
	r.Name, r.Size = tidyName(section.Name()), MaxSize
	if id := values["regionuuid"]; id != "" {
		if r.ID, err = uuid.Parse(id); err != nil {
			return r, fmt.Errorf("its RegionUUID %q is not a UUID", id)
		}
	}
	if values["location"] == "" {
		return r, errors.New("it has no Location")
	} else if r.Cell, err = ParseCell(values["location"]); err != nil {
		return r, fmt.Errorf("its Location %w", err)
	}
	// OpenSimulator runs a region as the largest square of whole cells that fits its two sizes.
	for _, key := range []string{"SizeX", "SizeY"} {
		metres := uint64(CellSize)
		if text := values[strings.ToLower(key)]; text != "" {
			if metres, err = strconv.ParseUint(text, 10, 32); err != nil || metres > MaxSize {
				return r, fmt.Errorf("its %s %q is not a number of metres up to %d", key, text, MaxSize)
			}
		}
		r.Size = min(r.Size, max(uint32(metres)/CellSize, 1)*CellSize)
	}
	return r, nil
}

// Import adds all the regions or none, and returns those that were not here already just so.
func (d *Directory) Import(ctx context.Context, regions []Region) (added []Region, err error) {
	err = d.db.Write(ctx, func(tx store.Tx) error {
		added = nil
		for _, r := range regions {
			same, err := query(ctx, tx, "WHERE id = $1 OR name_key = $2", r.ID, store.NameKey(r.Name))
			switch {
			case err != nil:
			case len(same) == 1 && same[0].Name == r.Name && same[0].Cell == r.Cell && same[0].Size == r.Size && (r.ID == uuid.Nil || r.ID == same[0].ID):
			case len(same) == 1 && same[0].ID == r.ID:
				err = fmt.Errorf("its RegionUUID is already that of %q at %d,%d", same[0].Name, same[0].X, same[0].Y)
			default:
				var complete Region
				complete, err = AddTx(ctx, tx, r)
				added = append(added, complete)
			}
			if err != nil {
				return fmt.Errorf("[%s]: %w", r.Name, err)
			}
		}
		return nil
	})
	return added, err
}
