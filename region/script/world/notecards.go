package world

import (
	"context"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/asset/format"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script"
	"github.com/skerry-grid/skerry/region/script/lsl"
	"github.com/skerry-grid/skerry/region/script/stdlib"
)

const (
	// endOfNotecard is the constant EOF.
	endOfNotecard = "\n\n\n"
	maxLineBytes  = 1024
	// maxShelvedBytes bounds the notecards that a region keeps. When it is reached, all are dropped.
	maxShelvedBytes = 8 << 20
)

const errPrivate = agent.Refusal("No notecard that this script may read has that key. Put the notecard in the object.")

// A loan is a notecard's asset, and who has asked for it by key. For one that is at hand, that is nobody.
type loan struct {
	id uuid.UUID
	by Reader
}

// A notecard is the lines of an asset, or why it has none.
type notecard struct {
	loan
	lines []string
	err   error
}

type shelf struct {
	notecards map[loan]*notecard
	bytes     int
}

func defineNotecards(l functions) {
	l.ID("llGetNotecardLine", func(c call) uuid.UUID {
		return c.answerFrom(func(n *notecard) string { return n.line(c.Int(1)) })
	})
	l.ID("llGetNumberOfNotecardLines", func(c call) uuid.UUID {
		return c.answerFrom(func(n *notecard) string { return strconv.Itoa(len(n.lines)) })
	})
	for _, name := range []string{"llGetNotecardLineSync", "osGetNotecardLine"} {
		l.Text(name, func(c call) string {
			if n := c.notecard(c.Text(0)); n != nil {
				return n.line(c.Int(1))
			}
			return endOfNotecard
		})
	}
	l.Int("osGetNumberOfNotecardLines", func(c call) int32 {
		if n := c.notecard(c.Text(0)); n != nil {
			return int32(len(n.lines))
		}
		return -1
	})
	l.Text("osGetNotecard", func(c call) string {
		if n := c.notecard(c.Text(0)); n != nil {
			return joinLines(n.lines)
		}
		return "ERROR!"
	})
	l.ID("llFindNotecardTextCount", func(c call) uuid.UUID {
		return c.answerFrom(func(n *notecard) string { return strconv.Itoa(len(c.search(n, math.MaxInt))) })
	})
	l.List("llFindNotecardTextSync", func(c call) (found lsl.List) {
		const most = 64
		first, count := max(int(c.Int(2)), 0), int(c.Int(3))
		if count <= 0 || count > most {
			count = most
		}
		if n := c.notecard(c.Text(0)); n != nil {
			all := c.search(n, first+count)
			for _, match := range all[min(first, len(all)):] {
				found = append(found, lsl.ListOf(match[:], lsl.Integer)...)
			}
		}
		return found
	})
	l.Void("osMakeNotecard", func(c call) {
		if c.Type(1) != lsl.TypeList {
			c.makeNotecard(c.Text(0), c.Text(1)+"\n")
		} else {
			c.makeNotecard(c.Text(0), c.List(1).Join("\n")+"\n")
		}
	})
}

// search returns the line, column and length of the first matches of the pattern in the second argument.
func (c call) search(n *notecard, most int) (found [][3]int32) {
	pattern := stdlib.PatternFor(c.Call, c.Text(1), 0)
	for number, line := range n.lines {
		if pattern == nil || !c.Afford(pattern.Work(len(line))) {
			break
		} else if !pattern.MatchString(line) {
			continue
		}
		for match := range pattern.Matches(c.Call, line) {
			if len(found) == most || !c.Afford(match[1]) {
				return found
			}
			found = append(found, [3]int32{int32(number), int32(utf8.RuneCountInString(line[:match[0]])), int32(utf8.RuneCountInString(line[match[0]:match[1]]))})
		}
	}
	return found
}

func joinLines(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return strings.Join(lines, "\n") + "\n"
}

func (n *notecard) line(number int32) string {
	if number < 0 || int(number) >= len(n.lines) {
		return endOfNotecard
	}
	return strings.Clone(prim.Cut(n.lines[number], maxLineBytes))
}

func dataEvent(query uuid.UUID, data string) script.Event {
	return script.NewEvent(lsl.Dataserver, lsl.ID(query), lsl.String(data))
}

