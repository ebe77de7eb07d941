package hypergrid

import (
	"testing"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/verify"
)

var typedAddresses = map[string]Address{
	"hop://grid.example:8002/Far%20Shore/128/128/30": {"http://grid.example:8002/", "Far Shore"},
	"HOP://Grid.Example:8002/":                       {"http://grid.example:8002/", ""},
	"grid.example:8002:Far Shore":                    {"http://grid.example:8002/", "Far Shore"},
	"  grid.example:8002  Far   Shore/ ":             {"http://grid.example:8002/", "Far Shore"},
	"http://grid.example:8002 Far Shore":             {"http://grid.example:8002/", "Far Shore"},
	"http://grid.example:8002/ Far Shore":            {"http://grid.example:8002/", "Far Shore"},
	"http://grid.example:8002/:Far Shore":            {"http://grid.example:8002/", "Far Shore"},
	"Far Shore@grid.example:8002":                    {"http://grid.example:8002/", "Far Shore"},
	"secondlife://grid.example:8002:100% Fun/1/2/3":  {"http://grid.example:8002/", "100% Fun"},
	"grid.example:8002:2nd Home":                     {"http://grid.example:8002/", "2nd Home"},
	"grid.example:2nd Home":                          {"http://grid.example:80/", "2nd Home"},
	"grid.example":                                   {"http://grid.example:80/", ""},
	"https://grid.example/Été":                       {"https://grid.example:443/", "Été"},
	"https://grid.example:8443":                      {"https://grid.example:8443/", ""},
	"grid.example:443:Home":                          {"https://grid.example:443/", "Home"},
	"http://grid.example:443":                        {"http://grid.example:443/", ""},
	"localhost:9000":                                 {"http://localhost:9000/", ""},
	"203.0.113.7 Home":                               {"http://203.0.113.7:80/", "Home"},

	"": {}, "Far Shore": {}, "St. Mary": {}, "Area 5.1": {}, "v1.2": {}, "grid.example:0": {}, "grid.example:70000:Home": {}, "ftp://grid.example": {},
}

func TestAddressesAsPeopleTypeThem(t *testing.T) {
	for typed, want := range typedAddresses {
		if got, isAddress := ParseAddress(typed); got != want || isAddress != (want != Address{}) {
			t.Errorf("%q: got %v, %v; want %v", typed, got, isAddress, want)
		}
	}
}

func FuzzParseAddress(f *testing.F) {
	for typed := range typedAddresses {
		f.Add(typed)
	}
	f.Add("http://grid.example:8002/user/1;Ann Ash")
	f.Add("secondlife://g")
	f.Add("http://everyone")
	f.Fuzz(func(t *testing.T, typed string) {
		if address, isAddress := ParseAddress(verify.Awkward(typed)); isAddress {
			if again, err := ParseGrid(string(address.Grid)); err != nil || again != address.Grid {
				t.Errorf("%q gives %q, which reads as %q, %v", typed, address.Grid, again, err)
			}
		}
		if maker, ok := ParseCreator(uuid.UUID{1}, typed); ok {
			if again, _ := ParseCreator(maker.ID, maker.HomeURL+";"+maker.First+" "+maker.Last); again != maker {
				t.Errorf("%q credits %v, which reads as %v", typed, maker, again)
			}
		}
		if who, err := ParseWho(typed); err == nil {
			if again, err := ParseWho(who.String()); err != nil || again != who {
				t.Errorf("%q gives the rule for %q, which reads as %q, %v", typed, who, again, err)
			}
		}
	})
}
