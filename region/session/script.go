package session

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/building"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/world"
)

// Scripting runs each region's scripts, and joins them to viewers.
type Scripting struct {
	Services *world.Services
	// Directory names the owners who are not in the region.
	Directory interface {
		Names(ctx context.Context, ids []uuid.UUID) ([]agent.Identity, error)
	}
	Inventory *inventory.Service
}

// Route adds the handlers.
func (sc Scripting) Route(r *Router) {
	r.OnRegion = append(r.OnRegion, func(tx *region.Tx, h *Hub) { h.scripts = world.Attach(tx, sc.Services, scriptViewers{h, sc}) })
	r.OnGreeted = append(r.OnGreeted, func(tx *region.Tx, s *Session) { s.hub.scripts.Greet(tx, s.Agent.ID) })
	routeScriptEditor(r)
	routeScriptAnswers(r)
	Aside(r, sc.reportTopScripts)
	r.Dialog(dialogObjectAccepted, sc.answerOffer)
	r.Dialog(dialogObjectDeclined, sc.answerOffer)
}

// Scripts returns those of the hub's region.
func (h *Hub) Scripts(*region.Tx) *world.Scripts { return h.scripts }

func routeScriptEditor(r *Router) {
	InSight(r, func(tx *region.Tx, s *Session, m *msg.GetScriptRunning) error {
		s.showRunning(tx, m.Script.ObjectID, m.Script.ItemID)
		return nil
	})
	InSight(r, func(tx *region.Tx, s *Session, m *msg.SetScriptRunning) error {
		p, err := s.scriptHolder(tx, m.Script.ObjectID, m.Script.ItemID)
		if err == nil {
			s.hub.scripts.SetRunning(tx, p, m.Script.ItemID, m.Script.Running)
		} else {
			s.showRunning(tx, m.Script.ObjectID, m.Script.ItemID)
		}
		return err
	})
	InSight(r, func(tx *region.Tx, s *Session, m *msg.ScriptReset) error {
		p, err := s.scriptHolder(tx, m.Script.ObjectID, m.Script.ItemID)
		if err == nil {
			s.hub.scripts.Reset(tx, p, m.Script.ItemID)
		}
		return err
	})
}

// showRunning sets the box that says so in a viewer's script editor.
func (s *Session) showRunning(tx *region.Tx, primID, itemID uuid.UUID) {
	if p, _, err := building.TendedItem(tx, s.Agent.ID, primID, itemID); err == nil {
		s.Events.Post("ScriptRunningReply", llsd.Map{"Script": llsd.Array{llsd.Map{
			"ObjectID": llsd.UUID(p.ID), "ItemID": llsd.UUID(itemID),
			"Running": llsd.Boolean(s.hub.scripts.Running(tx, p, itemID)), "Mono": llsd.Boolean(true),
		}}})
	}
}

// scriptHolder finds a prim whose scripts the agent may stop, start and reset.
func (s *Session) scriptHolder(tx *region.Tx, primID, itemID uuid.UUID) (*prim.Prim, error) {
	p, _, err := building.TendedItem(tx, s.Agent.ID, primID, itemID)
	if err != nil {
		return nil, err
	}
	return p, region.MayModify(tx.Actor(s.Agent.ID), p.Object)
}

func routeScriptAnswers(r *Router) {
	InSight(r, func(tx *region.Tx, s *Session, m *msg.ScriptDialogReply) error {
		if m.Data.ObjectID == s.Agent.ID && s.avatar != nil { // how viewers chat on a negative channel
			return s.say(tx, region.Say, m.Data.ChatChannel, m.Data.ButtonLabel)
		}
		// Others' prims must have shown a dialog, or anyone could speak from any distance. One's own
		// may have shown it in the last region.
		p := tx.Prim(m.Data.ObjectID)
		if p != nil && (p.Object.Owner() == s.Agent.ID || slices.Contains(s.dialogs, openDialog{p.ID, m.Data.ChatChannel})) && s.noise.chat.Allow() {
			s.hub.scripts.Reply(tx, s.Agent.Identity, p, m.Data.ChatChannel, m.Data.ButtonLabel)
		}
		return nil
	})
	InWorld(r, func(tx *region.Tx, s *Session, m *msg.ScriptAnswerYes) error {
		if p := tx.Prim(m.Data.TaskID); p != nil {
			s.hub.scripts.Answer(tx, s.avatar, p, m.Data.ItemID, m.Data.Questions)
		}
		return nil
	})
	InWorld(r, func(tx *region.Tx, s *Session, m *msg.RevokePermissions) error {
		s.hub.scripts.Revoke(tx, s.avatar, m.Data.ObjectID, int32(m.Data.ObjectPermissions))
		return nil
	})
	InWorld(r, func(tx *region.Tx, s *Session, _ *msg.ForceScriptControlRelease) error {
		s.hub.scripts.ReleaseKeys(tx, s.avatar)
		return nil
	})
}
