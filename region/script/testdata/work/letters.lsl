// Walks through a text one character at a time, with a call for each.
string text = "The quick brown fox jumps over the lazy dog, and then it runs back through the woods to its den under the old oak.";
string out;

string swapped(string letter, integer upper) {
	if (letter == " ") return "_";
	if (upper) return llToUpper(letter);
	return letter;
}

string work() {
	integer i;
	for (i = 0; i < 1000; ++i) {
		integer at = i % llStringLength(text);
		if (at == 0) out = "";
		out += swapped(llGetSubString(text, at, at), at & 1);
	}
	return llGetSubString(out, 0, 14);
}
