package prim

import (
	"errors"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/google/uuid"
	"google.golang.org/protobuf/encoding/protowire"
)

// The stored form is in the wire format of protocol buffers. It is a flat run of records, each a
// message of the fields in one list. A shape, details and items belong to the prim before them.
const (
	objectRecord = iota + 1
	primRecord
	shapeRecord
	detailsRecord
	itemRecord
)

// ErrDamaged is the error of Unmarshal.
var ErrDamaged = errors.New("the stored object is damaged")

// Marshal returns the object's stored form.
func (o *Object) Marshal() []byte {
	out, w := make([]byte, 0, 96+256*len(o.Prims)), &storedWriter{out: make([]byte, 0, 256)}
	end := func(record protowire.Number) {
		out = protowire.AppendBytes(protowire.AppendTag(out, record, protowire.BytesType), w.out)
		w.out = w.out[:0]
	}
	o.fields(w)
	end(objectRecord)
	for _, p := range o.Prims {
		p.fields(w)
		end(primRecord)
		p.shapeFields(w)
		end(shapeRecord)
		if p.details != nil {
			p.details.fields(w)
			end(detailsRecord)
		}
		for i := range p.Contents {
			p.Contents[i].fields(w)
			end(itemRecord)
		}
	}
	return out
}

// Unmarshal reads what Marshal wrote, and keeps no reference to data. It trusts the values: what
// comes from outside is XML.
func Unmarshal(data []byte) (*Object, error) {
	o, r := &Object{}, &storedReader{}
	var p *Prim
	for len(data) > 0 {
		record, kind, n := protowire.ConsumeTag(data)
		if n < 0 || kind != protowire.BytesType || record > primRecord && p == nil {
			return nil, ErrDamaged
		}
		body, size := protowire.ConsumeBytes(data[n:])
		if size < 0 {
			return nil, ErrDamaged
		}
		r.rest, data = body, data[n+size:]
		switch record {
		case objectRecord:
			o.fields(r)
		case primRecord:
			p = &Prim{}
			p.fields(r)
			o.adopt(p)
		case shapeRecord:
			p.shapeFields(r)
		case detailsRecord:
			p.details = &Details{}
			p.details.fields(r)
			p.details.recogniseMedia()
		case itemRecord:
			p.Contents = append(p.Contents, Item{})
			p.Contents[len(p.Contents)-1].fields(r)
		}
		if r.damaged || len(r.rest) > 0 {
			return nil, ErrDamaged
		}
	}
	if p == nil {
		return nil, ErrDamaged
	}
	return o, nil
}

type storedWriter struct{ out []byte }

func (w *storedWriter) integer(number int, _ string, v int64) int64 {
	if v != 0 {
		w.out = protowire.AppendTag(w.out, protowire.Number(number), protowire.VarintType)
		w.out = protowire.AppendVarint(w.out, protowire.EncodeZigZag(v))
	}
	return v
}

func (w *storedWriter) flag(number int, _ string, v *bool) {
	if *v {
		w.integer(number, "", 1)
	}
}

func (w *storedWriter) begin(number, size int) {
	w.out = protowire.AppendVarint(protowire.AppendTag(w.out, protowire.Number(number), protowire.BytesType), uint64(size))
}

func (w *storedWriter) floats(number int, numbers ...float32) {
	for len(numbers) > 0 && math.Float32bits(numbers[len(numbers)-1]) == 0 {
		numbers = numbers[:len(numbers)-1]
	}
	if len(numbers) > 0 {
		w.begin(number, 4*len(numbers))
		w.out = AppendFloats(w.out, numbers...)
	}
}

func (w *storedWriter) float(number int, _ string, v *float32)     { w.floats(number, *v) }
func (w *storedWriter) vector(number int, _ string, v *mgl32.Vec3) { w.floats(number, v[:]...) }
func (w *storedWriter) packed(number int, _ string, v *string)     { w.text(number, "", v) }

func (w *storedWriter) rotation(number int, _ string, v *mgl32.Quat) {
	w.floats(number, v.W, v.V[0], v.V[1], v.V[2])
}

func (w *storedWriter) id(number int, _ string, v *uuid.UUID) {
	if *v != uuid.Nil {
		w.begin(number, len(v))
		w.out = append(w.out, v[:]...)
	}
}

func (w *storedWriter) text(number int, _ string, v *string) {
	if *v != "" {
		w.begin(number, len(*v))
		w.out = append(w.out, *v...)
	}
}

type storedReader struct {
	rest    []byte
	damaged bool
}

// next consumes the next field if it has this number, and returns its encoded value.
func (r *storedReader) next(number int, want protowire.Type) []byte {
	found, kind, n := protowire.ConsumeTag(r.rest)
	if n < 0 || int(found) != number || kind != want {
		return nil
	}
	size := protowire.ConsumeFieldValue(found, kind, r.rest[n:])
	if size < 0 {
		r.damaged = true
		return nil
	}
	value := r.rest[n : n+size]
	r.rest = r.rest[n+size:]
	return value
}

func (r *storedReader) bytes(number int) []byte {
	value, _ := protowire.ConsumeBytes(r.next(number, protowire.BytesType))
	return value
}

func (r *storedReader) integer(number int, _ string, _ int64) int64 {
	value, _ := protowire.ConsumeVarint(r.next(number, protowire.VarintType))
	return protowire.DecodeZigZag(value)
}

func (r *storedReader) floats(number int) (numbers [4]float32) {
	data := r.bytes(number)
	for i := range min(len(data)/4, len(numbers)) {
		numbers[i] = floatAt(data[4*i:])
	}
	return numbers
}

func (r *storedReader) flag(number int, _ string, v *bool)     { *v = r.integer(number, "", 0) != 0 }
func (r *storedReader) float(number int, _ string, v *float32) { *v = r.floats(number)[0] }
func (r *storedReader) id(number int, _ string, v *uuid.UUID)  { copy(v[:], r.bytes(number)) }
func (r *storedReader) text(number int, _ string, v *string)   { *v = string(r.bytes(number)) }
func (r *storedReader) packed(number int, _ string, v *string) { r.text(number, "", v) }

func (r *storedReader) vector(number int, _ string, v *mgl32.Vec3) {
	numbers := r.floats(number)
	*v = mgl32.Vec3(numbers[:3])
}

func (r *storedReader) rotation(number int, _ string, v *mgl32.Quat) {
	numbers := r.floats(number)
	*v = mgl32.Quat{W: numbers[0], V: mgl32.Vec3(numbers[1:])}
}

// GobEncode lets an object travel between machines, in its stored form.
func (o *Object) GobEncode() ([]byte, error) { return o.Marshal(), nil }

// GobDecode undoes GobEncode.
func (o *Object) GobDecode(data []byte) error {
	read, err := Unmarshal(data)
	if err != nil {
		return err
	}
	*o = *read
	for _, p := range o.Prims {
		p.Object = o
	}
	return nil
}
