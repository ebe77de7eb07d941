// Takes apart the commands that an attachment hears, and keeps a set of restrictions.
list heard = [
	"lock,a822ff2b-ff02-461d-b45d-dcd10a2de0c2,@detach=n|@fly=n|@sendchat=n", "ping,a822ff2b-ff02-461d-b45d-dcd10a2de0c2,!pong",
	"free,a822ff2b-ff02-461d-b45d-dcd10a2de0c2,@fly=y|@sendchat=y|@tplure:Ann=add", "other,00000000-0000-0000-0000-000000000000,@sit=n",
	"end,a822ff2b-ff02-461d-b45d-dcd10a2de0c2,@detach=y|@tplure:Ann=rem|!version"
];
key wearer = "a822ff2b-ff02-461d-b45d-dcd10a2de0c2";
list held; string answer;

integer startsWith(string text, string prefix) { return llSubStringIndex(text, prefix) == 0; }

obey(string command) {
	list halves = llParseString2List(llGetSubString(command, 1, -1), ["="], []);
	string behaviour = llList2String(halves, 0);
	string option = llList2String(halves, 1);
	integer at = llListFindList(held, [behaviour]);
	if (option == "n" || option == "add") {
		if (at == -1) held += behaviour;
	} else if (at != -1) held = llDeleteSubList(held, at, at);
}

hear(string message) {
	list parts = llCSV2List(message);
	if ((key)llList2String(parts, 1) != wearer) return;
	list commands = llParseString2List(llList2String(parts, 2), ["|"], []);
	integer n;
	for (n = 0; n < llGetListLength(commands); n++) {
		string command = llList2String(commands, n);
		if (startsWith(command, "@")) obey(command);
		answer = llList2String(parts, 0) + "," + (string)wearer + "," + command + ",ok";
	}
}

string work() {
	integer i;
	held = [];
	for (i = 0; i < 1000; ++i) hear(llList2String(heard, (i + 3) % 5));
	return llDumpList2String(held, "/") + " " + llGetSubString(answer, -18, -1);
}
