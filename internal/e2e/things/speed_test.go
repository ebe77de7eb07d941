package things_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/asset/format/formattest"
	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/mesh/meshtest"
	"github.com/skerry-grid/skerry/internal/server/servertest"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/region/prim"
)

const (
	itemsPerFolder = 20
	// setSize is how many distinct assets are fetched in one pass.
	setSize = 200
)

// target is a server process of Skerry's whose user has so many items. If SKERRY_BENCH_GRID names
// another grid, it is that one, and its user "Bench Items<number>" must have been given them.
func target(b *testing.B, items int) viewer.Options {
	options := viewer.Options{LoginURL: os.Getenv("SKERRY_BENCH_GRID"), Name: fmt.Sprint("Bench Items", items), Password: servertest.Password}
	if options.LoginURL != "" {
		return options
	}
	g, ctx := e2e.Start(b, inDataFolder), b.Context()
	user := g.Admin
	options = g.Options(user)
	verify.OK(b, g.Grid.Grid.Inventory.Edit(ctx, user.ID, func(e inventory.Editor) (err error) {
		random, folders := rand.New(rand.NewPCG(1, 1)), make([]inventory.Folder, items/itemsPerFolder)
		for i := 0; i < len(folders) && err == nil; i++ {
			folders[i], err = e.AddFolder(ctx, inventory.Folder{ParentID: folders[i/10].ID, Name: fmt.Sprint("Folder number ", i)})
		}
		for i := 0; i < items && err == nil; i++ { // in no order of folders, as years of use leave them
			item := inventory.NewItem(user.ID, asset.Texture, uuid.New(), fmt.Sprint("A texture with the number ", i))
			item.FolderID, item.Description = folders[random.IntN(len(folders))].ID, "(No Description)"
			_, err = e.AddItem(ctx, item)
		}
		return err
	}))
	g.Stop()
	options.LoginURL = servertest.StartProcess(b, g.Dir).URL
	return options
}

// inParallel runs jobs over as many connections as a viewer opens for them.
func inParallel[J any](b *testing.B, connections int, jobs []J, do func(context.Context, J) error) {
	group, ctx := errgroup.WithContext(b.Context())
	group.SetLimit(connections)
	for _, job := range jobs {
		group.Go(func() error { return do(ctx, job) })
	}
	verify.OK(b, group.Wait())
}

// loginTimer times the login call, to the last byte of its answer.
type loginTimer struct{ took atomic.Int64 }

func (t *loginTimer) RoundTrip(r *http.Request) (*http.Response, error) {
	began := time.Now()
	response, err := transport.RoundTrip(r)
	if err == nil && r.Method == http.MethodPost && len(r.URL.Path) <= 1 {
		body, readErr := io.ReadAll(response.Body)
		t.took.Store(int64(time.Since(began)))
		response.Body, err = io.NopCloser(bytes.NewReader(body)), errors.Join(readErr, response.Body.Close())
	}
	return response, err
}

var transport = &http.Transport{MaxIdleConnsPerHost: 16}

func enter(b *testing.B, options viewer.Options) owner {
	v, err := viewer.Login(e2e.Context(b), options)
	verify.OK(b, err)
	return owner{&e2e.User{Viewer: v, T: b}}
}

// leave does not insist on an answer, which OpenSimulator sometimes omits.
func leave(o owner) {
	ctx, cancel := context.WithTimeout(o.Ctx(), 5*time.Second)
	defer cancel()
	_ = o.Logout(ctx)
	o.Close()
}

func BenchmarkInventory(b *testing.B) {
	for _, items := range []int{10_000, 100_000} {
		b.Run(strconv.Itoa(items), func(b *testing.B) {
			options, timer := target(b, items), &loginTimer{}
			options.Transport = timer
			var answered, arrived, fetched time.Duration
			for b.Loop() {
				began := time.Now()
				o := enter(b, options)
				answered, arrived, began = answered+time.Duration(timer.took.Load()), arrived+time.Since(began), time.Now()
				if got := fetchAll(b, o); got < items {
					b.Fatalf("%d items came", got)
				}
				fetched += time.Since(began)
				leave(o)
			}
			for unit, sum := range map[string]time.Duration{"login-ms": answered, "arrival-ms": arrived, "fetch-ms": fetched} {
				b.ReportMetric(sum.Seconds()*1000/float64(b.N), unit)
			}
		})
	}
}

// fetchAll asks as Firestorm does, for 10 folders at a time over 4 connections. It counts the items
// without parsing them, so that the time is the server's.
func fetchAll(b *testing.B, o owner) int {
	var items atomic.Int64
	url := o.Region().Capability("FetchInventoryDescendents2")
	inParallel(b, 4, slices.Collect(slices.Chunk(o.Login.Skeleton, 10)), func(ctx context.Context, folders []viewer.SkeletonFolder) error {
		var ids []uuid.UUID
		for _, folder := range folders {
			ids = append(ids, uuid.MustParse(folder.ID))
		}
		header := http.Header{"Content-Type": {"application/llsd+xml"}}
		response, err := o.Do(ctx, http.MethodPost, url, header, llsd.AppendXML(nil, o.listRequest(ids)))
		items.Add(int64(bytes.Count(response.Body, []byte("<key>item_id</key>"))))
		return err
	})
	return int(items.Load())
}

