package archive

import (
	"encoding/json"
	"encoding/xml"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/region/land"
	"github.com/skerry-grid/skerry/region/prim"
)

// FuzzLand holds that any parcel or settings that can be read give land that can be stored. It
// reaches further than FuzzLoad, which spends its time in the database.
func FuzzLand(f *testing.F) {
	owner := agent.Identity{ID: uuid.New()}
	fresh := land.New(atlas.Region{Name: "Home", Size: 256, Owner: owner.ID})
	estate := fresh.Estate
	estate.Telehub = land.Telehub{Object: uuid.New(), Spawns: []mgl32.Vec3{{1, 2, 3}}}
	settings, _ := xml.Marshal(SettingsOf(estate))
	f.Add(settings)
	f.Add([]byte(`<LandData><Name>a</Name><Bitmap>//8=</Bitmap><Flags>4</Flags><SalePrice>5</SalePrice><LandingType>1</LandingType>
		<UserLocation>1,5, 2, 3</UserLocation><UserLookAt>1,0,0</UserLookAt><MusicURL>x:y</MusicURL><MediaURL>http://a.example</MediaURL>
		<OtherCleanTime>5</OtherCleanTime><Environment>{'day_length':i5}</Environment>
		<ParcelAccessList><ParcelAccessEntry><Time>1</Time><AccessList>3</AccessList></ParcelAccessEntry></ParcelAccessList></LandData>`))
	f.Fuzz(func(t *testing.T, document []byte) {
		document = verify.Awkward(document)
		laid, err := fresh.Edit(owner, time.Unix(0, 0), func(d land.Draft) (err error) {
			var p Parcel
			if s := SettingsOf(d.Estate); prim.NewDecoder(document).Decode(s) == nil {
				err = s.Apply(d, func(uuid.UUID) bool { return false }, &Report{})
			} else if prim.NewDecoder(document).Decode(&p) == nil {
				_, err = LayParcels(d, []Parcel{p}, Frame{Width: 256, Depth: 256}, &Report{})
			}
			return err
		})
		if err != nil {
			t.Fatal("one value spoils the whole load:", err)
		}
		_, err = json.Marshal(laid.Estate)
		for p := range laid.Parcels() {
			if err == nil {
				_, err = json.Marshal(p)
			}
		}
		if err != nil {
			t.Error(err)
		}
	})
}
