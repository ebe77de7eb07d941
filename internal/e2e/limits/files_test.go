package limits

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/png"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/asset/format"
	"github.com/skerry-grid/skerry/internal/asset/format/formattest"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/mesh/meshtest"
	"github.com/skerry-grid/skerry/internal/upload"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/opensim"
	"github.com/skerry-grid/skerry/region/script/vm"
	"github.com/skerry-grid/skerry/region/terrain/heightmap"
)

const kib, mib = 1 << 10, 1 << 20

// grown is a sound asset of n bytes.
func grown(t asset.Type, n int) []byte {
	data := formattest.Samples()[t]
	switch t {
	case asset.Sound: // pages of 283 bytes, and then one that fits
		for len(data) < n {
			size := min(255, n-len(data)-28)
			if rest := n - len(data) - 28 - size; rest > 0 && rest < 28 {
				size -= 28
			}
			data = append(append(data, "OggS"+xs(22)+"\x01"...), bytes.Repeat([]byte{byte(size)}, 1+size)...)
		}
		return data
	case asset.Landmark:
		return []byte(padded(n, strings.TrimSpace(string(data)), "\n"))
	}
	return []byte(padded(n, string(data), ""))
}

func TestSizesOfUploads(t *testing.T) {
	t.Parallel()
	for kind, limit := range map[asset.Type]int{
		asset.Texture: 16 * mib, asset.Sound: 4 * mib, asset.Animation: 2 * mib, asset.Mesh: 16 * mib, asset.BodyPart: 64 * kib,
		asset.Clothing: 64 * kib, asset.Gesture: 64 * kib, asset.Landmark: 4 * kib, asset.Notecard: mib, asset.Script: 256 * kib,
		asset.Settings: mib, asset.Material: 64 * kib,
	} {
		hold(t, edge{kind.String(), limit, fmt.Sprintf("larger than %d KiB", limit/kib), func(n int) error { return only(format.Check(kind, grown(kind, n))) }})
	}
}

func animation(seconds, joints int) error {
	le := binary.LittleEndian
	data := le.AppendUint32([]byte("\x01\x00\x00\x00\x03\x00\x00\x00"), math.Float32bits(float32(seconds)))
	data = le.AppendUint32(append(data, make([]byte, 25)...), uint32(joints))
	return only(format.Check(asset.Animation, append(data, make([]byte, 13*joints+4)...)))
}

func meshWith(name string, section llsd.Value) error {
	face := llsd.Map{"Position": make(llsd.Binary, 6), "TriangleList": make(llsd.Binary, 6)}
	return only(format.Check(asset.Mesh, meshtest.Asset(llsd.Map{"high_lod": llsd.Array{face}, name: section})))
}

func TestWhatAnUploadHolds(t *testing.T) {
	t.Parallel()
	texture := func(at int, number uint32) error {
		data := formattest.Texture(0, 0)
		binary.BigEndian.PutUint32(data[at:], number)
		return only(format.Check(asset.Texture, data))
	}
	hold(t,
		edge{"a texture's side, as a power of two", 11, "up to 2048", func(n int) error { return texture(8, 1<<n) }},
		edge{"channels", 5, "6 channels", func(n int) error { return texture(38, uint32(n)) }},
		edge{"joints", 216, "217 joints", func(n int) error { return animation(1, n) }},
		edge{"an animation's seconds", 3600, "an hour", func(n int) error { return animation(n, 1) }},
		edge{"faces", 8, "limit is 8", func(n int) error { return meshWith("low_lod", make(llsd.Array, n)) }},
		edge{"vertices", 65536, "limit is 65,536", func(n int) error {
			return meshWith("low_lod", llsd.Array{llsd.Map{"Position": make(llsd.Binary, 6*n)}})
		}},
		edge{"hulls", 256, "256 hulls", func(n int) error {
			return meshWith("physics_convex", llsd.Map{"HullList": llsd.Binary(bytes.Repeat([]byte{1}, n)), "Positions": make(llsd.Binary, 6*n)})
		}},
		edge{"a mesh's section", 32 * mib, "more than 32 MB", func(n int) error { return meshWith("skin", make(llsd.Binary, n-5)) }},
		edge{"its values", 1 << 15, "32768 values", func(n int) error { return meshWith("skin", make(llsd.Array, n-1)) }},
		edge{"a model's parts", 1024, "from 1 to 1024", func(n int) error {
			return only(upload.CountPrims(llsd.Map{"instance_list": make(llsd.Array, n)}))
		}},
		edge{"a notecard's items", 1000, "1000 items", func(n int) error {
			return only(format.Check(asset.Notecard, format.Notecard{Items: slices.Repeat([]inventory.Item{{Name: "inv_item"}}, n)}.Bytes()))
		}},
	)
}

func parseLLSD(text string) error { return only(llsd.Parse([]byte(text))) }

// object reads a prim with something in it.
func object(inside string) error {
	return only(prim.ReadXML([]byte("<SceneObjectGroup><SceneObjectPart>" + inside + "</SceneObjectPart></SceneObjectGroup>")))
}

func answer(inside string) error {
	return wire.Decode(strings.NewReader("<a>"+inside+"</a>"), new(wire.Node))
}

const usersHeader = "first,last,password\n"

func users(lines string) error { return only(account.ReadCSV(strings.NewReader(usersHeader + lines))) }

