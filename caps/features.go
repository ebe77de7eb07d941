package caps

import (
	"context"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

// What viewers keep animated meshes to, since each one costs them as much as an avatar.
const animatedTriangles, animatedAttachments = 150_000, 2

// Features tells viewers what they may use. It names only what works: a viewer shows the controls
// for whatever is named, and takes what is absent to be off.
type Features struct {
	// GridURL is the grid's public address, from which viewers make hop:// links.
	GridURL    string
	MapAddress func(agent.Session) string
}

// Offer adds SimulatorFeatures.
func (f Features) Offer(s *Server) { s.Offer("SimulatorFeatures", LLSD(f.describe)) }

func (f Features) describe(_ context.Context, grant *Grant, _ llsd.Map) (llsd.Value, error) {
	return llsd.Map{
		"AvatarHoverHeightEnabled":   llsd.Boolean(true),
		"MeshUploadEnabled":          llsd.Boolean(true),
		"BakesOnMeshEnabled":         llsd.Boolean(true),
		"MaxTextureResolution":       llsd.Integer(2048),
		"MeshRezEnabled":             llsd.Boolean(true),
		"PhysicsShapeTypes":          llsd.Map{"convex": llsd.Boolean(true), "none": llsd.Boolean(true), "prim": llsd.Boolean(true)},
		"MaxAgentAttachments":        llsd.Integer(prim.MaxAttachments),
		"MaxMaterialsPerTransaction": llsd.Integer(maxMaterials),
		"RenderMaterialsCapability":  llsd.Real(materialRequestRate),
		"AnimatedObjects": llsd.Map{
			"AnimatedObjectMaxTris": llsd.Integer(animatedTriangles), "MaxAgentAnimatedObjectAttachments": llsd.Integer(animatedAttachments),
		},
		"OpenSimExtras": llsd.Map{
			"MinPrimScale": llsd.Real(prim.MinScale),
			"MaxPrimScale": llsd.Real(prim.MaxScale),
			"MinSimHeight": llsd.Real(region.MinObjectHeight),
			// Without all four, a viewer's lag meter expects 45 frames a second.
			"SimulatorFPS": llsd.Real(region.TickRate), "SimulatorFPSFactor": llsd.Real(1),
			"SimulatorFPSWarnPercent": llsd.Real(66), "SimulatorFPSCritPercent": llsd.Real(44),

			"GridURL":         llsd.String(f.GridURL),
			"map-server-url":  llsd.String(f.MapAddress(grant.Agent)),
			"ExportSupported": llsd.Boolean(true),
		},
	}, nil
}
