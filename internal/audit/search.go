package audit

import (
	"encoding/hex"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/dependency"
)

const digitsInID = 2 * len(uuid.UUID{})

// A search looks for many ids at once, in bytes of any format.
type search struct {
	unseen map[uuid.UUID]bool
	found  []uuid.UUID
	// starts has a bit for the first three bytes of each id, which spares most look-ups.
	starts  []uint8
	aliases dependency.Aliases
}

func newSearch(ids []uuid.UUID) *search {
	s := &search{unseen: make(map[uuid.UUID]bool, len(ids)), starts: make([]uint8, 1<<24/8)}
	for _, id := range ids {
		s.unseen[id] = true
		s.starts[startOf(id[:])/8] |= 1 << (startOf(id[:]) % 8)
	}
	return s
}

func startOf(id []byte) int { return int(id[0])<<16 | int(id[1])<<8 | int(id[2]) }

func (s *search) see(id uuid.UUID) {
	if s.unseen[id] {
		delete(s.unseen, id)
		s.found = append(s.found, id)
	}
}

// lookIn sees ids that are written as 16 bytes, or as 32 digits of either case with or without dashes.
func (s *search) lookIn(data []byte) {
	var digits []byte // of the current run
	var id uuid.UUID
	for i, b := range data {
		if rest := data[i:]; len(rest) >= len(id) && s.starts[startOf(rest)/8]&(1<<(startOf(rest)%8)) != 0 {
			s.see(uuid.UUID(rest))
		}
		switch lower := b | 0x20; {
		case '0' <= b && b <= '9', 'a' <= lower && lower <= 'f':
			if digits = append(digits, b); len(digits) >= digitsInID {
				_, _ = hex.Decode(id[:], digits[len(digits)-digitsInID:]) // they are all digits
				s.see(id)
			}
		case b != '-':
			digits = digits[:0]
		}
	}
}
