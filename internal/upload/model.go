package upload

import (
	"context"
	"fmt"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/inventory"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/internal/mesh"
	"github.com/skerry-grid/skerry/internal/quota"
	"github.com/skerry-grid/skerry/internal/store"
	"github.com/skerry-grid/skerry/region/prim"
)

const (
	// MaxModel is the most bytes in the upload of a model, with its meshes and textures.
	MaxModel = 64 << 20
	// maxChecking bounds the time spent unpacking one model's meshes.
	maxChecking = 30 * time.Second
)

var blankTexture = uuid.MustParse("5748decc-f629-461c-9a36-a35a221fe21f")

// CountPrims is how many prims a model's resources would make, or a refusal.
func CountPrims(resources llsd.Map) (int, error) {
	count := len(resources.Array("instance_list"))
	if count == 0 || count > prim.MaxLinked {
		return 0, agent.Refusef("The model was refused: it has %d parts, and an object has from 1 to %d.", count, prim.MaxLinked)
	}
	return count, nil
}

// DownloadWeight sums that of a model's parts. One that cannot be read adds nothing, and fails the upload itself.
func DownloadWeight(resources llsd.Map) (total float64) {
	for _, value := range resources.Array("instance_list") {
		instance := llsd.AsMap(value)
		data, size := llsd.AsBinary(resources.Array("mesh_list").At(int(instance.Int("mesh")))), instance.Array("scale").Vector()
		if weight, err := mesh.DownloadWeight(data, size); err == nil && prim.Finite(size[:]...) {
			total += weight
		}
	}
	return total
}

// A model is a viewer's lists of meshes, textures and instances, on the way to being an object.
// Only the meshes and textures that an instance uses are drafted.
type model struct {
	service          *Service
	object           inventory.Item
	resources        llsd.Map
	meshes, textures map[int32]Draft
}

// CreateModel stores a model as an object. It returns the object's item, then one for each texture.
func (s *Service) CreateModel(ctx context.Context, item inventory.Item, textureFolder uuid.UUID, resources llsd.Map) (items []inventory.Item, err error) {
	m := model{s, item, resources, map[int32]Draft{}, map[int32]Draft{}}
	object, err := m.build(ctx)
	if err != nil {
		return nil, err
	}
	author := item.Permissions.OwnerID
	item.AssetType, item.Kind = asset.Object, inventory.KindObject
	xml := Draft{Asset: asset.Asset{ID: uuid.New(), Type: asset.Object, CreatorID: author, Data: prim.WriteXML(object)}}
	err = s.db.Write(ctx, func(tx store.Tx) error {
		add := func(item inventory.Item, d Draft) error {
			item, err := d.storeFor(ctx, tx, item)
			if err == nil {
				item, err = inventory.Edit(tx, author).AddItem(ctx, item)
			}
			items = append(items, item)
			return err
		}
		if err := add(item, xml); err != nil {
			return err
		}
		for _, d := range m.meshes {
			if err := quota.PutFor(ctx, tx, author, d.Asset); err != nil {
				return err
			}
		}
		for index, d := range m.textures {
			texture := inventory.NewItem(author, asset.Texture, uuid.Nil, fmt.Sprintf("%s texture %d", item.Name, index+1))
			texture.FolderID, texture.Permissions = textureFolder, item.Permissions
			if err := add(texture, d); err != nil {
				return err
			}
		}
		return nil
	})
	return items, err
}

func (m model) build(ctx context.Context) (*prim.Object, error) {
	if _, err := CountPrims(m.resources); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, maxChecking)
	defer cancel()
	var parts []*prim.Object
	for _, instance := range m.resources.Array("instance_list") {
		if ctx.Err() != nil {
			return nil, agent.Refusal("The model was refused: its meshes take too long to unpack.")
		}
		part, err := m.part(llsd.AsMap(instance))
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	object := parts[0]
	if err := object.CanLink(parts[1:]); err != nil {
		return nil, agent.Refusef("The model was refused: %v.", err)
	}
	object.Link(parts[1:])
	root := object.Root()
	root.Name, root.Description = prim.Cut(m.object.Name, prim.MaxName), prim.Cut(m.object.Description, prim.MaxDescription)
	if root.PhysicsShape == prim.CollideNever {
		root.PhysicsShape = prim.CollideAsHull
	}
	return object, nil
}

