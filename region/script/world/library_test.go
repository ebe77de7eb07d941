package world_test

import (
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/asset"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
	"github.com/skerry-grid/skerry/region/script"
	"github.com/skerry-grid/skerry/region/script/lsl"
	"github.com/skerry-grid/skerry/region/script/world"
)

// Each line is "statements; expression => result". A list shows as its elements joined by "|", with
// no trailing zeros.
const table = `
llGetPos() => <128, 128, 40>
llSetPos(<128, 158, 40>); llGetPos() => <128, 138, 40>
llSetRegionPos(<5, 250, 900>); llGetPos() => <5, 250, 900>
llSetRegionPos(<300, 5, 50>) => 0
llSetRegionPos(<128, 128, 0>) => 0
[llGetObjectPermMask(MASK_OWNER) == PERM_ALL, llGetInventoryPermMask("Card", MASK_BASE) == PERM_ALL, llGetObjectPermMask(MASK_GROUP)] => 1|1|0
llSetRegionPos(<128, 128, 0>); llGetPos() * <0, 0, 1> == llGround(ZERO_VECTOR) => 1
llSetScale(<1, 1000, 0>); llGetScale() => <1, 256, 0.001>
llScaleByFactor(4); llGetBoundingBox(llGetKey()) => <-1, -1, -1>|<1, 1, 1>
llScaleByFactor(1000) => 0
llSetRot(<0, 0, 3, 0>); llGetRot() => <0, 0, 1, 0>
llSetStatus(STATUS_PHYSICS, TRUE); llSetRot(<0, 0, 1, 0>); llRound(llRot2Angle(llGetRot())) => 0
llSetPrimitiveParams([PRIM_PHYSICS, TRUE, PRIM_ROT_LOCAL, <0, 0, 1, 0>, PRIM_PHYSICS, FALSE]); llGetRot() => <0, 0, 0, 1>
llTargetOmega(<0, 0, 1>, 2, 1); llGetPrimitiveParams([PRIM_OMEGA]) => <0, 0, 1>|2|1
llSetObjectName("Lamp"); llSetObjectDesc("Lit"); llGetObjectDetails(llGetKey(), [OBJECT_NAME, OBJECT_DESC, OBJECT_TOTAL_SCRIPT_COUNT, 999]) => Lamp|Lit|1|-1
llSetText("Hi", <1, 0, 0>, 1); llGetPrimitiveParams([PRIM_TEXT]) => Hi|<1, 0, 0>|1
llSetColor(<0, 1, 0>, 2); [llGetColor(2), llGetColor(1)] => <0, 1, 0>|<1, 1, 1>
llSetAlpha(0, 0); llGetAlpha(ALL_SIDES) => 5
llSetTexture("Picture", ALL_SIDES); llGetTexture(5) => Picture
llSetTexture("Nothing", 0); llGetTexture(0) => [a] llSetTexture: the prim holds no texture called "Nothing".&89556747-24cb-43ed-920b-47caed15465f
llScaleTexture(2, 3, 0); llOffsetTexture(1, -1, 0); [llGetTextureScale(0), llGetTextureOffset(0)] => <2, 3, 0>|<1, -1, 0>
llRotateTexture(PI, 0); llRound(100 * llGetTextureRot(0)) => 314
llSetPrimitiveParams([PRIM_BUMP_SHINY, 0, 2, 5, PRIM_FULLBRIGHT, 0, 1, PRIM_GLOW, 0, 1, PRIM_TEXGEN, 0, 1]); llGetPrimitiveParams([PRIM_BUMP_SHINY, 0, PRIM_FULLBRIGHT, 0, PRIM_GLOW, 0, PRIM_TEXGEN, 0]) => 2|5|1|1|1
llGetListLength(llGetPrimitiveParams([PRIM_COLOR, ALL_SIDES])) => 12
llGetPrimitiveParams([PRIM_TYPE]) => 0|0|<0, 1, 0>|0|<0, 0, 0>|<1, 1, 0>|<0, 0, 0>
llSetPrimitiveParams([PRIM_TYPE, PRIM_TYPE_PRISM, 16, <0.25, 0.75, 0>, 0.5, <-0.5, 0.25, 0>, <0.5, 2, 0>, <0.25, 0, 0>]); llGetPrimitiveParams([PRIM_TYPE]) + llGetNumberOfSides() => 2|16|<0.25, 0.75, 0>|0.5|<-0.5, 0.25, 0>|<0.5, 2, 0>|<0.25, 0, 0>|8
llSetPrimitiveParams([PRIM_TYPE, PRIM_TYPE_SPHERE, 0, <0, 1, 0>, 0, ZERO_VECTOR, <0.5, 1, 0>]); llGetPrimitiveParams([PRIM_TYPE]) + llGetNumberOfSides() => 3|0|<0, 1, 0>|0|<0, 0, 0>|<0.5, 1, 0>|3
llSetPrimitiveParams([PRIM_TYPE, PRIM_TYPE_TUBE, 0, <0, 1, 0>, 0, ZERO_VECTOR, <1, 0.25, 0>, ZERO_VECTOR, <0, 1, 0>, <0.5, 0, 0>, 2.5, 0.25, 0.5]); llGetPrimitiveParams([PRIM_TYPE]) + llGetNumberOfSides() => 5|0|<0, 1, 0>|0|<0, 0, 0>|<1, 0.25, 0>|<0, 0, 0>|<0, 1, 0>|<0.5, 0, 0>|2.5|0.25|0.5|6
llSetPrimitiveParams([PRIM_TYPE, PRIM_TYPE_SCULPT, "Picture", 3]); llGetPrimitiveParams([PRIM_TYPE]) + llGetNumberOfSides() => 7|Picture|3|1
llSetPrimitiveParams([PRIM_TYPE, PRIM_TYPE_SCULPT, TEXTURE_BLANK, PRIM_SCULPT_TYPE_MESH]); llGetNumberOfSides() => [a] A script cannot give a prim that type.&6
llSetPrimitiveParams([PRIM_FLEXIBLE, 1, 2, 0.5, 2, 0, 1, <0, 0, 1>, PRIM_POINT_LIGHT, 1, <1, 0, 0>, 1, 5, 0.5]); llGetPrimitiveParams([PRIM_FLEXIBLE, PRIM_POINT_LIGHT]) => 1|2|0.5|2|0|1|<0, 0, 1>|1|<1, 0, 0>|1|5|0.5
llSetPrimitiveParams([PRIM_PHANTOM, 1, PRIM_HEALTH, 5, PRIM_NAME, "After"]); llGetPrimitiveParams([PRIM_PHANTOM, PRIM_NAME]) => [a] PRIM_HEALTH is not available on this grid, and did nothing.&1|After
llSetPrimitiveParams([PRIM_SIZE, 3]); llGetScale() => [a] llSetPrimitiveParams: value 1 of rule 7 has the wrong type, or is not a number.&<0.5, 0.5, 0.5>
llSetPrimitiveParams([PRIM_SIZE]); 0 => [a] llSetPrimitiveParams: rule 7 needs 1 value.&0
llSitTarget(<0, 0, 1>, ZERO_ROTATION); llGetPrimitiveParams([PRIM_SIT_TARGET]) => 1|<0, 0, 1>|<0, 0, 0, 1>
[llGetLinkNumber(), llGetNumberOfPrims(), llGetLinkKey(0) == llGetKey(), llGetLinkKey(2)] => 0|1|1|00000000-0000-0000-0000-000000000000
[llGetInventoryNumber(INVENTORY_ALL), llGetInventoryName(INVENTORY_ALL, 1), llGetInventoryName(INVENTORY_SOUND, 1), llGetInventoryType("Card"), llGetInventoryType("card")] => 5|Bell||7|-1
llRemoveInventory("Bell"); osGetInventoryNames(INVENTORY_ALL) => a|Card|Picture|Wave
[osGetNumberOfNotecardLines("Card"), osGetNotecardLine("Card", 0), llGetNotecardLineSync("Card", 2), osGetNotecardLine("Card", 3) == EOF] => 3|one|three|1
[llLinksetDataWrite("k", "v"), llLinksetDataWrite("k", "v"), llLinksetDataWrite("", "v"), llLinksetDataRead("k"), llLinksetDataAvailable()] => 0|5|2|v|131070
llLinksetDataWriteProtected("k", "v", "pw"); [llLinksetDataRead("k"), llLinksetDataReadProtected("k", "pw"), llLinksetDataDelete("k"), llLinksetDataDeleteProtected("k", "pw"), llLinksetDataCountKeys()] => |v|3|0|0
llLinksetDataWrite("b1", "v"); llLinksetDataWrite("a", "v"); llLinksetDataWrite("b2", "v"); list l = llLinksetDataFindKeys("^b", 1, 0); l += llLinksetDataDeleteFound("b.", ""); l + llLinksetDataListKeys(0, 0) => b2|2|0|a
string s = "x"; while (llStringLength(s) < 131072) s += s; llLinksetDataWrite("k", s) => 1
[llGetRegionName(), llGetRegionCorner(), llWater(ZERO_VECTOR), llGetEnv("chat_range"), llGetLandOwnerAt(llGetPos()) == llGetOwner()] => Scratch|<256000, 256000, 0>|20|20|1
llSleep(3); [llGetEnv("Region_Up_Time"), llGetEnv("region_object_bonus"), llGetEnv("region_cpu_ratio"), llGetEnv("region_idle")] => 3|1|1|0
llGetParcelDetails(llGetPos(), [PARCEL_DETAILS_AREA, PARCEL_DETAILS_PRIM_USED]) + llGetParcelPrimCount(llGetPos(), PARCEL_COUNT_OWNER, FALSE) => 65536|1|1
llStartObjectAnimation("Wave"); list l = llGetObjectAnimationNames(); l + osClearObjectAnimations() => Wave|1
llStartAnimation("Wave"); 0 => [a] llStartAnimation needs a permission that the script has not been given.&0
llHTTPRequest("http://example.org/", [], "") => [a] llHTTPRequest: That needs a grid, and this region stands alone.&00000000-0000-0000-0000-000000000000
string s = "x"; while (llStringLength(s) < 131072) s += s; llHTTPRequest("http://example.org/", [], s) => [a] llHTTPRequest: A request has at most 128 KiB.&00000000-0000-0000-0000-000000000000
llRound(100 * (llGetMoonDirection() * llGetRegionSunDirection())) => -100
llRound(100 * (<1, 0, 0> * llGetRegionMoonRotation() * llGetMoonDirection())) => 100
float before = llGround(ZERO_VECTOR); llModifyLand(LAND_RAISE, LAND_SMALL_BRUSH); llRound(llGround(ZERO_VECTOR) - before) => 1
[llDerezObject(llGetKey(), 0), llDerezObject(llGetOwner(), 1)] => 0|0
llParcelMediaCommandList([PARCEL_MEDIA_COMMAND_AGENT, llGetOwner(), PARCEL_MEDIA_COMMAND_URL, "file:///a"]); 0 => [a] llParcelMediaCommandList: A music or media address must start with http:// or https:// and have at most 255 characters.&0
llEmail("a@example.org", "", ""); 0 => [a] llEmail reaches only this grid's objects, as KEY@lsl.secondlife.com. The mail was not sent.&0
llSetDamage(5); 0 => [a] llSetDamage is not available on this grid, and did nothing.&0
llMakeFire(1, 1, 1, 1, 1, "", ZERO_VECTOR); llCloud(ZERO_VECTOR) => 0
[llSitOnLink(llGetOwner(), 1), llGetExperienceErrorMessage(XP_ERROR_KEY_NOT_FOUND), llGetExperienceErrorMessage(-1)] + llGetStaticPath(ZERO_VECTOR, ZERO_VECTOR, 1, []) => -1|key doesn't exist|unknown error id|9
integer s = llSetLinkMedia(LINK_THIS, 2, [PRIM_MEDIA_HOME_URL, "http://a.example/", PRIM_MEDIA_WIDTH_PIXELS, 512, PRIM_MEDIA_AUTO_PLAY, TRUE, PRIM_MEDIA_WHITELIST, "a.example, *.b.example"]); s + llGetLinkMedia(LINK_THIS, 2, [3, 9, 5, 4, 12, PRIM_MEDIA_PERMS_CONTROL]) => 0|http://a.example/|512|1|0|a.example,*.b.example|7
llSetLinkMedia(LINK_THIS, 0, [PRIM_MEDIA_AUTO_PLAY, 1]); llClearPrimMedia(0); llGetListLength(llGetPrimMediaParams(0, [PRIM_MEDIA_AUTO_PLAY])) => 0
[llSetLinkMedia(0, 0, [PRIM_MEDIA_HOME_URL]), llSetLinkMedia(0, 0, [PRIM_MEDIA_HOME_URL, 1]), llSetLinkMedia(0, 0, [PRIM_MEDIA_WIDTH_PIXELS, 4096]), llSetLinkMedia(0, 6, []), llSetLinkMedia(0, 0, [11, 1, 12, "a.example", 2, "http://b.example/"])] => 1000|1001|1002|1003|2001
llSetRenderMaterial(TEXTURE_BLANK, 1); [llGetRenderMaterial(1), llIsLinkGLTFMaterial(LINK_THIS, 1), llIsLinkGLTFMaterial(LINK_THIS, ALL_SIDES)] => 5748decc-f629-461c-9a36-a35a221fe21f|1|0
llSetRenderMaterial(TEXTURE_BLANK, 0); llSetPrimitiveParams([PRIM_GLTF_BASE_COLOR, 0, "Picture", <2, 3, 0>, "", 0.5, <1, 0, 0>, 0.25, 2, "", TRUE]); llGetPrimitiveParams([PRIM_GLTF_BASE_COLOR, 0]) => Picture|<2, 3, 0>||0.5|<1, 0, 0>|0.25|2||1
llSetRenderMaterial(TEXTURE_BLANK, 0); llSetPrimitiveParams([PRIM_GLTF_EMISSIVE, 0, "Picture", <2, 3, 0>, "", "", <0, 1, 0>]); llSetRenderMaterial(TEXTURE_PLYWOOD, 0); llSetLinkGLTFOverrides(LINK_THIS, 0, [OVERRIDE_GLTF_ROUGHNESS_FACTOR, 0.5]); llGetPrimitiveParams([PRIM_GLTF_EMISSIVE, 0, PRIM_GLTF_METALLIC_ROUGHNESS, 0]) => |<2, 3, 0>|||||||||0.5
llSetPrimitiveParams([PRIM_REFLECTION_PROBE, TRUE, 0.5, 2000, PRIM_REFLECTION_PROBE_BOX, PRIM_COLLISION_SOUND, "Bell", 1]); llGetPrimitiveParams([PRIM_REFLECTION_PROBE, PRIM_COLLISION_SOUND, PRIM_ALPHA_MODE, 0]) => 1|0.5|1024|1|Bell|1|1|0
osSetProjectionParams(TRUE, llGetInventoryKey("Picture"), 1, 2, 0.5); llGetPrimitiveParams([PRIM_PROJECTOR]) => Picture|1|2|0.5
integer before = llGetLinkSitFlags(LINK_THIS); llSitTarget(<0, 0, 1>, ZERO_ROTATION); llSetPrimitiveParams([PRIM_SCRIPTED_SIT_ONLY, TRUE, PRIM_ALLOW_UNSIT, FALSE]); [before, llGetLinkSitFlags(LINK_THIS)] => 2|5
llFindNotecardTextSync("Card", "e+", 0, 0, []) + llFindNotecardTextSync("Card", ".", 4, 1, []) => 0|2|1|2|3|2|2|1|1
[osGetInventoryName(osGetInventoryItemKey("Bell")), osGetLinkInventoryKey(LINK_THIS, "Bell", INVENTORY_TEXTURE), llGetListLength(osGetLinkInventoryKeys(LINK_THIS, INVENTORY_ALL))] => Bell|00000000-0000-0000-0000-000000000000|5
llGetEnvironment(llGetPos(), [SKY_TRACKS, SKY_GAMMA, SKY_GLOW, SKY_PLANET]) => 1000|2000|3000|1|5|-0.48|6360|6360|6420
llRound(100 * (llList2Vector(llGetEnvironment(<-1, -1, 0>, [SKY_SUN]), 4) * llGetSunDirection())) => 100
[llSetEnvironment(llGetPos(), [SKY_GAMMA, 1]), llSetEnvironment(<-1, -1, -1>, [SKY_GAMMA]), llSetEnvironment(<-1, -1, -1>, [SKY_GAMMA, 21])] => -3|-5|-6
float speed = llVecMag(llWind(ZERO_VECTOR)); speed >= 1 && speed <= 7 => 1
osSetTerrainHeight(17, 250, 33.5); [osGetTerrainHeight(17, 250), osSetTerrainHeight(256, 0, 1)] => 33.5|0
osGetParcelDetails(osGetParcelID(), [PARCEL_DETAILS_AREA]) + llGetSimStats(SIM_STAT_ACTIVE_SCRIPT_COUNT) + llList2Float(osGetRegionStats(), STATS_TOTAL_PRIMS) => 65536|1|1
osTeleportObject(llGetKey(), <5, 6, 700>, <0, 0, 1, 0>, 0); [llGetPos(), llGetRot()] => <5, 6, 700>|<0, 0, 1, 0>
llStringTrim(osDrawText(osSetPenColor(osDrawLine("", 1, 2, 3, 4), <1, 0.5, 0>), "a") + osDrawFilledPolygon("", [1, 2, 3], [4, 5, 6]), STRING_TRIM) => MoveTo 1,2; LineTo 3,4; PenColor ffff7f00; Text a; FillPolygon 1,4,2,5,3,6;
[osStringIndexOf("äbAB", "ab", TRUE), osStringIndexOf("äbab", "b", 2, 0, FALSE), osStringLastIndexOf("äbab", "b", FALSE), osStringLastIndexOf("äbab", "b", 2, 0, FALSE)] => 2|3|3|1
osMatchString("äx=1 y=2", "(.)=(z)?", 1) => x=|1|x|1|y=|5|y|5
[osApproxEquals(<1, 2, 3>, <1, 2, 3.1>, 0.2), osApproxEquals(1.0, 1.1), osIsNotValidNumber((float)"inf"), osSlerp(<1, 0, 0>, <0, 1, 0>, 0.5)] => 1|0|3|<0.707107, 0.707107, 0>
[osAESEncryptTo("secret", "hello", "iv"), osAESDecrypt("secret", osAESEncrypt("secret", "hällo")), osAESDecrypt("secret", "00:zz")] => F0B53B2DA041FCA49EF0B9839060B345:3e2b294b43b3125aaf2925d158432231|hällo|
`

