// Integer arithmetic.
string work() {
	integer i;
	integer x;
	for (i = 0; i < 1000; ++i) x = (x * 31 + i) % 1009;
	return (string)x;
}