func (m model) part(instance llsd.Map) (*prim.Object, error) {
	position, scale, rotation := instance.Array("position").Vector(), instance.Array("scale").Vector(), instance.Array("rotation")
	if !prim.Finite(position[:]...) || !prim.Finite(scale[:]...) {
		return nil, agent.Refusal("The model was refused: a part's position or size is not a number.")
	}
	shape, err := m.draft(m.meshes, asset.Mesh, "mesh_list", instance.Int("mesh"))
	if err != nil {
		return nil, err
	}
	o := prim.NewObject(m.object.Permissions.OwnerID, shapeWith(len(instance.Array("face_list"))), position)
	o.Rotation = prim.Unit(mgl32.Quat{V: rotation.Vector(), W: rotation.Float(3)})
	p := o.Root()
	p.Scale, p.Permissions, p.CreatedAt, p.PhysicsShape = prim.ClampScale(scale), m.object.Permissions, time.Now().Unix(), prim.CollideAsHull
	if name := instance.Text("mesh_name"); name != "" {
		p.Name = prim.Cut(name, prim.MaxName)
	}
	if collides := prim.PhysicsShape(instance.Int("physics_shape_type")); instance.Has("physics_shape_type") {
		p.PhysicsShape = min(collides, prim.CollideAsHull)
	}
	if p.Texture, err = m.faces(instance.Array("face_list")); err != nil {
		return nil, err
	}
	p.Extra, err = p.Extra.With(prim.ExtraSculpt, prim.Sculpt{Asset: shape, Type: prim.SculptMesh}.Bytes())
	return o, err
}

// shapeWith returns a shape that has a number of faces. Viewers read only that many of a mesh's textures
// if it has yet to load, and scripts count its faces by its shape, given a triangular hole.
func shapeWith(faces int) prim.Shape {
	s := prim.Box
	switch faces {
	case 1, 2:
		s.ProfileCurve, s.PathCurve, s.PathScaleY = prim.ProfileCircle, prim.PathCircle, 150
	case 3, 4:
		s.ProfileCurve = prim.ProfileCircle
	case 5:
		s.ProfileCurve = prim.ProfileTriangle
	case 6, 7:
		s.ProfileCurve = prim.ProfileSquare
	default: // a cut adds two, for the most that a mesh has
		s.ProfileBegin = prim.CutUnits / 10
	}
	if s.ProfileCurve |= prim.HoleTriangle; faces == 2 || faces == 4 || faces == 7 {
		s.ProfileHollow = prim.CutUnits / 2
	}
	return s
}

func (m model) faces(list llsd.Array) (_ prim.TextureEntry, err error) {
	const fullBright = 0x20
	var faces prim.Faces
	for i := range faces {
		faces[i] = prim.PlainFace(blankTexture)
	}
	for i, entry := range list[:min(len(list), mesh.MaxFaces)] {
		face, given := &faces[i], llsd.AsMap(entry)
		if colour := given.Array("diffuse_color"); len(colour) == len(face.Color) {
			for channel := range face.Color {
				face.Color[channel] = uint8(mgl32.Clamp(colour.Float(channel), 0, 1)*255 + 0.5)
			}
		}
		if given.Bool("fullbright") {
			face.Bump |= fullBright
		}
		// A texture that the user chose to leave out is in the list, and empty.
		if index := given.Int("image"); given.Has("image") && len(m.listed("texture_list", index)) > 0 {
			if face.Texture, err = m.draft(m.textures, asset.Texture, "texture_list", index); err != nil {
				return "", err
			}
		}
	}
	return faces.Pack(), nil
}

func (m model) listed(list string, index int32) []byte {
	if entries := m.resources.Array(list); index >= 0 && int(index) < len(entries) {
		return llsd.AsBinary(entries[index])
	}
	return nil
}

func (m model) draft(drafts map[int32]Draft, t asset.Type, list string, index int32) (_ uuid.UUID, err error) {
	if _, done := drafts[index]; !done {
		drafts[index], err = m.service.Draft(m.object.Permissions.OwnerID, uuid.New(), t, m.listed(list, index))
	}
	return drafts[index].ID, err
}
