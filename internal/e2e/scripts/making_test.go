package scripts_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

func TestAScriptRezzesAnObjectAndSpeaksToIt(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t)
	u := admin(g)
	child := u.run(`default {
		state_entry() { llSay(0, "packed"); }
		on_rez(integer channel) { llListen(channel, "", osGetRezzingObject(), ""); }
		listen(integer c, string n, key id, string text) {
			llSay(0, text + " " + (string)llGetStartParameter() + " " + (string)llRound(llVecDist(llGetPos(), llList2Vector(llGetObjectDetails(id, [OBJECT_POS]), 0))));
			llDie();
		}
	}`)
	u.Hears("packed")
	u.run(`default {
		state_entry() { llRezAtRoot("Object", llGetPos() + <0, 0, 30>, ZERO_VECTOR, ZERO_ROTATION, 1); llRezAtRoot("Object", llGetPos() + <0, 0, 3>, ZERO_VECTOR, ZERO_ROTATION, -42); }
		object_rez(key id) { llRegionSayTo(id, -42, "hello"); }
	}`, u.take(child))
	u.hearsOf("llRezAtRoot reaches at most 10 m")
	u.Loses(u.Hears("hello -42 3").ChatData.SourceID)
}

func TestAnObjectThatCopiesItselfIsStopped(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u := admin(g)
		const goo = `default {
			changed(integer what) { if (what & CHANGED_INVENTORY) { llSetTimerEvent(0.1); } }
			timer() { llRezObject("Object", llGetPos() + <0, 0, 1>, ZERO_VECTOR, ZERO_ROTATION, 0); }
			object_rez(key id) { llGiveInventory(id, "Object"); }
		}`
		seed := u.take(u.run(goo))
		first := u.run(goo)
		time.Sleep(time.Second)
		u.drop(first, seed)
		u.hearsOf("The object seems to copy itself")
		time.Sleep(10 * time.Second)
		grown := len(u.Region().Prims())
		time.Sleep(10 * time.Second)
		if now := len(u.Region().Prims()); now > grown || now > 600 {
			t.Errorf("there were %d copies, and ten seconds later %d", grown, now)
		}
		u.run(`default { state_entry() { llRezObject("Object", llGetPos(), ZERO_VECTOR, ZERO_ROTATION, 0); } object_rez(key id) { llOwnerSay("still rezzes"); } }`, seed)
		u.Hears("still rezzes")
	})
}

func TestAScriptAttachesItselfForNow(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t)
	owner, guest := admin(g), scripter{g.Join("Gail Guest")}
	cup := owner.run(`default {
		touch_start(integer n) { llRequestPermissions(llDetectedKey(0), PERMISSION_ATTACH); }
		run_time_permissions(integer p) { if (llGetAttached()) llDetachFromAvatar(); else llAttachToAvatarTemp(ATTACH_LHAND); }
		attach(key id) { llOwnerSay("on point " + (string)(llGetAttached() * (id != NULL_KEY))); }
	}`)
	guest.touch(cup)
	guest.answer(-1)
	guest.Hears("on point 5")
	guest.Sees(cup.FullID, func(o viewer.Object) bool { return o.ParentID != 0 && o.Value("AttachItemID") == cup.FullID.String() })
	guest.touch(cup)
	guest.Hears("on point 0")
	owner.Loses(cup.FullID)
}

func TestAScriptTeleportsMessagesAndKnowsPeople(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t)
	g.AddRegion("Far", 10, 0, 256)
	owner, guest := admin(g), scripter{g.Join("Gail Guest")}
	away := g.AddUser("Abe Away")
	pad := owner.run(`key who; default {
		state_entry() { llSetParcelMusicURL("http://radio.example/"); llRequestUserKey("abe.away"); llRequestSimulatorData("far", DATA_SIM_POS); }
		dataserver(key query, string data) { llOwnerSay(data + " " + osKey2Name(data) + " " + llGetParcelMusicURL()); }
		touch_start(integer n) { osTeleportAgent(who = llDetectedKey(0), "Far", <100, 100, 40>, <1, 0, 0>); llSetTimerEvent(0.1); }
		timer() { if (llGetAgentSize(who) == ZERO_VECTOR) { llSetTimerEvent(0); llInstantMessage(who, "Arrived?"); } }
	}`)
	owner.Hears(away.ID.String() + " Abe Away http://radio.example/")
	owner.hearsOf(fmt.Sprintf("<%d.000000, %d.000000, ", (g.Home.X+10)*256, g.Home.Y*256))
	guest.touch(pad)
	message := e2e.Await(guest.User, func(m *msg.ImprovedInstantMessage) bool { return m.MessageBlock.Message == "Arrived?" })
	verify.Equal(t, "the sender", message.MessageBlock.ID, pad.FullID)
	guest.Eventually("she is in Far", func() bool { return guest.Region().Name() == "Far" })
}

