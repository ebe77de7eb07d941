package stdlib

import (
	"slices"
	"strings"

	"github.com/skerry-grid/skerry/region/script/lsl"
)

// The JSON_ constants are characters that Unicode leaves unassigned.
const (
	jsonInvalid = "\ufdd0"
	jsonObject  = "\ufdd1"
	jsonArray   = "\ufdd2"
	jsonNumber  = "\ufdd3"
	jsonString  = "\ufdd4"
	jsonNull    = "\ufdd5"
	jsonTrue    = "\ufdd6"
	jsonFalse   = "\ufdd7"
	jsonDelete  = "\ufdd8"
	jsonAppend  = -1
)

func defineJSON(l library) {
	l.Text("llJsonGetValue", func(c call) string { return c.Piece(jsonText(jsonFind(c)), c.Text(0)) })
	l.Text("llJsonValueType", func(c call) string { return jsonType(jsonFind(c)) })
	l.Text("llJsonSetValue", func(c call) string {
		source, path := trimmed(c.Text(0)), c.List(1)
		if !c.Afford(len(path) * (len(source) + len(c.Text(2)) + path.Size())) {
			return ""
		}
		out, ok := appendChanged(c.Draft(), source, path, c.Text(2))
		return finishJSON(c, out, ok)
	})
	l.Text("llList2Json", func(c call) string {
		out, ok := appendList(c.Draft(), c.Text(0), c.List(1))
		return finishJSON(c, out, ok)
	})
	l.List("llJson2List", jsonToList)
}

func finishJSON(c call, draft []byte, ok bool) string {
	if !ok {
		draft = append(draft[:0], jsonInvalid...)
	}
	return c.Finish(draft)
}

// jsonFind returns the JSON that the path leads to, or "" if there is none.
func jsonFind(c call) string {
	source, path := trimmed(c.Text(0)), c.List(1)
	if !c.Afford(2 * len(path) * len(source)) {
		return ""
	}
	room := make([]member, 0, usualMembers)
	for _, step := range path {
		container, ok := parseContainer(room, source)
		at := container.find(step)
		if !ok || at < 0 {
			return ""
		}
		source = container.members[at].value
	}
	return source
}

// appendChanged appends source with a value set. It makes any containers that the path needs, replacing what is in their way.
func appendChanged(dst []byte, source string, path lsl.List, value string) (_ []byte, ok bool) {
	if len(path) == 0 {
		return appendJSON(dst, lsl.String(value), true), true
	}
	step, deleting := path[0], value == jsonDelete
	parent, ok := parseContainer(make([]member, 0, usualMembers), source)
	if !ok || parent.object != step.Type().IsText() {
		parent = container{object: step.Type().IsText()}
	}
	at := parent.find(step)
	if at < 0 {
		appends := step.Type() == lsl.TypeInteger && (step.Int() == jsonAppend || int(step.Int()) == len(parent.members))
		if deleting || !parent.object && !appends {
			return dst, false
		}
		at = len(parent.members)
		parent.members = append(parent.members, member{name: step.String()})
	}
	if parent.members[at].onPath = true; deleting && len(path) == 1 {
		parent.members = slices.Delete(parent.members, at, at+1)
	}
	if parent.object {
		slices.SortStableFunc(parent.members, func(a, b member) int { return strings.Compare(a.name, b.name) })
	}
	dst = append(dst, brackets(parent.object)[0])
	for i, m := range parent.members {
		if dst = appendName(dst, i, parent.object, m.name); !m.onPath {
			dst = append(dst, m.value...)
		} else if dst, ok = appendChanged(dst, m.value, path[1:], value); !ok {
			return dst, false
		}
	}
	return append(dst, brackets(parent.object)[1]), true
}

func appendList(dst []byte, kind string, list lsl.List) (_ []byte, ok bool) {
	object := kind == jsonObject
	if !object && kind != jsonArray || object && len(list)%2 != 0 {
		return dst, false
	}
	dst = append(dst, brackets(object)[0])
	for i := 0; len(list) > 0; i++ {
		var name string
		if object {
			if !list[0].Type().IsText() {
				return dst, false
			}
			name, list = list[0].String(), list[1:]
		}
		dst, list = appendJSON(appendName(dst, i, object, name), list[0], false), list[1:]
	}
	return append(dst, brackets(object)[1]), true
}

func jsonToList(c call) lsl.List {
	source := trimmed(c.Text(0))
	c.Burn(2 * len(source))
	parent, ok := parseContainer(make([]member, 0, usualMembers), source)
	switch {
	case source == "":
		return nil
	case !ok && jsonType(source) == jsonInvalid:
		return lsl.List{lsl.String(c.Piece(source, c.Text(0)))}
	case !ok:
		parent.members = []member{{value: source}}
	}
	list := c.NewList(len(parent.members) * (1 + int(lsl.Truth(parent.object))))
	for _, m := range parent.members {
		if parent.object && ok {
			list = append(list, lsl.String(c.Piece(m.name, c.Text(0))))
		}
		switch {
		case jsonType(m.value) != jsonNumber:
			list = append(list, lsl.String(c.Piece(jsonText(m.value), c.Text(0))))
		case strings.ContainsAny(m.value, ".eE"):
			list = append(list, lsl.Float(lsl.ParseFloat(m.value)))
		default:
			list = append(list, lsl.Integer(lsl.ParseInteger(m.value)))
		}
	}
	return list
}
