package limits

import (
	"fmt"
	"net/netip"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/group"
	"github.com/skerry-grid/skerry/internal/profile"
	"github.com/skerry-grid/skerry/internal/scripting"
	"github.com/skerry-grid/skerry/internal/sharedmap"
	"github.com/skerry-grid/skerry/internal/store/storetest"
	"github.com/skerry-grid/skerry/region/script/world"
)

func someone() agent.Identity { return agent.Identity{ID: uuid.New(), First: "Some", Last: "One"} }

func TestGroups(t *testing.T) {
	t.Parallel()
	g, ctx, founder, joiner := e2e.Start(t), t.Context(), someone(), someone()
	groups := g.Server.Grid.Groups
	id, err := groups.Create(ctx, founder, "Crowd", group.Settings{Open: true})
	must(t, err)
	fill(t, g, 19_998, `INSERT INTO group_members (member_id, group_id, roles, title_role, notices, in_profile, active, token)
		VALUES ($1, $2, 0, $1, false, false, false, '')`, id)
	fill(t, g, 499, `INSERT INTO group_bans (person_id, group_id, banned_at) VALUES ($1, $2, 0)`, id)
	hold(t,
		edge{"a name", 35, "4 to 35", func(n int) error { return only(groups.Create(ctx, founder, letters(n), group.Settings{})) }},
		edge{"a charter", 2000, "at most 2000", func(n int) error {
			return groups.Update(ctx, id, founder.ID, group.Settings{Open: true, Charter: letters(n)})
		}},
		edge{"a notice", 1023, "at most 1023", func(n int) error { return only(groups.Post(ctx, id, founder, "", letters(n), uuid.Nil)) }},
		edge{"its subject", 63, "subject 63", func(n int) error { return only(groups.Post(ctx, id, founder, letters(n), "", uuid.Nil)) }},
		edge{"members", 20_000, "is full", counted(19_999, func(int) error { return groups.Join(ctx, id, someone()) })},
		edge{"bans", 500, "at most 500", counted(499, func(int) error { return only(groups.Ban(ctx, id, founder.ID, uuid.New())) })},
		edge{"roles", 10, "at most 10", counted(3, func(int) error {
			return groups.EditRole(ctx, id, founder.ID, group.CreateRole, group.Role{ID: uuid.New()})
		})},
		edge{"one person's groups", 100, "at most 100", counted(0, func(i int) error {
			return only(groups.Create(ctx, joiner, fmt.Sprint("Club ", i), group.Settings{}))
		})},
	)
	must(t, counted(0, func(int) error { return only(groups.Post(ctx, id, founder, "", "", uuid.Nil)) })(201))
	if kept, err := groups.Notices(ctx, id); len(kept) != 200 {
		t.Errorf("%d notices are kept, %v", len(kept), err)
	}
}

func TestMailAndTheSharedMap(t *testing.T) {
	t.Parallel()
	g, mailbox, owner := e2e.Start(t), uuid.New(), uuid.New()
	send := func(owner, to uuid.UUID) error {
		return scripting.Grid{Grid: g.Server.Grid}.SendMail(t.Context(), owner, world.Mail{To: to, Sent: time.Now()})
	}
	fill(t, g, 1999, `INSERT INTO script_mail (id, prim_id, owner_id, sender, subject, body, sent_at) VALUES ($1, $1, $2, '', '', '', 9000000000000000)`, owner)
	// This store is not the running grid's, which would call on the regions that it names.
	standIns := sharedmap.Store{DB: storetest.Open(t)}
	hold(t,
		edge{"mail for a prim", 100, "Too much mail", counted(0, func(int) error { return send(uuid.New(), mailbox) })},
		edge{"mail from an owner", 2000, "Too much mail", counted(1999, func(int) error { return send(owner, uuid.New()) })},
		edge{"regions on the shared map", 256, "at most 256", counted(0, func(i int) error {
			return standIns.StandIn(t.Context(), sharedmap.Claim{Name: fmt.Sprint(i), Size: 256})
		})},
	)
}

func TestApplicantsWhoWait(t *testing.T) {
	t.Parallel()
	g := e2e.Start(t)
	must(t, g.Server.Grid.Accounts.SetSignUpMode(t.Context(), account.ByApproval))
	fill(t, g, 499, `INSERT INTO applicants (id, first_name, last_name, name_key, password, note, network, created_at) VALUES ($1, '', '', $1, '', '', $2, 0)`, uuid.Nil)
	hold(t, edge{"applicants", 500, "Too many applications", counted(499, func(i int) error {
		application := account.Application{First: fmt.Sprint("Ann", i), Last: "Ash", Password: "secret-password"}
		return g.Server.Grid.Accounts.Apply(t.Context(), application, "", netip.AddrFrom4([4]byte{192, 0, 2, byte(i)}))
	})})
}

func TestNamesAndProfiles(t *testing.T) {
	t.Parallel()
	g, ctx := e2e.Start(t), t.Context()
	profiles, who := g.Server.Grid.Profiles, agent.Identity{ID: g.Admin.ID}
	applicant := func(first string) account.Application {
		return account.Application{First: first, Last: "Ash", Password: "secret-password"}
	}
	fill(t, g, 9999, `INSERT INTO profile_notes (subject_id, writer_id, note) VALUES ($1, $2, 'x')`, who.ID)
	must(t, g.Server.Grid.Accounts.SetSignUpMode(ctx, account.ByApproval))
	hold(t,
		edge{"a user's name", 64, "up to 64 bytes", func(n int) error { return applicant(xs(n)).Check() }},
		edge{"a region's name", 63, "63", func(n int) error {
			return only(g.Server.Grid.Atlas.Add(ctx, atlas.Region{Name: xs(n), Size: 256, Owner: who.ID}))
		}},
		edge{"applicants from one network", 3, "Too many applications", counted(0, func(i int) error {
			return g.Server.Grid.Accounts.Apply(ctx, applicant(fmt.Sprint("Ann", i)), "", netip.MustParseAddr("192.0.2.1"))
		})},
		edge{"a display name", 31, "at most 31", func(n int) error { return only(profiles.SetDisplayName(ctx, who.ID, letters(n))) }},
		edge{"an about text", 4000, "4,000 bytes", func(n int) error { return profiles.Edit(ctx, who, func(p *profile.Profile) { p.About = xs(n) }) }},
		edge{"a pick's text", 4000, "4,000 bytes", func(n int) error { return profiles.SavePick(ctx, who, profile.Pick{Description: xs(n)}) }},
		edge{"picks", 20, "at most 20", counted(1, func(int) error { return profiles.SavePick(ctx, who, profile.Pick{ID: uuid.New()}) })},
		edge{"a note", 4000, "4,000 bytes", func(n int) error { return profiles.SetNote(ctx, uuid.New(), who.ID, xs(n)) }},
		edge{"notes", 10_000, "10,000 people", counted(9999, func(int) error { return profiles.SetNote(ctx, who.ID, uuid.New(), "x") })},
	)
}
