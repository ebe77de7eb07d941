package sharedmap

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"time"

	"github.com/skerry-grid/skerry/hypergrid/solipsis"
	"github.com/skerry-grid/skerry/hypergrid/solipsis/transport"
)

const (
	// regionCapacity is how many other regions each published one looks for.
	regionCapacity = 32

	resolveAgain  = time.Minute      // a peer's name may come to mean another address
	patience      = 30 * time.Second // before the operator is told that nobody answers
	rememberAgain = time.Hour        // so that the peers who stay are the last to be forgotten
)

// A presence is the grid's node on the overlay, with an entity for each claim that it makes.
type presence struct {
	config  Config
	node    *transport.Node
	address string // UDP, as others reach it
	members map[Claim]*transport.Member

	peers      []string // as stored
	entries    []netip.AddrPort
	unusable   error // what is wrong with the other peers
	resolved   time.Time
	answered   time.Time // when there was last a session, or no peer to ask
	remembered map[netip.AddrPort]time.Time
}

func openPresence(ctx context.Context, config Config) (*presence, error) {
	key, err := config.Store.key(ctx, config.Machine)
	if err != nil {
		return nil, err
	}
	node, at, err := listen(config.Listen, key, config.Guard)
	if err != nil {
		return nil, fmt.Errorf("%w (choose another port with solipsis_port)", err)
	}
	machine, _ := url.Parse(config.Machine) // the settings have been checked
	address := net.JoinHostPort(machine.Hostname(), fmt.Sprint(at.Port()))
	slog.Info("on the shared map", "udp", address, "node", node.Fingerprint())
	return &presence{config: config, node: node, address: address, members: map[Claim]*transport.Member{}}, nil
}

func (p *presence) close() { _ = p.node.Close() } // a UDP socket has nothing to lose

// represent adds and removes entities until there is one for each claim.
func (p *presence) represent(claims []Claim) (failure error) {
	for claim, member := range p.members {
		if !slices.Contains(claims, claim) {
			member.Leave()
			delete(p.members, claim)
		}
	}
	for _, claim := range claims {
		if p.members[claim] != nil {
			continue
		}
		member, err := p.node.Add(solipsis.Config{Position: PositionOf(claim.Cell), Card: claim.Card(), Capacity: regionCapacity}, nil)
		if err != nil {
			failure = fmt.Errorf("%s: %w", claim.Label(), err)
			continue
		}
		member.Join(p.entries...)
		p.members[claim] = member
	}
	return failure
}

// enter gives the entities the peers that were named or met, in place of those that they had.
func (p *presence) enter(ctx context.Context, now time.Time) error {
	peers, err := p.config.Store.Peers(ctx)
	if err != nil {
		return err
	}
	if slices.Equal(peers, p.peers) && now.Sub(p.resolved) < resolveAgain {
		return p.unusable
	}
	p.peers, p.resolved = peers, now
	former := p.entries
	p.entries, p.unusable = Resolve(ctx, peers, p.config.Guard)
	former = slices.DeleteFunc(former, func(entry netip.AddrPort) bool { return slices.Contains(p.entries, entry) })
	if p.config.Listen.Addr().IsLoopback() && slices.ContainsFunc(p.entries, isRemote) {
		p.unusable = errors.New("the grid listens on loopback, and so cannot reach peers on other machines: set listen and public")
	}
	for _, member := range p.members {
		member.Forget(former...)
		member.Join(p.entries...)
	}
	return p.unusable
}

// checkAnswers returns an error while no peer has answered for some time.
func (p *presence) checkAnswers(now time.Time) error {
	if p.answered.IsZero() || len(p.entries) == 0 || len(p.members) == 0 || p.node.Counters().Sessions > 0 {
		p.answered = now
	}
	if now.Sub(p.answered) < patience {
		return nil
	}
	return fmt.Errorf("no peer answers: they may have stopped, or UDP to and from %s may be blocked", p.address)
}

// survey returns what other nodes' regions around ours claim, and where those nodes are.
func (p *presence) survey() (words []word, speakers map[solipsis.Fingerprint]netip.AddrPort) {
	speakers = map[solipsis.Fingerprint]netip.AddrPort{}
	seen := map[solipsis.ID]bool{}
	for _, member := range p.members {
		for _, n := range member.Neighbours() {
			if !n.Near || n.ID.Node == p.node.Fingerprint() || seen[n.ID] {
				continue
			}
			seen[n.ID] = true
			if claim, isRegion := ClaimOf(n); isRegion && claim.Gatekeeper != p.config.Gatekeeper {
				words, speakers[n.ID.Node] = append(words, word{claim, n.ID.Node}), n.Addr
			}
		}
	}
	return words, speakers
}

// remember stores the addresses of nodes whose regions are confirmed, for the next start.
func (p *presence) remember(ctx context.Context, now time.Time, met []netip.AddrPort) error {
	var fresh []string
	remembered := map[netip.AddrPort]time.Time{}
	for _, address := range met {
		if _, done := remembered[address]; done {
			continue
		}
		if remembered[address] = p.remembered[address]; now.Sub(remembered[address]) >= rememberAgain {
			fresh, remembered[address] = append(fresh, address.String()), now
		}
	}
	if p.remembered = remembered; len(fresh) == 0 {
		return nil
	}
	return p.config.Store.addPeers(ctx, false, fresh)
}
