package account

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"time"

	"golang.org/x/crypto/argon2"

	"github.com/skerry-grid/skerry/internal/tidy"
)

// A cost holds Argon2id's parameters.
type cost struct {
	kibibytes, passes uint32
	lanes             uint8
}

// currentCost is, of the equally strong settings that OWASP recommends, the one with least memory.
var currentCost = cost{kibibytes: 7 << 10, passes: 5, lanes: 1}

const (
	// A stored password is a PHC string. Its first field leaves room for other schemes.
	scheme     = "$argon2id$v=19$"
	costFormat = "m=%d,t=%d,p=%d"
	saltBytes  = 16
	keyBytes   = 32
)

var errStoredForm = errors.New("the stored password has an unknown form")

// hashing holds a token for each hash in progress, and so bounds their memory.
var hashing = make(chan struct{}, min(runtime.GOMAXPROCS(0), 4))

func hashDigest(ctx context.Context, digest Digest) (string, error) {
	salt := make([]byte, saltBytes)
	_, _ = rand.Read(salt) // never fails
	c := currentCost
	key, err := c.derive(ctx, digest, salt)
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf(scheme+costFormat+"$%s$%s", c.kibibytes, c.passes, c.lanes, encode(salt), encode(key)), err
}

func verifyDigest(ctx context.Context, stored string, digest Digest) error {
	stored, digest = unwrap(stored, digest)
	rest, known := strings.CutPrefix(stored, scheme)
	fields := strings.Split(rest, "$")
	if !known || len(fields) != 3 {
		return errStoredForm
	}
	var c cost
	_, costErr := fmt.Sscanf(fields[0], costFormat, &c.kibibytes, &c.passes, &c.lanes)
	salt, saltErr := base64.RawStdEncoding.DecodeString(fields[1])
	want, keyErr := base64.RawStdEncoding.DecodeString(fields[2])
	if errors.Join(costErr, saltErr, keyErr) != nil || c.passes == 0 || c.lanes == 0 {
		return errStoredForm
	}
	got, err := c.derive(ctx, digest, salt)
	if err == nil && subtle.ConstantTimeCompare(got, want) != 1 {
		return ErrCredentials
	}
	return err
}

// derive hashes the digest as lower-case hexadecimal, the form in which viewers send it.
func (c cost) derive(ctx context.Context, digest Digest, salt []byte) ([]byte, error) {
	select {
	case hashing <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	defer func() {
		<-hashing
		tidyUp()
	}()
	return argon2.IDKey(hex.AppendEncode(nil, digest[:]), salt, c.passes, c.kibibytes, c.lanes, keyBytes), nil
}

// tidyUp follows each hash.
var tidyUp = tidy.After(250 * time.Millisecond)
