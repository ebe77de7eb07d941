package llsd

import (
	"bytes"
	"fmt"
	"io"

	"github.com/klauspost/compress/zlib"
)

// Zip is the binary form under zlib, as meshes and materials have it.
func Zip(v Value) Binary {
	var packed bytes.Buffer
	writer := zlib.NewWriter(&packed)
	_, _ = writer.Write(AppendBinary(nil, v)) // a buffer takes all
	_ = writer.Close()
	return packed.Bytes()
}

// maxZippedValues is low, since a few packed kilobytes can stand for a million maps. A skin of 216
// joints has about 7,500.
const maxZippedValues = 1 << 15

// Unzip is the inverse of Zip, for a value of at most so many megabytes.
func Unzip(packed []byte, megabytes int) (Value, error) {
	reader, err := zlib.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(reader, int64(megabytes)<<20+1))
	if err != nil {
		return nil, err
	}
	if len(data) > megabytes<<20 {
		return nil, fmt.Errorf("unpacks to more than %d MB", megabytes)
	}
	p := binaryParser{cursor{rest: data, budget: budget{fewer: maxZippedValues}}}
	return p.result(p.value(1))
}
