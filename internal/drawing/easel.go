package drawing

import (
	"context"
	"image"
	_ "image/gif"
	_ "image/jpeg"
	_ "image/png"
	"io"
	"net/http"
	"strings"
	"time"

	"golang.org/x/image/draw"
	"golang.org/x/sync/semaphore"

	"github.com/skerry-grid/skerry/internal/agent"
	"github.com/skerry-grid/skerry/internal/bounded"
	"github.com/skerry-grid/skerry/internal/jpeg2000"
)

const (
	// maxPictures is how many pictures one drawing may fetch, each of at most so many bytes and pixels.
	maxPictures, maxPictureBytes, maxPicturePixels = 4, 4 << 20, 4096 * 2048
	fetchLimit                                     = 20 * time.Second
)

// Why nothing is drawn.
const (
	ErrTooMuch = agent.Refusal("That drawing would take too long. Use fewer commands, or a smaller size.")
	ErrPicture = agent.Refusal("A picture must be a PNG, JPEG or GIF of at most 4 MiB and 8 million pixels, at a public address. A drawing may have 4.")
)

// An Easel draws one texture at a time, so that scripts cannot take every core. Any goroutine may use it.
type Easel struct {
	web  *http.Client
	turn *semaphore.Weighted
}

// NewEasel takes a client that guards what it connects to.
func NewEasel(web *http.Client) *Easel { return &Easel{web, semaphore.NewWeighted(1)} }

// Draw returns a texture asset.
func (e *Easel) Draw(ctx context.Context, o Order) ([]byte, error) {
	files := map[string][]byte{}
	for _, address := range o.addresses() {
		files[address] = e.fetch(ctx, address)
	}
	if err := e.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer e.turn.Release(1)
	picture, err := o.render(files)
	if err != nil {
		return nil, err
	}
	return jpeg2000.Encode(picture), nil
}

// fetch returns nil if there is no file of a fit size.
func (e *Easel) fetch(ctx context.Context, address string) []byte {
	ctx, cancel := context.WithTimeout(ctx, fetchLimit)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSpace(address), nil)
	if err != nil {
		return nil
	}
	response, err := e.web.Do(request)
	if err != nil {
		return nil
	}
	defer response.Body.Close()
	data, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxPictureBytes))
	if err != nil || response.StatusCode != http.StatusOK {
		return nil
	}
	return data
}

func decode(file []byte) (image.Image, error) {
	picture, err := bounded.Picture(file, func(width, height int) bool { return width*height <= maxPicturePixels })
	if err != nil {
		return nil, ErrPicture
	}
	return picture, nil
}

func (o Order) render(files map[string][]byte) (picture *image.RGBA, err error) {
	if o.Address == "" {
		picture, err = o.paint(files)
	} else if source, failure := decode(files[o.Address]); failure != nil {
		err = failure
	} else {
		side := sideFor(source.Bounds().Dx(), source.Bounds().Dy())
		picture = image.NewRGBA(image.Rect(0, 0, side, side))
		draw.ApproxBiLinear.Scale(picture, picture.Rect, source, source.Bounds(), draw.Src, nil)
	}
	if err == nil && o.opacity < 255 {
		for i, part := range picture.Pix {
			picture.Pix[i] = uint8(int(part) * int(o.opacity) / 255)
		}
	}
	return picture, err
}
