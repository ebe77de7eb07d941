package web

import (
	"fmt"
	"io"
	"mime"
	"net/http"
	"os"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/account"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/archive"
	"github.com/skerry-grid/skerry/internal/atlas"
)

const (
	// residentBytes bounds a resident's archive, as it is sent and once it is unpacked.
	residentBytes = 1 << 30
	// residentJobs is how many residents' archives a machine works on at once.
	residentJobs = 2

	errNoFile = agent.Refusal("Choose an archive to load.")
)

// takeTurn gives a resident one of the turns for archives, until done is called.
func (v *visit) takeTurn() (done func(), err error) {
	turns := &v.turns
	turns.Lock()
	defer turns.Unlock()
	if turns.taken[v.User.ID] || len(turns.taken) >= residentJobs {
		return nil, agent.Refusal("The grid is busy with another archive. Try again in a few minutes.")
	}
	turns.taken[v.User.ID] = true
	return func() {
		turns.Lock()
		defer turns.Unlock()
		delete(turns.taken, v.User.ID)
	}, nil
}

// download answers with a file once it is whole, so a failure can be shown and a slow line holds up no reader.
func (v *visit) download(name string, write func(io.Writer) error) error {
	v.takeTime()
	file, err := os.CreateTemp(v.Steward.Archives.Dir, ".download-*")
	if err != nil {
		return err
	}
	if os.Remove(file.Name()) != nil { // which Windows allows only once it is closed
		defer os.Remove(file.Name())
	}
	defer file.Close()
	if err := write(file); err != nil {
		return err
	}
	v.answered, v.Notice = true, "Sent "+name+"."
	v.w.Header().Set("Content-Type", "application/octet-stream")
	v.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	http.ServeContent(v.w, v.r, "", time.Time{}, file)
	return nil
}

func (v *visit) sendInventory(owner account.Account, byResident bool) error {
	return v.download(owner.Name()+".iar", func(w io.Writer) error {
		_, err := v.Steward.Archives.SaveIAR(v.ctx, w, owner.ID, archive.IAROptions{ByResident: byResident})
		return err
	})
}

func (v *visit) takeInventory(owner uuid.UUID, byResident bool) error {
	if v.upload == nil {
		return errNoFile
	}
	v.takeTime()
	archives := v.Steward.Archives
	if byResident {
		archives.MaxBytes = residentBytes
	}
	report, err := archives.LoadIAR(v.ctx, v.upload, owner, archive.IAROptions{ByResident: byResident})
	v.Notice = fmt.Sprintf("Loaded. Items: %d. Folders: %d. A viewer shows them at its next login.", report.Items, report.Folders)
	v.Notes = report.Notes
	return err
}

func saveOwnInventory(v *visit) error {
	done, err := v.takeTurn()
	if err != nil {
		return err
	}
	defer done()
	return v.sendInventory(*v.User, true)
}

func loadOwnInventory(v *visit) error {
	done, err := v.takeTurn()
	if err != nil {
		return err
	}
	defer done()
	return v.takeInventory(v.User.ID, true)
}

func showArchives(v *visit) error {
	places, err := v.ownPlaces()
	if err != nil {
		return err
	}
	return render(v, "archives", places)
}

func saveInventory(v *visit) error {
	user, err := v.resident()
	if err != nil {
		return err
	}
	return v.sendInventory(user, false)
}

func loadInventory(v *visit) error {
	user, err := v.resident()
	if err != nil {
		return err
	}
	return v.takeInventory(user.ID, false)
}

func saveRegion(v *visit) error {
	r, err := v.region()
	if err != nil {
		return err
	}
	return v.download(r.Name+".oar", func(w io.Writer) error {
		return v.Steward.SaveOAR(v.ctx, w, []atlas.Region{r}, archive.SaveOptions{})
	})
}

func loadRegion(v *visit) error {
	r, err := v.region()
	if err != nil {
		return err
	} else if v.upload == nil {
		return errNoFile
	}
	v.takeTime()
	options := archive.LoadOptions{Merge: v.Field("how") != "replace", Crop: v.Field("lenient") != "", SkipDamaged: v.Field("lenient") != ""}
	if v.Field("inherit") != "" {
		options.Heir = v.User.ID
	}
	report, err := v.Steward.Archives.LoadOAR(v.ctx, v.upload, r, options)
	v.Notice = fmt.Sprintf("Loaded into %s. Objects: %d. Parcels: %d. Assets: %d.", r.Name, report.Objects, report.Parcels, report.Assets)
	if v.Notes = report.Notes; report.AbsentOwners > 0 {
		v.Notes = append(v.Notes, fmt.Sprintf("Owners with no account here, whose things stay theirs: %d.", report.AbsentOwners))
	}
	return err
}
