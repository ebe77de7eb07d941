package session

import (
	"context"
	"fmt"
	"strconv"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/region"
)

// goHere takes a point in metres from the grid's corner. Viewers write only six digits of each, so
// far out on the grid it is right to 10 m. They name the avatar's own position to stop it.
func goHere(ctx context.Context, s *Session, words []string) error {
	return s.Region().Call(ctx, func(tx *region.Tx) error {
		if s.avatar == nil {
			return ErrNotHere
		}
		west, south := tx.Info().Handle().Metres()
		goal := s.avatar.Position()
		for axis, corner := range [2]float64{float64(west), float64(south)} {
			wanted, err := strconv.ParseFloat(params(words).text(axis), 64)
			if err != nil || !(wanted >= 0 && wanted < 1<<32) {
				return agent.Refusal("That is no place to go to.")
			}
			if fmt.Sprintf("%.6g", wanted) != fmt.Sprintf("%.6g", corner+float64(goal[axis])) {
				goal[axis] = float32(wanted - corner)
			}
		}
		tx.SendTowards(s.avatar, goal)
		return nil
	})
}
