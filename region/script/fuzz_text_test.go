package script

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/region/script/lsl"
)

// readsText says what each function that parses text makes of two texts, and "wrong" if one that
// should undo another does not.
const readsText = `say(list l) { llOwnerSay((string)l); }
same(string what, string a, string b) { if (a != b) llOwnerSay("wrong: " + what); }
default { link_message(integer from, integer n, string a, key k) {
	string b = k;
	say(llJson2List(a) + llJsonGetValue(a, [b]) + llJsonValueType(a, [n, b]) + llJsonSetValue(a, [n], b) + llJsonSetValue(a, [b, n], JSON_DELETE));
	say(llCSV2List(a) + llParseString2List(a, [b], [","]) + llUnescapeURL(a) + llBase64ToString(a) + llBase64ToInteger(a) + llXorBase64(a, b));
	same("JSON", llJsonGetValue(llList2Json(JSON_OBJECT, ["x" + b, "x" + a]), ["x" + b]), "x" + a);
	same("splitting", llDumpList2String(llParseStringKeepNulls(a, [b], []), b), a);
	same("base64", llBase64ToString(llStringToBase64(a)), a);
	same("URL", llUnescapeURL(llEscapeURL(a)), a);
	say([osRegexIsMatch(a, b), osReplaceString(a, b, "$1", n, 0)]);
} }`

func FuzzTextFunctions(f *testing.F) {
	f.Add(`{"a":[1,"\u00e9\n",{"b":null}], "c":-1.5e3}`, "a", int8(0))
	f.Add(`[true, <1,2>, "%C3%A9", w6k=]`, `(?i)(\pL+),`, int8(-1))
	program := compile(f, readsText)
	f.Fuzz(func(t *testing.T, a, b string, n int8) {
		if !utf8.ValidString(a) || !utf8.ValidString(b) || strings.ContainsRune(a+b, 0) { // no script holds such text
			return
		}
		r := startIn(NewEngine(epoch, &Ledger{}), program, uuid.Nil)
		r.Post(NewEvent(lsl.LinkMessage, lsl.Integer(0), lsl.Integer(int32(n)), lsl.String(a), lsl.Key(b)))
		r.pass(0)
		for _, line := range r.said {
			if !utf8.ValidString(line) || strings.HasPrefix(line, "wrong: ") || strings.Contains(line, "server failed") {
				t.Errorf("%q", line)
			}
		}
		if len(r.said) < 2 && len(a) < 1000 {
			t.Errorf("it said only %q", r.said)
		}
	})
}