var trailingZeros = regexp.MustCompile(`(\.\d*?)0+\b`)

// showing has the code of a line of the table say its last expression.
func showing(code string) string {
	split := strings.LastIndex(code, ";") + 1
	return code[:split] + `llOwnerSay(llDumpList2String((list)(` + code[split:] + `), "|"));`
}

func TestFunctionsGiveWhatTheyShould(t *testing.T) {
	for line := range strings.Lines(strings.TrimSpace(table)) {
		code, want, _ := strings.Cut(strings.TrimSpace(line), " => ")
		r := newRig(t)
		r.build(entry(showing(code)))
		r.pass(time.Minute)
		got := trailingZeros.ReplaceAllStringFunc(strings.Join(r.said, "&"), func(decimals string) string { return strings.TrimRight(decimals, "0.") })
		if got != want {
			t.Errorf("%s\n got %s\nwant %s", code, got, want)
		}
	}
}

// oddValues are arguments that a function might not expect, by type.
var oddValues = map[lsl.Type][]string{
	lsl.TypeInteger:  {"0", "1", "-1", "-4", "2", "7", "0x7fffffff", "0x80000000"},
	lsl.TypeFloat:    {"0.0", "1.0", "-1e30", "1e30", `(float)"nan"`, `(float)"inf"`},
	lsl.TypeString:   {`""`, `"Card"`, `"Picture"`, `"Bell"`, `"Wave"`, `"b"`, `"Standing"`, "(string)llGetOwner()", "(string)llGetKey()"},
	lsl.TypeKey:      {`(key)""`, "llGetOwner()", "llGetKey()", "llGetLinkKey(2)"},
	lsl.TypeVector:   {"ZERO_VECTOR", "llGetPos()", "<1e30, -1e30, 1e30>", `(vector)"<nan, inf, nan>"`},
	lsl.TypeRotation: {"ZERO_ROTATION", "<0, 0, 0, 0>", `(rotation)"<nan, inf, 1, 1>"`},
}

