package prim

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/internal/verify"
	"github.com/skerry-grid/skerry/region/physics"
)

func TestOpenSimulatorsVehiclesAreRead(t *testing.T) {
	type v3 = mgl32.Vec3
	type tendency = physics.Tendency
	for settings, want := range map[string]physics.Vehicle{
		`<TYPE>3</TYPE><FLAGS>5</FLAGS><LMDIR><X>1</X></LMDIR><LMFTIME><X>2</X><Y>3</Y><Z>4</Z></LMFTIME><LMDTIME>5</LMDTIME><LMTIME>6</LMTIME>
		<LMOFF><Z>7</Z></LMOFF><AMDIR><Y>8</Y></AMDIR><AMTIME>9</AMTIME><AMDTIME>10</AMDTIME><AMFTIME><X>11</X><Y>12</Y><Z>13</Z></AMFTIME>
		<ADEFF>0.1</ADEFF><ADTIME>14</ADTIME><LDEFF>0.2</LDEFF><LDTIME>15</LDTIME><BEFF>0.3</BEFF><BMIX>0.4</BMIX><BTIME>16</BTIME>
		<HHEI>17</HHEI><HEFF>0.6</HEFF><HTIME>18</HTIME><VBUO>0.7</VBUO><VAEFF>0.8</VAEFF><VATIME>19</VATIME><REF_FRAME><Z>1</Z><W>0</W></REF_FRAME>`: {
			Kind: physics.Boat, Flags: physics.NoDeflectionUp | physics.HoverWaterOnly, Frame: mgl32.Quat{V: v3{0, 0, 1}},
			LinearMotor: physics.Motor{Velocity: v3{1, 0, 0}, Timescale: 6, Decay: 5}, LinearFriction: v3{2, 3, 4}, MotorOffset: v3{0, 0, 7},
			AngularMotor: physics.Motor{Velocity: v3{0, 8, 0}, Timescale: 9, Decay: 10}, AngularFriction: v3{11, 12, 13},
			AngularDeflection: tendency{Efficiency: 0.1, Timescale: 14}, LinearDeflection: tendency{Efficiency: 0.2, Timescale: 15},
			Banking: tendency{Efficiency: 0.3, Timescale: 16}, BankingMix: 0.4, Attraction: tendency{Efficiency: 0.8, Timescale: 19},
			Hover: tendency{Efficiency: 0.6, Timescale: 18}, HoverHeight: 17, Buoyancy: 0.7,
		},
		"<TYPE>2</TYPE><VBUO>NaN</VBUO>":  physics.NewVehicle(physics.Car),
		"<TYPE>2</TYPE><VBUO>some</VBUO>": {},
		"<TYPE>0</TYPE><VBUO>1</VBUO>":    {},
		"<TYPE>258</TYPE>":                {},
	} {
		o := read(t, []byte("<SceneObjectGroup><SceneObjectPart><Vehicle>"+settings+"</Vehicle></SceneObjectPart></SceneObjectGroup>"))[0]
		verify.Equal(t, settings, o.ForeignVehicle(), want)
	}
}
