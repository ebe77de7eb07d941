package lsl

import "fmt"

// Event is a kind of event. Its number may differ between releases; its name is what is stored.
type Event uint8

const (
	AtRotTarget Event = iota
	AtTarget
	Attach
	Changed
	Collision
	CollisionEnd
	CollisionStart
	Control
	Dataserver
	Email
	ExperiencePermissions
	ExperiencePermissionsDenied
	FinalDamage
	GameControl
	HTTPRequest
	HTTPResponse
	LandCollision
	LandCollisionEnd
	LandCollisionStart
	LinkMessage
	LinksetData
	Listen
	Money
	MovingEnd
	MovingStart
	NoSensor
	NotAtRotTarget
	NotAtTarget
	ObjectRez
	OnDamage
	OnDeath
	OnRez
	PathUpdate
	RemoteData
	RunTimePermissions
	Sensor
	StateEntry
	StateExit
	Timer
	Touch
	TouchEnd
	TouchStart
	TransactionResult
	EventCount
)

var events = [EventCount]struct{ name, params string }{
	AtRotTarget:                 {"at_rot_target", "irr"},
	AtTarget:                    {"at_target", "ivv"},
	Attach:                      {"attach", "k"},
	Changed:                     {"changed", "i"},
	Collision:                   {"collision", "i"},
	CollisionEnd:                {"collision_end", "i"},
	CollisionStart:              {"collision_start", "i"},
	Control:                     {"control", "kii"},
	Dataserver:                  {"dataserver", "ks"},
	Email:                       {"email", "ssssi"},
	ExperiencePermissions:       {"experience_permissions", "k"},
	ExperiencePermissionsDenied: {"experience_permissions_denied", "ki"},
	FinalDamage:                 {"final_damage", "i"},
	GameControl:                 {"game_control", "kil"},
	HTTPRequest:                 {"http_request", "kss"},
	HTTPResponse:                {"http_response", "kils"},
	LandCollision:               {"land_collision", "v"},
	LandCollisionEnd:            {"land_collision_end", "v"},
	LandCollisionStart:          {"land_collision_start", "v"},
	LinkMessage:                 {"link_message", "iisk"},
	LinksetData:                 {"linkset_data", "iss"},
	Listen:                      {"listen", "isks"},
	Money:                       {"money", "ki"},
	MovingEnd:                   {"moving_end", "-"},
	MovingStart:                 {"moving_start", "-"},
	NoSensor:                    {"no_sensor", "-"},
	NotAtRotTarget:              {"not_at_rot_target", "-"},
	NotAtTarget:                 {"not_at_target", "-"},
	ObjectRez:                   {"object_rez", "k"},
	OnDamage:                    {"on_damage", "i"},
	OnDeath:                     {"on_death", "-"},
	OnRez:                       {"on_rez", "i"},
	PathUpdate:                  {"path_update", "il"},
	RemoteData:                  {"remote_data", "ikksis"},
	RunTimePermissions:          {"run_time_permissions", "i"},
	Sensor:                      {"sensor", "i"},
	StateEntry:                  {"state_entry", "-"},
	StateExit:                   {"state_exit", "-"},
	Timer:                       {"timer", "-"},
	Touch:                       {"touch", "i"},
	TouchEnd:                    {"touch_end", "i"},
	TouchStart:                  {"touch_start", "i"},
	TransactionResult:           {"transaction_result", "kis"},
}

func (e Event) String() string { return events[e].name }

// Params returns the types of the event's parameters.
func (e Event) Params() []Type { return typesOfLetters(events[e].params) }

// EventNamed returns the event that a handler of that name receives.
func EventNamed(name string) (Event, bool) {
	for e := range EventCount {
		if events[e].name == name {
			return e, true
		}
	}
	return 0, false
}

// MarshalText writes the event's name.
func (e Event) MarshalText() ([]byte, error) { return []byte(e.String()), nil }

// UnmarshalText reads an event's name.
func (e *Event) UnmarshalText(name []byte) error {
	var ok bool
	if *e, ok = EventNamed(string(name)); !ok {
		return fmt.Errorf("there is no event called %.40q", name)
	}
	return nil
}
