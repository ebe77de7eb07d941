package opensim

import (
	"encoding/base64"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/skerry-grid/skerry/region/script"
	"github.com/skerry-grid/skerry/region/script/lsl"
	"github.com/skerry-grid/skerry/region/script/vm"
)

var errState = errors.New("the state that OpenSimulator saved does not fit it")

// Read takes what Write gives, or what either engine saved. It returns nil for a script that had
// not begun to run. The text need not be trusted.
func Read(text string, program *vm.Program) (*State, error) {
	var saved savedXML
	if decoderOf(text).Decode(&saved) != nil {
		return nil, errState
	}
	inner := saved.State.Script
	s := &State{Stopped: strings.EqualFold(inner.Running, "false"), Granter: lsl.ParseKey(inner.Grant.By), Permissions: inner.Grant.Mask}
	s.State, s.Variables, s.Lists = inner.Name, map[string]lsl.Value{}, map[string]lsl.List{}
	s.readPlugins(inner.Plugins.Values)
	if inner.Snapshot == "" {
		s.readVariables(inner.Variables.Values, program)
		return s, nil
	}
	data, err := base64.StdEncoding.DecodeString(inner.Snapshot)
	if err != nil {
		return nil, errState
	}
	if begun, err := s.readSnapshot(data, program); err != nil || !begun {
		return nil, err
	}
	return s, nil
}

func (s *State) readVariables(variables []valueXML, program *vm.Program) {
	types := map[string]lsl.Type{}
	for _, global := range program.Globals {
		types[global.Name] = global.Type
	}
	for _, v := range variables {
		if t := types[v.Name]; t == lsl.TypeList {
			s.Lists[v.Name] = lsl.ListOf(v.Items, func(item valueXML) lsl.Value { return element(item.value()) })
		} else if t != lsl.TypeVoid {
			s.Variables[v.Name] = cast(lsl.String(v.Text), t)
		}
	}
}

func (v valueXML) value() lsl.Value {
	t := lsl.Type(max(slices.Index(typeNames[:], strings.TrimPrefix(v.Type, typePrefix)), 0))
	switch v.Type {
	case "System.Int32":
		t = lsl.TypeInteger
	case "System.Double", "System.Single":
		t = lsl.TypeFloat
	}
	return cast(lsl.String(v.Text), t)
}

func (s *State) readPlugins(all []valueXML) {
	list := lsl.ListOf(all, func(v valueXML) lsl.Value { return lsl.String(v.Text) })
	for len(list) >= 2 {
		name, count := list[0].String(), min(max(int(list[1].Int()), 0), len(list)-2)
		values := list[2 : 2+count]
		list = list[2+count:]
		ticks := func(i int32) time.Duration {
			n, _ := strconv.ParseInt(values.At(i).String(), 10, 56) // what is no number is no timer
			return time.Duration(n) * tick
		}
		switch name {
		case "timer":
			s.Timer, s.TimerLeft = ticks(0), ticks(1)
		case "sensor":
			s.Sensor = &script.Sensor{
				Interval: script.Seconds(values.At(0).Float()), Name: values.At(1).String(), ID: lsl.ParseKey(values.At(2).String()),
				Kinds: values.At(3).Int(), Range: values.At(4).Float(), Arc: values.At(5).Float(),
			}
		case "listener":
			for l := range slices.Chunk(values, 7) {
				s.Listens = append(s.Listens, script.Listen{
					Off: strings.EqualFold(l.At(0).String(), "false"), Handle: l.At(1).Int(), Channel: l.At(2).Int(), Name: l.At(3).String(),
					Speaker: lsl.ParseKey(l.At(4).String()), Text: l.At(5).String(), Patterns: l.At(6).Int(),
				})
			}
		}
	}
}
