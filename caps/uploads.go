package caps

import (
	"context"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/asset/format"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/internal/upload"
)

// Uploads takes new assets, and new versions of those that items name. All are free of charge.
type Uploads struct {
	Service *upload.Service
	// Show tells an agent's viewer of an item that no reply describes.
	Show func(agentID uuid.UUID, item inventory.Item)
	// ReplaceInPrim is Service.Replace for an item inside a prim.
	ReplaceInPrim func(ctx context.Context, g *Grant, primID, itemID uuid.UUID, d upload.Draft) error
}

// Offer adds the capabilities. Scripts are saved by whatever compiles them.
func (u Uploads) Offer(s *Server) {
	s.Offer("UploadBakedTexture", TwoStep(u.beginBake))
	s.Offer("NewFileAgentInventory", twoStep(upload.MaxModel, u.beginNew))
	s.Offer("MeshUploadFlag", LLSD(func(context.Context, *Grant, llsd.Map) (llsd.Value, error) {
		return llsd.Map{"mesh_upload_status": llsd.String("valid")}, nil
	}))
	s.Offer("SendPostcard", TwoStep(func(context.Context, *Grant, llsd.Map) (Upload, error) {
		// A viewer that is not offered this drops the picture without a word.
		return Upload{}, agent.Refusal("This grid sends no email. Save the snapshot to your disk or your inventory.")
	}))
	for name, t := range editable {
		s.Offer("Update"+name+"AgentInventory", TwoStep(u.beginUpdate(t)))
		s.Offer("Update"+name+"TaskInventory", TwoStep(u.beginUpdateInPrim(t)))
	}
}

// editable are the types that viewers edit and save, by their word in a capability's name.
var editable = map[string]asset.Type{
	"Notecard": asset.Notecard, "Gesture": asset.Gesture, "Settings": asset.Settings, "Material": asset.Material,
}

// Drafting is the second step of an upload of one asset. It calls keep only with sound bytes, and
// adds the asset's id to the reply.
func (u Uploads) Drafting(g *Grant, t asset.Type, keep func(context.Context, upload.Draft) (llsd.Map, error)) (Upload, error) {
	limit, err := format.Limit(t)
	return Upload{Limit: limit, Finish: func(ctx context.Context, data []byte) (llsd.Map, error) {
		draft, err := u.Service.Draft(g.Agent.ID, uuid.New(), t, data)
		if err != nil {
			return nil, err
		}
		reply, err := keep(ctx, draft)
		if err == nil {
			reply["new_asset"] = llsd.UUID(draft.ID)
		}
		return reply, err
	}}, err
}

func (u Uploads) beginBake(_ context.Context, g *Grant, _ llsd.Map) (Upload, error) {
	return u.Drafting(g, asset.Texture, func(ctx context.Context, d upload.Draft) (llsd.Map, error) {
		return llsd.Map{}, u.Service.Bake(ctx, d)
	})
}

func (u Uploads) beginUpdate(t asset.Type) Begin {
	return func(_ context.Context, g *Grant, request llsd.Map) (Upload, error) {
		return u.Drafting(g, t, func(ctx context.Context, d upload.Draft) (llsd.Map, error) {
			item, err := u.Service.Replace(ctx, request.UUID("item_id"), d)
			return llsd.Map{"new_inventory_item": llsd.UUID(item.ID)}, err
		})
	}
}

func (u Uploads) beginUpdateInPrim(t asset.Type) Begin {
	return func(_ context.Context, g *Grant, request llsd.Map) (Upload, error) {
		return u.Drafting(g, t, func(ctx context.Context, d upload.Draft) (llsd.Map, error) {
			return llsd.Map{}, u.ReplaceInPrim(ctx, g, request.UUID("task_id"), request.UUID("item_id"), d)
		})
	}
}

func (u Uploads) beginNew(_ context.Context, g *Grant, request llsd.Map) (Upload, error) {
	t, known := asset.ParseType(request.Text("asset_type"))
	if !known {
		return Upload{}, agent.Refusef("An asset of the type %.20q cannot be uploaded.", request.Text("asset_type"))
	}
	item := inventory.NewItem(g.Agent.ID, t, uuid.Nil, inventory.CleanText(request.Text("name")))
	item.FolderID, item.Description = request.UUID("folder_id"), inventory.CleanText(request.Text("description"))
	item.Kind = inventory.ParseKind(request.Text("inventory_type"), t)
	mask := func(key string) permission.Mask { return permission.Mask(request.U32(key)) }
	item.Permissions = item.Permissions.GrantAll(mask("group_mask"), mask("everyone_mask"), mask("next_owner_mask"))
	if t == asset.Mesh {
		return u.beginModel(item, request)
	}
	return u.Drafting(g, t, func(ctx context.Context, d upload.Draft) (llsd.Map, error) {
		stored, err := u.Service.Create(ctx, item, d)
		return describeNew(stored), err
	})
}

// beginModel is the fee step, in which a viewer sends the model without its textures.
func (u Uploads) beginModel(item inventory.Item, request llsd.Map) (Upload, error) {
	prims, err := upload.CountPrims(request.Map("asset_resources"))
	if err != nil {
		return Upload{}, err
	}
	textureFolder, count := request.UUID("texture_folder_id"), llsd.Real(prims)
	weights := llsd.Map{
		"resource_cost": count, "physics_cost": count, "simulation_cost": count,
		"model_streaming_cost": llsd.Real(upload.DownloadWeight(request.Map("asset_resources"))),
	}
	return Upload{
		Limit: upload.MaxModel,
		Offer: llsd.Map{"upload_price": llsd.Integer(0), "data": weights},
		Finish: func(ctx context.Context, data []byte) (llsd.Map, error) {
			resources, err := llsd.Parse(data)
			if err != nil {
				return nil, err
			}
			items, err := u.Service.CreateModel(ctx, item, textureFolder, llsd.AsMap(resources))
			if err != nil {
				return nil, err
			}
			for _, texture := range items[1:] {
				u.Show(item.Permissions.OwnerID, texture)
			}
			return describeNew(items[0]), nil
		},
	}, nil
}

// describeNew is what a viewer makes its own copy of a new item from.
func describeNew(item inventory.Item) llsd.Map {
	return llsd.Map{
		"new_inventory_item": llsd.UUID(item.ID), "new_asset": llsd.UUID(item.AssetID), "inventory_flags": llsd.Integer(item.Flags),
		"new_group_mask": llsd.Integer(item.Permissions.Group), "new_everyone_mask": llsd.Integer(item.Permissions.Everyone),
		"new_next_owner_mask": llsd.Integer(item.Permissions.Next),
	}
}
