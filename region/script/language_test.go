package script

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/skerry-grid/skerry/internal/verify/property"
)

const operatorCases = `
	2147483647 + 1 => -2147483648
	[-7 / 2, -7 % 2, 0x80000000 / -1, 1 << 33, -8 >> 1, ~5, !5] => -3|-1|-2147483648|2|-4|-6|0
	1 || 0 && 0 => 0
	[7.5 % 2, -7 % 2.5] => 1.500000|-2.000000
	[1 + 2 * 3, 1 | 2 == 2, 3 > 2 > 1, 1.5 >= 1, 2 != 2.0] => 7|1|0|1|0
	16777216.0 + 1 => 16777220.000000
	[123456.789, 0.0000005, -0.0000001, -0.0, 1e10, .5f] => 123456.800000|0.000001|0.000000|-0.000000|10000000000.000000|0.500000
	[(float)"inf", (float)"-inf", (float)"nan", 3.4028235e38] => Infinity|-Infinity|NaN|340282300000000000000000000000000000000.000000
	[(integer)3e9, (integer)-1.9, (integer)"  12abc", (integer)"0xff", (integer)"99999999999", (integer)"x"] => -2147483648|-1|12|255|-1|0
	[(float)"1e", (float)"-.5e1x", (float)"0x1.8", (float)"."] => 1.000000|-5.000000|1.500000|0.000000
	(string)<1, 2, 3> => <1.00000, 2.00000, 3.00000>
	(string)[<1, 2, 3>, "a", 1] => <1.000000, 2.000000, 3.000000>a1
	[(vector)"<1,2>", (vector)"< 1, 2, 3"] => <0.000000, 0.000000, 0.000000>|<1.000000, 2.000000, 3.000000>
	(rotation)"<1,2,3>" => <0.000000, 0.000000, 0.000000, 1.000000>
	[<1, 2, 3> * <4, 5, 6>, <1, 0, 0> % <0, 1, 0>] => 32.000000|<0.000000, 0.000000, 1.000000>
	<1, 1 + 1, (2 > 1)> * 2 / 4 => <0.500000, 1.000000, 0.500000>
	[[1] == ["a"], [1, 2, 3] != [4]] => 1|2
	0 + [1] + "a" + [2, 3] => 0|1|a|2|3
	"a\tb\q" => a    bq
	"n" + 1 + 1.5 => n11.500000
	llListFindList(["a", "b"], "b") => 1
	1 / 0 => The script has stopped: line 1: math error.
	1.0 / 0 => The script has stopped: line 1: math error.
	<1, 1, 1> / 0 => The script has stopped: line 1: math error.`

func TestOperatorsAndCasts(t *testing.T) { evaluates(t, operatorCases) }

const statementGlobals = `yoptions advflowctl; integer g = 2 * 3; list trail; vector v = <1, 2, g>; integer PI = 3; integer case;
	integer note(integer n) { trail += n; return n; }
	integer fib(integer n) { if (n < 2) return n; else return fib(n - 1) + fib(n - 2); }
	string kind(integer n) { return "integer"; } string kind(string s) { return "string"; }
	string llChar(integer n) { return "mine"; }
	void say(list l) { llOwnerSay(llDumpList2String(l, " ")); }`

