// Reads the lines of a settings notecard.
list card = [
	"# Settings for the beach lounger", "", "Title = Beach lounger (two seats)", "  channel = -48213",
	"Access = GROUP  # or OWNER, or ALL", "colour = <0.9, 0.75, 0.2>", "Volume=0.35",
	"pose = Relax|lounge_relax_02|<0.12, 0.0, 0.41>|<0, 15, 90>", "pose = Read a book|lounge_read|<0.1, -0.05, 0.4>|<0, 0, 90>",
	"Greeting = Grüß dich, %n! Touch me for the menu."
];
string title; string greeting; string access; integer channel; vector colour; float volume;
list poses; list offsets;

read(string line) {
	integer at = llSubStringIndex(line, "#");
	if (at != -1) line = llDeleteSubString(line, at, -1);
	line = llStringTrim(line, STRING_TRIM);
	if (line == "") return;
	at = llSubStringIndex(line, "=");
	string name = llToLower(llStringTrim(llGetSubString(line, 0, at - 1), STRING_TRIM));
	string value = llStringTrim(llGetSubString(line, at + 1, -1), STRING_TRIM);
	if (name == "title") title = value;
	else if (name == "greeting") greeting = value;
	else if (name == "access") access = llToLower(value);
	else if (name == "channel") channel = (integer)value;
	else if (name == "colour") colour = (vector)value;
	else if (name == "volume") volume = (float)value;
	else if (name == "pose") {
		list fields = llParseStringKeepNulls(value, ["|"], []);
		poses += [llList2String(fields, 0), llList2String(fields, 1)];
		offsets += (vector)llList2String(fields, 2);
	}
}

string work() {
	integer i;
	for (i = 0; i < 1000; ++i) {
		if (i % 100 == 0) { poses = []; offsets = []; }
		read(llList2String(card, i % 10));
	}
	return access + " " + (string)channel + " " + (string)llGetListLength(poses) + " " + llList2String(poses, -2);
}
