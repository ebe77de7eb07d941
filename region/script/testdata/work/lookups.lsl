// Keeps a score for each of 60 visitors in a strided list, by commands in text.
list scores;

integer get(string name) {
	integer at = llListFindList(scores, [name]);
	if (at < 0) return 0;
	return llList2Integer(scores, at + 1);
}

put(string name, integer score) {
	integer at = llListFindList(scores, [name]);
	if (~at) scores = llListReplaceList(scores, [score], at + 1, at + 1);
	else scores += [name, score];
}

string work() {
	integer i;
	string reply;
	scores = [];
	for (i = 0; i < 1000; ++i) {
		list words = llCSV2List("ADD,Visitor" + (string)(i * 7 % 60) + " Resident," + (string)(i % 5));
		string name = llList2String(words, 1);
		if (llList2String(words, 0) == "ADD") put(name, get(name) + (integer)llList2String(words, 2));
		reply = name + " has " + (string)get(name) + " points";
	}
	return reply;
}
