//go:build unix

package main

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"strings"
	"testing"

	"golang.org/x/crypto/ssh"
)

const attest = "zl attest --base main --key ../key --output ../a.json"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// attestedBranch writes a key beside a fixed branch, in one of the forms that users have, and attests the branch.
func attestedBranch(t *testing.T, form string) repository {
	r := newRepository(t, "shell")
	var key crypto.Signer = ed25519.NewKeyFromSeed([]byte(rand.Text() + rand.Text())[:ed25519.SeedSize])
	if strings.Contains(form, "p256") {
		key = must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	}
	private := &pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))}
	if strings.Contains(form, "ssh") {
		private = must(ssh.MarshalPrivateKey(key, ""))
	}
	r.write("../key", strings.ReplaceAll(string(pem.EncodeToMemory(private)), "\n", "\r\n"))
	r.write("../key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: must(x509.MarshalPKIXPublicKey(key.Public()))})))
	r.write("../key.pub", string(ssh.MarshalAuthorizedKey(must(ssh.NewPublicKey(key.Public())))))
	r.sh("git checkout -qb pr && echo limit=30000 >> src/refund.sh")
	r.expect(r.sh("! "+attest), "HEAD lacks the changes to src/refund.sh")
	r.expect(r.sh("git commit -qam fix && "+attest), "as PASSED")
	return r
}

// alter writes a copy of the attestation that says something else under the same signature.
func (r repository) alter(from, to string) {
	written := r.sh("cat ../a.json")
	var envelope struct{ Payload string }
	r.decode(written, &envelope)
	statement := string(must(base64.StdEncoding.DecodeString(envelope.Payload)))
	r.expect(statement, from)
	altered := base64.StdEncoding.EncodeToString([]byte(strings.Replace(statement, from, to, 1)))
	r.write("../altered.json", strings.Replace(written, envelope.Payload, altered, 1))
}

func TestAttestations(t *testing.T) {
	r := attestedBranch(t, "ssh")
	for _, key := range []string{"key", "key.pem", "key.pub"} {
		r.expect(r.sh("zl attest verify ../a.json --key ../"+key), r.sh("git rev-parse HEAD^{tree}")[:40], "PASSED")
	}
	r.expect(r.sh("! zl attest verify ../a.json --key ../key.pub --commit main"), "is about the commit")

	r.sh("echo limit=1 >> src/refund.sh && git commit -qam break")
	r.expect(r.sh("! "+attest), "as FAILED")
	r.expect(r.sh("! zl attest verify ../a.json --key ../key.pub"), "result is FAILED")
	r.alter("FAILED", "PASSED")
	r.expect(r.sh("! zl attest verify ../altered.json --key ../key.pub"), "was altered")
}

func TestCosignVerifiesAnAttestation(t *testing.T) {
	needProgram(t, "cosign")
	for _, form := range []string{"ed25519", "p256", "ssh p256"} {
		t.Run(form, func(t *testing.T) {
			r := attestedBranch(t, form)
			const verify = "cosign verify-blob-attestation --key ../key.pem --type https://in-toto.io/attestation/test-result/v0.1 " +
				"--insecure-ignore-tlog --new-bundle-format=false ../commit --signature "
			r.expect(r.sh("git cat-file commit HEAD > ../commit && "+verify+"../a.json"), "Verified OK")
			r.alter("PASSED", "WARNED")
			r.sh("! " + verify + "../altered.json")
			r.sh("git cat-file commit main > ../commit && ! " + verify + "../a.json")
		})
	}
}
