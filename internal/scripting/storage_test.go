package scripting

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/drawing"
	"github.com/skerry-grid/skerry/internal/grid"
	"github.com/skerry-grid/skerry/internal/store/storetest"
	"github.com/skerry-grid/skerry/internal/upload"
	"github.com/skerry-grid/skerry/region/script/world"
)

func storedGrid(t *testing.T) Grid {
	db := storetest.Open(t)
	return Grid{Grid: &grid.Grid{DB: db, Assets: asset.NewStore(db)}, Easel: drawing.NewEasel(nil), Made: &upload.Allowance{}}
}

func TestAPrimsMailIsBoundedAndLapses(t *testing.T) {
	g, owner, box, now := storedGrid(t), uuid.New(), uuid.New(), time.Now()
	send := func(subject string, at time.Time) error {
		return g.SendMail(t.Context(), owner, world.Mail{To: box, From: "a@b", Subject: subject, Body: "\x00ä", Sent: at})
	}
	err := send("stale", now.Add(-mailLife-time.Minute))
	for i := range maxMailForPrim {
		err = errors.Join(err, send(strings.Repeat("x", i), now.Add(time.Duration(i)*time.Millisecond)))
	}
	if extra := send("extra", now); err != nil || !errors.Is(extra, errMailWaits) {
		t.Fatal(err, extra)
	}
	if m, fitting, err := g.TakeMail(t.Context(), world.Mail{To: box, From: "A@B"}); err != nil || fitting != maxMailForPrim || m.Subject != "" || m.Body != "\x00ä" {
		t.Errorf("took %+v of %d: %v", m, fitting, err)
	}
}

func TestARevocationCoversOnlyWhatWasGivenBeforeIt(t *testing.T) {
	g, trust := storedGrid(t), world.Trust{Granter: uuid.New(), Owner: uuid.New(), Source: uuid.New()}
	const late = 1 << 50
	if err := errors.Join(g.Revoke(t.Context(), trust, 4, late), g.Revoke(t.Context(), trust, 4, 10), g.Revoke(t.Context(), trust, 16, 20)); err != nil {
		t.Fatal(err)
	}
	for since, want := range map[int64]int32{0: 20, 20: 20, 21: 4, late + 1: 0} {
		if got, err := g.RevokedSince(t.Context(), trust, since); got != want || err != nil {
			t.Errorf("since %d: got %d, want %d: %v", since, got, want, err)
		}
	}
}
