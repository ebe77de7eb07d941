package limits

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/e2e"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

// stage logs in a region's owner, and returns the ids that inputs may name by a word. One grid
// serves all inputs, so a finding may also depend on those before it.
func stage(f *testing.F) (*e2e.User, map[string]uuid.UUID) {
	g := e2e.Start(f)
	u := g.Login(g.Admin)
	return u, map[string]uuid.UUID{
		"$self": u.ID, "$other": g.Join("Bob Birch").ID, "$prim": u.Build(mgl32.Vec3{130, 128, 30}).FullID, "$folder": u.Login.Folder(6),
		"$item": e2e.Ask[*msg.AgentWearablesUpdate](u, &msg.AgentWearablesRequest{}, nil).WearableData[0].ItemID,
	}
}

var requests = map[string]string{
	"FetchInventoryDescendents2": `{'folders':[{'folder_id':u$folder}]}`,
	"FetchInventory2":            `{'items':[{'item_id':u$item}]}`,
	"CreateInventoryCategory":    `{'parent_id':u$folder,'folder_id':!,'name':'a','type':i-1}`,
	"NewFileAgentInventory":      `{'asset_type':'mesh','inventory_type':'object','name':'a','folder_id':u$folder,'asset_resources':{'instance_list':[!]}}`,
	"CopyInventoryFromNotecard":  `{'object-id':u$prim,'notecard-id':u$item,'item-id':u$item,'folder-id':u$folder}`,
	"GetObjectCost":              `{'object_ids':[u$prim]}`,
	"GetObjectPhysicsData":       `{'object_ids':[u$prim]}`,
	"ModifyMaterialParams":       `[{'object_id':u$prim,'side':i1,'asset_id':u$item,'gltf_json':'{"materials":[{"alphaCutoff":1}]}'}]`,
	"AgentPreferences":           `{'hover_height':r1.5,'default_object_perm_masks':{'Group':i0,'Everyone':i0,'NextOwner':i8192}}`,
	"SetDisplayName":             `{'display_name':['a','b']}`,
	"RemoteParcelRequest":        `{'location':[r1,r2,r3],'region_id':!,'region_handle':b16"0000010000000100"}`,
	"ParcelPropertiesUpdate": `{'local_id':i1,'name':'a','description':'b','parcel_flags':i1,'category':i1,'sale_price':i0,'media_type':'a/b',
		'media_desc':'c','media_width':i1,'landing_type':i1,'user_location':[r9,r9,r9],'user_look_at':[r1,r0,r0],'group_id':!}`,
	"ExtEnvironment": `{'environment':{'day_length':i14400,'day_offset':i0,'track_altitudes':[r1,r2,r3],'day_cycle':{'type':'sky','name':'a'}}}`,
	"ObjectMedia": `{'verb':'UPDATE','object_id':u$prim,'object_media_data':[{'home_url':'http://a.example/','width_pixels':i9,
		'whitelist_enable':1,'whitelist':['*.example/a*'],'perms_interact':i7},!]}`,
	"ObjectMediaNavigate": `{'object_id':u$prim,'texture_index':i0,'current_url':'http://b.example/a'}`,
	"RenderMaterials":     `{'FullMaterialsPerFace':[{'ID':i$local,'Face':i1,'Material':{'NormMap':u$item,'NormOffsetX':i1,'SpecColor':[i1,i2,i3,i4],'SpecExp':i5}}]}`,
	"ChatSessionRequest":  `{'method':'start conference','session-id':u$prim,'params':[u$other]}`,
}

// FuzzCapabilities holds that no request fails the server, and that every answer can be read.
func FuzzCapabilities(f *testing.F) {
	u, ids := stage(f)
	cube, _ := u.Object(ids["$prim"])
	names := slices.Sorted(maps.Keys(requests))
	for i, name := range names {
		f.Add(uint8(i), requests[name])
	}
	f.Fuzz(func(t *testing.T, which uint8, body string) {
		for word, id := range ids {
			body = strings.ReplaceAll(body, word, id.String())
		}
		name, before := names[int(which)%len(names)], logged.Load()
		method, document := http.MethodPost, []byte(strings.ReplaceAll(verify.Awkward(body), "$local", fmt.Sprint(cube.ID)))
		if materials, err := llsd.Parse(document); err == nil && name == "RenderMaterials" {
			method, document = http.MethodPut, llsd.AppendXML(nil, llsd.Map{"Zipped": llsd.Zip(materials)})
		}
		response, err := u.Do(e2e.Context(t), method, u.Region().Capability(name), nil, document)
		if response.Status == 0 || response.Status >= 500 || logged.Load() != before {
			t.Fatalf("%s: %v", name, err)
		}
		if _, unreadable := llsd.ParseXML(response.Body); err == nil && len(response.Body) > 0 && unreadable != nil {
			t.Errorf("%s: %v", name, unreadable)
		}
	})
}

// FuzzBuckets sends any bytes in the binary bucket of any kind of instant message, and as any move of a prim.
func FuzzBuckets(f *testing.F) {
	const gift, conference, notice = 4, 16, 32
	u, ids := stage(f)
	cube, _ := u.Object(ids["$prim"])
	f.Add(uint8(7), strings.Repeat("\x00\x00\x00\x3f", 9))
	f.Add(uint8(gift), "\x0d$item")
	f.Add(uint8(conference), "$other$self")
	f.Add(uint8(notice), "<? LLSD/XML ?>\n<llsd><map><key>item_id</key><uuid/></map></llsd>\x00")
	f.Fuzz(func(t *testing.T, dialog uint8, bucket string) {
		for word, id := range ids {
			bucket = strings.ReplaceAll(bucket, word, string(id[:]))
		}
		before := logged.Load()
		u.Send(&msg.ImprovedInstantMessage{MessageBlock: msg.ImprovedInstantMessageMessageBlock{
			ToAgentID: ids["$other"], ID: ids["$prim"], Dialog: dialog, Message: "a|b", BinaryBucket: []byte(bucket[:min(len(bucket), 1000)]),
		}})
		u.Send(&msg.MultipleObjectUpdate{ObjectData: []msg.MultipleObjectUpdateObjectData{{ObjectLocalID: cube.ID, Type: dialog, Data: []byte(bucket[:min(len(bucket), 255)])}}})
		// This waits in the same queue.
		_, err := viewer.Ask[*msg.UUIDNameReply](e2e.Context(t), u.Viewer, &msg.UUIDNameRequest{UUIDNameBlock: []msg.UUIDNameRequestUUIDNameBlock{{ID: u.ID}}}, nil)
		if err != nil || logged.Load() != before {
			t.Error("the server failed:", err)
		}
	})
}
