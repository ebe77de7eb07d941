package lludp

import (
	"encoding/binary"
	"time"
)

// A queue holds datagrams that still lack their numbers, end to end, each after its length.
type queue struct {
	buffer []byte
	head   int

	// Messages and state take turns at a throttle that has too little for both.
	hadTurn    bool // a message has left since state last found room
	yieldUntil time.Duration
}

// noteRoom is told whether state of the queue's category has found room in the throttle.
func (q *queue) noteRoom(found bool, now time.Duration) {
	if found {
		q.hadTurn, q.yieldUntil = false, 0
	} else if q.hadTurn {
		q.yieldUntil = now + stateTurn
	}
}

// An emptied queue keeps a buffer up to this size.
const keptQueueBytes = 4 << 10

func (q *queue) bytes() int { return len(q.buffer) - q.head }

func (q *queue) push(datagram []byte) {
	if q.head > q.bytes() {
		q.buffer, q.head = q.buffer[:copy(q.buffer, q.buffer[q.head:])], 0
	}
	q.buffer = append(binary.LittleEndian.AppendUint16(q.buffer, uint16(len(datagram))), datagram...)
}

// front is valid until the queue changes.
func (q *queue) front() []byte {
	return q.buffer[q.head+2:][:binary.LittleEndian.Uint16(q.buffer[q.head:])]
}

func (q *queue) pop() {
	if q.head += 2 + len(q.front()); q.bytes() > 0 {
		return
	}
	if q.buffer, q.head = q.buffer[:0], 0; cap(q.buffer) > keptQueueBytes {
		q.buffer = nil
	}
}
