package e2e

import (
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/lludp/msg"
)

// HostOf is the "host:port" of a grid's URL.
func HostOf(url string) string {
	_, host, _ := strings.Cut(url, "://")
	return strings.TrimSuffix(host, "/")
}

// AddressOf is what someone on another grid types into the map to find this grid's first region.
func AddressOf(g *Grid) string { return HostOf(g.URL) + ":Home" }

// TryGoTo finds a region by its name or address, as the map does, and teleports to near its middle.
func (u *User) TryGoTo(address string) error {
	handle, err := u.FindRegion(u.Ctx(), address)
	if err != nil {
		return err
	}
	return u.Teleport(u.Ctx(), handle, mgl32.Vec3{124, 130, 30})
}

// GoTo is TryGoTo for a teleport that must work.
func (u *User) GoTo(address string) {
	u.T.Helper()
	u.Must(u.TryGoTo(address))
}

// GoHome teleports home, from whichever grid.
func (u *User) GoHome() {
	u.T.Helper()
	u.Must(u.Travel(u.Ctx(), &msg.TeleportLandmarkRequest{}))
}

// Linger waits until the viewer has been told to forget the region that it has left. OpenSimulator
// would otherwise close the connection of someone who has just come back.
func (u *User) Linger() {
	u.T.Helper()
	u.Eventually("the old region is gone", func() bool { return len(u.Regions()) == 1 })
}
