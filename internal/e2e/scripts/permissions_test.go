package scripts_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

func TestAnOlderStateDoesNotBringBackWhatWasRevoked(t *testing.T) {
	const animate, teleport = 0x10, 0x1000
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u := admin(g)
		cube := u.run(`default {
			state_entry() { llListen(5, "", "", ""); }
			touch_start(integer n) { llRequestPermissions(llGetOwner(), PERMISSION_TRIGGER_ANIMATION | PERMISSION_TELEPORT); }
			run_time_permissions(integer given) { llOwnerSay("given"); }
			listen(integer c, string n, key k, string text) { if (text == (string)llGetKey()) llOwnerSay(text + (string)llGetPermissions()); }
		}`)
		holds := func(what string, o viewer.Object, want int) {
			t.Helper()
			verify.Equal(t, what, u.asks(o.FullID.String(), o.FullID.String()), strconv.Itoa(want))
		}
		grant := func(o viewer.Object) {
			u.touch(o)
			u.answer(animate | teleport)
			u.Hears("given")
		}
		grant(cube)
		old := u.take(cube)
		cube = u.Rez(old.id, u.beside())
		holds("a copy", cube, animate|teleport)
		u.Send(&msg.RevokePermissions{Data: msg.RevokePermissionsData{ObjectID: cube.FullID, ObjectPermissions: animate}})
		holds("once revoked", cube, teleport)

		g.Restart()
		u = admin(g)
		cube = u.Rez(old.id, u.beside())
		holds("a copy from before", cube, teleport)
		time.Sleep(time.Second) // the fake clock may not have moved, and a revocation wins a tie
		grant(cube)
		holds("a copy that was given it again", u.Rez(u.take(cube).id, u.beside()), animate|teleport)
	})
}

func TestStoppingAnimationsRevokesFromAllInTheRegionButWhatIsWorn(t *testing.T) {
	const animate, override = 0x10, 0x8000
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u := admin(g)
		asker := func(name, event string) viewer.Object {
			return u.run(`default {
				state_entry() { llListen(5, "", "", "` + name + `"); }
				` + event + ` { llRequestPermissions(llGetOwner(), PERMISSION_TRIGGER_ANIMATION | PERMISSION_OVERRIDE_ANIMATIONS); }
				run_time_permissions(integer given) { llOwnerSay("given"); }
				listen(integer c, string n, key k, string text) { llOwnerSay(text + (string)llGetPermissions()); }
			}`)
		}
		u.Wear(u.take(asker("worn", "attach(key wearer)")).id, chest)
		u.Hears("given")
		u.touch(asker("rezzed", "touch_start(integer n)"))
		u.answer(animate | override)
		u.Hears("given")
		u.Send(&msg.RevokePermissions{Data: msg.RevokePermissionsData{ObjectID: u.Region().Handshake().RegionInfo2.RegionID, ObjectPermissions: animate | override}})
		verify.Equal(t, "what is rezzed holds", u.asks("rezzed", "rezzed"), "0")
		verify.Equal(t, "what is worn holds", u.asks("worn", "worn"), strconv.Itoa(animate|override))
	})
}
