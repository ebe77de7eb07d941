package scripts_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
)

func TestMailWaitsForAnObjectInAnotherRegionThroughARestart(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		g.AddRegion("Far", 10, 0, 256)
		u := admin(g)
		box := u.run(`default {
			state_entry() { llListen(5, "", "", ""); }
			listen(integer c, string n, key k, string subject) { llGetNextEmail("", llStringTrim(subject, STRING_TRIM)); }
			email(string time, string from, string subject, string body, integer left) { llOwnerSay(llDumpList2String(["mail", from, subject, body, left], "|")); }
		}`)
		u.GoTo("Far")
		sender := u.run(entry(`llSetRegionPos(<10, 20, 300>); integer i;
			for (; i < 3; ++i) llEmail("` + box.FullID.String() + `@LSL.secondlife.com", llList2String(["one", "two", ""], i), "héllo");
			llOwnerSay("sent");`))
		time.Sleep(time.Minute)
		u.Hears("sent")
		g.Restart()

		u = admin(g, e2e.At("Home&128&128&30"))
		corner := fmt.Sprintf("(%d, %d)", (g.Home.X+10)*256, g.Home.Y*256)
		mail := func(subject string, left int) string {
			return fmt.Sprintf("%s@lsl.secondlife.com|%s|Object-Name: Object\nRegion: Far %s\nLocal-Position: (10, 20, 300)\n\nhéllo|%d", sender.FullID, subject, corner, left)
		}
		verify.Equal(t, "the mail that was asked for", u.asks("two", "mail|"), mail("two", 0))
		verify.Equal(t, "the oldest", u.asks(" ", "mail|"), mail("one", 1))
		verify.Equal(t, "the last", u.asks(" ", "mail|"), mail("", 0))
	})
}