func oddValue(random *rand.Rand, t lsl.Type) string {
	if t != lsl.TypeList {
		return oddValues[t][random.IntN(len(oddValues[t]))]
	}
	elements := []string{strconv.Itoa(random.IntN(50))}
	for range random.IntN(13) {
		elements = append(elements, oddValue(random, lsl.Type(1+random.IntN(6))))
	}
	return "[" + strings.Join(elements[random.IntN(2)*random.IntN(2):], ", ") + "]"
}

func TestNoArgumentsBreakAFunctionOrItsObject(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, f := range lsl.Functions() {
		if world.StandingOf(f) == world.Missing || script.Has(f) {
			continue
		}
		calls := "llRequestPermissions(llGetOwner(), 0xc14);\n"
		for range 12 + 100*strings.Count(f.Name, "PrimitiveParams") {
			var args []string
			for _, t := range f.Params {
				args = append(args, oddValue(random, t))
			}
			calls += f.Name + "(" + strings.Join(args, ", ") + ");\n"
		}
		r := newRig(t)
		o := r.build(`default { changed(integer what) { if (what & CHANGED_LINK) state sat; } } state sat { state_entry() {`+calls+`} }`, entry(""))
		a := r.enter(r.Owner, 128)
		r.Do(func(tx *region.Tx) {
			o.Root().EditDetails(func(d *prim.Details) { d.SitPosition = mgl32.Vec3{0, 0, 1} })
			if err := tx.Sit(a, o.Root(), mgl32.Vec3{}); err != nil {
				t.Fatal(err)
			}
		})
		r.pass(min(time.Second+120*f.Delay, 25*time.Second))
		r.expectSound(f.Name, o, a)
	}
}

