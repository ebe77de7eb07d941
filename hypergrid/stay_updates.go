package hypergrid

import (
	"encoding/json"
	"net/http"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/bounded"
)

// takeUpdate answers, as the protocol's callback, once the avatar has arrived.
func (s *Service) takeUpdate(w http.ResponseWriter, r *http.Request) {
	answer := "True"
	if err := s.applyUpdate(w, r); err != nil {
		answer = "False"
	}
	reply(w, "text/plain", []byte(answer))
}

func (s *Service) applyUpdate(w http.ResponseWriter, r *http.Request) error {
	st := s.stays.of(agent.ParseID(r.PathValue("agent")))
	if st == nil || st.updating.Load() {
		return s.refuse("past_gatekeeper", errMalformed)
	}
	u, err := s.readUpdate(w, r)
	if err != nil || u.Type != wire.UpdateType || u.SessionID.UUID() != st.who.SessionID || st.updating.Swap(true) {
		return s.refuse("malformed", unreadable(err))
	}
	if st.callback = u.Callback; st.luggage == nil {
		u.ApplyPoseTo(&st.arrival) // a resident wears what is stored here, whatever another grid says
		st.remember(u.Worn(st.who.ID))
	} else {
		st.arrival.Appearance = new(*st.arrival.Appearance)
		u.ApplyTo(&st.arrival)
		if err := st.luggage.admitWorn(r.Context(), st.arrival.Attachments); err != nil {
			return err
		}
		st.luggage.promiseOutfit(st.arrival)
	}
	close(st.updated)
	return st.ticket.Await(r.Context())
}

func (s *Service) readUpdate(w http.ResponseWriter, r *http.Request) (u wire.Update, err error) {
	body, err := unpacked(w, r, maxUpdate)
	if err != nil {
		return u, err
	}
	cargo := s.crane.lift(r.Context(), body)
	defer cargo.drop()
	err = json.NewDecoder(bounded.JSON(cargo, maxValues)).Decode(&u)
	return u, err
}
