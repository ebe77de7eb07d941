package limits

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/skerry-grid/skerry/internal/bucket"
	"github.com/skerry-grid/skerry/internal/e2e"
)

func TestLargeTransfers(t *testing.T) {
	needsRoom(t)
	g := e2e.Start(t)
	u := g.Login(g.Admin)
	hold(t,
		edge{"a model", 64 * mib, "65536 KiB", func(n int) error {
			const request = `{'asset_type':'mesh','inventory_type':'object','name':'a','asset_resources':{'instance_list':[!]},'folder_id':u`
			return offer(u, "NewFileAgentInventory", padded(n, request+u.Login.Folder(6).String(), "}"), "<key>uploader</key>")
		}},
		edge{"an object in the bucket", 64 * mib, "over 64 MiB", func(n int) error {
			s3 := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				content := []byte("<LocationConstraint/>")
				if !r.URL.Query().Has("location") {
					content = make([]byte, n)
				}
				http.ServeContent(w, r, "", time.Now(), bytes.NewReader(content))
			}))
			defer s3.Close()
			b, err := bucket.Open(s3.URL+"/assets", "id", "secret")
			must(t, err)
			return only(b.Get(t.Context(), "key"))
		}},
	)
}
