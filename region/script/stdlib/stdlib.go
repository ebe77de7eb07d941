// Package stdlib is the part of the LSL library that needs nothing but its arguments.
//
// A function here keeps no text or list after it returns, for their memory is used again.
package stdlib

import (
	"strings"
	"sync"

	"github.com/skerry-grid/skerry/region/script/vm"
)

type (
	call    = *vm.Call
	library = *vm.Library[call]
)

// Library returns the functions. It is built on first use.
var Library = sync.OnceValue(func() *vm.Library[*vm.Call] {
	l := &vm.Library[call]{}
	for _, define := range []func(library){
		defineMaths, defineRotations, defineStrings, defineSplitting, defineLists, defineListSearches,
		defineStatistics, defineJSON, defineEncodings, defineHashes, defineOpenSimStrings,
		defineOpenSimSearches, defineOpenSimMaths, defineCiphers, definePen,
	} {
		define(l)
	}
	return l
})

// asText makes bytes fit to be a string of the language, which ends at a NUL.
func asText(data string) string {
	text, _, _ := strings.Cut(data, "\x00")
	return strings.Clone(strings.ToValidUTF8(text, "?")) // without the rest, or spare room
}

// span is a range of a string or a list. When outside is set, the range is all but [low, high).
type span struct {
	low, high int
	outside   bool
}

// newSpan reads the language's inclusive indices: negative ones count from
// the end, and a start after the end selects what lies outside them.
func newSpan(start, end int32, length int) span {
	first, last := fromEnd(start, length), fromEnd(end, length)
	low, high := first, last+1
	if first > last {
		low, high = high, low
	}
	return span{min(max(low, 0), length), min(max(high, 0), length), first > last}
}

func fromEnd(index int32, length int) int {
	if index < 0 {
		return int(index) + length
	}
	return int(index)
}
