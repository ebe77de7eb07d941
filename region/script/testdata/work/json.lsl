// Writes, reads and changes a message in JSON.
string work() {
	integer i;
	string summary;
	for (i = 0; i < 1000; ++i) {
		string message = llList2Json(JSON_OBJECT, [
			"action", "deliver", "order", i, "buyer", "Ann Resident", "items", llList2Json(JSON_ARRAY, ["Red chair", "Oak table", "Lamp"])
		]);
		if (llJsonGetValue(message, ["action"]) == "deliver") message = llJsonSetValue(message, ["status"], "sent");
		list items = llJson2List(llJsonGetValue(message, ["items"]));
		summary = llJsonGetValue(message, ["buyer"]) + ": " + llList2String(items, 1) + ", " + llJsonGetValue(message, ["status"]);
	}
	return summary;
}
