// Keeps the best five times of a race, and writes them out as floating text.
list racers = ["Ann Ash", "Bo Birch Resident", "Cy Cedar", "Dee Resident", "Émile Orme", "Flo Fir", "Gus Resident"];
list best; string text;

string padded(string s, integer width) {
	while (llStringLength(s) < width) s += " ";
	return s;
}

string clock(integer seconds) { return (string)(seconds / 60) + ":" + llGetSubString("0" + (string)(seconds % 60), -2, -1); }

finish(string name, integer seconds) {
	name = llDumpList2String(llParseStringKeepNulls(name, [" Resident"], []), "");
	best = llList2List(llListSort(best + [seconds * 8 + llStringLength(name) % 8, name], 2, TRUE), 0, 9);
	text = "Best laps";
	integer row;
	for (row = 0; row < llGetListLength(best) / 2; row++) {
		text += "; " + (string)(row + 1) + ". " + padded(llList2String(best, 2 * row + 1), 10) + clock(llList2Integer(best, 2 * row) / 8);
	}
}

string work() {
	integer i;
	best = [];
	for (i = 0; i < 1000; ++i) finish(llList2String(racers, i % 7), 61 + i * 389 % 1009);
	return llGetSubString(text, 0, 46);
}
