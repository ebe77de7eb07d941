// Package drawing makes textures of OpenSimulator's drawing commands, and of pictures on the web.
package drawing

import (
	"cmp"
	"fmt"
	"image/color"
	"math/bits"
	"strconv"
	"strings"

	"golang.org/x/image/colornames"

	"github.com/skerry-grid/skerry/internal/jpeg2000"
)

// An Order says what to draw. Its sizes are those that the commands count in: the texture is the
// square that holds them, since a face stretches any texture to fit.
type Order struct {
	Commands string
	// Address, if it is set, is that of a picture which is the whole texture.
	Address string

	width, height int
	background    color.NRGBA
	separator     string
	opacity       uint8 // of the finished picture
}

// NewOrder reads options such as "width:512,height:128,alpha:0,bgcolor:black", or a lone size.
func NewOrder(options string, opacity uint8) Order {
	const most, longestOptions = 2048, 1024
	o := Order{width: 256, height: 256, background: color.NRGBA{255, 255, 255, 255}, separator: ";", opacity: opacity}
	alpha := 255
	for option := range strings.SplitSeq(strings.ToLower(options[:min(len(options), longestOptions)]), ",") {
		name, value, _ := strings.Cut(option, ":")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		number, notNumber := strconv.Atoi(cmp.Or(value, name))
		switch {
		case name == "bgcolor" || name == "bgcolour":
			o.background = colourNamed(value)
		case name == "altdatadelim" && value != "":
			o.separator = fmt.Sprintf("%.1s", value)
		case name == "setalpha":
			alpha = 0
		case name == "alpha" && value == "false":
			alpha = -1
		case notNumber != nil:
		case name == "width":
			o.width = min(max(number, 1), most)
		case name == "height":
			o.height = min(max(number, 1), most)
		case name == "alpha":
			alpha = min(max(number, 0), 255)
		case value == "":
			o.width = min(max(number, 128), 1024)
			o.height = o.width
		}
	}
	if alpha >= 0 {
		o.background.A = uint8(alpha)
	}
	return o
}

// colourNamed takes one of the web's names, or hexadecimal AARRGGBB. Anything else is clear.
func colourNamed(name string) color.NRGBA {
	if n, err := strconv.ParseUint(name, 16, 32); err == nil {
		return color.NRGBA{uint8(n >> 16), uint8(n >> 8), uint8(n), uint8(n >> 24)}
	}
	return color.NRGBA(colornames.Map[strings.ToLower(name)])
}

// side is that of the texture. A picture from the web, whose size is not yet known, has the most that it may.
func (o Order) side() int {
	if o.Address != "" {
		return jpeg2000.MaxSide
	}
	return sideFor(o.width, o.height)
}

func sideFor(width, height int) int {
	return min(max(1<<bits.Len(uint(max(width, height)-1)), jpeg2000.MinSide), jpeg2000.MaxSide)
}

// Cost is about the work of drawing it, in plain textures of 256 pixels a side. It is at most 64.
func (o Order) Cost() int {
	const commandBytes, ofPicture = 4 << 10, 8
	return max(o.side()*o.side()>>16, 1) + min(len(o.Commands)/commandBytes, 16) + ofPicture*len(o.addresses())
}