var statementCases = map[string]string{
	`note(1) + note(2) * note(3); say(trail);`:                                                                                           "3 2 1",
	`say([note(1), note(2)]); `:                                                                                                          "1 2",
	`0 && note(7); say(trail);`:                                                                                                          "7",
	`integer i = 1; say([i, i++, i, ++i, (i = 10) + i, i]);`:                                                                             "1 1 2 3 13 10",
	`integer i = 5; i = i++; i *= 1.5; say([i, g--, g]);`:                                                                                "7 6 5",
	`list a = [1]; a += 2; list b = a; a += 3; b += 4; say(a + b);`:                                                                      "1 2 3 1 2 4",
	`string a = (string)g; string b = a + "x"; string c = a + "y"; b += b; a += "z"; say([a, b, c]);`:                                    "6z 6x6x 6y",
	`trail = [1]; trail = (trail = []) + trail + 2; say(trail);`:                                                                         "1 2",
	`vector w = v; w = <w.z, w.x, w.y>; v.y += 5; ++w.x; say([(integer)w.x, (integer)w.y, (integer)v.y]);`:                               "7 1 7",
	`say([fib(15), kind(1), kind((key)""), PI, llChar(65), case]);`:                                                                      "610 integer string 3 mine 0",
	`integer g = g + 1; { string g = "in"; trail += g; } say(trail + g);`:                                                                "in 7",
	`integer i; @again; integer fresh; note(++fresh); if (++i < 2) jump again; say(trail);`:                                              "1 1",
	`jump over; rotation r = <1, 1, 1, 2>; @over; say([r == ZERO_ROTATION]);`:                                                            "1",
	`integer i; for (;; ++i) { if (i == 1) continue; if (i > 3) break; note(i); } say(trail);`:                                           "0 2 3",
	`do note(g); while (--g > 4); while (FALSE) note(0); say(trail);`:                                                                    "6 5",
	`for (g = 0; g < 4; g++) switch (g) { case 0: note(10); case 1: note(11); break; case 2: continue; default: note(13); } say(trail);`: "10 11 11 13",
	`if ((key)"x") note(1); else if ([0]) note(2); else note(3); if (0.1) note(4); say(trail);`:                                          "2 4",
}

func TestStatements(t *testing.T) {
	for body, want := range statementCases {
		t.Run(body, func(t *testing.T) { start(t, statementGlobals+entry(body)).expect(t, want) })
	}
}

// Random integer expressions with assignments inside exercise the reuse of registers.
func TestCompiledArithmeticAgreesWithAModel(t *testing.T) {
	operators := map[string]func(a, b int32) int32{
		"+": func(a, b int32) int32 { return a + b }, "-": func(a, b int32) int32 { return a - b },
		"*": func(a, b int32) int32 { return a * b }, "^": func(a, b int32) int32 { return a ^ b },
	}
	property.Check(t, func(rt *rapid.T) {
		variables := map[string]int32{"local": 3, "other": -5, "global": 7}
		var build func(depth int) (string, int32)
		build = func(depth int) (string, int32) {
			name := rapid.SampledFrom([]string{"local", "other", "global"}).Draw(rt, "name")
			sign := rapid.SampledFrom([]string{"+", "-", "*", "^"}).Draw(rt, "operator")
			switch rapid.IntRange(0, min(1+3*depth, 6)).Draw(rt, "kind") {
			case 0:
				return name, variables[name]
			case 1:
				variables[name]++
				return name + "++", variables[name] - 1
			case 2:
				source, value := build(depth - 1)
				variables[name] = operators[sign](variables[name], value)
				return fmt.Sprintf("(%s %s= %s)", name, sign, source), variables[name]
			case 3:
				first, a := build(depth - 1)
				second, b := build(depth - 1)
				return fmt.Sprintf("minus(%s, %s)", first, second), a - b
			}
			right, b := build(depth - 1)
			left, a := build(depth - 1)
			return fmt.Sprintf("(%s %s %s)", left, sign, right), operators[sign](a, b)
		}
		source, value := build(4)
		r := start(t, `integer global = 7; integer minus(integer a, integer b) { return a - b; }`+
			entry(`integer local = 3; integer other = -5; other = `+source+`; llOwnerSay(llList2CSV([other, local, global]));`))
		if want := fmt.Sprintf("%d, %d, %d", value, variables["local"], variables["global"]); r.said[0] != want {
			rt.Fatalf("%s gave %s, want %s", source, r.said[0], want)
		}
	})
}

