package social_test

import (
	"strings"
	"sync"
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/verify"
)

func TestWhatLosesItsAnswerComesOnce(t *testing.T) {
	t.Parallel()
	var line lossy
	w := worldOf(e2e.Start(t), e2e.Start(t, line.before(t)))
	ann, bob := w.ann, w.bob
	w.part()
	sendLosing := func(words string, send func()) {
		line.loses(t, words, send)()
		stores(t, w.first, 0, "letters")
	}
	sendLosing("friendship_offered", func() { ann.write(bob.ID, friendship, "Be my friend") })
	bob.accepts(ann.ID)
	ann.reads(accepted, "")
	sendLosing("hello", func() { ann.write(bob.ID, text, "hello") })
	ann.write(bob.ID, text, "hello")
	sendLosing("ADDITEM", func() { ann.gives(bob.ID, "recipe") })
	bob.receives("recipe")
	verify.Equal(t, "what came", bob.unread(), "hello|hello")

	bob.leave()
	sendLosing("stored", func() { ann.write(bob.ID, text, "stored") })
	verify.Equal(t, "what was stored", bob.again(w.second.Options(w.second.Admin)).unread(), "stored")
}

func TestATravellerWhoMovesOnGetsNoUnansweredMessageAgain(t *testing.T) {
	t.Parallel()
	var line lossy
	w := worldOf(e2e.Start(t), e2e.Start(t, line.before(t)))
	ann, cat := w.ann, person{w.first.Join("Cat Cedar")}
	mend := line.loses(t, "come home", func() { cat.write(ann.ID, text, "come home") })
	ann.reads(text, "come home")
	ann.GoHome()
	mend()
	stores(t, w.first, 0, "letters")
	verify.Equal(t, "repeats", ann.unread(), "")
}

func TestRepeatsThatOverlapComeOnce(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t)
	s, cat := neighbourOf(t, g), person{g.Join("Cat Cedar")}
	m := wire.Message{From: uuid.New(), To: uuid.New(), Text: "knock", Serial: uuid.New()}
	verify.Equal(t, "to nobody", s.sends(m), "FALSE")
	m.To = cat.ID
	var tries sync.WaitGroup
	for range 8 {
		tries.Go(func() { s.sends(m) })
	}
	tries.Wait()
	verify.Equal(t, "the last repeat", s.sends(m), "TRUE")
	verify.Equal(t, "what came", strings.Count(cat.unread(), "knock"), 1)
}

func TestOpenSimulatorsUserIsWarnedOfARepeat(t *testing.T) {
	t.Parallel()
	g, there := e2e.Start(t), newMock(t)
	ann, olga := person{g.Login(g.Admin)}, there.person(t, g)
	there.mute.Store(1)
	ann.write(olga, text, "one")
	ann.write(olga, text, "two")
	there.hears(t, "two")
	verify.Equal(t, "what came", there.log(), "one|(may be a repeat) one|two")
}
