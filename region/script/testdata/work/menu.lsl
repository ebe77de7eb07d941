// Builds the pages of a dialog.
list names = [
	"Waltz", "Slow foxtrot", "Tango argentino (close embrace, long)", "Salsa 1", "Salsa 2", "Cha-cha", "Rumba", "Jive",
	"Club dance, female, looped version", "Club dance, male", "Robot", "Moonwalk", "Hula", "Belly dance", "Line dance",
	"Charleston", "Twist", "Disco fever", "Breakdance", "Ballet: pirouette", "Polka", "Samba", "Swing", "Café swing"
];
list buttons; string prompt;

list ordered(list all) {
	return llList2List(all, -3, -1) + llList2List(all, -6, -4) + llList2List(all, -9, -7) + llList2List(all, -12, -10);
}

show(integer page) {
	integer count = llGetListLength(names);
	integer n = page * 9;
	prompt = "Choose a dance (page " + (string)(page + 1) + " of " + (string)((count + 8) / 9) + ")\n";
	buttons = [];
	for (; n < page * 9 + 9 && n < count; n++) {
		string label = llList2String(names, n);
		prompt += "\n" + (string)(n + 1) + ". " + label;
		if (llStringLength(label) > 12) label = llGetSubString(label, 0, 9) + "..";
		buttons += label;
	}
	while (llGetListLength(buttons) < 9) buttons += " ";
	buttons = ordered(buttons + ["<<", "Stop", ">>"]);
}

string work() {
	integer i;
	for (i = 0; i < 1000; ++i) show(i % 3);
	return (string)llStringLength(prompt) + " " + llList2CSV(buttons);
}
