package session

import (
	"context"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/travel"
	"github.com/skerry-grid/skerry/lludp"
	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/lsl"
	"github.com/skerry-grid/skerry/region/script/world"
	"github.com/skerry-grid/skerry/region/terrain"
)

// maxOpenDialogs is how many prims' dialogs one viewer may still answer. The oldest makes room.
const maxOpenDialogs = 64

type openDialog struct {
	prim    uuid.UUID
	channel int32
}

// scriptViewers is a hub as its scripts see it.
type scriptViewers struct {
	*Hub
	Scripting
}

func (v scriptViewers) CameBy(_ *region.Tx, agentID uuid.UUID) travel.Means {
	if s := v.byAgent[agentID]; s != nil {
		return s.cameBy
	}
	return travel.ByLogin
}

func (v scriptViewers) Camera(_ *region.Tx, agentID uuid.UUID) (mgl32.Vec3, mgl32.Quat) {
	s := v.byAgent[agentID]
	if s == nil {
		return mgl32.Vec3{}, mgl32.QuatIdent()
	}
	s.viewpoint.mu.Lock()
	defer s.viewpoint.mu.Unlock()
	return s.view.Camera, prim.Unit(mgl32.Mat4ToQuat(s.viewpoint.axes.Mat4()))
}

func (v scriptViewers) ShowAll(tx *region.Tx, notice world.Notice) {
	for _, s := range v.sessions {
		if s.greeting == greeted { // the rest are told as they are greeted
			v.Show(tx, s.Agent.ID, notice)
		}
	}
}

func (v scriptViewers) Show(tx *region.Tx, to uuid.UUID, notice world.Notice) {
	s := v.byAgent[to]
	if s == nil {
		return
	}
	switch n := notice.(type) {
	case world.Line:
		s.SendIn(lludp.Task, ChatMessage(region.Chat(n)))
	case world.Problem:
		s.SendIn(lludp.Task, ChatMessage(region.Chat(n)))
	case world.Alert:
		s.Alert(string(n))
	case world.Dialog:
		s.showDialog(tx, n)
	case world.Question:
		v.askPermission(s, n)
	case world.WebPage:
		s.Send(&msg.LoadURL{Data: msg.LoadURLData{ObjectName: n.From.Name, ObjectID: n.From.ID, OwnerID: n.From.Owner, Message: n.Text, URL: n.URL}})
	case world.Place:
		const showAndFocusMap = 3
		s.Send(&msg.ScriptTeleportRequest{
			Data:    msg.ScriptTeleportRequestData{ObjectName: n.From.Name, SimName: n.Region, SimPosition: n.Position, LookAt: n.LookAt},
			Options: []msg.ScriptTeleportRequestOptions{{Flags: showAndFocusMap * uint32(lsl.Truth(!n.BeaconOnly))}},
		})
	case world.Wind:
		s.SendIn(lludp.Wind, &msg.LayerData{LayerID: msg.LayerDataLayerID{Type: terrain.LayerWind}, LayerData: msg.LayerDataLayerData{Data: terrain.WindLayer(mgl32.Vec2(n))}})
	case world.Sound:
		s.playSound(tx, n)
	case world.Keys:
		s.Send(&msg.ScriptControlChange{Data: []msg.ScriptControlChangeData{{TakeControls: n.Taken, Controls: uint32(n.Controls), PassToAgent: n.Passed}}})
	case world.Animesh:
		m := &msg.ObjectAnimation{Sender: msg.ObjectAnimationSender{ID: n.Prim}}
		for _, id := range n.Playing {
			m.AnimationList = append(m.AnimationList, msg.ObjectAnimationAnimationList{AnimID: id, AnimSequenceID: 1})
		}
		s.Send(m)
	case world.Camera:
		s.setCamera(n)
	case world.MediaOrder:
		s.steerMedia(n)
	}
}

