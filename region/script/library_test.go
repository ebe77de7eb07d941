package script

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/skerry-grid/skerry/internal/verify/property"
	"github.com/skerry-grid/skerry/region/script/lsl"
)

const mathsCases = `
	[llAbs(-3), llFloor(-1.5), llCeil(1.1), llRound(2.5), llRound(-2.5), llModPow(4, 13, 497)] => 3|-2|2|3|-2|445
	[llSqrt(9), llPow(2, 10), llLog(0), llLog10(1000), llAtan2(1, 1), osRound(1.256, 2)] => 3.000000|1024.000000|0.000000|3.000000|0.785398|1.260000
	[llVecMag(<3, 4, 0>), llVecDist(<1, 1, 1>, <1, 1, 3>), llVecNorm(ZERO_VECTOR)] => 5.000000|2.000000|<0.000000, 0.000000, 0.000000>
	(string)llEuler2Rot(<PI_BY_TWO, PI_BY_TWO, 0>) => <0.50000, 0.50000, 0.50000, 0.50000>
	(string)llRot2Euler(llEuler2Rot(<0.1, -0.2, 3>)) => <0.10000, -0.20000, 3.00000>
	(string)llRot2Euler(ZERO_ROTATION) => <0.00000, 0.00000, 0.00000>
	(string)llRot2Euler(llEuler2Rot(<0, PI_BY_TWO, 1>)) => <0.00000, 1.57080, 1.00000>
	(string)llRot2Fwd(llAxisAngle2Rot(<0, 0, 5>, PI_BY_TWO)) => <0.00000, 1.00000, 0.00000>
	(string)llAxes2Rot(<0, 1, 0>, <-1, 0, 0>, <0, 0, 1>) => <0.00000, 0.00000, 0.70711, 0.70711>
	(string)llRotBetween(<2, 0, 0>, <0, 3, 0>) => <0.00000, 0.00000, 0.70711, 0.70711>
	(string)llRotBetween(<1, 0, 0>, <-1, 0, 0>) => <0.00000, 0.00000, 1.00000, 0.00000>
	[llRot2Angle(<1, 0, 0, 0>), llAngleBetween(<0, 0, 1, 1>, ZERO_ROTATION)] => 3.141593|1.570796
	[llListStatistics(LIST_STAT_MEDIAN, [4, "x", 1, 2.0, 9]), llListStatistics(LIST_STAT_STD_DEV, [1, 2, 3])] => 3.000000|1.000000`

func TestMaths(t *testing.T) { evaluates(t, mathsCases) }