func TestDocuments(t *testing.T) {
	t.Parallel()
	attributes := func(n int) string { return strings.Repeat(` a=""`, n) }
	hold(t,
		edge{"LLSD's depth", 64, "64 deep", func(n int) error { return parseLLSD(nested(n, "[", "]")) }},
		edge{"LLSD's depth in XML", 64, "64 deep", func(n int) error { return parseLLSD("<llsd>" + nested(n, "<array>", "</array>") + "</llsd>") }},
		edge{"LLSD's values", 1 << 20, "1048576 values", func(n int) error { return parseLLSD("[" + strings.Repeat("!", n-1) + "]") }},
		edge{"attributes in LLSD", 64, "64 attributes", func(n int) error { return parseLLSD("<llsd" + attributes(n) + "/>") }},
		edge{"attributes in an object", 64, "64 attributes", func(n int) error { return object("<a" + attributes(n) + "/>") }},
		edge{"an object's depth", 64, "64 deep", func(n int) error { return object(nested(n-2, "<a>", "</a>")) }},
		edge{"prims and items", 65536, "65536 prims and items", func(n int) error {
			return object("<TaskInventory>" + strings.Repeat("<a />", n-1) + "</TaskInventory>")
		}},
		edge{"XML-RPC's depth", 48, "48 deep", func(n int) error {
			_, _, err := xmlrpc.DecodeCall(strings.NewReader("<methodCall><methodName>a</methodName>" + nested(n-1, "<a>", "</a>") +
				"<params><param><value><struct/></value></param></params></methodCall>"))
			return err
		}},
		edge{"another grid's asset", 256, "256 elements", func(n int) error {
			return only(wire.DecodeAsset(strings.NewReader("<AssetBase><FullID><Guid>00000000-0000-0000-0000-000000000001</Guid></FullID>" +
				nested(n-3, "<a>", "</a>") + "</AssetBase>")))
		}},
		edge{"a list in another grid's answer", 1 << 16, "65536 things", func(n int) error { return answer(strings.Repeat("<a/>", n)) }},
		edge{"that answer's depth", 64, "64 deep", func(n int) error { return answer(nested(n-1, "<a>", "</a>")) }},
		edge{"a script's state", 1 << 17, "does not fit", func(n int) error {
			return only(opensim.Read("<SavedScriptState>"+strings.Repeat("<a/>", n-1)+"</SavedScriptState>", new(vm.Program)))
		}},
		edge{"a line in a table of users", 256 * kib, "256 KiB", func(n int) error { return users("Ann,Ash,x" + strings.Repeat(",", n-9) + "\n") }},
		edge{"a PBR override's values", 1024, "too large", func(n int) error {
			return only(building.ParseOverride(`{"materials":[{"a":0` + strings.Repeat(`,"a":0`, n-4) + `}]}`))
		}},
	)
}

func TestLargeDocuments(t *testing.T) {
	needsRoom(t)
	many := func(n int) string { return strings.Repeat("<a />", n) }
	hold(t,
		edge{"an object's bytes", 64 * mib, "64 MiB", func(n int) error { return object(xs(n - 72)) }},
		edge{"an object's elements", 2 << 20, "2097152 elements", func(n int) error { return object(many(n - 2)) }},
		edge{"another grid's answer", 1 << 20, "1048576 elements", func(n int) error {
			return answer(strings.Repeat("<a>"+many(1023)+"</a>", 1023) + many(n-1-1023*1024))
		}},
		edge{"a table of users", 16 * mib, "16 MiB", func(n int) error {
			line := padded(kib, "Ann,Ash,x", "\n")
			return users(strings.Repeat(line, 16*kib-1) + padded(n-len(usersHeader)-(16*mib-kib), "Ann,Ash,", "x"))
		}},
		edge{"its users", 500_000, "500000 users", func(n int) error { return users(strings.Repeat("a\n", n)) }},
		edge{"the states of an attachment's scripts", 1 << 20, "none", func(n int) error {
			var state string
			opensim.Unbundle("<a>"+many(n-4)+`<ScriptStates><State UUID="`+uuid.Max.String()+`"/>`, map[uuid.UUID]*string{uuid.Max: &state})
			return unless(state != "", "none is read")
		}},
		edge{"a terrain's side", 4097, "at most 4097", func(n int) error {
			var file bytes.Buffer
			picture, err := heightmap.FormatOf("a.png")
			must(t, err, png.Encode(&file, image.NewGray(image.Rect(0, 0, n, n))))
			return only(picture.Decode(file.Bytes()))
		}},
	)
}

func TestRegionsINI(t *testing.T) {
	t.Parallel()
	const home = "[Home]\nLocation = 1000,1000\n"
	read := func(text string) error { return only(atlas.ReadINI(strings.NewReader(text))) }
	hold(t,
		edge{"bytes", 4 * mib, "4 MiB", func(n int) error { return read(padded(n, home+";", "x")) }},
		edge{"settings", 256, "256 settings", func(n int) error { return read(home + strings.Repeat("; note\r\na = 1\r\n", n-1)) }},
		edge{"size", 4096, "up to 4096", func(n int) error { return read(fmt.Sprint(home, "SizeX = ", n)) }},
		edge{"position", 65535, "to 65535", func(n int) error { return read(fmt.Sprintf("[Home]\nLocation = %d,1000", n)) }},
	)
}
