package building

import (
	"strings"
	"testing"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/viewer"
)

func TestMediaIsSetBrowsedAndKeptInAnItem(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		const home, next, everyone, owner = "https://example.org/", "https://docs.example.org/a?b=1&c=<2>", 7, 1
		ann, bob := g.Login(g.Admin), g.Join("Bob Birch")
		cube := ann.Build(site)
		page := func(address string, interact llsd.Integer) llsd.Map {
			return llsd.Map{
				"current_url": llsd.String(address), "perms_interact": interact,
				"whitelist_enable": llsd.Boolean(true), "whitelist": llsd.Array{llsd.String("*.example.org")},
			}
		}
		update := func(u *e2e.User, faces ...llsd.Value) error {
			_, err := u.Post(u.Ctx(), "ObjectMedia", llsd.Map{"verb": llsd.String("UPDATE"), "object_id": llsd.UUID(cube.FullID), "object_media_data": llsd.Array(faces)})
			return err
		}
		browse := func(face llsd.Integer, address string) (refusal int32) {
			reply, err := bob.Post(bob.Ctx(), "ObjectMediaNavigate", llsd.Map{"object_id": llsd.UUID(cube.FullID), "texture_index": face, "current_url": llsd.String(address)})
			bob.Must(err)
			return reply.Map("error").Int("code")
		}
		if update(bob, page(home, everyone)) == nil || update(ann, page(strings.Repeat("x", 1025), everyone)) == nil {
			t.Error("someone else's media, or too long an address, was taken")
		}
		ann.Must(update(ann, nil, page(home, everyone), page(home, owner)))
		bob.Sees(cube.FullID, func(o viewer.Object) bool { return o.MediaURL == "x-mv:0000000001/"+ann.ID.String() })
		for face, address := range map[llsd.Integer]string{0: next, 1: "https://example.net/.example.org", 2: next, 99: next, -1: next} {
			if code := browse(face, address); code != 8002 {
				t.Errorf("browsing to %s on face %d gives the code %d", address, face, code)
			}
		}
		if code := browse(1, next); code != 0 {
			t.Errorf("browsing gives the code %d", code)
		}

		cube = ann.Rez(ann.Derez(e2e.Take, cube).ItemID, site)
		reply, err := bob.Post(bob.Ctx(), "ObjectMedia", llsd.Map{"verb": llsd.String("GET"), "object_id": llsd.UUID(cube.FullID)})
		bob.Must(err)
		faces, version := reply.Array("object_media_data"), reply.Text("object_media_version")
		if faces[0] != nil || llsd.AsMap(faces[1]).Text("current_url") != next || llsd.AsMap(faces[2]).Text("current_url") != home ||
			version != "x-mv:0000000002/"+bob.ID.String() || version != cube.MediaURL || reply.UUID("object_id") != cube.FullID {
			t.Errorf("the media is %v", reply)
		}
	})
}
