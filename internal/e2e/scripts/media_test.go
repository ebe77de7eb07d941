package scripts_test

import (
	"testing"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/lludp/msg"
)

func TestATelevisionPlaysForTheParcelOrForOneViewer(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u := admin(g)
		u.run(entry(`
			llParcelMediaCommandList([PARCEL_MEDIA_COMMAND_URL, "http://films.example/all", PARCEL_MEDIA_COMMAND_SIZE, 640, 480]);
			llParcelMediaCommandList([PARCEL_MEDIA_COMMAND_AGENT, llGetOwner(), PARCEL_MEDIA_COMMAND_URL, "http://films.example/mine", PARCEL_MEDIA_COMMAND_PLAY]);
			llOwnerSay("shows " + llList2CSV(llParcelMediaQuery([PARCEL_MEDIA_COMMAND_URL, PARCEL_MEDIA_COMMAND_SIZE])));`))
		e2e.Await(u.User, func(m *msg.ParcelMediaUpdate) bool { return m.DataBlock.MediaURL == "http://films.example/mine" })
		verify.Equal(t, "the command", e2e.Await[*msg.ParcelMediaCommandMessage](u.User, nil).CommandBlock, msg.ParcelMediaCommandMessageCommandBlock{Flags: 1 << 2, Command: 2})
		verify.Equal(t, "the parcel's media", u.hearsOf("shows "), "http://films.example/all, 640, 480")
	})
}

func TestAnItemThatIsNamedOftenIsGivenOnce(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u := admin(g)
		u.run(entry(`list names = ["Card"]; while (llGetListLength(names) < 64) names += names;
			llGiveInventoryList(llGetOwner(), "Cards", names); llOwnerSay("given");`), u.notecard("Card", "one"))
		u.Hears("given")
		var cards int
		u.Must(g.Server.Grid.DB.Read(u.Ctx(), func(q store.Querier) error {
			return q.QueryRowContext(u.Ctx(), `SELECT count(*) FROM inventory_items WHERE name = 'Card'`).Scan(&cards)
		}))
		verify.Equal(t, "the original and its gifts", cards, 2)
	})
}

func entry(body string) string { return "default { state_entry() { " + body + " } }" }
