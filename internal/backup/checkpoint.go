package backup

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/store"
)

const (
	checkpointLimit = time.Minute
	answerInterval  = 50 * time.Millisecond
)

// Checkpoint has the running servers store what they write only now and then, such as scripts'
// states. Servers counts those that run.
func Checkpoint(ctx context.Context, db *store.DB, servers func(context.Context) (int, error)) (err error) {
	if running, err := servers(ctx); err != nil || running == 0 {
		return err
	}
	id := uuid.New()
	if err := db.Exec(ctx, "INSERT INTO checkpoints (id, machine_id) VALUES ($1, '')", id); err != nil {
		return err
	}
	defer func() {
		err = errors.Join(err, db.Exec(context.WithoutCancel(ctx), "DELETE FROM checkpoints WHERE id = $1", id))
	}()
	for began := time.Now(); time.Since(began) < checkpointLimit; time.Sleep(answerInterval) {
		running, err := servers(ctx)
		if err != nil {
			return err
		}
		answers, err := store.GetOne[int](ctx, db, "SELECT count(*) FROM checkpoints WHERE id = $1 AND machine_id <> ''", id)
		if err != nil || answers >= running {
			return err
		}
	}
	return errors.New("a running server has not saved its regions in a minute; its log says why")
}

// Answer runs save if a checkpoint waits for this machine.
func Answer(ctx context.Context, db *store.DB, machine uuid.UUID, save func(context.Context) error) error {
	asked, err := store.GetAll(ctx, db, store.One[uuid.UUID], "SELECT id FROM checkpoints EXCEPT SELECT id FROM checkpoints WHERE machine_id = $1", machine)
	if err != nil || len(asked) == 0 {
		return err
	}
	if err := save(ctx); err != nil {
		return err
	}
	for _, id := range asked {
		err = errors.Join(err, db.Exec(ctx, "INSERT INTO checkpoints (id, machine_id) SELECT id, $2 FROM checkpoints WHERE id = $1 AND machine_id = ''", id, machine))
	}
	return err
}
