package lludp

import "time"

// Sizes, in bytes.
const (
	// MaxDatagram is a viewer's buffer. A datagram must fit it before and after zero-decoding.
	MaxDatagram = 8192
	// MaxBody is the largest body that fits a datagram which no path should fragment.
	MaxBody = targetDatagram - headerSize - 4
	// MaxLargeBody is the largest body that is sent at all.
	MaxLargeBody = 8000
	// MaxQueued is how much a circuit may have waiting for its throttle. A
	// reliable message beyond it ends the circuit with ErrBacklog.
	MaxQueued = 4 << 20

	targetDatagram = 1200
	// An unreliable message is dropped if this much already waits in its category.
	maxQueuedUnreliable = 16 << 10
	// ipOverhead is charged to the throttle for each datagram.
	ipOverhead = 28
)

// Messages and state each have a window of this size for what is unacknowledged.
// Control messages may use twice the count, so that bulk cannot hold them up.
const (
	windowDatagrams = 256
	windowBytes     = 256 << 10
)

const (
	// Timeout ends a circuit whose peer is silent. Viewers ping every 5 s.
	Timeout = 60 * time.Second
	// pausedTimeout applies after AgentPause, which a viewer sends before it blocks on a dialog.
	pausedTimeout = 5 * time.Minute
	pingInterval  = 5 * time.Second
	// numberMemory outlasts the 100 s for which a viewer keeps a circuit whose pings go unanswered.
	numberMemory = 2 * time.Minute

	// ackDelay is how long an ack waits for a datagram to ride on.
	ackDelay = 40 * time.Millisecond
	// timerGrain is the least time between two runs of an endpoint's timer.
	timerGrain = 20 * time.Millisecond
	// standInPause is a little over the time between a region's ticks, which run the timer in a crowd.
	standInPause = 40 * time.Millisecond

	// stateTurn is how long queued messages wait for state to take its turn, which it does every tick.
	stateTurn = 100 * time.Millisecond

	// peerAckDelay is how long a viewer gathers acks.
	peerAckDelay = 100 * time.Millisecond
	firstRTO     = time.Second
	minRTO       = 250 * time.Millisecond
	maxRTO       = 3 * time.Second
	// maxResends counts only resends to a peer that answers other things. A viewer
	// never acknowledges a message that it does not know.
	maxResends = 10
	// lossMemory is how long a loss keeps a circuit Lossy.
	lossMemory = 10 * time.Second

	// A closed circuit, or endpoint, waits this long for its last acks.
	circuitLinger  = 5 * time.Second
	endpointLinger = time.Second

	// After readBurst reads in quick succession, the reader lets datagrams gather for readInterval.
	readInterval = 5 * time.Millisecond
	readBurst    = 32
	// What has gathered is a crowd's if its sender changes crowdTurns times. The reader then rests for
	// about a viewer's frame. One peer that awaits each answer is not held up for that long.
	crowdTurns = 4
	crowdRest  = 18 * time.Millisecond
	// A larger crowd gets a shorter rest. Linux by default grants a buffer for only a few hundred datagrams.
	maxGathered = 128
	// CatchUp does nothing within catchUpGrain of a read, and leaves a flood to the reader.
	catchUpGrain    = time.Millisecond
	maxCatchUpReads = 32
)
