package social_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/lludp/memnet"
	"github.com/skerry-grid/skerry/lludp/msg"
)

func TestAMessageSaysOnlyWhatItsSenderMayChoose(t *testing.T) {
	g := e2e.Start(t)
	ann, bob := twoPeople(g)
	bob.write(ann.ID, typing, "typing")
	ann.reads(typing, "")
	bob.Send(&msg.ImprovedInstantMessage{MessageBlock: block{
		ToAgentID: ann.ID, Message: "héllo", FromAgentName: "Second Life", FromGroup: true, ID: uuid.New(), RegionID: uuid.New(), Offline: 1,
	}})
	from, m := ann.reads(text, "héllo")
	verify.Equal(t, "the sender", fmt.Sprint(from, m.FromAgentName, m.FromGroup, m.RegionID, m.Offline), fmt.Sprint(bob.ID, "Bob Birch", false, uuid.Nil, 0))
	ann.write(bob.ID, text, "back")
	_, answer := bob.reads(text, "back")
	verify.Equal(t, "the window", answer.ID, m.ID)

	bob.write(uuid.New(), text, "anyone?")
	bob.Alerted("not known")
	bob.write(ann.ID, text, strings.Repeat("x", 3001))
	bob.Alerted("longer than 3,000")
	bob.write(ann.ID, fromObject, "posing as an object")
	bob.settle()
	verify.Equal(t, "what else came", ann.unread(), "")
}

func TestOfflineMessagesComeOnceAndInOrder(t *testing.T) {
	g := e2e.Start(t)
	ann, bob := twoPeople(g)
	bob.leave()
	ann.write(bob.ID, typing, "typing")
	for _, words := range []string{"one", "two", "three"} {
		ann.write(bob.ID, text, words)
		ann.reads(text, "will be stored")
	}
	g.Restart()
	bob = bob.again(g.Options(g.Admin))
	_, first := bob.reads(text, "")
	verify.Equal(t, "the first", fmt.Sprint(first.Message, first.Offline, first.Timestamp > 0), "one1 true")
	bob.Send(&msg.RetrieveInstantMessages{})
	verify.Equal(t, "the rest", bob.unread(), "two|three")
	bob.leave()
	verify.Equal(t, "at the next login", bob.again(g.Options(g.Admin)).unread(), "")
}

func TestWhatIsSentToADeadViewerComesOnceAtTheNextLogin(t *testing.T) {
	for _, pause := range []time.Duration{0, 10 * time.Second, 2 * time.Minute} {
		e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
			ann, bob := twoPeople(g)
			ann.write(bob.ID, text, "while alive")
			bob.reads(text, "while alive")
			time.Sleep(time.Second)
			bob.Close()
			ann.write(bob.ID, text, "just too late")
			ann.gives(bob.ID, "parcel")
			ann.settle()
			time.Sleep(pause)
			bob = bob.again(g.Options(g.Admin))
			bob.reads(text, "just too late")
			bob.receives("parcel")
			time.Sleep(2 * time.Minute)
			verify.Equal(t, "repeats", bob.unread(), "")
			bob.leave()
			verify.Equal(t, "at the login after", bob.again(g.Options(g.Admin)).unread(), "")
		})
	}
}

func TestWhatIsSentDuringTeleportsComesOnce(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		ann, bob := twoPeople(g)
		handles := [2]uint64{uint64(g.Home.Handle()), bob.Region().Handle}
		g.Network.SetConditions(memnet.Conditions{Delay: 40 * time.Millisecond})
		const rounds = 12
		for i := range rounds {
			arrived := make(chan error)
			note := ann.makes("gift "+strconv.Itoa(i), uuid.Nil)
			go func() { arrived <- bob.Teleport(bob.Ctx(), handles[i%2], mgl32.Vec3{100, 100, 30}) }()
			time.Sleep(time.Duration(i) * 40 * time.Millisecond)
			ann.write(bob.ID, text, "text "+strconv.Itoa(i))
			ann.givesThe(bob.ID, 7, note, "")
			bob.Must(<-arrived)
			time.Sleep(3 * time.Second)
		}
		time.Sleep(2 * time.Minute)
		got := bob.unread()
		bob.leave()
		got = "|" + got + "|" + bob.again(g.Options(g.Admin)).unread() + "|"
		for i := range rounds {
			for _, kind := range []string{"text", "gift"} {
				verify.Equal(t, fmt.Sprint(kind, " ", i, " in ", got), strings.Count(got, fmt.Sprint(kind, " ", i, "|")), 1)
			}
		}
	})
}

