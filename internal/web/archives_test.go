package web

import (
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/verify"
)

func TestAMachineWorksOnTwoResidentsArchivesAtATime(t *testing.T) {
	site := New(Config{})
	another := func() (done func(), err error) {
		return (&visit{Site: site, User: &account.Account{Identity: agent.Identity{ID: uuid.New()}}}).takeTurn()
	}
	done := verify.Must(another())(t)
	verify.Must(another())(t)
	if _, err := another(); err == nil {
		t.Error("a third is begun")
	}
	done()
	verify.Must(another())(t)
}
