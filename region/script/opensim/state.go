// Package opensim reads and writes the saved states of scripts in OpenSimulator's forms.
//
// Its old engine, XEngine, saves variables by name, and its present one, YEngine, still reads
// that. YEngine itself saves them by their order in the source, in a binary snapshot.
package opensim

import (
	"encoding/xml"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/bounded"
	"github.com/skerry-grid/skerry/region/script"
	"github.com/skerry-grid/skerry/region/script/lsl"
	"github.com/skerry-grid/skerry/region/script/vm"
)

// A State is what both sides understand of a script. An event that is under way or waiting is not.
type State struct {
	vm.Snapshot
	Stopped          bool
	Timer, TimerLeft time.Duration
	Listens          []script.Listen
	Sensor           *script.Sensor
	Granter          uuid.UUID
	Permissions      int32
}

// The elements, as both engines write them.
type (
	savedXML struct {
		XMLName xml.Name `xml:"SavedScriptState"`
		Item    string   `xml:"UUID,attr"`
		State   stateXML
	}
	stateXML struct {
		XMLName xml.Name  `xml:"State"`
		Engine  string    `xml:"Engine,attr"`
		Item    string    `xml:"UUID,attr"`
		Asset   string    `xml:"Asset,attr"`
		Script  scriptXML `xml:"ScriptState"`
	}
	scriptXML struct {
		Name      string `xml:"State,omitempty"`
		Snapshot  string `xml:",omitempty"`
		Running   string
		Variables valuesXML
		Plugins   valuesXML
		Grant     struct {
			By   string `xml:"granter,attr"`
			Mask int32  `xml:"mask,attr"`
		} `xml:"Permissions"`
	}
	valuesXML struct {
		Values []valueXML `xml:",any"`
	}
	valueXML struct {
		XMLName xml.Name
		Name    string     `xml:"name,attr,omitempty"`
		Type    string     `xml:"type,attr"`
		Text    string     `xml:",chardata"`
		Items   []valueXML `xml:",any"`
	}
)

const (
	typePrefix = "OpenSim.Region.ScriptEngine.Shared.LSL_Types+"
	typeList   = "list"
	// tick is .NET's unit of time.
	tick = 100 * time.Nanosecond
)

// typeNames follow typePrefix. A key is a string there.
var typeNames = [...]string{
	lsl.TypeInteger: "LSLInteger", lsl.TypeFloat: "LSLFloat", lsl.TypeString: "LSLString", lsl.TypeKey: "LSLString",
	lsl.TypeVector: "Vector3", lsl.TypeRotation: "Quaternion",
}

// element makes a list's element of a text. OpenSimulator takes one that looks like a key to be one.
func element(v lsl.Value) lsl.Value {
	if v.Type() == lsl.TypeString && len(v.String()) == len(lsl.NullKey) && uuid.Validate(v.String()) == nil {
		return lsl.Key(v.String())
	}
	return v
}

// cast gives a value the type that its variable has here.
func cast(v lsl.Value, t lsl.Type) lsl.Value {
	switch t {
	case lsl.TypeInteger:
		return lsl.Integer(v.Int())
	case lsl.TypeFloat:
		return lsl.Float(v.Float())
	case lsl.TypeKey:
		return lsl.Key(v.String())
	case lsl.TypeVector:
		return lsl.Vector(v.Vector())
	case lsl.TypeRotation:
		return lsl.Rotation(v.Rotation())
	}
	return lsl.String(v.String())
}

// Unbundle splits the states that travel beside an attachment into the elements that an object's XML
// has for them. It fills in those of the items in states. A script whose state is damaged starts afresh.
func Unbundle(text string, states map[uuid.UUID]*string) {
	const stateDepth = 3 // under the root and its ScriptStates
	decoder, depth, start := xml.NewDecoder(bounded.XML(strings.NewReader(text), maxBundleParts)), 0, int64(0)
	var wanted *string
	for {
		offset := decoder.InputOffset()
		token, err := decoder.RawToken()
		switch tag := token.(type) {
		case xml.StartElement:
			if depth++; depth == stateDepth {
				start, wanted = offset, states[itemOf(tag)]
			}
		case xml.EndElement:
			var state stateXML
			if depth--; depth == stateDepth-1 && wanted != nil && decoderOf(text[start:decoder.InputOffset()]).Decode(&state) == nil {
				*wanted = savedXML{Item: state.Item, State: state}.String()
			}
		}
		if err != nil {
			return
		}
	}
}

func itemOf(state xml.StartElement) uuid.UUID {
	for _, attribute := range state.Attr {
		if attribute.Name.Local == "UUID" {
			return lsl.ParseKey(attribute.Value)
		}
	}
	return uuid.Nil
}

// These bound the elements and attributes of a text. Each value is one of each, and a script has room for 43,690.
const maxStateParts, maxBundleParts = 1 << 17, 1 << 20

func decoderOf(text string) *xml.Decoder {
	return xml.NewDecoder(bounded.XML(strings.NewReader(text), maxStateParts))
}

func (s savedXML) String() string {
	text, _ := xml.Marshal(s) // it holds only text and numbers
	return string(text)
}