const stringCases = `
	[llGetSubString("abcdé€", 4, -1), llGetSubString("abcdef", 4, 1), llGetSubString("abc", 5, 9), llGetSubString("abc", 3, -1)] => é€|abef||abc
	[llGetSubString("é€é€", 3, 0), llGetSubString("abc", -9, -8), llGetSubString("abc", 0, -9)] => é€||abc
	[llDeleteSubString("abcdef", 1, 2), llDeleteSubString("abcdef", 4, 1), llInsertString("é€", 1, "x")] => adef|cd|éx€
	[llStringLength("0123456789é€"), llSubStringIndex("é€x", "x"), llSubStringIndex("a", "b"), llSubStringIndex("a", "")] => 12|2|-1|0
	[llToUpper("é"), llToLower("É"), llStringTrim("\n a ", STRING_TRIM_HEAD), llStringTrim(" a ", STRING_TRIM)] => É|é|a |a
	[llToUpper("@AZ[az{ 0~mz"), llToLower("@AZ[az{ 0~MZ"), llToUpper("az{"), llToUpper("abcdefghé")] => @AZ[AZ{ 0~MZ|@az[az{ 0~mz|AZ{|ABCDEFGHÉ
	[llStringLength("0123456789abcdeé"), llGetSubString("0123456789é€x", 10, 11), llGetSubString("0123456789é€x", -3, -2)] => 16|é€|é€
	[llReplaceSubString("aaa", "a", "é", 0), llReplaceSubString("aaa", "a", "b", 1), llReplaceSubString("aaa", "aa", "é", -1)] => ééé|baa|aé
	[llSubStringIndex(NULL_KEY + "é" + NULL_KEY + "x", NULL_KEY + "x"), llSubStringIndex(NULL_KEY, NULL_KEY + "x"), llReplaceSubString(NULL_KEY + "," + NULL_KEY, NULL_KEY, "k", 0)] => 37|-1|k,k
	[llChar(8364), llOrd("a€", -1), llOrd("a", 1), llChar(0)] => €|8364|0|
	llParseString2List("a,,b+c", [",", ""], ["+"]) => a|b|+|c
	llParseStringKeepNulls(",a++", [","], ["+"]) => |a|+||+|
	llParseString2List("a--b", ["-", "--"], ["--"]) => a|b
	[llGetListLength(llParseString2List("", [], [])), llGetListLength(llParseStringKeepNulls("", [], []))] => 0|1
	llCSV2List(" a ,\tb c\n") + llInsertString("é€", -1, "x") + llInsertString("ab", -3, "x") => a|b c|éx€|xab
	llCSV2List("a, <1, 2>,,b") => a|<1, 2>||b
	llCSV2List("a>,<<1,2>,3>,x<,y") + llCSV2List(",") + llCSV2List("") => a>|<<1,2>,3>|x<,y|||
	llList2CSV([1, 123456.789, "a"]) => 1, 123456.789062, a
	[llEscapeURL("a b-é"), llUnescapeURL("a%20%C3%A9+%zz%41")] => a%20b%2D%C3%A9|a é+%zzA
	[llStringToBase64("é"), llBase64ToString("w6k"), llIntegerToBase64(-2), llBase64ToInteger("/////g==")] => w6k=|é|/////g==|-2
	llBase64ToString(llXorBase64(llStringToBase64("abc"), llStringToBase64(" "))) => ABC
	llSHA1String("abc") => a9993e364706816aba3e25717850c26c9cd0d89d
	[llMD5String("a", 1) == llComputeHash("a:1", "md5"), llComputeHash("", "md5"), llHash("ab")] => 1|d41d8cd98f00b204e9800998ecf8427e|6363201
	llHMAC("key", "The quick brown fox jumps over the lazy dog", "sha1") => 3nybhbi3iqa8ino29wqQcBydtNk=
	[osFormatString("{1}{{{0}}}", [1, "a"]), osReplaceString("a1b22", "[0-9]+", "<$0>", -1, 2), osRegexIsMatch("ab", "^a")] => a{1}|a1b<22>|1
	[osStringSubString("é€xy", 1, 2), osStringRemove("abc", 1, 1), osStringStartsWith("Abc", "a", TRUE), osIsUUID("x")] => €x|ac|1|0`

func TestStrings(t *testing.T) { evaluates(t, stringCases) }

func TestIndicesCountCharacters(t *testing.T) {
	property.Check(t, func(rt *rapid.T) {
		runs := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "B|", "é", "€", "0123456789abcdefghijklmnopqrstuv"}), 1, 12).Draw(rt, "text")
		text := strings.Join(runs, "")
		letters := []rune(text)
		from := rapid.IntRange(0, len(letters)-1).Draw(rt, "from")
		to := rapid.IntRange(from, len(letters)-1).Draw(rt, "to")
		r := start(t, entry(fmt.Sprintf(`string s = "%s"; integer a = %d; integer b = %d; llOwnerSay(llList2CSV([llStringLength(s),
			llGetSubString(s, a, b), llDeleteSubString(s, a, b - llStringLength(s)), llOrd(s, a), llSubStringIndex(s, llChar(llOrd(s, b))), llToUpper(s)]));`, text, from, to)))
		want := fmt.Sprintf("%d, %s, %s%s, %d, %d, %s", len(letters), string(letters[from:to+1]), string(letters[:from]), string(letters[to+1:]),
			letters[from], slices.Index(letters, letters[to]), strings.ToUpper(text))
		if r.said[0] != want {
			rt.Fatalf("got %s, want %s", r.said[0], want)
		}
	})
}

