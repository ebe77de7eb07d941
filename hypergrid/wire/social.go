package wire

import (
	"encoding/base64"
	"errors"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/xmlrpc"
)

// The names of the social services among a person's URLs.
const (
	MessageService = "IMServerURI"
	FriendsService = "FriendsServerURI"
)

// TryLater is Skerry's addition to the answer to a message: its "no" is only for now.
const TryLater = "try_later"

// Serial is Skerry's addition to a message or a call about friends: an id that its repeats share.
const Serial = "serial"

// repeatMark starts a text that may have been sent before. A Skerry knows if it was, and drops the mark.
const repeatMark = "(may be a repeat) "

// A Confirmation is a home's answer to a question that only Skerries understand.
type Confirmation string

// The answers.
const Unsaid, Confirmed, Denied Confirmation = "", "true", "false"

// Confirm is the answer to such a question.
func Confirm(yes bool) []Node { return []Node{Text("Confirmed", strconv.FormatBool(yes))} }

// ParseConfirmation undoes Confirm.
func ParseConfirmation(answer Node) Confirmation { return Confirmation(answer.Child("Confirmed").Text) }

// A Message is an instant message between grids. Nothing in it proves who sent it.
type Message struct {
	From, To, ID   uuid.UUID
	FromName, Text string
	// FromHome is Skerry's addition. OpenSimulator leaves the receiver to know the sender already.
	FromHome string
	Dialog   uint8
	Sent     uint32 // seconds since 1970
	Region   uuid.UUID
	Position mgl32.Vec3
	Bucket   []byte
	// Serial is nil unless the sender may repeat the message. Again is set once it may have.
	Serial uuid.UUID
	Again  bool
}

var positionMembers = [3]string{"position_x", "position_y", "position_z"}

// Fields has every member, since OpenSimulator drops a message that lacks one.
func (m Message) Fields() xmlrpc.Fields {
	encode := base64.StdEncoding.EncodeToString
	fields := xmlrpc.Fields{
		"from_agent_id": m.From.String(), "from_agent_session": uuid.Nil.String(), "from_agent_name": m.FromName, "from_agent_home": m.FromHome,
		"to_agent_id": m.To.String(), "im_session_id": m.ID.String(), "timestamp": strconv.FormatUint(uint64(m.Sent), 10), "message": m.Text,
		"dialog": encode([]byte{m.Dialog}), "offline": encode([]byte{0}), "from_group": "FALSE", "parent_estate_id": "0",
		"region_id": m.Region.String(), "binary_bucket": encode(m.Bucket),
	}
	if m.Serial != uuid.Nil {
		fields[Serial] = m.Serial.String()
	}
	if m.Again {
		fields["message"], fields["again"] = repeatMark+m.Text, "TRUE"
	}
	for axis, member := range positionMembers {
		fields[member] = strconv.FormatFloat(float64(m.Position[axis]), 'f', -1, 32)
	}
	return fields
}

// ParseMessage reads the parameter of grid_instant_message. What is only informative may be missing.
func ParseMessage(f xmlrpc.Fields) (m Message, err error) {
	var fromErr, toErr error
	m.From, fromErr = uuid.Parse(f["from_agent_id"])
	m.To, toErr = uuid.Parse(f["to_agent_id"])
	m.ID = agent.ParseID(f["im_session_id"])
	m.Region = agent.ParseID(f["region_id"])
	m.FromName, m.FromHome = f["from_agent_name"], f["from_agent_home"]
	m.Text = strings.ReplaceAll(strings.ToValidUTF8(f["message"], ""), "\x00", "")
	if m.Serial = agent.ParseID(f[Serial]); f.True("again") {
		m.Text, m.Again = strings.TrimPrefix(m.Text, repeatMark), true
	}
	dialog, dialogErr := base64.StdEncoding.DecodeString(f["dialog"])
	if len(dialog) > 0 {
		m.Dialog = dialog[0]
	}
	m.Bucket, err = base64.StdEncoding.DecodeString(f["binary_bucket"])
	for axis, member := range positionMembers {
		if metres, err := strconv.ParseFloat(strings.Replace(f[member], ",", ".", 1), 32); err == nil && metres > -1e6 && metres < 1e6 {
			m.Position[axis] = float32(metres)
		}
	}
	return m, errors.Join(fromErr, toErr, dialogErr, err)
}

// A Friend is how the friends service names someone: "id;home URL;First Last;secret". Both grids
// keep the friendship's secret, and show it with each later call.
type Friend struct {
	ID                 uuid.UUID
	Home, Name, Secret string
}

func (f Friend) String() string {
	return strings.Join([]string{f.ID.String(), f.Home, f.Name, f.Secret}, ";")
}

// ParseFriend leaves empty the parts that are missing. An unreadable id is nil.
func ParseFriend(text string) Friend {
	var parts [4]string
	copy(parts[:], strings.SplitN(text, ";", len(parts)))
	id := agent.ParseID(parts[0])
	return Friend{id, parts[1], parts[2], parts[3]}
}
