package llsd_test

import (
	"bytes"
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/google/uuid"
	"pgregory.net/rapid"

	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/verify/property"
)

const someID = "d7f4aeca-88f1-42a1-b385-b9db18abb255"

var forms = map[string]func(llsd.Value) []byte{
	"xml":      func(v llsd.Value) []byte { return llsd.AppendXML(nil, v) },
	"binary":   func(v llsd.Value) []byte { return llsd.AppendBinary([]byte("<? LLSD/Binary ?>\n"), v) },
	"notation": func(v llsd.Value) []byte { return llsd.AppendNotation([]byte("<?llsd/notation?>\n"), v) },
}

func drawValue(t *rapid.T, depth int) llsd.Value {
	text := rapid.StringOf(rapid.RuneFrom([]rune("a <>&'\"\\\r\n\té世")))
	switch kind := rapid.IntRange(0, 10).Draw(t, "kind"); {
	case kind == 1:
		return llsd.Boolean(rapid.Bool().Draw(t, "boolean"))
	case kind == 2:
		return llsd.Integer(rapid.Int32().Draw(t, "integer"))
	case kind == 3:
		return llsd.Real(rapid.Float64().Draw(t, "real"))
	case kind == 4:
		return llsd.String(text.Draw(t, "string"))
	case kind == 5:
		return llsd.URI(text.Draw(t, "uri"))
	case kind == 6:
		return llsd.UUID(rapid.SliceOfN(rapid.Byte(), 16, 16).Draw(t, "id"))
	case kind == 7:
		return llsd.Date(rapid.Uint32().Draw(t, "date"))
	case kind == 8:
		return llsd.Binary(rapid.SliceOfN(rapid.Byte(), 1, 40).Draw(t, "bytes"))
	case kind == 9 && depth > 0:
		return llsd.Array{drawValue(t, depth-1), llsd.Array{}, drawValue(t, depth-1)}
	case kind == 10 && depth > 0:
		return llsd.Map{text.Draw(t, "key"): drawValue(t, depth-1), "other": drawValue(t, depth-1)}
	}
	return nil
}

func TestEveryFormKeepsEveryValue(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		want := llsd.Array{drawValue(t, 3), drawValue(t, 3), drawValue(t, 3)}
		for name, write := range forms {
			if got, err := llsd.Parse(write(want)); err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("%s: got %#v, %v; want %#v", name, got, err, want)
			}
		}
	})
}

var spellings = map[string]llsd.Value{
	"<llsd/>": nil,
	"\n<llsd>\n<array><integer/><real>x</real><uuid /><boolean>1</boolean><string> a&amp;</string></array></llsd>": llsd.Array{
		llsd.Integer(0), llsd.Real(0), llsd.UUID{}, llsd.Boolean(true), llsd.String(" a&")},
	"<llsd><binary>AQ\n  ID</binary></llsd>":           llsd.Binary{1, 2, 3},
	"<llsd><integer>4294967295</integer></llsd>":       llsd.Integer(-1),
	"<llsd><date>2006-02-01T14:29:53.5Z</date></llsd>": llsd.Date(1138804193.5),
	`{ "a" : [r1, T,FALSE ,!], s(1)"b":b16"0A", 'c':b(1)""", 'd':'\x41\n'}`: llsd.Map{
		"a": llsd.Array{llsd.Real(1), llsd.Boolean(true), llsd.Boolean(false), nil},
		"b": llsd.Binary{10}, "c": llsd.Binary(`"`), "d": llsd.String("A\n")},
	"<? llsd/binary ?>\n{\x00\x00\x00\x01'k'i\xff\xff\xff\xfe}": llsd.Map{"k": llsd.Integer(-2)},
}

func TestOtherWritersSpellings(t *testing.T) {
	for document, want := range spellings {
		if got, err := llsd.Parse([]byte(document)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %#v, %v; want %#v", document, got, err, want)
		}
	}
}

func TestBadDocumentsAreRefused(t *testing.T) {
	const binary = "<? llsd/binary ?>\n"
	for document, cause := range map[string]string{
		"":                               "ends early",
		"<html/>":                        "root",
		"<llsd><map><integer/></map>":    "key",
		"<llsd><string>a":                "EOF",
		"<llsd><binary>*</binary>":       "base64",
		"[i1,":                           "ends early",
		binary + "s\x7f\xff\xff\xffabc":  "ends early",
		binary + "[\x7f\xff\xff\xff!!!]": "unknown type",

		"<llsd>" + strings.Repeat("<array>", 1000):         "deep",
		strings.Repeat("[", 1000):                          "deep",
		binary + strings.Repeat("[\x00\x00\x00\x01", 1000): "deep",
		"[" + strings.Repeat("!,", llsd.MaxValues):         "values",
	} {
		if _, err := llsd.Parse([]byte(document)); !errors.Is(err, llsd.ErrMalformed) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.40q: error %v, want one about %q", document, err, cause)
		}
	}
}

func TestConversions(t *testing.T) {
	m := llsd.Map{
		"id": llsd.String(someID), "number": llsd.String("12.9"), "nan": llsd.Real(math.NaN()),
		"flags": llsd.U32(1 << 31), "handle": llsd.U64(1 << 40), "at": llsd.Reals(1, 2),
	}
	got := []bool{
		m.UUID("id") == uuid.MustParse(someID), m.Int("number") == 12, m.Int("nan") == 0, !m.Bool("nan"),
		m.U32("flags") == 1<<31, m.U64("handle") == 1<<40, m.Array("at").Float(1) == 2, m.Array("at").Float(2) == 0,
		m.Map("absent").Text("too") == "", !m.Has("absent"),
	}
	for i, right := range got {
		if !right {
			t.Errorf("conversion %d is wrong", i)
		}
	}
}

func TestStreamedDocumentEqualsBuiltOne(t *testing.T) {
	var streamed bytes.Buffer
	var want llsd.Array
	w := llsd.NewXMLWriter(&streamed)
	w.Array(func() {
		for i := range int32(2000) {
			w.Map(func() { w.Key("n").Int(i); w.Key("text").Text("bell\a \xff") })
			want = append(want, llsd.Map{"n": llsd.Integer(i), "text": llsd.String("bell\uFFFD \uFFFD")})
		}
	})
	if streamed.Len() == 0 {
		t.Error("nothing was written before the end")
	}
	if err := w.Close(); err != nil || !bytes.Equal(streamed.Bytes(), llsd.AppendXML(nil, want)) {
		t.Errorf("the documents differ (error %v)", err)
	}
}

func FuzzParse(f *testing.F) {
	for document := range spellings {
		f.Add([]byte(document))
	}
	f.Fuzz(func(t *testing.T, document []byte) {
		value, err := llsd.Parse(document)
		if err != nil {
			return
		}
		for name, write := range forms {
			if _, err := llsd.Parse(write(value)); err != nil {
				t.Errorf("%s cannot read what it wrote: %v", name, err)
			}
		}
	})
}
