package stdlib

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/skerry-grid/skerry/region/script/lsl"
)

// container is one level of an array or an object. The language's functions
// keep members in order and as written, and look no deeper than they must, so
// a mistake elsewhere in a document does not spoil it.
type container struct {
	object  bool
	members []member
}

type member struct {
	name   string // decoded
	value  string // still JSON
	onPath bool   // to the value that is being set
}

// usualMembers is how many a container can have with no allocation.
const usualMembers = 12

func enclosed(s string, open, closer byte) bool {
	return len(s) >= 2 && s[0] == open && s[len(s)-1] == closer
}

// cutJSON splits s at the first separator that is outside any string or container.
func cutJSON(s string, separator byte) (before, after string, found, balanced bool) {
	depth, quoted := 0, false
	for i := 0; i < len(s); i++ {
		switch b := s[i]; {
		case b == '"':
			for i++; i < len(s) && s[i] != '"'; i++ {
				if s[i] == '\\' {
					i++
				}
			}
			quoted = i >= len(s)
		case b == '[' || b == '{':
			depth++
		case b == ']' || b == '}':
			depth--
		case b == separator && depth == 0:
			return trimmed(s[:i]), s[i+1:], true, true
		}
	}
	return trimmed(s), "", false, depth == 0 && !quoted
}

// parseContainer appends the members to room.
func parseContainer(room []member, s string) (container, bool) {
	c := container{enclosed(s, '{', '}'), room}
	if !c.object && !enclosed(s, '[', ']') {
		return container{}, false
	}
	rest := trimmed(s[1 : len(s)-1])
	for more := rest != ""; more; {
		var m member
		var ok bool
		if c.object {
			if m.name, rest, ok, _ = cutJSON(rest, ':'); !ok || !enclosed(m.name, '"', '"') {
				return container{}, false
			}
			m.name = unquote(m.name)
		}
		if m.value, rest, more, ok = cutJSON(rest, ','); !ok {
			return container{}, false
		}
		c.members = append(c.members, m)
	}
	return c, true
}

// find returns the index of the member that step names, or -1. Of repeated names the last counts.
func (c container) find(step lsl.Value) int {
	if c.object && step.Type().IsText() {
		for i, m := range slices.Backward(c.members) {
			if m.name == step.String() {
				return i
			}
		}
	}
	if !c.object && step.Type() == lsl.TypeInteger && step.Int() >= 0 && int(step.Int()) < len(c.members) {
		return int(step.Int())
	}
	return -1
}

func brackets(object bool) string {
	if object {
		return "{}"
	}
	return "[]"
}

// appendName appends what comes before the value of a container's member i.
func appendName(dst []byte, i int, object bool, name string) []byte {
	if i > 0 {
		dst = append(dst, ',')
	}
	if object {
		dst = append(appendQuoted(dst, name), ':')
	}
	return dst
}

var jsonWords = [...]struct{ word, kind string }{{"true", jsonTrue}, {"false", jsonFalse}, {"null", jsonNull}}

func jsonType(s string) string {
	switch {
	case enclosed(s, '"', '"'):
		return jsonString
	case enclosed(s, '{', '}'):
		return jsonObject
	case enclosed(s, '[', ']'):
		return jsonArray
	case s != "" && (s[0] == '-' || s[0]-'0' <= 9) && json.Valid([]byte(s)):
		return jsonNumber
	}
	for _, w := range &jsonWords {
		if s == w.word {
			return w.kind
		}
	}
	return jsonInvalid
}

// jsonText is what a script sees of a JSON value.
func jsonText(s string) string {
	switch kind := jsonType(s); kind {
	case jsonString:
		return unquote(s)
	case jsonObject, jsonArray, jsonNumber:
		return s
	default:
		return kind
	}
}

// appendJSON passes on text that already looks like JSON. Text that spells a
// number is one only if numeric is set.
func appendJSON(dst []byte, v lsl.Value, numeric bool) []byte {
	if v.Type() == lsl.TypeInteger {
		return lsl.AppendInteger(dst, v.Int())
	}
	text := v.String()
	bare := trimmed(text)
	for _, w := range &jsonWords {
		if bare == w.kind {
			return append(dst, w.word...)
		}
	}
	if kind := jsonType(bare); kind == jsonInvalid || kind == jsonNumber && !numeric && !v.Type().IsNumber() {
		return appendQuoted(dst, text)
	}
	return append(dst, bare...)
}

// appendQuoted also escapes slashes, as Second Life does.
func appendQuoted(dst []byte, s string) []byte {
	if !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' || r == '/' }) {
		return append(append(append(dst, '"'), s...), '"')
	}
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // neither a string nor a Builder can fail
	return append(dst, strings.ReplaceAll(strings.TrimSuffix(quoted.String(), "\n"), "/", `\/`)...)
}

// unquote leaves the content of a string with a faulty escape as it is written.
func unquote(s string) string {
	content := s[1 : len(s)-1]
	if strings.Contains(content, `\`) {
		var decoded string
		if json.Unmarshal([]byte(s), &decoded) == nil {
			return asText(decoded)
		}
	}
	return content
}
