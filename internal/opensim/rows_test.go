package opensim

import (
	"encoding/xml"
	"errors"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/region/prim"
)

// FuzzRows reads lines of column=value as a prim and its item, a parcel and a figure. No value may
// break out of its element, and an object that is accepted must load again once it is stored.
func FuzzRows(f *testing.F) {
	f.Add("uuid="+uuid.Max.String()+"\nname=a<b\nscalex=0.5\nrotationw=1\npcode=9\ncolorr=255\nobjectflags=-1\ncreatorid="+uuid.Max.String()+";http://a.example/;A B", false)
	f.Add("vehicle=<Vehicle><TYPE>1</TYPE></Vehicle>\ndynattrs=<llsd><map/></llsd>\nsopanims=abc\nsitactrange=2\ntextureanimation=AAAA\ntexture=0123456789abcdef\x00", true)
	f.Add("name=VisualParams\nvalue=1,2,300\nmediasize=3,4\nuserlocationx=NaN\nmedialoop=True\nsaleprice=1e30", false)
	f.Fuzz(func(t *testing.T, lines string, blobsAreText bool) {
		r := record{columns: map[string]int{}}
		for line := range strings.Lines(verify.Awkward(lines)) {
			column, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
			r.columns[column], r.values = len(r.values), append(r.values, []byte(value))
		}
		if at := parcelOf(r).UserLocation; !prim.Finite(at[0], at[1], at[2], figureOf([]record{r}).Height) {
			t.Error("a landing point or a height is not finite")
		}
		x := objectXML{contents: map[uuid.UUID][]record{r.id("uuid"): {r}}, blobsAreText: blobsAreText}
		x.object(r, nil)
		var group struct {
			Parts  []struct{} `xml:"SceneObjectPart"`
			Others []struct{} `xml:",any"`
		}
		if err := prim.NewDecoder(x.Bytes()).Decode(&group); err == nil && (len(group.Parts) != 1 || len(group.Others) != 1) {
			t.Fatalf("a value broke out: %s", x.Bytes())
		} else if syntax, is := errors.AsType[*xml.SyntaxError](err); is {
			t.Fatalf("%v: %s", syntax, x.Bytes())
		}
		if objects, err := prim.ReadXML(x.Bytes()); err == nil {
			if _, err := prim.Unmarshal(objects[0].Marshal()); err != nil {
				t.Error(err)
			}
		}
	})
}
