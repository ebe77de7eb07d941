package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/skerry-grid/skerry/internal/viewer"
	"github.com/skerry-grid/skerry/lludp/msg"
)

// indexer is a script that splits its lines into words and counts each word, as menus and
// settings readers do. It takes the lines, as the members of a list.
const indexer = `list lines = [%s];
integer count(integer rounds) {
	integer total;
	while (rounds--) {
		list index;
		integer line;
		for (line = 0; line < 20; ++line) {
			list words = llParseString2List(llList2String(lines, (line + rounds) %% llGetListLength(lines)), [" "], []);
			string initial = llToUpper(llGetSubString(llList2String(words, 0), 0, 0));
			if (llListFindList(index, [initial]) < 0) index += [initial];
			total += llGetListLength(words);
		}
	}
	return total;
}
default {
	state_entry() { llListen(5, "", llGetOwner(), ""); llOwnerSay("started"); }
	on_rez(integer parameter) { llOwnerSay("rezzed"); }
	touch_start(integer touches) { llOwnerSay("touched"); }
	listen(integer channel, string name, key id, string text) { llOwnerSay((string)count((integer)text) + " words"); }
}`

func hear(ctx context.Context, v *viewer.Viewer, line string, times int) error {
	for range times {
		if _, err := viewer.Await(ctx, v, func(m *msg.ChatFromSimulator) bool { return m.ChatData.Message == line }); err != nil {
			return fmt.Errorf("%q: %w", line, err)
		}
	}
	return nil
}

// addScript has the builder save a script and drop it into a prim, and waits until it says "started".
func (g *grid) addScript(ctx context.Context, o viewer.Object, source string) error {
	name := g.words(2)
	item, _, err := g.builder.Write(ctx, name, script, "UpdateScriptAgent", []byte(source))
	if err != nil {
		return err
	}
	g.builder.DropScript(o, item, name)
	return hear(ctx, g.builder, "started", 1)
}

const wordsPerLine = 6

func (g *grid) newIndexer(lines int) string {
	members := make([]string, lines)
	for i := range members {
		members[i] = fmt.Sprintf("%q", g.words(wordsPerLine))
	}
	return fmt.Sprintf(indexer, strings.Join(members, ",\n"))
}

func (g *grid) scripts(ctx context.Context, scale int) error {
	v, lines, count := g.builder, min(20*scale, 200), 5*scale // 200 lines are well within a script's memory
	cubes, err := g.cubes(ctx, 2)
	if err != nil {
		return err
	}
	worker, crate := cubes[0], cubes[1]
	err = g.timeEach(fmt.Sprintf("save a script of %d lines, drop it in a prim and hear it start", lines), count, g.pause, func(int) error {
		return g.addScript(ctx, crate, g.newIndexer(lines))
	})
	if err == nil {
		err = g.rezScripts(ctx, crate, count)
	}
	if err == nil {
		err = g.addScript(ctx, worker, g.newIndexer(lines))
	}
	if err == nil {
		err = g.timeEach(fmt.Sprintf("touch a script among %d prims, and hear it answer", g.prims), exchanges, g.pause, func(int) error {
			v.Touch(worker)
			return hear(ctx, v, "touched", 1)
		})
	}
	if err != nil {
		return err
	}
	const linesPerRound = 20
	rounds := 500 * scale
	return errors.Join(g.timeEach(fmt.Sprintf("a script parses and indexes %d lines", rounds*linesPerRound), 5, g.pause, func(int) error {
		v.Chat(viewer.Shout, 5, fmt.Sprint(rounds))
		return hear(ctx, v, fmt.Sprint(rounds*linesPerRound*wordsPerLine, " words"), 1)
	}), g.clearAway(ctx, worker))
}

// rezScripts takes an object that holds so many scripts, and times bringing it back.
func (g *grid) rezScripts(ctx context.Context, crate viewer.Object, scripts int) error {
	v := g.builder
	item, err := v.TakeObject(ctx, crate)
	if err != nil {
		return err
	}
	rezzed, err := g.made(ctx, 1, func() error {
		return g.time(fmt.Sprintf("rez an object, and hear its %d scripts start", scripts), func() error {
			v.Send(viewer.Rezzing(item.ItemID, crate.Position))
			return hear(ctx, v, "rezzed", scripts)
		})
	})
	return errors.Join(err, g.clearAway(ctx, rezzed...))
}
