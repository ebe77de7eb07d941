package world

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/internal/asset/format"
	"github.com/skerry-grid/skerry/internal/permission"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

// maxNPCs is the most in one region.
const maxNPCs = 100

// An npc is an avatar that scripts steer. It lasts until the region stops.
type npc struct {
	*region.Avatar
	owner         uuid.UUID // nil if any script may command it
	sensedAsAgent bool

	goal         *mgl32.Vec3
	flies, lands bool
}

// Looks are all that is seen of an avatar. The attachments are copies.
type Looks struct {
	Appearance  agent.Appearance
	Attachments []*prim.Object
}

func defineNPCs(l functions) {
	l.ID("osNpcCreate", call.createNPC)
	l.Bool("osIsNpc", func(c call) bool { return c.npcs[c.ID(0)] != nil })
	l.List("osGetNPCList", func(c call) (found lsl.List) {
		for _, a := range c.tx.Avatars() {
			if c.npcs[a.ID] != nil {
				found = append(found, lsl.ID(a.ID), lsl.Vector(a.Position()), lsl.String(a.Name()))
			}
		}
		return found
	})
	l.ID("osNpcGetOwner", func(c call) uuid.UUID {
		if n := c.npcs[c.ID(0)]; n != nil {
			return cmp.Or(n.owner, n.ID)
		}
		return uuid.Nil
	})
	own := func(c call) *region.Avatar { return cmp.Or(c.commands(c.ID(0)), &npc{Avatar: &region.Avatar{}}).Avatar }
	l.Vector("osNpcGetPos", func(c call) mgl32.Vec3 { return own(c).Position() })
	l.Rotation("osNpcGetRot", func(c call) mgl32.Quat { return prim.Unit(own(c).Rotation()) })
	for name, command := range npcCommands() {
		l.Void(name, func(c call) {
			if n := c.commands(c.ID(0)); n != nil {
				command(c, n)
			}
		})
	}
	l.ID("osOwnerSaveAppearance", func(c call) uuid.UUID { return c.saveLooks(c.tx.Avatar(c.owner()), c.Text(0)) })
	for _, name := range []string{"osAgentSaveAppearance", "osNpcSaveAppearance"} {
		l.ID(name, func(c call) uuid.UUID { return c.saveLooks(c.tx.Avatar(c.ID(0)), c.Text(1)) })
	}
}

func npcCommands() map[string]func(call, *npc) {
	say := func(kind region.ChatKind) func(call, *npc) {
		return func(c call, n *npc) { c.speak(n.chat(c, kind)) }
	}
	return map[string]func(call, *npc){
		"osNpcRemove":  func(c call, n *npc) { c.tx.Leave(n.Avatar) },
		"osNpcWhisper": say(region.Whisper), "osNpcSay": say(region.Say), "osNpcShout": say(region.Shout),
		"osNpcSayTo":            func(c call, n *npc) { c.sayTo(c.ID(1), n.chat(c, region.Say)) },
		"osNpcMoveTo":           func(c call, n *npc) { n.setOut(c.tx.Confine(finitePoint(c.Vector(1))), 0) },
		"osNpcMoveToTarget":     func(c call, n *npc) { n.setOut(c.tx.Confine(finitePoint(c.Vector(1))), c.Int(2)) },
		"osNpcStopMoveToTarget": func(_ call, n *npc) { n.halt(n.Flying()) },
		"osNpcSetRot":           func(c call, n *npc) { n.Helm.Steer(n.Input().Controls&region.ControlFly, prim.Unit(c.Rotation(1))) },
		"osNpcStand":            func(c call, n *npc) { c.tx.Stand(n.Avatar) },
		"osNpcSit": func(c call, n *npc) {
			if p := c.tx.Prim(c.ID(1)); p != nil {
				n.halt(false)
				c.report(c.tx.Sit(n.Avatar, p, mgl32.Vec3{}))
			}
		},
		"osNpcTouch": func(c call, n *npc) {
			if p := c.tx.Prim(c.ID(1)); p != nil {
				p = cmp.Or(c.tx.Prim(c.linkKey(p.Object, c.Int(2))), p)
				for _, phase := range []region.TouchPhase{region.TouchBegins, region.TouchEnds} {
					c.tx.Touch(region.Touch{Avatar: n.Avatar, Prim: p, Phase: phase, Surface: region.Surface{Face: -1}})
				}
			}
		},
		"osNpcLoadAppearance": func(c call, n *npc) {
			c.withLooks(c.Text(1), func(in *instance, looks Looks) {
				if in.npcs[n.ID] == n {
					in.dress(n, looks)
				}
			})
		},
	}
}

// commands returns the NPC with an id, if the script may command it.
func (in *instance) commands(id uuid.UUID) *npc {
	if n := in.npcs[id]; n != nil && (n.owner == uuid.Nil || n.owner == in.owner() || id == in.owner()) {
		return n
	}
	return nil
}

// chat takes its text from the last argument, and its channel from the one before if that is a number.
func (n *npc) chat(c call, kind region.ChatKind) region.Chat {
	chat := region.Chat{Kind: kind, Text: prim.Cut(c.Text(c.Count()-1), maxChatBytes), Name: n.Name(), Source: n.ID, Owner: n.ID, Position: n.Position()}
	if c.Type(c.Count()-2) == lsl.TypeInteger {
		chat.Channel = c.Int(c.Count() - 2)
	}
	return chat
}