func TestFloodsAndFullBoxesAreRefused(t *testing.T) {
	e2e.Simulate(t, func(t *testing.T, g *e2e.Grid) {
		ann, bob := twoPeople(g)
		for range 110 {
			ann.write(bob.ID, text, "flood")
		}
		ann.Alerted("too fast")
		ann.settle()
		verify.Equal(t, "messages of a flood", strings.Count(bob.unread(), "flood"), 100)
		bob.leave()
		for range 101 {
			time.Sleep(time.Second)
			ann.write(bob.ID, text, "later")
		}
		ann.Alerted("is full")
		cat := person{g.Join("Cat Cedar")}
		cat.write(bob.ID, text, "still room for others")
		cat.reads(text, "will be stored")
		for range 260 {
			cat.lures(ann.ID)
		}
		cat.Alerted("offers and invitations too fast")
	})
}

func (p person) muteList() string {
	p.T.Helper()
	file := e2e.Ask[*msg.MuteListUpdate](p.User, &msg.MuteListRequest{}, nil).MuteData.Filename
	packet := e2e.Ask[*msg.SendXferPacket](p.User, &msg.RequestXfer{XferID: msg.RequestXferXferID{ID: 7, Filename: file}}, nil)
	p.Send(&msg.ConfirmXferPacket{XferID: msg.ConfirmXferPacketXferID{ID: 7, Packet: packet.XferID.Packet}})
	return string(packet.DataPacket.Data[4:])
}

func TestTheServerHonoursMutes(t *testing.T) {
	g := e2e.Start(t)
	ann, bob := twoPeople(g)
	e2e.Await(ann.User, func(m *msg.GenericMessage) bool { return m.MethodData.Method == "emptymutelist" })
	ann.mutes(bob.ID, "Bob Birch", 1)
	bob.write(ann.ID, text, "only his voice is blocked")
	ann.reads(text, "voice")

	ann.mutes(bob.ID, "Bob|Birch\n", 0)
	verify.Equal(t, "the list", ann.muteList(), "1 "+bob.ID.String()+" Bob Birch |0\n")
	for _, dialog := range []uint8{text, typing, friendship, lureRequest} {
		bob.write(ann.ID, dialog, "blocked")
	}
	bob.lures(ann.ID)
	bob.gives(ann.ID, "spam")
	bob.Alerted("cannot be given")
	verify.Equal(t, "what came", ann.unread(), "")
	stores(t, g, 0, "friend_offers")

	ann.Send(&msg.RemoveMuteListEntry{MuteData: msg.RemoveMuteListEntryMuteData{MuteID: bob.ID}})
	ann.mutes(uuid.Nil, "Bob Birch", 0)
	bob.write(ann.ID, text, "blocked by name")
	bob.settle()
	ann.Send(&msg.RemoveMuteListEntry{MuteData: msg.RemoveMuteListEntryMuteData{MuteName: "Bob Birch"}})
	verify.Equal(t, "what came", ann.unread(), "")
	bob.write(ann.ID, text, "forgiven")
	ann.reads(text, "forgiven")
}

func (p person) chats(id uuid.UUID, dialog uint8, words string) {
	p.Send(&msg.ImprovedInstantMessage{MessageBlock: block{ID: id, Dialog: dialog, Message: words}})
}

