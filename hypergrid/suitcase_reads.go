package hypergrid

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/hypergrid/wire"
	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/permission"
)

// maxNamed is the most folders or items that one request may name.
const maxNamed = 1000

var suitcaseReads = map[string]func(suitcase, context.Context, url.Values) ([]wire.Node, error){
	"GETROOTFOLDER":             suitcase.readRoot,
	"GETFOLDERFORTYPE":          suitcase.readFolderForType,
	"GETFOLDER":                 suitcase.readFolder,
	"GETINVENTORYSKELETON":      suitcase.readSkeleton,
	"GETFOLDERCONTENT":          suitcase.readContents,
	"GETFOLDERITEMS":            suitcase.readContents,
	"GETMULTIPLEFOLDERSCONTENT": suitcase.readManyContents,
	"GETITEM":                   suitcase.readItem,
	"GETMULTIPLEITEMS":          suitcase.readItems,
	"GETASSETPERMISSIONS":       suitcase.readRights,
}

// serveSuitcase answers "false" to all that it refuses, as OpenSimulator's connectors expect.
func (s *Service) serveSuitcase(w http.ResponseWriter, r *http.Request, visits []visit) error {
	r.Body = http.MaxBytesReader(w, r.Body, maxAgent)
	if err := r.ParseForm(); err != nil {
		return s.refuse("malformed", agent.Refusal("The form cannot be read."))
	}
	answer, err := s.useSuitcase(r.Context(), visits, r.PostForm)
	if _, refused := agent.Explain(err); refused {
		s.refusals.WithLabelValues("outside_suitcase").Inc()
		answer, err = []wire.Node{wire.Text("RESULT", "False")}, nil
	}
	if err == nil {
		reply(w, "text/xml", wire.Answer(answer...))
	}
	return err
}

func (s *Service) useSuitcase(ctx context.Context, visits []visit, form url.Values) (answer []wire.Node, err error) {
	owner, method := agent.ParseID(cmp.Or(form.Get("PRINCIPAL"), form.Get("Owner"))), form.Get("METHOD")
	if !slices.ContainsFunc(visits, func(v visit) bool { return v.who.ID == owner && v.stage != giving }) {
		return s.takeGift(ctx, visits, owner, method, form)
	}
	read := suitcaseReads[method]
	if read == nil {
		return []wire.Node{wire.Text("RESULT", "True")}, s.repack(ctx, visits, owner, method, form)
	}
	err = s.withCustoms(ctx, owner, func(c customs) (err error) {
		answer, err = read(suitcase{c, inventory.Read(c.q, owner)}, ctx, form)
		return err
	})
	return answer, err
}

// namedIDs reads ids that are given one by one, or with commas between them.
func namedIDs(values []string) (ids []uuid.UUID, err error) {
	for text := range strings.SplitSeq(strings.Join(values, ","), ",") {
		if ids = append(ids, agent.ParseID(text)); len(ids) > maxNamed {
			return nil, agent.Refusef("One request may name at most %d folders or items.", maxNamed)
		}
	}
	return ids, nil
}

func oneFolder(f inventory.Folder, err error) ([]wire.Node, error) {
	return []wire.Node{wire.Record("folder", wire.FolderFields(f))}, err
}

func folderList(folders []inventory.Folder) wire.Node {
	list := wire.List("FOLDERS")
	for i, f := range folders {
		list.Children = append(list.Children, wire.Record(fmt.Sprint("folder_", i), wire.FolderFields(f)))
	}
	return list
}

func (s suitcase) itemRecords(ctx context.Context, items []inventory.Item) (records []wire.Node, err error) {
	for i, item := range items {
		creator, err := s.creatorData(ctx, item.Permissions.CreatorID)
		if err != nil {
			return nil, err
		}
		records = append(records, wire.Record(fmt.Sprint("item_", i), wire.ItemFields(item, creator)))
	}
	return records, nil
}

func (s suitcase) readRoot(ctx context.Context, _ url.Values) ([]wire.Node, error) {
	return oneFolder(s.folderFor(ctx, inventory.Root))
}

func (s suitcase) readFolderForType(ctx context.Context, form url.Values) ([]wire.Node, error) {
	t, _ := strconv.ParseInt(form.Get("TYPE"), 10, 8) // any other type is as good
	return oneFolder(s.folderFor(ctx, inventory.FolderType(t)))
}

func (s suitcase) readFolder(ctx context.Context, form url.Values) ([]wire.Node, error) {
	return oneFolder(s.insideOr(ctx, agent.ParseID(form.Get("ID")), inventory.CurrentOutfit, inventory.Trash))
}

func (s suitcase) readSkeleton(ctx context.Context, _ url.Values) ([]wire.Node, error) {
	folders, err := s.folders(ctx)
	return []wire.Node{folderList(folders)}, err
}

func (s suitcase) readContents(ctx context.Context, form url.Values) ([]wire.Node, error) {
	return s.listing(ctx, agent.ParseID(form.Get("FOLDER")))
}

func (s suitcase) listing(ctx context.Context, id uuid.UUID) ([]wire.Node, error) {
	c, err := s.contents(ctx, id)
	if err != nil {
		return nil, err
	}
	items, err := s.itemRecords(ctx, c.Items)
	return []wire.Node{
		wire.Text("FID", id.String()), wire.Text("OWNER", s.owner.String()), wire.Text("VERSION", fmt.Sprint(c.Version)),
		folderList(c.Folders), wire.List("ITEMS", items...),
	}, err
}

func (s suitcase) readManyContents(ctx context.Context, form url.Values) (answer []wire.Node, err error) {
	ids, err := namedIDs(form["FOLDERS"])
	seen := map[uuid.UUID]bool{}
	for _, id := range ids {
		if seen[id] {
			continue
		}
		seen[id] = true
		if listing, err := s.listing(ctx, id); err == nil {
			answer = append(answer, wire.List("F_"+id.String(), listing...))
		} else if !errors.Is(err, inventory.ErrNoFolder) {
			return nil, err
		}
	}
	return answer, err
}

func (s suitcase) readItem(ctx context.Context, form url.Values) ([]wire.Node, error) {
	records, err := s.readItems(ctx, url.Values{"ITEMS": {agent.ParseID(form.Get("ID")).String()}})
	if len(records) == 0 {
		return nil, cmp.Or[error](err, inventory.ErrNoItem)
	}
	return []wire.Node{wire.List("item", records[0].Children...)}, err
}

// readItems is how OpenSimulator gets an item that it is to rez. A listing is spared the reading of its assets.
func (s suitcase) readItems(ctx context.Context, form url.Values) ([]wire.Node, error) {
	ids, err := namedIDs(form["ITEMS"])
	if err != nil {
		return nil, err
	}
	items, err := s.items(ctx, ids)
	if err != nil {
		return nil, err
	}
	for i, item := range items {
		if items[i], err = s.flagged(ctx, item); err != nil {
			return nil, err
		}
	}
	return s.itemRecords(ctx, items)
}

// readRights is what the owner may do with an asset, through any item.
func (s suitcase) readRights(ctx context.Context, form url.Values) ([]wire.Node, error) {
	items, err := s.everything(ctx)
	var rights permission.Mask
	for _, item := range items {
		if item.AssetID == agent.ParseID(form.Get("ASSET")) {
			rights |= item.Permissions.Owner
		}
	}
	return []wire.Node{wire.Text("RESULT", fmt.Sprint(uint32(rights)))}, err
}