// BenchmarkAssets fetches as a viewer does, over 8 connections: a header first, then the rest. The
// larger sets are more than the server's cache holds.
func BenchmarkAssets(b *testing.B) {
	options := target(b, 0)
	options.Transport = transport
	o := enter(b, options)
	defer leave(o)
	for _, set := range []struct {
		kind         asset.Type
		size, header int // bytes
		stock        func(owner, int) []uuid.UUID
	}{
		{asset.Texture, 30_000, 600, stockTextures}, {asset.Texture, 600_000, 600, stockTextures},
		{asset.Mesh, 30_000, 4096, stockMeshes}, {asset.Mesh, 300_000, 4096, stockMeshes},
	} {
		b.Run(fmt.Sprintf("%v-%dkB", set.kind, set.size/1000), func(b *testing.B) {
			var urls []string
			for _, id := range set.stock(o, set.size) {
				urls = append(urls, fmt.Sprintf("%s/?%v_id=%v", o.Region().Capability("ViewerAsset"), set.kind, id))
			}
			for b.Loop() {
				inParallel(b, 8, urls, func(ctx context.Context, url string) error {
					got, err := fetchRange(ctx, url, fmt.Sprintf("bytes=0-%d", set.header-1))
					rest, restErr := fetchRange(ctx, url, fmt.Sprintf("bytes=%d-", set.header))
					if err = errors.Join(err, restErr); err == nil && got+rest < int64(set.size)*9/10 {
						return fmt.Errorf("%d bytes came", got+rest)
					}
					return err
				})
			}
			b.ReportMetric(float64(setSize*b.N)/b.Elapsed().Seconds(), "assets/s")
		})
	}
}

func fetchRange(ctx context.Context, url, part string) (int64, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return 0, err
	}
	request.Header.Set("Range", part)
	response, err := transport.RoundTrip(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	return io.Copy(io.Discard, response.Body)
}

func stockTextures(o owner, size int) (ids []uuid.UUID) {
	request := newFile(asset.Texture, "Texture", 0)
	request["folder_id"] = llsd.UUID(o.system(inventory.Textures))
	for i := range setSize {
		data := formattest.Texture(byte(i), size-len(formattest.Texture(0, 0)))
		ids = append(ids, verify.Must(o.Upload(o.Ctx(), "NewFileAgentInventory", request, data))(o.T).UUID("new_asset"))
	}
	return ids
}

// stockMeshes rezzes its models, since nothing else tells the ids of their meshes.
func stockMeshes(o owner, size int) (ids []uuid.UUID) {
	const perModel, perTriangle = 20, 22 // meshes; bytes
	random, before := rand.New(rand.NewPCG(uint64(size), 0)), meshesInSight(o)
	for range setSize / perModel {
		var meshes, instances llsd.Array
		for i := range perModel {
			corners := make([]mgl32.Vec3, size/perTriangle*3)
			for c := range corners {
				corners[c] = mgl32.Vec3{random.Float32() - 0.5, random.Float32() - 0.5, random.Float32() - 0.5}
			}
			hull := llsd.Map{"BoundingVerts": meshtest.Points(corners[:8]...)}
			meshes = append(meshes, llsd.Binary(meshtest.Asset(llsd.Map{"high_lod": llsd.Array{meshtest.Face(corners...)}, "physics_convex": hull})))
			part := instance("Part", float32(i), llsd.Map{})
			part["mesh"], instances = llsd.Integer(i), append(instances, part)
		}
		resources := llsd.Map{"mesh_list": meshes, "instance_list": instances, "texture_list": llsd.Array{}}
		request := feeRequest("Model", resources)
		request["folder_id"] = llsd.UUID(o.system(inventory.Objects))
		o.rez(verify.Must(o.Upload(o.Ctx(), "NewFileAgentInventory", request, llsd.AppendXML(nil, resources)))(o.T).UUID("new_inventory_item"))
	}
	o.Eventually("the models are seen", func() bool {
		ids = slices.DeleteFunc(meshesInSight(o), func(id uuid.UUID) bool { return slices.Contains(before, id) })
		return len(ids) == setSize
	})
	return ids
}

func meshesInSight(o owner) (ids []uuid.UUID) {
	for _, seen := range o.Region().Prims() {
		if sculpt, found := prim.ExtraParams(seen.ExtraParams).Sculpt(); found {
			ids = append(ids, sculpt.Asset)
		}
	}
	return ids
}
