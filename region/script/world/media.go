package world

import (
	"strings"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/region/land"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

// The PARCEL_MEDIA_COMMAND_ constants.
const (
	mediaStop, mediaPause, mediaPlay, mediaLoop, mediaTexture, mediaURL, mediaTime = 0, 1, 2, 3, 4, 5, 6
	mediaAgent, mediaUnload, mediaAlign, mediaType, mediaSize, mediaDescription    = 7, 8, 9, 10, 11, 12
	mediaLoopSet                                                                   = 13
)

// mediaRules are their arguments.
var mediaRules = []string{"", "", "", "", "s", "s", "f", "s", "", "i", "s", "ii", "s", "f"}

const errNotGoverned = agent.Refusal("That works only on land that the owner governs.")

func defineMedia(l functions) {
	l.Void("llParcelMediaCommandList", call.commandMedia)
	l.List("llParcelMediaQuery", func(c call) (values lsl.List) {
		if !c.governs(c.parcel()) {
			c.report(errNotGoverned)
			return nil
		}
		m := c.parcel().Media
		known := map[int32]lsl.List{
			mediaTexture: {lsl.ID(m.Texture)}, mediaURL: {lsl.String(m.URL)}, mediaType: {lsl.String(m.Type)},
			mediaSize: {lsl.Integer(m.Width), lsl.Integer(m.Height)}, mediaDescription: {lsl.String(m.Description)},
			mediaLoopSet: {lsl.Float(float32(lsl.Truth(m.Loop)))},
		}
		for _, code := range c.List(0) {
			values = append(values, known[code.Int()]...)
		}
		return values
	})
}

// commandMedia changes the parcel, unless the list names an agent, who alone is then told.
func (c call) commandMedia() {
	parcel := c.parcel()
	if !c.governs(parcel) {
		c.report(errNotGoverned)
		return
	}
	order, only, ok := c.readMediaOrder(parcel.Media)
	if !ok || !c.report(order.Media.Check()) {
		return
	}
	changes := order.Media != parcel.Media
	if changes && only == nil {
		c.editOptions(func(o *land.Options) { o.Media = order.Media })
	}
	if c.Repeats() {
		return
	}
	order.Loads = order.Loads || changes
	for _, a := range c.tx.Avatars() {
		if c.tx.Land().At(a.Position()) == parcel && (only == nil || *only == a.ID) {
			c.show(a.ID, order)
		}
	}
}

func (c call) readMediaOrder(current land.Media) (order MediaOrder, only *uuid.UUID, ok bool) {
	const maxText = 254
	order.Media = current
	for list, m := c.List(0), &order.Media; len(list) > 0; {
		code := list[0].Int()
		if list = list[1:]; code < 0 || int(code) >= len(mediaRules) {
			return order, nil, c.report(agent.Refusef("There is no rule %d.", code))
		}
		args, ok := c.take(&list, code, mediaRules[code])
		if !ok {
			return order, nil, false
		}
		switch text := args.At(0).String(); code {
		case mediaStop, mediaPause, mediaPlay, mediaLoop, mediaUnload:
			order.Flags, order.Command = order.Flags|1<<code, uint32(code)
		case mediaTime:
			order.Flags, order.Time = order.Flags|1<<code, args[0].Float()
		case mediaAgent:
			only, order.Loads = new(lsl.ParseKey(text)), true
		case mediaTexture:
			m.Texture = c.assetNamed(text, asset.Texture)
		case mediaURL:
			m.URL = strings.Clone(strings.TrimSpace(text))
		case mediaAlign:
			m.AutoScale = args[0].Int() != 0
		case mediaType:
			m.Type = prim.Cut(text, maxText)
		case mediaSize:
			m.Width, m.Height = args[0].Int(), args[1].Int()
		case mediaDescription:
			m.Description = prim.Cut(text, maxText)
		default:
			m.Loop = args[0].Float() != 0
		}
	}
	return order, only, true
}