func TestReplacingByPatternAgreesWithGo(t *testing.T) {
	for _, pattern := range []string{`^a`, `\ba`, `a*`, ``, `(a)|(é)`, `a$`, `(?m)^.`, `(?i)(?P<n>A+) ?`, `x*|b`, `a.*b|a`} {
		for _, text := range []string{"", "aaa", "ba aéa\nab a", "éé"} {
			want := regexp.MustCompile(pattern).ReplaceAllString(text, "<$0,$1,$n>")
			start(t, entry(fmt.Sprintf(`llOwnerSay(osReplaceString(%q, %q, "<$0,$1,$n>", -1, 0));`, text, pattern))).expect(t, want)
		}
	}
	evaluates(t, `[osReplaceString("aaa", "a", "b", 2, 0), osReplaceString("aaa", "a", "b", 0, 0)] => bba|aaa`)
}

func TestTheProfilerKeepsThePeak(t *testing.T) {
	start(t, entry(`llScriptProfiler(PROFILE_SCRIPT_MEMORY); string s = "a"; while (llStringLength(s) < 8192) s += s;
		s = ""; llScriptProfiler(PROFILE_NONE); llOwnerSay(llList2CSV([llGetSPMaxMemory() / 8192, llGetUsedMemory() / 8192]));`)).expect(t, "1, 0")
}

const listCases = `
	[llList2Integer(["7x"], 0), llList2Float([1], -1), llList2String([1], 5), llGetListEntryType([(key)""], 0)] => 7|1.000000||4
	llList2List([0, 1, 2, 3], 3, 0) + "," + llDeleteSubList([0, 1, 2, 3], 1, -2) => 0|3|,|0|3
	llListInsertList([0, 1], ["x"], -1) + llListInsertList([0], ["y"], 9) => 0|x|1|0|y
	llListReplaceList([0, 1, 2], ["x", "y"], 1, 1) + llListReplaceList([0], ["z"], 5, 5) => 0|x|y|2|0|z
	llList2ListStrided([0, 1, 2, 3, 4, 5, 6], 1, -1, 2) => 2|4|6
	llList2ListSlice([0, 1, 2, 3, 4, 5, 6], 0, -1, 3, -1) => 2|5
	llListSort([3, "c", 1, "a", 2, "b"], 2, TRUE) => 1|a|2|b|3|c
	llListSort([1, "C", 3, "A", 2, "B"], 1, TRUE) => 1|A|2|B|3|C
	llListSortStrided([1, "a", 2, "b"], 2, 1, FALSE) + llListSort([2, 1, 0], 2, TRUE) => 2|b|1|a|2|1|0
	llListSort(llListRandomize([1, "a", 2, "b", 3, "c"], 2), 2, TRUE) => 1|a|2|b|3|c
	[llListFindList([1, "1", 2], ["1", 2]), llListFindList([1], [1.0]), llListFindList([(key)"a"], ["a"]), llListFindList([0.0], [-0.0])] => 1|-1|0|0
	[llListFindList([1.0, "1", 1], [llAbs(1)]), llListFindList([(key)"a", "a"], [llToLower("A")]), llListFindList([0.0], [-llFabs(0)]), llListFindList([], [llAbs(1)])] => 2|0|0|-1
	[llListFindList([1, "a", (key)"b"], [(key)"a", "b"]), llListFindList(["b", "a"], [(key)llToLower("A")])] => 1|1
	[llListFindListNext([1, 2, 1, 1], [1], 1), llListFindListNext([1, 2, 1, 1], [1], -1), llListFindStrided([0, 1, 1], [1], 0, -1, 2)] => 2|3|2`