func TestParticlesArePackedAsViewersReadThem(t *testing.T) {
	for rules, want := range map[string]struct{ size, ageAt int }{
		`PSYS_PART_MAX_AGE, 2.5`: {86, 72}, `PSYS_PART_MAX_AGE, 2.5, PSYS_PART_START_GLOW, 1`: {96, 80},
	} {
		r := newRig(t)
		o := r.build(entry(`llParticleSystem([PSYS_SRC_TEXTURE, "Picture", ` + rules + `]);`))
		packed := o.Root().Details().Particles
		if len(packed) != want.size || packed[want.ageAt:want.ageAt+2] != "\x80\x02" || !strings.Contains(packed, string(o.Root().ItemNamed("Picture").AssetID[:])) {
			t.Errorf("%s gave %x", rules, packed)
		}
	}
}

func TestAKeyThatTheOwnersOtherObjectGivesOpensANotecard(t *testing.T) {
	r := newRig(t)
	r.build(`default { state_entry() { llListen(2, "", "", ""); } listen(integer c, string n, key k, string id) { llOwnerSay(osGetNotecardLine(id, 0)); } }`)
	r.build(entry(`llRegionSay(2, llGetInventoryKey("Card"));`))
	r.expect("one")
}

func TestWorkThatGrowsWithPrimsTimesArgumentsStopsTheScript(t *testing.T) {
	for _, call := range []string{
		`llSetLinkMedia(LINK_SET, ALL_SIDES, [PRIM_MEDIA_WHITELIST, s, PRIM_MEDIA_WHITELIST, ""])`,
		`llSetLinkPrimitiveParamsFast(LINK_SET, [PRIM_GLOW, ALL_SIDES, s])`,
		`osPreloadSound(LINK_SET, s)`,
		`while (llGetListLength(l) < 16000) l += l; llGetObjectDetails(llGetKey(), l)`,
	} {
		r := newRig(t)
		o := prim.NewObject(r.Owner, prim.Box, mgl32.Vec3{128, 128, 40})
		for range 50 {
			p := prim.NewObject(r.Owner, prim.Box, mgl32.Vec3{}).Root()
			p.Object, o.Prims = o, append(o.Prims, p)
		}
		o.Root().Contents = []prim.Item{r.Item("a", asset.Script, entry(`list l = [OBJECT_PERMS_COMBINED]; string s = "0";
			while (llStringLength(s) < 100000) s += s; `+call+";"))}
		r.do(func(tx *region.Tx) { tx.AddObject(o, region.Loaded) })
		if said := strings.Join(r.said, "|"); !strings.HasSuffix(said, "one call to the library would take too long.") {
			t.Errorf("%s: it said %.200q", call, said)
		}
	}
}
