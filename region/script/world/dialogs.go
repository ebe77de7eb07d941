package world

import (
	"context"
	"net/url"
	"slices"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

const (
	maxButtons, maxLabelBytes = 12, 254 // OpenSimulator's scripts expect a label of any length back whole
	maxDialogBytes            = 511
	// textBoxLabel, as the only button, has viewers ask for a line of text.
	textBoxLabel = "!!llTextBox!!"
)

func defineDialogs(l functions) {
	l.Void("llDialog", func(c call) {
		buttons := c.List(2)
		if len(buttons) > maxButtons {
			c.Complain("llDialog takes at most 12 buttons.")
			return
		}
		labels := []string{"OK"}[:lsl.Truth(len(buttons) == 0)]
		for _, button := range buttons {
			if button.String() == "" {
				c.Complain("llDialog takes no blank button.")
				return
			}
			labels = append(labels, prim.Cut(button.String(), maxLabelBytes))
		}
		c.prompt(Dialog{c.speaker(c.prim), prim.Cut(c.Text(1), maxDialogBytes), labels, c.Int(3)})
	})
	l.Void("llTextBox", func(c call) {
		c.prompt(Dialog{c.speaker(c.prim), prim.Cut(c.Text(1), maxDialogBytes), []string{textBoxLabel}, c.Int(2)})
	})
	l.Void("llLoadURL", func(c call) {
		const maxBytes = 254
		address, err := url.Parse(c.Text(2))
		if err != nil || len(c.Text(2)) > maxBytes || !slices.Contains([]string{"http", "https", "hop", "secondlife"}, address.Scheme) {
			c.Complain("llLoadURL takes a web or map address of at most 254 bytes.")
			return
		}
		c.prompt(WebPage{c.speaker(c.prim), prim.Cut(c.Text(1), maxBytes), c.Text(2)})
	})
	l.Void("llMapDestination", func(c call) { c.showPlace(Place{LookAt: nearOffset(c.Vector(2))}) })
	l.Void("llMapBeacon", func(c call) {
		const openMap = 1
		options := c.List(2)
		c.showPlace(Place{BeaconOnly: options.At(0).Int() != openMap || options.At(1).Int() == 0})
	})
	l.Void("llInstantMessage", func(c call) {
		if from, here, to, text := c.speaker(c.prim), c.tx.Info(), c.ID(0), prim.Cut(c.Text(1), maxChatBytes); c.paced(asking) {
			c.onGrid(func(ctx context.Context, g Grid, _ *region.Region) error { return g.Message(ctx, from, here, to, text) })
		}
	})
	l.Void("osRegionNotice", func(c call) {
		if !c.paced(asking) {
			return
		}
		for _, a := range c.tx.Avatars() {
			if c.Count() == 1 || c.ID(0) == a.ID {
				c.show(a.ID, Alert(prim.Cut(c.Text(c.Count()-1), 254)))
			}
		}
	})
}

// prompt shows a notice to the avatar that the first argument names.
func (c call) prompt(notice Notice) {
	if c.tx.Avatar(c.ID(0)) != nil && c.paced(asking) {
		c.show(c.ID(0), notice)
	}
}

// Reply says the label of a dialog's button as the avatar who pressed it, from where the prim is.
func (s *Scripts) Reply(tx *region.Tx, who agent.Identity, p *prim.Prim, channel int32, label string) {
	s.tx = tx
	tx.Speak(region.Chat{Kind: region.Say, Channel: channel, Text: label, Name: who.Name(), Source: who.ID, Owner: who.ID, Position: s.position(p.Object.Root())})
}

// showPlace reaches whoever touches or wears the object, with the region and position in the arguments.
func (c call) showPlace(place Place) {
	to := wearerOf(c.object())
	if all := c.script.Detected(); len(all) > 0 && all[0].Touch != nil {
		to = all[0].ID
	}
	if place.Position = c.Vector(1); prim.Finite(place.Position[:]...) && c.paced(asking) {
		place.From, place.Region = c.speaker(c.prim), prim.Cut(c.Text(0), 254)
		c.show(to, place)
	}
}
