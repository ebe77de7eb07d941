package region

import (
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/region/prim"
)

const errNoBrowsing = agent.Refusal("You may not browse on that face.")

// SetMedia is the prim's SetMedia, with the change announced. The caller answers for the right to.
func (tx *Tx) SetMedia(p *prim.Prim, media prim.FaceMedia, by uuid.UUID) error {
	err := p.SetMedia(media, by)
	if err == nil {
		tx.ChangePrim(p, PrimLook|PrimMedia)
	}
	return err
}

// Navigate has a face show another address to everyone.
func (tx *Tx) Navigate(who uuid.UUID, p *prim.Prim, face int, address string) error {
	media := p.Media()
	switch {
	case face < 0 || face >= len(media) || media[face] == nil || !media[face].Interact.Includes(tx.Actor(who), p.Permissions):
		return errNoBrowsing
	case !media[face].Allows(address):
		return prim.ErrMediaWhitelist
	case media[face].CurrentURL == address:
		return nil
	}
	media[face].CurrentURL = address
	return tx.SetMedia(p, media, who)
}
