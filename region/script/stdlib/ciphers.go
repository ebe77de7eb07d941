package stdlib

import (
	"bytes"
	"crypto"
	"crypto/aes"
	"crypto/cipher"
	"crypto/md5"
	"crypto/rand"
	"crypto/rsa"
	_ "crypto/sha1"
	"crypto/sha256"
	_ "crypto/sha512"
	"crypto/x509"
	"encoding/base64"
	"encoding/hex"
	"encoding/pem"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/skerry-grid/skerry/region/script/lsl"
)

const (
	// maxKeyText is above what a key of maxKeyBits takes in PEM.
	maxKeyBits, maxKeyText = 4096, 3400
	// signingFuel is the cost of reading a key of 1,024 bits and signing with it.
	signingFuel = 1_000_000
)

var digests = map[string]crypto.Hash{
	"sha1": crypto.SHA1, "sha224": crypto.SHA224, "sha256": crypto.SHA256, "sha384": crypto.SHA384, "sha512": crypto.SHA512,
}

var (
	errDigest = errors.New("the digest is not sha1, sha224, sha256, sha384 or sha512")
	errRSAKey = errors.New("the key is not an RSA key of 1,024 to 4,096 bits in PEM")
)

func defineCiphers(l library) {
	l.Text("llSignRSA", sign)
	l.Bool("llVerifyRSA", func(c call) bool {
		hash, digest := digestOf(c, c.Text(3))
		signature, _ := base64.StdEncoding.DecodeString(c.Text(2)) // what is not Base64 does not verify
		key, err := x509.ParsePKCS1PublicKey(keyBytes(c))
		if err != nil {
			parsed, _ := x509.ParsePKIXPublicKey(keyBytes(c))
			key, _ = parsed.(*rsa.PublicKey)
		}
		return digest != nil && key != nil && key.N.BitLen() <= maxKeyBits && c.Afford(signingFuel) && rsa.VerifyPKCS1v15(key, hash, digest, signature) == nil
	})
	for _, name := range []string{"osAESEncrypt", "osAESEncryptTo"} {
		l.Text(name, encrypt)
	}
	for _, name := range []string{"osAESDecrypt", "osAESDecryptFrom"} {
		l.Text(name, decrypt)
	}
}

// digestOf hashes the second argument. If it returns nil, the script has failed.
func digestOf(c call, name string) (crypto.Hash, []byte) {
	hash, known := digests[name]
	if !known {
		c.Fail(errDigest)
		return 0, nil
	}
	h := hash.New()
	c.Burn(3 * len(c.Text(1)))
	h.Write([]byte(c.Text(1)))
	return hash, h.Sum(nil)
}

func keyBytes(c call) []byte {
	if block, _ := pem.Decode([]byte(c.Text(0)[:min(len(c.Text(0)), maxKeyText)])); block != nil {
		return block.Bytes
	}
	return nil
}

func sign(c call) string {
	hash, digest := digestOf(c, c.Text(2))
	der := keyBytes(c)
	if size := len(der) / 600; digest == nil || !c.Afford(signingFuel*size*size) {
		return ""
	}
	key, err := x509.ParsePKCS1PrivateKey(der)
	if err != nil {
		parsed, _ := x509.ParsePKCS8PrivateKey(der)
		key, _ = parsed.(*rsa.PrivateKey)
	}
	var signature []byte
	if key != nil && key.N.BitLen() <= maxKeyBits {
		signature, _ = rsa.SignPKCS1v15(nil, key, hash, digest) // refuses only a key that is too short
	}
	if signature == nil {
		c.Fail(errRSAKey)
	}
	return base64.StdEncoding.EncodeToString(signature)
}

// cipherOf makes OpenSimulator's key of the first argument, and its vector of the third, or else at random.
func cipherOf(c call) (cipher.Block, [aes.BlockSize]byte) {
	key, seed := sha256.Sum256([]byte(c.Text(0))), rand.Text()
	if c.Count() > 2 {
		seed = c.Text(2)
	}
	c.Burn(2000 + 10*len(c.Text(1)))
	block, _ := aes.NewCipher(key[:]) // its size is right
	return block, md5.Sum([]byte(seed))
}

func encrypt(c call) string {
	if slices.ContainsFunc(c.Values(0), func(v lsl.Value) bool { return v.String() == "" }) || !c.Fits(2*len(c.Text(1))) {
		return ""
	}
	block, vector := cipherOf(c)
	padding := aes.BlockSize - len(c.Text(1))%aes.BlockSize
	data := append([]byte(c.Text(1)), bytes.Repeat([]byte{byte(padding)}, padding)...)
	cipher.NewCBCEncrypter(block, vector[:]).CryptBlocks(data, data)
	return fmt.Sprintf("%X:%x", vector, data)
}

func decrypt(c call) string {
	block, own := cipherOf(c)
	head, tail, _ := strings.Cut(c.Text(1), ":")
	vector, _ := hex.DecodeString(head) // the lengths tell of a fault
	data, _ := hex.DecodeString(tail)
	if c.Count() > 2 {
		vector = own[:]
	}
	if len(vector) != aes.BlockSize || len(data) == 0 || len(data)%aes.BlockSize != 0 {
		return ""
	}
	cipher.NewCBCDecrypter(block, vector).CryptBlocks(data, data)
	padding := data[len(data)-1]
	plain, padded := bytes.CutSuffix(data, bytes.Repeat([]byte{padding}, int(padding)))
	if !padded || padding == 0 || padding > aes.BlockSize {
		return ""
	}
	return asText(string(plain))
}
