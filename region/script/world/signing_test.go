package world_test

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"testing"
)

func TestRSASignaturesAreThoseOfPKCS1(t *testing.T) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	digest := sha256.Sum256([]byte("hello"))
	private, _ := x509.MarshalPKCS8PrivateKey(key)
	public, _ := x509.MarshalPKIXPublicKey(&key.PublicKey)
	signature, _ := rsa.SignPKCS1v15(nil, key, crypto.SHA256, digest[:])
	r := newRig(t)
	r.build(entry(fmt.Sprintf(`string s = llSignRSA(%q, "hello", "sha256"); string public = %q; llOwnerSay(s);
		llOwnerSay(llList2CSV([llVerifyRSA(public, "hello", s, "sha256"), llVerifyRSA(public, "hullo", s, "sha256"), llVerifyRSA("", "hello", s, "sha256")]));`,
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}), pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: public}))))
	r.expect(base64.StdEncoding.EncodeToString(signature), "1, 0, 0")
}
