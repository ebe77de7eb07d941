package transport

import "time"

// What a session costs, which the simulator charges too. Sizes include the UDP and IPv4 headers.
const (
	DatagramOverhead = ipOverhead + 37 + frameSize // 37 is DTLS's header, nonce and tag
	HandshakeBytes   = 1500                        // both ways together, at most
	HandshakeFlights = 6
	UnansweredBytes  = 500 // the most that one dial sends to an address that stays silent

	FlightInterval = time.Second      // before a handshake's flight is sent again
	RedialPause    = 15 * time.Second // from a dial that fails to the next
	IdleTimeout    = 20 * time.Second // of a session on which nothing is heard
)

const (
	ipOverhead  = 28
	frameSize   = 4 // the sending and the receiving entity's numbers
	maxDatagram = 1400

	// A network is one IPv4 address or one IPv6 /64.
	maxRemotes            = 4096
	maxRemotesByNetwork   = 256
	maxAccepting          = 256 // handshakes that others began; the oldest gives way
	maxAcceptingByNetwork = 32
	acceptsPerSecond      = 200
	maxDials              = 1024 // that are under way, or failed within RedialPause
	maxDialsByNetwork     = 16
	maxDialsByCause       = 32 // of those, made in answer to one remote's messages

	handshakeTimeout      = 10 * time.Second // under RedialPause
	maxHandshakeDatagrams = 32               // read by one handshake, and as many again by its session
	maxUnansweredWrites   = 3
	maxWaiting            = 32  // messages that wait for a handshake; later ones are dropped
	maxUnread             = 128 // datagrams that wait to be decrypted; later ones are dropped

	// A node that closes says so on every link, and paces that to fit another's maxUnread.
	partingBurst, partingPause = 32, 5 * time.Millisecond

	// A session may bring this many messages a second, and twice as many at once. Each of our
	// entities adds to that, as it may have all its links with one node.
	messagesPerSecond          = 500
	messagesPerEntityAndSecond = 20
	// Far fewer may be passed on, or a flood would spend our own allowance with our neighbours.
	routedPerSecond = 50
	routedBurst     = 200

	// pion's GCM nonces are random, and so might repeat in a session of millions of records. A new
	// handshake begins at renewAfter, and the old session serves meanwhile.
	renewAfter, maxRecords = 1 << 16, 1 << 17
)