func TestHogsAreStoppedAlone(t *testing.T) {
	big := `string s = "a"; while (llStringLength(s) < 200000) s += s; `
	for name, test := range map[string]struct{ body, cause string }{
		"recursion":    {`f();`, "out of memory"},
		"string":       {`kept = "a"; while (1) kept += kept;`, "out of memory"},
		"list":         {`list l; while (1) l += 1;`, "out of memory"},
		"shared text":  {big + `list l = [s]; while (1) l += l;`, "out of memory"},
		"separator":    {big + `list l = [1]; while (llGetListLength(l) < 9999) l += l; llDumpList2String(l, s);`, "out of memory"},
		"replacement":  {big + `llReplaceSubString(s, "a", s, 0);`, "out of memory"},
		"splitting":    {big + `llParseStringKeepNulls(s, [], ["a"]);`, "out of memory"},
		"search":       {`list l = [1]; while (llGetListLength(l) < 8000) l += l; llListFindList(l + l, l + 2);`, "too long"},
		"false starts": {big + `llSubStringIndex(s, llGetSubString(s, 0, 99999) + "b");`, "too long"},
		"rereading":    {big + `osReplaceString(s, "a.*b|a", "", -1, 0);`, "too long"},
		"template":     {big + `osReplaceString(s, "a", llReplaceSubString(llGetSubString(s, 0, 50000), "a", "$9", 0), -1, 0);`, "too long"},
		"folding":      {`osRegexIsMatch("", "(?i)[B-\\x{1e942}]");`, "too wide"},
		"pattern":      {big + `osRegexIsMatch(s, "(a?){500}b");`, "too long"},
	} {
		r := start(t, `string kept; f() { f(); }`+entry(test.body))
		if len(r.said) != 1 || !strings.Contains(r.said[0], test.cause) || r.Running() {
			t.Errorf("%s: said %.200q", name, r.said)
		}
		if r.MemoryUsed() > 1000 {
			t.Errorf("%s: the stopped script holds %d bytes", name, r.MemoryUsed())
		}
	}
}

func TestGarbageAndSharedValuesDoNotCountAsMemory(t *testing.T) {
	start(t, `deep(string s, integer n) { if (n) deep(s, n - 1); else llOwnerSay((string)(llGetFreeMemory() > 400000)); }`+
		entry(`string s = "a"; while (llStringLength(s) < 200000) s += s; integer i; for (; i < 50; ++i) s + "b"; deep(s, 100);`)).
		expect(t, "1")
}

// Lists that share an array, edits that are made in place, and moves out of the nursery must never show.
func TestListsBehaveAsValues(t *testing.T) {
	names := []string{"local", "other", "global"}
	property.Check(t, func(rt *rapid.T) {
		model, body, next := map[string][]int{}, "", 0
		for range rapid.IntRange(1, 40).Draw(rt, "steps") {
			to, from := rapid.SampledFrom(names).Draw(rt, "to"), rapid.SampledFrom(names).Draw(rt, "from")
			l := model[to]
			at := rapid.IntRange(0, max(len(l)-1, 0)).Draw(rt, "at")
			after := l[min(at+1, len(l)):]
			switch next++; rapid.IntRange(0, 8).Draw(rt, "kind") {
			case 0:
				body, model[to] = body+fmt.Sprintf("%s = %s;", to, from), model[from]
			case 1, 2:
				body, model[to] = body+fmt.Sprintf("%s = %s + (string)%d;", to, from, next), slices.Concat(model[from], []int{next})
			case 3:
				body, model[to] = body+fmt.Sprintf("%s = llDeleteSubList(%[1]s, %d, %[2]d);", to, at), slices.Concat(l[:at], after)
			case 4:
				body, model[to] = body+fmt.Sprintf("%s = llListReplaceList(%[1]s, [(string)%d], %d, %[3]d);", to, next, at), slices.Concat(l[:at], []int{next}, after)
			case 5:
				if len(l)+len(model[from]) < 100 {
					body, model[to] = body+fmt.Sprintf("%s = llListInsertList(%[1]s, %s, %d);", to, from, at), slices.Concat(l[:at], model[from], l[at:])
				}
			case 6:
				body, model[to] = body+fmt.Sprintf("%s = behead(%s);", to, from), model[from][min(1, len(model[from])):]
			case 7: // the right operand is read before the left one edits it
				if len(l) < 50 {
					body += fmt.Sprintf("%s = (%s = llDeleteSubList(%[2]s, %d, %[3]d)) + %[2]s;", from, to, at)
					model[to] = slices.Concat(l[:at], after)
					model[from] = slices.Concat(model[to], l)
				}
			case 8:
				body += "llSleep(1);"
			}
		}
		r := start(t, `list global; list behead(list l) { l = llDeleteSubList(l, 0, 0); return l; }`+entry(`list local; list other;`+body+
			`llOwnerSay("[" + llDumpList2String(local, " ") + "] [" + llDumpList2String(other, " ") + "] [" + llDumpList2String(global, " ") + "]");`))
		r.pass(time.Minute)
		if want := fmt.Sprint(model["local"], model["other"], model["global"]); r.said[0] != want {
			rt.Fatalf("%s gave %s, want %s", body, r.said[0], want)
		}
	})
}