func (p person) requestChat(method string, id uuid.UUID, people ...uuid.UUID) (llsd.Map, error) {
	var params llsd.Array
	for _, id := range people {
		params = append(params, llsd.UUID(id))
	}
	return p.Post(p.Ctx(), "ChatSessionRequest", llsd.Map{"method": llsd.String(method), "session-id": llsd.UUID(id), "params": params})
}

func (p person) event(name string) llsd.Map {
	p.T.Helper()
	body, err := p.AwaitEvent(p.Ctx(), name, nil)
	p.Must(err)
	return body
}

// isInvited accepts an invitation, and returns its line and how many are in the chat.
func (p person) isInvited() string {
	p.T.Helper()
	line := p.event("ChatterBoxInvitation").Map("instantmessage").Map("message_params")
	reply, err := p.requestChat("accept invitation", line.UUID("id"))
	p.Must(err)
	return fmt.Sprint(line.Text("from_name"), ": ", line.Text("message"), " ", len(reply.Map("agent_info")))
}

func TestAConference(t *testing.T) {
	g := e2e.Start(t)
	ann, bob := twoPeople(g)
	cat, dan := person{g.Join("Cat Cedar")}, person{g.Join("Dan Dale")}
	dan.mutes(bob.ID, "Bob Birch", 0)
	asked := uuid.New()
	_, err := bob.requestChat("start conference", asked, ann.ID, cat.ID, dan.ID, uuid.New())
	bob.Must(err)
	started := bob.event("ChatterBoxSessionStartReply")
	id := started.UUID("session_id")
	verify.Equal(t, "the reply", started.Bool("success") && started.UUID("temp_session_id") == asked && id != asked, true)

	bob.chats(id, chatLine, "hello all")
	bob.reads(chatLine, "hello all")
	verify.Equal(t, "Ann's invitation", ann.isInvited(), "Bob Birch: hello all 3")
	verify.Equal(t, "Cat's invitation", cat.isInvited(), "Bob Birch: hello all 3")
	cat.chats(id, chatLine, "hi")
	ann.reads(chatLine, "hi")
	dan.chats(id, chatLine, "gatecrashing")
	dan.Alerted("not in that chat")
	_, err = dan.requestChat("invite", id, dan.ID)
	verify.Equal(t, "a stranger's invitation is refused", err != nil, true)

	ann.chats(id, chatLeave, "")
	verify.Equal(t, "who left", bob.event("ChatterBoxSessionAgentListUpdates").Map("agent_updates").Map(ann.ID.String()).Text("transition"), "LEAVE")
	cat.chats(id, chatLine, "she has gone")
	bob.reads(chatLine, "she has gone")
	verify.Equal(t, "what Ann got", ann.unread(), "")
	_, err = cat.requestChat("invite", id, ann.ID)
	cat.Must(err)
	cat.chats(id, chatLine, "come back")
	verify.Equal(t, "her second invitation", ann.isInvited(), "Cat Cedar: come back 3")
}

func TestTeleportOffersAndRequests(t *testing.T) {
	g := e2e.Start(t)
	ann, bob := twoPeople(g)
	cat := person{g.Join("Cat Cedar")}
	ann.write(bob.ID, lureRequest, "May I come?")
	bob.reads(lureRequest, "May I come?")
	bob.lures(ann.ID)
	_, offer := ann.reads(lure, "Join me")
	verify.Equal(t, "the rating ends the bucket", strings.HasSuffix(string(offer.BinaryBucket), "|0|PG\x00"), true)
	refused := func(p person) {
		err := p.follow(offer.ID)
		verify.Equal(t, fmt.Sprint("refusal: ", err), err != nil && strings.Contains(err.Error(), "no longer open"), true)
	}
	refused(cat)
	ann.chats(offer.ID, lureDeclined, "")
	ann.settle()
	refused(ann)
	bob.lures(ann.ID)
	ann.joins(bob)
	cat.leave()
	bob.lures(cat.ID)
	bob.Alerted("not online")
}