func (s *Session) showDialog(tx *region.Tx, d world.Dialog) {
	opened := openDialog{d.From.ID, d.Channel}
	s.dialogs = slices.DeleteFunc(s.dialogs, func(other openDialog) bool { return other == opened })
	s.dialogs = append(s.dialogs[max(len(s.dialogs)+1-maxOpenDialogs, 0):], opened)
	m := &msg.ScriptDialog{
		Data:      msg.ScriptDialogData{ObjectID: d.From.ID, ObjectName: d.From.Name, Message: d.Text, ChatChannel: d.Channel},
		OwnerData: []msg.ScriptDialogOwnerData{{OwnerID: d.From.Owner}},
	}
	// Viewers take an owner with no first name for a group.
	m.Data.FirstName, m.Data.LastName = "Its", "owner"
	if owner := tx.Avatar(d.From.Owner); owner != nil {
		m.Data.FirstName, m.Data.LastName = owner.ShownName()
	}
	for _, label := range d.Buttons {
		m.Buttons = append(m.Buttons, msg.ScriptDialogButtons{ButtonLabel: label})
	}
	s.Send(m)
}

// askPermission names the owner, who decides whether the answer is yes.
func (sc Scripting) askPermission(s *Session, q world.Question) {
	s.Later(func(ctx context.Context) error {
		names, err := sc.names(ctx, q.From.Owner)
		s.Send(&msg.ScriptQuestion{Data: msg.ScriptQuestionData{
			TaskID: q.From.ID, ItemID: q.Item, ObjectName: q.From.Name, ObjectOwner: names[q.From.Owner], Questions: q.Permissions,
		}})
		return err
	})
}

func (sc Scripting) names(ctx context.Context, ids ...uuid.UUID) (map[uuid.UUID]string, error) {
	found, err := sc.Directory.Names(ctx, ids)
	names := map[uuid.UUID]string{}
	for _, who := range found {
		names[who.ID] = who.Name()
	}
	return names, err
}

func (s *Session) playSound(tx *region.Tx, n world.Sound) {
	switch from := n.From; n.How {
	case world.Played:
		s.SendIn(lludp.Task, &msg.AttachedSound{DataBlock: msg.AttachedSoundDataBlock{
			SoundID: n.ID, ObjectID: from.ID, OwnerID: from.Owner, Gain: n.Gain, Flags: n.Flags,
		}})
	case world.Triggered:
		s.sendPassing(&msg.SoundTrigger{SoundData: msg.SoundTriggerSoundData{
			SoundID: n.ID, OwnerID: from.Owner, ObjectID: from.ID, ParentID: from.Root, Handle: uint64(tx.Info().Handle()),
			Position: from.Position, Gain: n.Gain,
		}})
	case world.Preloaded:
		s.sendPassing(&msg.PreloadSound{DataBlock: []msg.PreloadSoundDataBlock{{ObjectID: from.ID, OwnerID: from.Owner, SoundID: n.ID}}})
	case world.Adjusted:
		s.SendIn(lludp.Task, &msg.AttachedSoundGainChange{DataBlock: msg.AttachedSoundGainChangeDataBlock{ObjectID: from.ID, Gain: n.Gain}})
	}
}

func (s *Session) setCamera(n world.Camera) {
	if n.Rules == nil {
		s.Send(&msg.ClearFollowCamProperties{ObjectData: msg.ClearFollowCamPropertiesObjectData{ObjectID: n.Object}})
		return
	}
	m := &msg.SetFollowCamProperties{ObjectData: msg.SetFollowCamPropertiesObjectData{ObjectID: n.Object}}
	for _, rule := range slices.Sorted(maps.Keys(n.Rules)) {
		m.CameraProperty = append(m.CameraProperty, msg.SetFollowCamPropertiesCameraProperty{Type: rule, Value: n.Rules[rule]})
	}
	s.Send(m)
}

func (s *Session) steerMedia(n world.MediaOrder) {
	if m := n.Media; n.Loads {
		s.Send(&msg.ParcelMediaUpdate{
			DataBlock: msg.ParcelMediaUpdateDataBlock{MediaURL: m.URL, MediaID: m.Texture, MediaAutoScale: uint8(lsl.Truth(m.AutoScale))},
			DataBlockExtended: msg.ParcelMediaUpdateDataBlockExtended{
				MediaType: m.Type, MediaDesc: m.Description, MediaWidth: m.Width, MediaHeight: m.Height, MediaLoop: uint8(lsl.Truth(m.Loop)),
			},
		})
	}
	if n.Flags != 0 {
		s.Send(&msg.ParcelMediaCommandMessage{CommandBlock: msg.ParcelMediaCommandMessageCommandBlock{Flags: n.Flags, Command: n.Command, Time: n.Time}})
	}
}
