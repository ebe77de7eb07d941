package stdlib

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/region/script/lsl"
)

// penCommands are what OpenSimulator's drawing functions add to a list of commands, from their other arguments.
var penCommands = map[string]string{
	"osMovePen": "MoveTo %s;", "osDrawText": "Text %s; ", "osDrawImage": "Image %s; ",
	"osDrawEllipse": "Ellipse %s; ", "osDrawFilledEllipse": "FillEllipse %s; ",
	"osDrawRectangle": "Rectangle %s; ", "osDrawFilledRectangle": "FillRectangle %s; ",
	"osDrawResetTransform": "ResetTransf%s;", "osDrawRotationTransform": "RotTransf %s;",
	"osDrawScaleTransform": "ScaleTransf %s;", "osDrawTranslationTransform": "TransTransf %s;",
	"osSetFontName": "FontName %s; ", "osSetFontSize": "FontSize %s; ",
	"osSetPenCap": "PenCap %s; ", "osSetPenSize": "PenSize %s; ", "osSetPenColour": "PenColour %s; ",
}

func definePen(l library) {
	for name, command := range penCommands {
		l.Text(name, func(c call) string { return c.Text(0) + fmt.Sprintf(command, c.Values(1).Join(",")) })
	}
	l.Text("osDrawLine", func(c call) string {
		commands, ends := c.Text(0), c.Values(1)
		if len(ends) == 4 {
			commands, ends = commands+"MoveTo "+ends[:2].Join(",")+"; ", ends[2:]
		}
		return commands + "LineTo " + ends.Join(",") + "; "
	})
	l.Text("osSetPenColor", func(c call) string {
		if c.Type(1) != lsl.TypeVector {
			return c.Text(0) + "PenColor " + c.Text(1) + "; "
		}
		level := func(share float32) uint8 { return uint8(255 * mgl32.Clamp(share, 0, 1)) }
		color, opacity := c.Vector(1), float32(1)
		if c.Count() > 2 {
			opacity = c.Float(2)
		}
		return fmt.Sprintf("%sPenColor %02x%02x%02x%02x; ", c.Text(0), level(opacity), level(color[0]), level(color[1]), level(color[2]))
	})
	for name, command := range map[string]string{"osDrawPolygon": "Polygon ", "osDrawFilledPolygon": "FillPolygon "} {
		l.Text(name, func(c call) string {
			xs, ys, points := c.List(1), c.List(2), lsl.List(nil)
			if len(xs) != len(ys) || len(xs) < 3 || !c.Afford(300*len(xs)) {
				return ""
			}
			for i := range xs {
				points = append(points, xs[i], ys[i])
			}
			return c.Text(0) + command + points.Join(",") + "; "
		})
	}
}
