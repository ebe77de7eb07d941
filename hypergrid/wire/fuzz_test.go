package wire_test

import (
	"encoding/json"
	"net/url"
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/atlas"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
)

// FuzzForms reads one form as a region, a link and a folder, and its member "agent" as an agent.
func FuzzForms(f *testing.F) {
	place := atlas.Region{ID: uuid.New(), Name: "Home", Cell: atlas.Cell{X: 1000, Y: 1000}, Size: 512}
	form := wire.FolderFields(inventory.Folder{ID: uuid.New(), Name: "Hats"})
	for _, fields := range []xmlrpc.Fields{wire.Region{Region: place, Host: "a", Port: 1, ServerURL: "b"}.Fields(), wire.Link{Region: place}.Fields()} {
		for name, value := range fields {
			form.Set(name, value)
		}
	}
	f.Add(form.Encode(), []byte(`{"agent_id":"","circuit_code":"12","start_pos":"<1, 2e3, NaN>","teleport_flags":4,"serviceurls":{"a":"b"}}`))
	f.Fuzz(func(t *testing.T, query string, agent []byte) {
		form, _ := url.ParseQuery(verify.Awkward(query)) // what can be read will do
		fields := xmlrpc.Fields{}
		for name := range form {
			fields[name] = form.Get(name)
		}
		if r, err := wire.ParseRegion(fields); err == nil {
			if again, err := wire.ParseRegion(r.Fields()); err != nil || again.Cell != r.Cell || again.Size != r.Size || again.Port != r.Port {
				t.Errorf("%+v came back as %+v, %v", r, again, err)
			}
		}
		if l, err := wire.ParseLink(fields); err == nil {
			if again, err := wire.ParseLink(l.Fields()); err != nil || again.Cell != l.Cell || again.Gatekeeper != l.Gatekeeper {
				t.Errorf("%+v came back as %+v, %v", l, again, err)
			}
		}
		if folder, err := wire.ParseFolder(form); err == nil {
			again, err := wire.ParseFolder(wire.FolderFields(folder))
			if again.Version = folder.Version; err != nil || again != folder {
				t.Errorf("%+v came back as %+v, %v", folder, again, err)
			}
		}
		var a wire.Agent
		if json.Unmarshal(verify.Awkward(agent), &a) == nil {
			if text, err := json.Marshal(a); err != nil || json.Unmarshal(text, &a) != nil {
				t.Errorf("%+v cannot be sent on: %v", a, err)
			}
		}
	})
}
