// Parses a line and joins it again.
string work() {
	integer i;
	string line;
	for (i = 0; i < 1000; ++i) {
		list parts = llParseString2List("POSE|Sit " + (string)i + "|<1,2,3>|0.5|last", ["|"], []);
		line = llDumpList2String(llListReplaceList(parts, [(vector)llList2String(parts, 2)], 2, 2), ";");
	}
	return line;
}
