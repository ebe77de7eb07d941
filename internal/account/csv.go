package account

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxCSVBytes   = 16 << 20
	maxCSVRows    = 500_000
	maxRecord     = 256 << 10 // bytes; each cell in one costs the reader 40 more
	maxTitleLines = 20
	separators    = ",;\t|"
)

// A Row is one line of a table of new users.
type Row struct {
	Application
	Line int
}

var (
	columnTitles = [3]*regexp.Regexp{
		regexp.MustCompile(`(?i)^first[ _-]?(name)?$`),
		regexp.MustCompile(`(?i)^last[ _-]?(name)?$`),
		regexp.MustCompile(`(?i)^password$`),
	}
	// headerWords keep a header that is not understood from becoming a user with a known password.
	headerWords = regexp.MustCompile(`(?i)\b(first|last)\b|name|(naam|navn|namn|nimi)$|^(nom|nome|nombre|imię|jméno|имя)$`)
	lineEnds    = strings.NewReplacer("\r\n", "\n", "\r", "\n") // Excel's "Macintosh" CSV has the second
)

// A layout says how a table is arranged.
type layout struct {
	separator rune
	columns   [3]int // of the first name, the last name and the password
	width     int
	skipped   int // lines up to and including the header
}

// ReadCSV reads the columns first, last and password, as people and spreadsheets save them.
func ReadCSV(r io.Reader) ([]Row, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxCSVBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(text) > maxCSVBytes:
		return nil, errors.New("the file is over 16 MiB")
	case !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0:
		return nil, errors.New("the file is not UTF-8 text: save it as CSV UTF-8")
	}
	lines := strings.SplitN(lineEnds.Replace(string(text)), "\n", maxTitleLines+1)
	l, found := findLayout(lines[:min(len(lines), maxTitleLines)])
	if !found {
		return nil, errors.New("no header with the columns first, last and password")
	}
	rows, err := l.read(strings.Repeat("\n", l.skipped) + strings.Join(lines[l.skipped:], "\n"))
	if err == nil && len(rows) == 0 {
		err = errors.New("the file lists no users")
	}
	return rows, err
}

// findLayout looks for a header, and failing that for a first row that is plainly a user.
func findLayout(lines []string) (layout, bool) {
	for i, line := range lines {
		for _, separator := range separators {
			cells, _ := newTable(line, separator).next()
			l := layout{separator: separator, width: len(cells), skipped: i + 1}
			for column, title := range columnTitles {
				l.columns[column] = slices.IndexFunc(cells, title.MatchString)
			}
			if !slices.Contains(l.columns[:], -1) {
				return l, true
			}
		}
	}
	first := slices.IndexFunc(lines, func(line string) bool { return strings.Trim(line, separators+` "`) != "" })
	for _, separator := range separators {
		cells, _ := newTable(lines[max(first, 0)], separator).next()
		if len(cells) == 3 && checkName(cells[0], cells[1]) == nil && !slices.ContainsFunc(cells[:2], headerWords.MatchString) {
			return layout{separator: separator, columns: [3]int{0, 1, 2}, width: 3}, true
		}
	}
	return layout{}, false
}

func (l layout) read(text string) (rows []Row, err error) {
	reader := newTable(text, l.separator)
	for {
		cells, err := reader.next()
		if errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return nil, err
		}
		line, _ := reader.FieldPos(0)
		if len(cells) == 0 {
			continue
		} else if len(cells) > l.width {
			return nil, fmt.Errorf("line %d has more than %d columns: put quotes round a password that holds %q", line, l.width, l.separator)
		}
		var texts [3]string
		for i, column := range l.columns {
			if column < len(cells) {
				texts[i] = cells[column]
			}
		}
		row := Row{Application{First: texts[0], Last: texts[1], Password: texts[2]}, line}
		if !columnTitles[0].MatchString(row.First) || !columnTitles[2].MatchString(row.Password) { // joined files repeat the header
			rows = append(rows, row)
		}
		if len(rows) > maxCSVRows {
			return nil, fmt.Errorf("the file lists over %d users", maxCSVRows)
		}
	}
}

// A table is a CSV reader that is given no more than maxRecord for each record.
type table struct {
	*csv.Reader
	text   string
	unread *strings.Reader
	given  io.LimitedReader
}

func newTable(text string, separator rune) *table {
	t := &table{text: text, unread: strings.NewReader(text)}
	t.given.R = t.unread
	t.Reader = csv.NewReader(&t.given)
	t.Comma, t.FieldsPerRecord, t.TrimLeadingSpace, t.ReuseRecord = separator, -1, separator != '\t', true
	return t
}

// next returns a record's cells, trimmed, and without the empty ones at its end. They last until the next call.
func (t *table) next() ([]string, error) {
	start := len(t.text) - len(strings.TrimLeft(t.text[t.InputOffset():], "\n"))
	limit, taken := int64(start+maxRecord+len("\n")), int64(len(t.text)-t.unread.Len())
	t.given.N = limit + 1 - taken
	cells, err := t.Read()
	if t.InputOffset() > limit {
		return nil, errors.New("a line is over 256 KiB, or a quote is not closed")
	}
	end := 0
	for i := range cells {
		if cells[i] = strings.TrimSpace(cells[i]); cells[i] != "" {
			end = i + 1
		}
	}
	return cells[:end], err
}
