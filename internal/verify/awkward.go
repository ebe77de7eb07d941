package verify

import "strings"

// awkwardNumbers are those that a fuzzer, which changes bytes, would hardly ever spell.
var awkwardNumbers = [...]string{
	"", "0", "-1", "255", "256", "65535", "65536", "2147483647", "-2147483648", "4294967295", "4294967296",
	"9223372036854775807", "1e-45", "3e38", "-3e38", "1e39", "NaN", "Infinity",
}

const firstMarker = ' ' - len(awkwardNumbers)

// Awkward gives a fuzz target of text a dictionary. Each control character from 0x0e to 0x1f
// becomes an awkward number, in place of any digits that it touches.
func Awkward[Text ~string | ~[]byte](input Text) Text {
	const digits = "0123456789."
	var spelt strings.Builder
	for rest := string(input); ; {
		at := strings.IndexFunc(rest, func(r rune) bool { return int(r) >= firstMarker && r < ' ' })
		if at < 0 {
			return Text(spelt.String() + rest)
		}
		spelt.WriteString(strings.TrimRight(rest[:at], digits) + awkwardNumbers[int(rest[at])-firstMarker])
		rest = strings.TrimLeft(rest[at+1:], digits)
	}
}
