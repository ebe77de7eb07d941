package bounded

import (
	"bytes"
	"fmt"
	"image"
)

// maxScans is for a progressive JPEG, each of whose scans may take a dozen bytes and a pass over
// all pixels. Encoders write about ten.
const maxScans = 64

// Picture decodes a file of any format that the program has imported, if its size fits.
func Picture(file []byte, fits func(width, height int) bool) (image.Image, error) {
	const startOfScan = "\xff\xda"
	size, format, err := image.DecodeConfig(bytes.NewReader(file))
	switch {
	case err != nil:
		return nil, err
	case min(size.Width, size.Height) < 1 || !fits(size.Width, size.Height):
		return nil, fmt.Errorf("it is %d by %d pixels", size.Width, size.Height)
	case format == "jpeg" && bytes.Count(file, []byte(startOfScan)) > maxScans:
		return nil, fmt.Errorf("it has over %d scans", maxScans)
	}
	picture, _, err := image.Decode(bytes.NewReader(file))
	return picture, err
}
