package account

import (
	"context"
	"fmt"
	"net/netip"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/store"
)

// SignUp says how strangers may get an account.
type SignUp string

// Invitations work under ByApproval too.
const (
	Closed       SignUp = "off"
	ByInvitation SignUp = "invitation"
	ByApproval   SignUp = "approval"
)

const (
	// The most applicants who may wait, in all and from one network.
	maxApplicants, maxFromNetwork = 500, 3

	errClosed = agent.Refusal("This grid does not take sign-ups of that kind.")
	errQueue  = agent.Refusal("Too many applications are waiting. Try again when the operator has seen to them.")
)

// SignUpMode returns how strangers may get an account.
func (s *Service) SignUpMode(ctx context.Context) (SignUp, error) {
	return store.GetOne[SignUp](ctx, s.db, "SELECT COALESCE((SELECT mode FROM sign_up), $1)", string(Closed))
}

// SetSignUpMode changes it. Closing sign-up withdraws every invitation.
func (s *Service) SetSignUpMode(ctx context.Context, mode SignUp) error {
	if mode != Closed && mode != ByInvitation && mode != ByApproval {
		return fmt.Errorf("%q is not a way to sign up", mode)
	}
	return s.db.Write(ctx, func(tx store.Tx) error {
		_, err := tx.ExecContext(ctx, "INSERT INTO sign_up (id, mode) VALUES (1, $1) ON CONFLICT (id) DO UPDATE SET mode = $1", string(mode))
		if err == nil && mode == Closed {
			_, err = tx.ExecContext(ctx, "DELETE FROM passes WHERE kind = $1", InvitationPass.kind)
		}
		return err
	})
}

// Join spends an InvitationPass on an account.
func (s *Service) Join(ctx context.Context, invitation string, application Application) (Account, error) {
	if mode, err := s.SignUpMode(ctx); err != nil {
		return Account{}, err
	} else if mode == Closed {
		return Account{}, errClosed
	}
	return s.enrol(ctx, application, func(q store.Querier) error {
		_, err := holder(ctx, q, InvitationPass, invitation)
		return err
	}, func(tx store.Tx, a Account) error {
		if err := revoke(ctx, tx, invitation); err != nil {
			return err
		}
		return s.AddTx(ctx, tx, a)
	})
}

// Apply puts someone in the queue for approval.
func (s *Service) Apply(ctx context.Context, application Application, note string, from netip.Addr) error {
	if mode, err := s.SignUpMode(ctx); err != nil {
		return err
	} else if mode != ByApproval {
		return errClosed
	}
	network, key := NetworkOf(from).String(), nameKey(application.First, application.Last)
	_, err := s.enrol(ctx, application, func(q store.Querier) error {
		var all, near, namesakes int
		err := q.QueryRowContext(ctx, `SELECT count(*), count(*) FILTER (WHERE network = $1), count(*) FILTER (WHERE name_key = $2) FROM applicants`,
			network, key).Scan(&all, &near, &namesakes)
		switch {
		case namesakes > 0:
			return ErrNameTaken
		case all >= maxApplicants || near >= maxFromNetwork:
			return errQueue
		}
		return err
	}, func(tx store.Tx, a Account) error {
		_, err := tx.ExecContext(ctx, `INSERT INTO applicants (id, first_name, last_name, name_key, password, note, network, created_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`, a.ID, a.First, a.Last, key, a.password, note, network, a.Created.Unix())
		return err
	})
	return err
}

// NetworkOf returns the addresses that count as one caller. An IPv6 subscriber has a whole /64.
func NetworkOf(ip netip.Addr) netip.Prefix {
	network, _ := ip.Prefix(min(ip.BitLen(), 64))
	return network
}

// enrol checks a stranger's right before the cost of a hash, and again as it stores the result.
func (s *Service) enrol(ctx context.Context, application Application, entitled func(store.Querier) error, keep func(store.Tx, Account) error) (Account, error) {
	check := func(q store.Querier) error {
		if err := entitled(q); err != nil {
			return err
		}
		return checkFree(ctx, q, application.First, application.Last)
	}
	if err := s.db.Read(ctx, check); err != nil {
		return Account{}, err
	}
	a, err := application.Prepare(ctx)
	if err != nil {
		return Account{}, err
	}
	return a, s.db.Write(ctx, func(tx store.Tx) error {
		if err := check(tx); err != nil {
			return err
		}
		return keep(tx, a)
	})
}

// An Applicant waits for approval.
type Applicant struct {
	Account
	Note string
}

// Applicants returns those who wait, the longest first.
func (s *Service) Applicants(ctx context.Context) ([]Applicant, error) {
	return store.GetAll(ctx, s.db, scanApplicant, "SELECT "+applicantColumns+" FROM applicants ORDER BY created_at, name_key")
}

const applicantColumns = "id, first_name, last_name, password, note, created_at"

func scanApplicant(row store.Row) (a Applicant, err error) {
	var created int64
	err = row.Scan(&a.ID, &a.First, &a.Last, &a.password, &a.Note, &created)
	a.Created = time.Unix(created, 0).UTC()
	return a, err
}

// Decide takes an applicant out of the queue and, if approved, makes their account.
func (s *Service) Decide(ctx context.Context, id uuid.UUID, approved bool) error {
	return s.db.Write(ctx, func(tx store.Tx) error {
		found, err := store.All(ctx, tx, scanApplicant, "DELETE FROM applicants WHERE id = $1 RETURNING "+applicantColumns, id)
		switch {
		case err == nil && len(found) == 0:
			return ErrNotFound
		case err == nil && approved:
			return s.AddTx(ctx, tx, found[0].Account)
		}
		return err
	})
}
