package server

import (
	"github.com/skerry-grid/skerry/hypergrid"
	"github.com/skerry-grid/skerry/internal/social"
)

// addSocial plugs in messages, chats, friends and teleport offers.
func (s *Server) addSocial() {
	g := s.Grid
	own, _ := hypergrid.ParseGrid(s.URL) // the settings have been checked
	s.post = social.NewPost(social.Config{
		DB: g.DB, Presence: g.Presence, Cluster: s.cluster, Session: s.Host.Session, Teleporter: s.Host,
		Grid: own, Abroad: s.hypergrid, Life: s.life, Go: s.background.Go,
	})
	s.post.Route(s.router)
	s.post.Mount(s.calls)
	s.keep(s.post.RunCouriers)
	s.friends = social.NewFriends(s.post)
	s.friends.Route(s.router)
	s.friends.Mount(s.mux)
	s.keep(s.friends.Watch)
	s.chats = social.NewChats(s.post)
	s.chats.Route(s.router, s.caps)
}
