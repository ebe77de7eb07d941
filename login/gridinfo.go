package login

import (
	"encoding/xml"
	"net/http"
	"strings"
)

// Pages are the URLs of the web pages that a viewer shows, or links to.
type Pages struct {
	Splash   string `xml:"welcome,omitempty"`
	About    string `xml:"about,omitempty"`
	Help     string `xml:"help,omitempty"`
	SignUp   string `xml:"register,omitempty"`
	Password string `xml:"password,omitempty"`
	Search   string `xml:"search,omitempty"`
}

type gridInfo struct {
	XMLName    xml.Name `xml:"gridinfo"`
	Login      string   `xml:"login"`
	Name       string   `xml:"gridname"`
	Nick       string   `xml:"gridnick"`
	Gatekeeper string   `xml:"gatekeeper"`
	Helper     string   `xml:"helperuri"` // where a viewer asks before it buys land
	Platform   string   `xml:"platform"`
	Pages
}

func (s *Service) serveGridInfo(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/xml")
	_ = xml.NewEncoder(w).Encode(gridInfo{ // fails only if the viewer has gone
		Login:      s.config.BaseURL + "/",
		Name:       s.config.GridName,
		Nick:       strings.ToLower(strings.Join(strings.Fields(s.config.GridName), "")),
		Gatekeeper: s.config.BaseURL + "/",
		Helper:     s.config.BaseURL + "/",
		Platform:   "OpenSim", // the dialect that viewers are to speak
		Pages:      s.config.Pages,
	})
}
