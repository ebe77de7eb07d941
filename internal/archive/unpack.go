package archive

import (
	"archive/tar"
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/gzip"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
)

// The limits of an archive.
const (
	maxBytes   = 256 << 30     // unpacked
	maxEntry   = asset.MaxSize // also the ground of the largest region
	maxEntries = 4_000_000
	// All entries' names are in memory at once. They may have this part of the bytes, up to maxNameBytes.
	namesShare, maxNameBytes = 16, 512 << 20
	// Past freeBytes an archive may unpack to maxRatio times its size. Objects shrink about 40 times.
	freeBytes, maxRatio = 1 << 30, 200
)

const (
	controlFile = "archive.xml"
	tarTrailer  = 1024 // bytes
)

// A bundle is an archive's entries in one scratch file. No name in it ever becomes a file's.
type bundle struct {
	file    *os.File
	size    atomic.Int64
	entries []entry
}

// An entry whose name ends in a slash is a folder.
type entry struct {
	name         string
	offset, size int64
}

// A meter counts the bytes that are read. It ends with its context, or once they are too many.
type meter struct {
	ctx     context.Context
	from    io.Reader
	bytes   int64
	allowed func() int64
	verb    string // for the refusal
}

func (m *meter) Read(p []byte) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.from.Read(p)
	if m.bytes += int64(n); m.bytes > m.allowed() {
		return 0, agent.Refusef("the archive is too large: it %s over %d MiB", m.verb, m.allowed()>>20)
	}
	return n, err
}

// withBundle runs work on an archive that has proved whole.
func (s Service) withBundle(ctx context.Context, r io.Reader, work func(*bundle) error) error {
	file, err := os.CreateTemp(s.Dir, "unpacked-*")
	if err != nil {
		return err
	}
	if os.Remove(file.Name()) != nil { // where an open file can lose its name, a crash leaves nothing
		defer os.Remove(file.Name())
	}
	defer file.Close()
	b := &bundle{file: file}
	if err := b.unpack(ctx, r, cmp.Or(s.MaxBytes, maxBytes)); err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	return work(b)
}

func (b *bundle) unpack(ctx context.Context, r io.Reader, limit int64) error {
	packed := &meter{ctx: ctx, from: r, verb: "has", allowed: func() int64 { return limit }}
	unzipped, err := gzip.NewReader(bufio.NewReaderSize(packed, 1<<16))
	if err != nil {
		return agent.Refusal("this is not an OAR or IAR, which is a tar file packed by gzip")
	}
	plain := &meter{ctx: ctx, from: unzipped, verb: "unpacks to", allowed: func() int64 { return min(limit, freeBytes+maxRatio*packed.bytes) }}
	maxNames := int(min(limit/namesShare, maxNameBytes))
	files, out, last, names := tar.NewReader(plain), bufio.NewWriterSize(b.file, 1<<20), "its start", 0
	for {
		before := plain.bytes
		header, err := files.Next()
		if errors.Is(err, io.EOF) && plain.bytes-before >= tarTrailer {
			break
		} else if err != nil {
			return damaged(last, err)
		}
		if names += len(header.Name); len(b.entries) == maxEntries || names > maxNames {
			return agent.Refusef("the archive is too large: it has over %d entries, or %d MiB of names", maxEntries, maxNames>>20)
		}
		last = header.Name
		if err := b.take(header, files, out); err != nil {
			return err
		}
	}
	if _, err := io.Copy(io.Discard, plain); err != nil { // gzip's checksum comes last
		return damaged(last, err)
	}
	return cmp.Or(out.Flush(), b.findTop())
}

func damaged(near string, err error) error {
	switch _, refused := errors.AsType[agent.Refusal](err); {
	case refused:
		return err
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return agent.Refusef("the archive is truncated: it breaks off near %.200q", near)
	}
	return agent.Refusef("the archive is damaged near %.200q: %v", near, err)
}

func (b *bundle) take(header *tar.Header, from io.Reader, out *bufio.Writer) error {
	name := strings.Clone(strings.TrimPrefix(header.Name, "./")) // or it keeps all of an extended header
	if clean := path.Clean(strings.ReplaceAll(name, `\`, "/")); path.IsAbs(clean) || strings.HasPrefix(clean+"/", "../") {
		return agent.Refusef("the path %.200q escapes from the archive", header.Name)
	}
	switch {
	case header.Typeflag == tar.TypeXGlobalHeader:
		return nil
	case header.Typeflag == tar.TypeDir:
		b.entries = append(b.entries, entry{name: strings.TrimSuffix(name, "/") + "/"})
		return nil
	case header.Typeflag != tar.TypeReg:
		return agent.Refusef("%.200q is a link or a device, and an archive holds only files and folders", header.Name)
	case header.Size > maxEntry:
		return agent.Refusef("%.200q is too large: it has %d MiB, and the limit is %d", header.Name, header.Size>>20, maxEntry>>20)
	}
	start := make([]byte, min(header.Size, int64(len(appleDouble))))
	if _, err := io.ReadFull(from, start); err != nil {
		return damaged(name, err)
	}
	_, _ = out.Write(start) // its error stays for the next call
	if _, err := out.ReadFrom(from); err != nil {
		return cmp.Or(out.Flush(), damaged(name, err))
	}
	e := entry{name, b.size.Add(header.Size) - header.Size, header.Size}
	if base := path.Base(name); base != ".DS_Store" && (!strings.HasPrefix(base, "._") || string(start) != appleDouble) {
		b.entries = append(b.entries, e)
	}
	return nil
}

// appleDouble starts the files that macOS adds to an archive that is packed there.
const appleDouble = "\x00\x05\x16\x07"

// findTop makes names relative to the control file, which repacking may have put in a folder.
func (b *bundle) findTop() error {
	i := slices.IndexFunc(b.entries, func(e entry) bool {
		return path.Base(e.name) == controlFile && strings.Count(e.name, "/") <= 1
	})
	if i < 0 {
		return agent.Refusal("this is not an OAR or IAR: it has no " + controlFile)
	}
	top, _ := path.Split(b.entries[i].name)
	for i := range b.entries {
		b.entries[i].name = strings.TrimPrefix(b.entries[i].name, top)
	}
	return nil
}

// files lists the files whose names have a prefix.
func (b *bundle) files(prefix string) (found []entry) {
	for _, e := range b.entries {
		if strings.HasPrefix(e.name, prefix) && !strings.HasSuffix(e.name, "/") {
			found = append(found, e)
		}
	}
	return found
}

// read, like add, may be called by several goroutines.
func (b *bundle) read(e entry) ([]byte, error) {
	data := make([]byte, e.size)
	_, err := b.file.ReadAt(data, e.offset)
	return data, err
}

// add puts bytes aside until they are read.
func (b *bundle) add(data []byte) (entry, error) {
	size := int64(len(data))
	e := entry{offset: b.size.Add(size) - size, size: size}
	_, err := b.file.WriteAt(data, e.offset)
	return e, err
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// parse refuses an entry by its name if use fails. Use must not keep the bytes.
func (b *bundle) parse(e entry, use func([]byte) error) error {
	data := buffers.Get().(*[]byte)
	defer buffers.Put(data)
	*data = slices.Grow((*data)[:0], int(e.size))[:e.size]
	if _, err := b.file.ReadAt(*data, e.offset); err != nil {
		return err
	}
	if err := use(*data); err != nil {
		return agent.Refusef("%.200q is damaged: %v", e.name, err)
	}
	return nil
}
