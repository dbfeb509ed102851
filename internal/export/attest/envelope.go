package attest

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"slices"

	"golang.org/x/crypto/ssh"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/text"
)

const payloadType = "application/vnd.in-toto+json"

// envelope is DSSE's. JSON writes its bytes in base64.
type envelope struct {
	PayloadType string      `json:"payloadType"`
	Payload     []byte      `json:"payload"`
	Signatures  []signature `json:"signatures"`
}

type signature struct {
	KeyID string `json:"keyid"`
	Sig   []byte `json:"sig"`
}

// signedBytes is DSSE's pre-authentication encoding.
func (e envelope) signedBytes() []byte {
	return fmt.Appendf(nil, "DSSEv1 %d %s %d %s", len(e.PayloadType), e.PayloadType, len(e.Payload), e.Payload)
}

func seal(payload []byte, key crypto.Signer) (envelope, error) {
	e := envelope{PayloadType: payloadType, Payload: payload}
	hash := crypto.SHA256
	if _, isEd25519 := key.Public().(ed25519.PublicKey); isEd25519 {
		hash = 0 // it signs the message itself
	}
	sig, err := crypto.SignMessage(key, rand.Reader, e.signedBytes(), hash)
	e.Signatures = []signature{{Sig: sig}}
	return e, err
}

func (e envelope) isSignedBy(key crypto.PublicKey) bool {
	message := e.signedBytes()
	digest := sha256.Sum256(message)
	return slices.ContainsFunc(e.Signatures, func(s signature) bool {
		switch key := key.(type) {
		case ed25519.PublicKey:
			return ed25519.Verify(key, message, s.Sig)
		case *ecdsa.PublicKey:
			return ecdsa.VerifyASN1(key, digest[:], s.Sig)
		case *rsa.PublicKey:
			return rsa.VerifyPKCS1v15(key, crypto.SHA256, digest[:], s.Sig) == nil
		}
		return false
	})
}

func readKeyFile(name string) ([]byte, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, fault.Environment("no_signing_key", "the key %s cannot be read", name).Then("check the path given to --key")
	}
	return []byte(text.Decode(data)), nil
}

// readPrivateKey takes an Ed25519, ECDSA or RSA key, as OpenSSL or ssh-keygen writes it.
func readPrivateKey(name string) (crypto.Signer, error) {
	data, err := readKeyFile(name)
	if err != nil {
		return nil, err
	}
	key, err := ssh.ParseRawPrivateKey(withoutCurveParameters(data))
	if _, isLocked := errors.AsType[*ssh.PassphraseMissingError](err); isLocked {
		return nil, fault.Environment("no_signing_key", "the key %s has a passphrase", name).Then("give CI a key of its own, without one")
	}
	signer, canSign := key.(crypto.Signer)
	if err != nil || !canSign {
		return nil, fault.Environment("no_signing_key", "%s is no unencrypted private key in PEM or OpenSSH form", name).
			Then("make one: openssl genpkey -algorithm ed25519 -out key.pem")
	}
	return signer, nil
}

// withoutCurveParameters drops the block that openssl ecparam writes before a key.
func withoutCurveParameters(data []byte) []byte {
	if block, rest := pem.Decode(data); block != nil && block.Type == "EC PARAMETERS" {
		return rest
	}
	return data
}

// readPublicKey takes either half of a key.
func readPublicKey(name string) (crypto.PublicKey, error) {
	data, err := readKeyFile(name)
	if err != nil {
		return nil, err
	}
	if block, _ := pem.Decode(data); block != nil {
		if key, err := x509.ParsePKIXPublicKey(block.Bytes); err == nil {
			return key, nil
		}
	}
	authorized, _, _, _, _ := ssh.ParseAuthorizedKey(data)
	if key, isPlain := authorized.(ssh.CryptoPublicKey); isPlain {
		return key.CryptoPublicKey(), nil
	}
	private, err := readPrivateKey(name)
	if err != nil {
		return nil, fault.Environment("no_signing_key", "%s is no key in PEM or OpenSSH form", name).Then("give --key the signer's public key")
	}
	return private.Public(), nil
}
