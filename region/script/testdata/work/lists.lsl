// A queue in a list: append, delete, find, read.
string work() {
	integer i;
	list l = [];
	for (i = 0; i < 1000; ++i) {
		l += [i];
		if (llGetListLength(l) > 50) l = llDeleteSubList(l, 0, 0);
		llListFindList(l, [i]);
		llList2Integer(l, -1);
	}
	return llList2String(l, 0);
}
