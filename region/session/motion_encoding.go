package session

import (
	"encoding/binary"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/skerry-grid/skerry/lludp/msg"
	"github.com/skerry-grid/skerry/region"
	"github.com/skerry-grid/skerry/region/prim"
)

// UpdateHeaderSize is the start of every kind of object update. Its last byte counts the blocks.
const UpdateHeaderSize = 11

// AppendUpdateHeader starts an object update that has no blocks yet.
func AppendUpdateHeader(dst []byte, tx *region.Tx) []byte {
	const realTime = math.MaxUint16 // a late tick makes up its time, so there is no dilation
	dst = binary.LittleEndian.AppendUint64(dst, uint64(tx.Info().Handle()))
	return append(binary.LittleEndian.AppendUint16(dst, realTime), 0)
}

// AppendFullMotion writes the motion field of an ObjectUpdate.
func AppendFullMotion(dst []byte, m region.Motion) []byte {
	for _, v := range [...]mgl32.Vec3{m.Position, m.Velocity, m.Acceleration, msg.PackRotation(m.Rotation), m.Spin} {
		dst = prim.AppendFloats(dst, v[:]...)
	}
	return dst
}

// AppendTerseBlock writes one block of an ImprovedTerseObjectUpdate. Only an avatar may have a floor.
func AppendTerseBlock(dst []byte, localID uint32, state uint8, floor *mgl32.Vec4, m region.Motion) []byte {
	start := len(dst)
	dst = append(binary.LittleEndian.AppendUint32(append(dst, 0), localID), state)
	if floor != nil {
		dst = appendFloor(append(dst, 1), *floor)
	} else {
		dst = append(dst, 0)
	}
	dst = prim.AppendFloats(dst, m.Position[:]...)
	dst = appendScaled(dst, 128, m.Velocity[:]...)
	dst = appendScaled(dst, 64, m.Acceleration[:]...)
	dst = appendScaled(dst, 1, m.Rotation.V[0], m.Rotation.V[1], m.Rotation.V[2], m.Rotation.W)
	dst = appendScaled(dst, 64, m.Spin[:]...)
	dst[start] = uint8(len(dst) - start - 1)
	return append(dst, 0, 0) // no texture entry
}

func appendFloor(dst []byte, floor mgl32.Vec4) []byte { return prim.AppendFloats(dst, floor[:]...) }

// appendScaled spreads 16 bits over -limit to limit. Viewers read the steps beside zero as zero.
func appendScaled(dst []byte, limit float32, values ...float32) []byte {
	for _, v := range values {
		dst = binary.LittleEndian.AppendUint16(dst, uint16((mgl32.Clamp(v/limit, -1, 1)+1)*(math.MaxUint16/2.0)+0.5))
	}
	return dst
}
