package group

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/store"
)

const (
	// keptNotices are the newest of each group.
	keptNotices = 200
	maxSubject  = 63   // characters
	maxBody     = 1023 // characters
)

// The refusals of notices.
const (
	ErrNoNotice   = agent.Refusal("That notice is no longer kept.")
	ErrAttachment = agent.Refusal("Only an item that you may copy and give away can be attached to a notice.")
	ErrTaken      = agent.Refusal("You have had that attachment already, and it may not be copied.")
)

// A Notice is sent to a whole group, and kept for its members to read again.
type Notice struct {
	ID         uuid.UUID `json:"id"`
	Group      uuid.UUID `json:"group"`
	Sender     uuid.UUID `json:"sender"`
	SenderName string    `json:"sender_name"`
	Subject    string    `json:"subject"`
	Body       string    `json:"body"`
	Sent       time.Time `json:"sent"`
	// Attachment is the sender's item as it was then, or nil.
	Attachment *inventory.Item `json:"attachment,omitempty"`
}

// Post keeps a notice. The attachment is one of the sender's items, or nil.
func (s *Service) Post(ctx context.Context, id uuid.UUID, by agent.Identity, subject, body string, attachment uuid.UUID) (Notice, error) {
	n := Notice{ID: uuid.New(), Sender: by.ID, SenderName: by.Name(), Subject: subject, Body: body}
	err := s.changeAs(ctx, id, by.ID, agent.MaySendNotices, func(c *change) error {
		if attachment != uuid.Nil {
			item, err := inventory.Read(c.tx, by.ID).Source(ctx, attachment)
			if err != nil {
				return err
			} else if item.AssetType.IsLink() || !item.Allows(permission.Copy|permission.Transfer) {
				return ErrAttachment
			}
			n.Attachment = &item
		}
		return c.keep(&n)
	})
	return n, err
}

func (c *change) keep(n *Notice) error {
	if utf8.RuneCountInString(n.Subject) > maxSubject || utf8.RuneCountInString(n.Body) > maxBody {
		return agent.Refusef("A notice has at most %d characters, and its subject %d.", maxBody, maxSubject)
	}
	n.Group, n.Sent = c.ID, time.Now()
	text, err := json.Marshal(n)
	if err == nil {
		err = c.run(`DELETE FROM group_notices WHERE group_id = $1 AND id NOT IN
			(SELECT id FROM group_notices WHERE group_id = $1 ORDER BY sent_at DESC LIMIT $2)`, keptNotices-1)
	}
	if err != nil {
		return err
	}
	return c.run(`INSERT INTO group_notices (group_id, id, sent_at, notice) VALUES ($1, $2, $3, $4)`, n.ID, n.Sent.UnixNano(), string(text))
}

func (s *Service) notices(ctx context.Context, condition string, id uuid.UUID) ([]Notice, error) {
	return store.GetAll(ctx, s.db, store.JSON[Notice], `SELECT notice FROM group_notices WHERE `+condition, id)
}

// Notices returns those of a group, the newest first. The caller answers for the right to read them.
func (s *Service) Notices(ctx context.Context, id uuid.UUID) ([]Notice, error) {
	return s.notices(ctx, `group_id = $1 ORDER BY sent_at DESC`, id)
}

// Notice returns one, or ErrNoNotice.
func (s *Service) Notice(ctx context.Context, id uuid.UUID) (Notice, error) {
	found, err := s.notices(ctx, `id = $1`, id)
	if len(found) == 0 {
		return Notice{}, cmp.Or(err, error(ErrNoNotice))
	}
	return found[0], nil
}

// TakeAttachment puts a copy of a notice's item into a folder of a reader's, or else the one for its type.
// An item that they may not copy is theirs only once.
func (s *Service) TakeAttachment(ctx context.Context, n Notice, reader, folder uuid.UUID) (item inventory.Item, err error) {
	if n.Attachment == nil {
		return item, inventory.ErrNoItem
	}
	err = s.db.Write(ctx, func(tx store.Tx) (err error) {
		item = n.Attachment.PassedTo(reader)
		if item.FolderID = folder; !item.Allows(permission.Copy) {
			_, err = store.One[uuid.UUID](tx.QueryRowContext(ctx,
				`INSERT INTO group_notice_takers (notice_id, person_id) VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING person_id`, n.ID, reader))
		}
		if errors.Is(err, sql.ErrNoRows) {
			return ErrTaken
		} else if err != nil {
			return err
		}
		item, err = inventory.Edit(tx, reader).AddItem(ctx, item)
		return err
	})
	return item, err
}
