package viewer

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/llsd"
)

// capabilityNames are those that Firestorm asks a seed for.
var capabilityNames = strings.Fields(`
	AbuseCategories AcceptFriendship AcceptGroupInvite AgentExperiences AgentPreferences AgentProfile AgentState
	AttachmentResources AvatarPickerSearch AvatarRenderInfo CharacterProperties ChatSessionRequest
	CopyInventoryFromNotecard CreateInventoryCategory DeclineFriendship DeclineGroupInvite DirectDelivery
	DispatchOpenRegionSettings DispatchRegionInfo EnvironmentSettings EstateAccess EstateChangeInfo EventQueueGet
	ExperiencePreferences ExperienceQuery ExtEnvironment FetchInventory2 FetchInventoryDescendents2 FetchLib2
	FetchLibDescendents2 FindExperienceByName GetAdminExperiences GetCreatorExperiences GetDisplayNames
	GetExperienceInfo GetExperiences GetMesh GetMesh2 GetMetadata GetObjectCost GetObjectPhysicsData GetTexture
	GroupAPIv1 GroupExperiences GroupMemberData GroupProposalBallot HomeLocation IncrementCOFVersion InterestList
	InventoryAPIv3 InventoryThumbnailUpload IsExperienceAdmin IsExperienceContributor LSLSyntax LandResources
	LibraryAPIv3 MapLayer MapLayerGod MeshUploadFlag ModifyMaterialParams ModifyRegion NavMeshGenerationStatus
	NewFileAgentInventory ObjectAnimation ObjectMedia ObjectMediaNavigate ObjectNavMeshProperties
	ParcelPropertiesUpdate ParcelVoiceInfoRequest ProductInfoRequest ProvisionVoiceAccountRequest ReadOfflineMsgs
	RegionExperiences RegionObjects RegionSchedule RemoteParcelRequest RenderMaterials RequestTaskInventory
	RequestTextureDownload ResourceCostSelected RetrieveNavMeshSrc SearchStatRequest SearchStatTracking
	SendPostcard SendUserReport SendUserReportWithScreenshot ServerReleaseNotes SetDisplayName SimConsoleAsync
	SimulatorFeatures SpatialVoiceModerationRequest StartGroupProposal TerrainNavMeshProperties TextureStats
	UntrustedSimulatorMessage UpdateAgentInformation UpdateAgentLanguage UpdateAvatarAppearance UpdateExperience
	UpdateGestureAgentInventory UpdateGestureTaskInventory UpdateMaterialAgentInventory
	UpdateMaterialTaskInventory UpdateNotecardAgentInventory UpdateNotecardTaskInventory UpdateScriptAgent
	UpdateScriptTask UpdateSettingsAgentInventory UpdateSettingsTaskInventory UploadAgentProfileImage
	UploadBakedTexture UserInfo ViewerAsset ViewerBenefits ViewerMetrics ViewerStartAuction ViewerStats
	VoiceSignalingRequest`)

// A StatusError is an HTTP reply other than success.
type StatusError struct {
	Status int
	Body   string
}

func (e *StatusError) Error() string { return fmt.Sprintf("HTTP status %d: %.200s", e.Status, e.Body) }

// A Response is a successful HTTP reply.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
}

// Do makes an HTTP request with the viewer's connections. The header may be nil.
func (v *Viewer) Do(ctx context.Context, method, url string, header http.Header, body []byte) (Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(body))
	if err != nil {
		return Response{}, err
	}
	if header != nil {
		request.Header = header
	}
	response, err := v.http.Do(request)
	if err != nil {
		return Response{}, err
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(response.Body); err == nil && response.StatusCode/100 != 2 {
		err = &StatusError{response.StatusCode, string(body)}
	}
	return Response{response.StatusCode, response.Header, body}, err
}

// Exchange sends LLSD, unless it is nil, and reads LLSD. An empty reply is nil.
func (v *Viewer) Exchange(ctx context.Context, method, url string, request llsd.Value) (llsd.Value, error) {
	var body []byte
	if request != nil {
		body = llsd.AppendXML(nil, request)
	}
	const xml = "application/llsd+xml"
	return parseReply(v.Do(ctx, method, url, http.Header{"Content-Type": {xml}, "Accept": {xml}}, body))
}

func parseReply(response Response, err error) (llsd.Value, error) {
	if err != nil || len(response.Body) == 0 {
		return nil, err
	}
	return llsd.ParseXML(response.Body)
}

// Capability is the URL that the region offers under a name, or "".
func (r *Region) Capability(name string) string { return r.Capabilities()[name] }

