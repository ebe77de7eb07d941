package caps

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/llsd"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/land"
	"github.com/skerry-grid/skerry/region/script/world"
)

const (
	// Each survey visits every script of a region. A window asks for two at a time.
	surveyBurst, surveyInterval = 10, time.Second
	maxListedObjects            = 1000

	landResourcesName = "LandResources"
)

// pointNames are the keys under which viewers keep their words for the attachment points, from 1 on.
var pointNames = strings.Fields(`CHEST HEAD LSHOULDER RSHOULDER LHAND RHAND LFOOT RFOOT BACK PELVIS MOUTH CHIN LEAR REAR LEYE REYE NOSE
	RUARM RLARM LUARM LLARM RHIP RULEG RLLEG LHIP LULEG LLLEG BELLY LEFT_PEC RIGHT_PEC HUD_CENTER_2 HUD_TOP_RIGHT HUD_TOP_CENTER
	HUD_TOP_LEFT HUD_CENTER_1 HUD_BOTTOM_LEFT HUD_BOTTOM HUD_BOTTOM_RIGHT NECK AVATAR_CENTER LHAND_RING1 RHAND_RING1 TAIL_BASE TAIL_TIP
	LWING RWING FACE_JAW FACE_LEAR FACE_REAR FACE_LEYE FACE_REYE FACE_TONGUE GROIN HIND_LFOOT HIND_RFOOT`)

// ScriptInfo fills the windows that list the scripts on a parcel, and those that someone wears.
type ScriptInfo struct {
	// Survey runs work in the region of a grant, with that region's scripted objects.
	Survey func(ctx context.Context, g *Grant, work func(*region.Tx, []world.Load)) error
}

// Offer adds LandResources and AttachmentResources.
func (i ScriptInfo) Offer(s *Server) {
	s.Offer("AttachmentResources", LLSD(i.listWorn))
	s.Offer(landResourcesName, func(w http.ResponseWriter, r *http.Request, g *Grant) {
		LLSD(func(ctx context.Context, g *Grant, request llsd.Map) (llsd.Value, error) {
			if place, err := uuid.Parse(r.URL.Query().Get("parcel")); err == nil {
				return i.listParcel(ctx, g, place)
			}
			list := llsd.String(g.url(landResourcesName) + "?parcel=" + request.UUID("parcel_id").String())
			return llsd.Map{"ScriptResourceSummary": list, "ScriptResourceDetails": list}, nil
		})(w, r, g)
	})
}

func (i ScriptInfo) survey(ctx context.Context, g *Grant, work func(*region.Tx, []world.Load)) error {
	if !g.surveys.Allow() {
		return agent.Refusal("You are asking for script information too often.")
	}
	return i.Survey(ctx, g, work)
}

// listParcel shows others' objects only to those who may return them.
func (i ScriptInfo) listParcel(ctx context.Context, g *Grant, place uuid.UUID) (llsd.Value, error) {
	reply := llsd.Map{}
	return reply, i.survey(ctx, g, func(tx *region.Tx, loads []world.Load) {
		_, at := land.ParsePlaceID(place)
		parcel, objects := tx.Land().At(at), llsd.Array{}
		var total usage
		for _, load := range loads {
			o := load.Object
			if o.Attachment.Worn || tx.Land().At(o.Position) != parcel {
				continue
			}
			if total.add(load); len(objects) < maxListedObjects && (o.Owner() == g.Agent.ID || tx.MayReturn(g.Agent.ID, o)) {
				objects = append(objects, describeLoad(load))
			}
		}
		reply["summary"] = total.summary()
		reply["parcels"] = llsd.Array{llsd.Map{"name": llsd.String(parcel.Name), "local_id": llsd.Integer(parcel.ID), "objects": objects}}
	})
}

// listWorn has objects with no scripts too, since viewers learn the names of temporary attachments here.
func (i ScriptInfo) listWorn(ctx context.Context, g *Grant, _ llsd.Map) (llsd.Value, error) {
	reply := llsd.Map{}
	return reply, i.survey(ctx, g, func(tx *region.Tx, loads []world.Load) {
		worn := llsd.Array{}
		var total usage
		if a := tx.Avatar(g.Agent.ID); a != nil {
			for _, o := range tx.Attachments(a) {
				own := world.Load{Object: o}
				for _, load := range loads {
					if load.Object == o {
						own = load
					}
				}
				total.add(own)
				point := pointNames[min(max(int(o.Attachment.Point), 1), len(pointNames))-1]
				worn = append(worn, llsd.Map{"location": llsd.String("ATTACH_" + point), "objects": llsd.Array{describeLoad(own)}})
			}
		}
		reply["summary"], reply["attachments"] = total.summary(), worn
	})
}

func describeLoad(load world.Load) llsd.Map {
	o := load.Object
	return llsd.Map{
		"id": llsd.UUID(o.ID()), "name": llsd.String(o.Root().Name), "location": llsd.Reals(o.Position[:]...),
		"owner_id": llsd.UUID(o.Owner()), "is_group_owned": llsd.Boolean(o.Root().Permissions.GroupOwned()),
		"resources": llsd.Map{"memory": llsd.Integer(load.Bytes), "urls": llsd.Integer(load.URLs)},
	}
}

type usage struct{ bytes, urls int }

func (u *usage) add(load world.Load) { u.bytes, u.urls = u.bytes+load.Bytes, u.urls+load.URLs }

// summary names no limits, since those are each owner's. Viewers then show the memory in use alone.
func (u usage) summary() llsd.Map {
	amounts := func(bytes, urls int) llsd.Array {
		return llsd.Array{
			llsd.Map{"type": llsd.String("memory"), "amount": llsd.Integer(min(bytes, 1<<31-1))},
			llsd.Map{"type": llsd.String("urls"), "amount": llsd.Integer(urls)},
		}
	}
	return llsd.Map{"used": amounts(u.bytes, u.urls), "available": amounts(0, -1)}
}
