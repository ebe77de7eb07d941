// Package inventory keeps what each resident owns: a tree of folders, and items that name assets.
package inventory

import (
	"context"
	"errors"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/store"
)

// A Service runs Views and Editors in transactions of their own. It is safe for concurrent use.
type Service struct {
	db     *store.DB
	abroad Abroad // the zero value until UseAbroad
}

// NewService uses the database for as long as it is open.
func NewService(db *store.DB) *Service {
	return &Service{db: db}
}

// View runs work on one consistent state of an inventory.
func (s *Service) View(ctx context.Context, owner uuid.UUID, work func(View) error) error {
	return s.db.Read(ctx, func(q store.Querier) error { return work(Read(q, owner)) })
}

// Edit runs work in one commit, which is on disk when Edit returns nil.
func (s *Service) Edit(ctx context.Context, owner uuid.UUID, work func(Editor) error) error {
	return s.db.Write(ctx, func(tx store.Tx) error { return work(Edit(tx, owner)) })
}

// Skeleton is View.Skeleton.
func (s *Service) Skeleton(ctx context.Context, owner uuid.UUID) ([]Folder, error) {
	return store.Get(ctx, s.db, func(q store.Querier) ([]Folder, error) { return Read(q, owner).Skeleton(ctx) })
}

// Source is View.Source.
func (s *Service) Source(ctx context.Context, owner, id uuid.UUID) (Item, error) {
	return store.Get(ctx, s.db, func(q store.Querier) (Item, error) { return Read(q, owner).Source(ctx, id) })
}

// Contents is View.Contents.
func (s *Service) Contents(ctx context.Context, owner, folder uuid.UUID) (Contents, error) {
	read := func(q store.Querier) (Contents, error) { return Read(q, owner).Contents(ctx, folder) }
	contents, err := store.Get(ctx, s.db, read)
	if errors.Is(err, ErrNoFolder) && folder != uuid.Nil && s.abroad.FindFolder != nil && s.abroad.FindFolder(ctx, owner, folder) {
		return store.Get(ctx, s.db, read)
	}
	return contents, err
}

// Worn is View.Worn.
func (s *Service) Worn(ctx context.Context, owner uuid.UUID) ([]agent.Wearable, error) {
	return store.Get(ctx, s.db, func(q store.Querier) ([]agent.Wearable, error) { return Read(q, owner).Worn(ctx) })
}

// ActiveGestures is View.ActiveGestures.
func (s *Service) ActiveGestures(ctx context.Context, owner uuid.UUID) ([]Item, error) {
	return store.Get(ctx, s.db, func(q store.Querier) ([]Item, error) { return Read(q, owner).ActiveGestures(ctx) })
}

// Give is Give in a commit of its own.
func (s *Service) Give(ctx context.Context, from agent.Identity, to, id uuid.UUID, isFolder bool) (Gift, error) {
	if err := s.SecureGift(ctx, from, id, isFolder); err != nil {
		return Gift{}, err
	}
	return store.Put(ctx, s.db, func(tx store.Tx) (Gift, error) { return Give(ctx, tx, from, to, id, isFolder) })
}

// Offered returns what someone names as a gift: an item, or all the items in and below a folder.
func (s *Service) Offered(ctx context.Context, giver, id uuid.UUID, isFolder bool) ([]Item, error) {
	if isFolder {
		return store.GetAll(ctx, s.db, scanItem, subtree+`SELECT `+itemColumns+` FROM inventory_items WHERE folder_id IN (SELECT folder FROM tree)`, giver, id)
	}
	item, err := s.Source(ctx, giver, id)
	if err != nil {
		return nil, err
	}
	return []Item{item}, nil
}

// Open is Item.Open.
func (s *Service) Open(ctx context.Context, item Item) ([]byte, error) {
	if err := s.secure(ctx, item); err != nil {
		return nil, err
	}
	return store.Get(ctx, s.db, func(q store.Querier) ([]byte, error) { return item.Open(ctx, q) })
}