// Capabilities are all that the region offers, by name. They must not be changed.
func (r *Region) Capabilities() map[string]string {
	return read(r.viewer, func() map[string]string { return r.capabilities })
}

// capability is a URL of the avatar's region. After a move, it waits for the seed's answer.
func (v *Viewer) capability(ctx context.Context, name string) (url string, err error) {
	err = v.untilLocked(ctx, func() bool {
		url = v.main.capabilities[name]
		return v.main.capabilities != nil
	})
	if err == nil && url == "" {
		err = fmt.Errorf("the region does not offer %s", name)
	}
	return url, err
}

// Call is Exchange with a capability of the avatar's region, for a reply that is a map. The suffix,
// such as "?parcelid=1", follows the capability's URL.
func (v *Viewer) Call(ctx context.Context, method, name, suffix string, request llsd.Value) (llsd.Map, error) {
	url, err := v.capability(ctx, name)
	if err != nil {
		return nil, err
	}
	reply, err := v.Exchange(ctx, method, url+suffix, request)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return llsd.AsMap(reply), nil
}

// Post is the usual Call.
func (v *Viewer) Post(ctx context.Context, name string, request llsd.Value) (llsd.Map, error) {
	return v.Call(ctx, http.MethodPost, name, "", request)
}

// Upload does both steps of an upload, and returns the last reply.
func (v *Viewer) Upload(ctx context.Context, name string, request llsd.Map, data []byte) (llsd.Map, error) {
	reply, err := v.Post(ctx, name, request)
	if err == nil && reply.Text("state") == "upload" {
		var last llsd.Value
		header := http.Header{"Content-Type": {"application/octet-stream"}}
		last, err = parseReply(v.Do(ctx, http.MethodPost, reply.Text("uploader"), header, data))
		reply = llsd.AsMap(last)
	}
	if err == nil && reply.Text("state") != "complete" {
		err = fmt.Errorf("%s refused the upload: %s", name, llsd.AppendNotation(nil, reply))
	}
	return reply, err
}

// Asset downloads by ViewerAsset. The kind is a viewer's name for an asset type, such as "texture".
func (v *Viewer) Asset(ctx context.Context, kind string, id uuid.UUID) ([]byte, error) {
	response, err := v.assetPart(ctx, kind, id, nil)
	return response.Body, err
}

func (v *Viewer) assetPart(ctx context.Context, kind string, id uuid.UUID, header http.Header) (Response, error) {
	url, err := v.capability(ctx, "ViewerAsset")
	if err != nil {
		return Response{}, err
	}
	response, err := v.Do(ctx, http.MethodGet, fmt.Sprintf("%s/?%s_id=%v", url, kind, id), header, nil)
	if err != nil {
		err = fmt.Errorf("%s %v: %w", kind, id, err)
	}
	return response, err
}

func (v *Viewer) requestCapabilities(ctx context.Context, seed string) (map[string]string, error) {
	names := make(llsd.Array, len(capabilityNames))
	for i, name := range capabilityNames {
		names[i] = llsd.String(name)
	}
	reply, err := v.Exchange(ctx, http.MethodPost, seed, names)
	granted := map[string]string{}
	for name, url := range llsd.AsMap(reply) {
		granted[name] = llsd.AsString(url)
	}
	return granted, err
}

// setSeed asks for the region's capabilities, unless it has those of that seed. It needs mu.
func (r *Region) setSeed(seed string) {
	v := r.viewer
	if seed == r.seed || v.Err() != nil {
		return
	}
	r.stopPolling()
	r.pay(HeldPoll, owedEnd, uuid.Nil) // a new seed brings a new queue
	r.seed, r.capabilities = seed, nil
	v.work.Go(func() {
		granted, err := v.requestCapabilities(v.life, seed)
		v.change(func() {
			switch {
			case !r.live() || r.seed != seed:
			case err == nil:
				r.grant(seed, granted)
			case r == v.main:
				v.violate(PromptStart, "the seed capability of %v: %v", r.Addr, err)
			}
		})
	})
}

// grant needs mu.
func (r *Region) grant(seed string, granted map[string]string) {
	v := r.viewer
	r.seed, r.capabilities = seed, granted
	if v.Err() == nil {
		r.stopPolling() // a seed that comes back can be answered twice
		var polling context.Context
		polling, r.stopPolling = context.WithCancel(v.life)
		v.work.Go(func() { r.poll(polling, granted["EventQueueGet"]) })
	}
}