func (c call) createNPC() uuid.UUID {
	const notOwned, senseAsAgent = 2, 4
	who := agent.Identity{ID: uuid.New(), First: npcName(c.Text(0)), Last: npcName(c.Text(1))}
	n, at := &npc{owner: c.owner()}, finitePoint(c.Vector(2))
	if c.Count() > 4 {
		if n.sensedAsAgent = c.Int(4)&senseAsAgent != 0; c.Int(4)&notOwned != 0 {
			n.owner = uuid.Nil
		}
	}
	if !c.withLooks(c.Text(3), func(in *instance, looks Looks) {
		if len(in.npcs) >= maxNPCs {
			in.Complain("The region has as many NPCs as it can hold.")
			return
		}
		n.Avatar = in.tx.Enter(region.Entrance{Identity: who, Appearance: looks.Appearance, Position: at, Helm: region.NewHelm(false)})
		n.Puppet, in.npcs[who.ID] = true, n
		in.dress(n, looks)
	}) {
		return uuid.Nil
	}
	return who.ID
}

func npcName(name string) string { return strings.Map(printable, prim.Cut(name, prim.MaxName)) }

func (s *Scripts) looksOf(a *region.Avatar) Looks {
	looks := Looks{Appearance: a.Appearance()}
	for _, o := range s.tx.Attachments(a) {
		if !o.Attachment.IsHUD() {
			looks.Attachments = append(looks.Attachments, s.tx.Snapshot(o))
		}
	}
	return looks
}

// withLooks uses those of an avatar who is here, or those in a notecard, before the script goes on.
func (c call) withLooks(source string, use func(*instance, Looks)) (found bool) {
	if a := c.tx.Avatar(lsl.ParseKey(source)); a != nil {
		if found = c.paced(dressing); found {
			use(c.instance, c.looksOf(a))
		}
		return found
	}
	card := c.notecard(source)
	if found = card != nil && c.paced(dressing); found {
		by := Reader{c.owner(), card.id}
		ask(c, func(ctx context.Context, g Grid) (Looks, error) { return g.ReadLooks(ctx, by, joinLines(card.lines)) }, use)
	}
	return found
}

// dress leaves out of the attachments whatever may not be copied, which their scripts could pass on.
func (s *Scripts) dress(n *npc, looks Looks) {
	for _, o := range s.tx.Attachments(n.Avatar) {
		s.tx.RemoveObject(o, region.Derezzed)
	}
	s.tx.Dress(n.Avatar, looks.Appearance)
	for _, o := range looks.Attachments {
		o.Renew()
		o.Attachment.Item = o.ID()
		for _, p := range o.Prims {
			p.Contents = slices.DeleteFunc(p.Contents, func(item prim.Item) bool {
				return !item.Permissions.Owner.Has(permission.Copy) && !item.IsScript() && item.AssetType != int8(asset.Animation)
			})
		}
		whole := o.Whole()
		for _, set := range slices.Concat(whole.Prims, whole.Contents) {
			set.OwnerID, set.Owner, set.Base = n.ID, set.Owner&^permission.Transfer, set.Base&^permission.Transfer
		}
	}
	s.tx.UnpackAttachments(n.Avatar, looks.Attachments)
}

// saveLooks returns the asset of the notecard that it makes.
func (c call) saveLooks(a *region.Avatar, name string) uuid.UUID {
	if a == nil || !c.paced(writing) {
		return uuid.Nil
	}
	if old := c.prim.ItemNamed(name); old != nil && old.AssetType == int8(asset.Notecard) {
		c.removeItem(c.prim, old.ID)
	}
	looks, into, made := c.looksOf(a), c.prim.ID, asset.Asset{ID: uuid.New(), Type: asset.Notecard, Name: name, CreatorID: c.owner()}
	c.onGrid(func(ctx context.Context, g Grid, r *region.Region) error {
		text, err := g.WriteLooks(ctx, looks)
		if err != nil {
			return err
		}
		made.Data = format.Notecard{Text: text}.Bytes()
		return g.PutNew(ctx, r, into, made)
	})
	return made.ID
}

// setOut takes the OS_NPC_ options of a journey.
func (n *npc) setOut(goal mgl32.Vec3, options int32) {
	const noFly, land, run = 1, 2, 4
	n.goal, n.lands = &goal, options&land != 0
	n.flies = options&noFly == 0 && (n.Flying() || goal[2] > n.Position()[2]+n.Size()[2])
	n.Helm.SetAlwaysRun(options&run != 0)
}

func (n *npc) halt(flying bool) {
	n.goal = nil
	n.Helm.LetGo(flying)
}

// steer holds the keys that a person would, to get there in a straight line.
func (n *npc) steer() {
	const near, slowFrom = 0.5, 5 // metres
	way := n.goal.Sub(n.Position())
	level := way.Vec2().Len()
	var keys region.Controls
	if level > near {
		keys = region.ControlForward
	}
	if n.flies && way[2] > near {
		keys |= region.ControlUp
	} else if n.flies && way[2] < -n.Size()[2] {
		keys |= region.ControlDown
	}
	if keys == 0 {
		n.halt(n.flies && !n.lands)
		return
	}
	if n.flies && way.Len() < slowFrom {
		keys <<= nudgeShift
	}
	keys |= region.ControlFly * region.Controls(lsl.Truth(n.flies))
	n.Helm.Steer(keys, mgl32.QuatRotate(float32(math.Atan2(float64(way[1]), float64(way[0]))), mgl32.Vec3{0, 0, 1}))
}

func (s *Scripts) followNPCs() {
	on(s, &s.tx.Events().Tick, func(time.Duration) {
		for _, n := range s.npcs {
			if n.goal != nil {
				n.steer()
			}
		}
	})
	on(s, &s.tx.Events().Expelled, func(t region.Trespass) {
		if s.npcs[t.Avatar.ID] != nil {
			s.tx.Leave(t.Avatar)
		}
	})
}
