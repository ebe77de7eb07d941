package format

import (
	"fmt"
	"regexp"
	"strconv"

	"github.com/skerry-grid/skerry/internal/inventory"
)

// MaxEmbedded is the most items in one notecard.
const MaxEmbedded = 1000

// A Notecard is text with items embedded in it. In the text, U+100000 stands for the first item,
// U+100001 for the second, and so on.
type Notecard struct {
	Text  string
	Items []inventory.Item
}

var (
	notecardStart = regexp.MustCompile(`^\s*Linden text version ([12])\s`)
	textLength    = regexp.MustCompile(`\n[ \t]*Text length (\d{1,9})\r?\n`)
)

// ParseNotecard reads "Linden text". OpenSimulator's new notecard, a lone NUL, is an empty one.
func ParseNotecard(data []byte) (Notecard, error) {
	if len(data) <= 1 && Text(data) == "" {
		return Notecard{}, nil
	}
	start, at := notecardStart.FindSubmatch(data), textLength.FindSubmatchIndex(data)
	if start == nil || at == nil {
		return Notecard{}, fault("it is not in a viewer's notecard format")
	}
	head, text := string(data[:at[0]]), data[at[1]:]
	length, err := strconv.Atoi(string(data[at[2]:at[3]]))
	if err != nil || length > len(text) {
		return Notecard{}, cutShort
	}
	if countItems(head) > MaxEmbedded {
		return Notecard{}, fmt.Errorf("it holds more than %d items", MaxEmbedded)
	}
	card := Notecard{Text: string(text[:length]), Items: ParseItems(head)}
	if string(start[1]) == "1" {
		card.Text = fromVersion1(text[:length])
	}
	return card, nil
}

// fromVersion1 converts ASCII in which the bytes from 128 up stand for the items.
func fromVersion1(old []byte) string {
	runes := make([]rune, len(old))
	for i, b := range old {
		if runes[i] = rune(b); b >= 0x80 {
			runes[i] += 0x100000 - 0x80
		}
	}
	return string(runes)
}

// Bytes is the notecard's asset.
func (n Notecard) Bytes() []byte {
	data := fmt.Appendf(nil, "Linden text version 2\n{\nLLEmbeddedItems version 1\n{\ncount %d\n", len(n.Items))
	for i, item := range n.Items {
		data = append(AppendItem(fmt.Appendf(data, "{\next char index %d\n", i), item), "}\n"...)
	}
	return fmt.Appendf(data, "}\nText length %d\n%s}\n", len(n.Text), n.Text)
}