// answer returns the key of a query whose answer every script in the prim is then given.
func (c call) answer(data string) uuid.UUID {
	query := uuid.New()
	c.Burn(c.tell(dataEvent(query, data), c.prim))
	return query
}

func (c call) answerFrom(read func(*notecard) string) uuid.UUID {
	if n := c.notecard(c.Text(0)); n != nil {
		return c.answer(read(n))
	}
	return uuid.Nil
}

// notecard returns nil if there is none of that name or key, or if the call is to be made again
// once it has been read.
func (c call) notecard(name string) *notecard {
	wanted := loan{id: c.assetNamed(name, asset.Notecard)}
	if item := c.prim.ItemNamed(name); item == nil || item.AssetID != wanted.id {
		wanted.by = Reader{c.owner(), c.source}
	}
	found := c.shelf.notecards[wanted]
	if c.fetched != nil && c.fetched.loan == wanted {
		found = c.fetched
	}
	c.fetched = nil
	switch {
	case wanted.id == uuid.Nil:
	case found == nil:
		c.fetchNotecard(wanted)
	case found.err != nil:
		c.report(found.err)
	default:
		return found
	}
	return nil
}

// nearby reports whether the script's object holds a notecard, or llGetInventoryKey would give its key to
// one of the owner's scripts in the region.
func (c call) nearby(id uuid.UUID) bool {
	holds := func(p *prim.Prim, rights permission.Mask) bool {
		c.Burn(10 * len(p.Contents))
		return slices.ContainsFunc(p.Contents, func(item prim.Item) bool {
			return item.AssetID == id && item.AssetType == int8(asset.Notecard) && item.Permissions.Owner.Has(rights)
		})
	}
	if slices.ContainsFunc(c.object().Prims, func(p *prim.Prim) bool { return holds(p, 0) }) {
		return true
	}
	c.Burn(30 * len(c.parts))
	for p := range c.parts {
		if p.Object.Owner() == c.owner() && holds(p, fullRights) {
			return true
		}
	}
	return false
}

func (c call) fetchNotecard(wanted loan) {
	in, r, open := c.instance, c.tx.Region(), wanted.by == Reader{} || c.nearby(wanted.id)
	c.hold(func(ctx context.Context) func() {
		n, size := in.services.readNotecard(ctx, r, wanted, open)
		return func() {
			if in.fetched = n; n.err == nil {
				in.shelf.put(n, size)
			}
		}
	})
	c.Again()
}

func (s *Services) readNotecard(ctx context.Context, r *region.Region, wanted loan, open bool) (n *notecard, size int) {
	data, err := s.read(ctx, r, wanted.id, asset.Notecard)
	if err == nil && !open {
		if err = asset.ErrNotFound; s.Grid != nil {
			err = s.Grid.MayRead(ctx, wanted.by, wanted.id)
		}
	}
	if !open && errors.Is(err, asset.ErrNotFound) {
		err = errPrivate
	}
	if err != nil {
		return &notecard{loan: wanted, err: err}, 0
	}
	parsed, err := format.ParseNotecard(data)
	n = &notecard{loan: wanted, err: err}
	for line := range strings.Lines(strings.ToValidUTF8(parsed.Text, "?")) {
		n.lines = append(n.lines, strings.Clone(strings.TrimRight(line, "\r\n"))) // a script may keep one line
	}
	const overhead = 16
	return n, len(data) + overhead*len(n.lines)
}

func (s *shelf) put(n *notecard, size int) {
	if s.notecards == nil || s.bytes+size > maxShelvedBytes {
		*s = shelf{notecards: map[loan]*notecard{}}
	}
	s.notecards[n.loan], s.bytes = n, s.bytes+size
}

// makeNotecard puts a new notecard in the prim.
func (c call) makeNotecard(name, text string) {
	const maxBytes = 64 << 10 // what viewers edit
	if len(text) > maxBytes {
		c.Complain("A notecard holds at most 64 KiB.")
		return
	}
	if !c.paced(writing) {
		return
	}
	made := asset.Asset{ID: uuid.New(), Type: asset.Notecard, Name: name, CreatorID: c.owner(), Data: format.Notecard{Text: text}.Bytes()}
	into := c.prim.ID
	c.onGrid(func(ctx context.Context, g Grid, r *region.Region) error { return g.PutNew(ctx, r, into, made) })
}
