// Short strings: join, cut, change case, find.
string work() {
	integer i;
	integer at;
	for (i = 0; i < 1000; ++i) {
		string s = "item " + (string)i + "|of many";
		at = llSubStringIndex(llToUpper(llGetSubString(s, 2, -3)), "|");
	}
	return (string)at;
}