func TestLists(t *testing.T) { evaluates(t, listCases) }

const jsonCases = `
	llList2Json(JSON_OBJECT, ["a", 1, "b", "2", "c", "[3]", "d", JSON_NULL, "e", "x\"/\n"]) => {"a":1,"b":"2","c":[3],"d":null,"e":"x\"\/\n"}
	llJsonGetValue(" {\"a\": [1, {\"b,]\": \"\\u00e9\"}]}", ["a", 1, "b,]"]) => é
	[llJsonGetValue("[1]", [1]) == JSON_INVALID, llJsonGetValue("[true]", [0]) == JSON_TRUE, llJsonValueType("[1e3]", [0]) == JSON_NUMBER] => 1|1|1
	llJsonSetValue("{\"b\":1}", ["a", JSON_APPEND, "c"], "2") => {"a":[{"c":2}],"b":1}
	[llJsonSetValue("[1,2]", [0], JSON_DELETE), llJsonSetValue("[1]", [2], "x") == JSON_INVALID] => [2]|1
	llJson2List("{\"a\":1.5,\"b\":[1, 2],\"c\":\"x\",\"d\":4}") => a|1.500000|b|[1, 2]|c|x|d|4`

func TestJSON(t *testing.T) { evaluates(t, jsonCases) }

func TestClocks(t *testing.T) {
	evaluates(t, `
		[llGetTimestamp(), llGetDate(), llGetUnixTime()] => 2030-07-01T12:30:15.000000Z|2030-07-01|1909139415
		[llGetGMTclock(), llGetWallclock()] => 45015.000000|19815.000000`)
}

func TestAMissingFunctionIsNamedOnce(t *testing.T) {
	start(t, entry(`llGetExperienceDetails(""); llOwnerSay((string)llGetExperienceDetails(""));`)).
		expect(t, "llGetExperienceDetails is not available on this grid, and did nothing.", "")
}

// sampleArguments draws awkward arguments for a function.
func sampleArguments(rt *rapid.T, f *lsl.Function) (args []string) {
	numbers := []string{"0", "1", "-1", "2", "-3", "7", "2147483647", "-2147483648"}
	texts := []string{`""`, `"a"`, `"é€,<"`, `"%4"`, `"{\"a\":[1,\"\\\"]}"`, `"[1,[2]]"`, `"{0}{"`, `"QQ="`, `JSON_OBJECT`, `JSON_DELETE`}
	samples := map[lsl.Type][]string{
		lsl.TypeInteger: numbers, lsl.TypeFloat: append([]string{`(float)"nan"`, `1e39`, `-0.5`}, numbers...),
		lsl.TypeString: texts, lsl.TypeKey: texts,
		lsl.TypeVector:   {"ZERO_VECTOR", "<1, -2, 1e39>"},
		lsl.TypeRotation: {"<0, 0, 0, 0>", "<1, 2, 3, 4>"},
		lsl.TypeList:     {"[]", "[0]", `["a", -1]`, `["", 1.5, ZERO_VECTOR, ZERO_ROTATION, (key)"k", 2]`},
	}
	for _, param := range f.Params {
		args = append(args, rapid.SampledFrom(samples[param]).Draw(rt, f.Name))
	}
	return args
}

func TestNoArgumentsBreakAFunction(t *testing.T) {
	property.Check(t, func(rt *rapid.T) {
		for _, f := range lsl.Functions() {
			if !Has(f) || f.Name == "llResetScript" {
				continue
			}
			call := fmt.Sprintf("%s(%s);", f.Name, strings.Join(sampleArguments(rt, f), ", "))
			if said := start(t, entry(call)).said; said != nil && strings.Contains(said[0], "server failed") {
				rt.Fatal(call)
			}
		}
	})
}