func TestAnAttachmentSendsItsWearerToAnotherGridOnlyIfPermitted(t *testing.T) {
	t.Parallel()
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		const offer, mayTeleport = 4, 0x1000
		g.AddRegion("Far", 10, 0, 256)
		away, maker, wearer := g.Another(), admin(g), scripter{g.Join("Gail Guest")}
		gift := maker.take(maker.run(`default {
			attach(key wearer) { llListen(1, "", wearer, ""); llOwnerSay("worn"); }
			listen(integer c, string n, key k, string to) {
				if (to == "ask") llRequestPermissions(k, PERMISSION_TELEPORT);
				else osTeleportOwner(to, <100, 100, 40>, <1, 0, 0>);
			}
			run_time_permissions(integer given) { llOwnerSay("permitted"); }
		}`))
		maker.Send(&msg.ImprovedInstantMessage{MessageBlock: msg.ImprovedInstantMessageMessageBlock{
			ToAgentID: wearer.ID, Dialog: offer, ID: uuid.New(), BinaryBucket: append([]byte{byte(asset.Object)}, gift.id[:]...),
		}})
		offered := e2e.Await(wearer.User, func(m *msg.ImprovedInstantMessage) bool { return m.MessageBlock.Dialog == offer })
		wearer.Wear(uuid.UUID(offered.MessageBlock.BinaryBucket[1:]), chest)
		wearer.Hears("worn")
		command := func(text string) {
			wearer.Send(&msg.ChatFromViewer{ChatData: msg.ChatFromViewerChatData{Message: text, Type: 1, Channel: 1}})
			time.Sleep(10 * time.Second)
		}
		command("Far")
		verify.Equal(t, "her region", wearer.Region().Name(), "Far")
		command(e2e.AddressOf(away))
		e2e.Await(wearer.User, func(m *msg.TeleportFailed) bool { return strings.Contains(m.Info.Reason, "without having asked") })
		command("ask")
		wearer.answer(mayTeleport)
		wearer.Hears("permitted")
		command(e2e.AddressOf(away))
		verify.Equal(t, "she is on the other grid", away.Host.Session(wearer.ID) != nil, true)
	})
}

func TestAnNPCIsDressedFromANotecardWalksSpeaksAndSits(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		u := admin(g)
		bakes, err := u.Dress(u.Ctx())
		u.Must(err)
		u.Sees(u.ID, func(o viewer.Object) bool { return o.Bakes() == [3]uuid.UUID(bakes) })
		u.Wear(u.take(u.Build(u.beside())).id, chest)
		seat := u.run(`key npc; vector goal; default {
			state_entry() {
				llSitTarget(<0, 0, 0.5>, ZERO_ROTATION);
				osOwnerSaveAppearance("Looks");
				npc = osNpcCreate("Nell", "Npc", llGetPos() + <0, 10, 1>, "Looks");
				osNpcMoveToTarget(npc, goal = llGetPos() + <6, 0, 0>, OS_NPC_NO_FLY);
				llSetTimerEvent(1);
			}
			timer() { if (llVecDist(osNpcGetPos(npc), goal) < 1.5) { llSetTimerEvent(0); osNpcSit(npc, llGetKey(), OS_NPC_SIT_NOW); } }
			changed(integer what) { if (llAvatarOnSitTarget() == npc) osNpcSay(npc, "Seated, and an NPC: " + (string)osIsNpc(npc)); }
			touch_start(integer n) { osNpcRemove(npc); }
		}`)
		id := u.Hears("Seated, and an NPC: 1").ChatData.SourceID
		npc := u.Sees(id, func(o viewer.Object) bool { return o.ParentID == seat.ID && o.Appearance != nil })
		verify.Equal(t, "its name", npc.Value("FirstName"), "Nell")
		_, err = u.Asset(u.Ctx(), "texture", npc.Bakes()[0])
		u.Must(err)
		u.Eventually("it wears a copy", func() bool {
			return slices.ContainsFunc(u.Region().Prims(), func(o viewer.Object) bool { return o.ParentID == npc.ID })
		})
		u.touch(seat)
		u.Loses(id)
	})
}
