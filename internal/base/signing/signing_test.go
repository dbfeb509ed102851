package signing

import (
	"crypto/ed25519"
	"encoding/pem"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"
)

// newKey returns the file of a new private key, and the line of its public key.
func newKey(t *testing.T) (file, publicLine string) {
	t.Helper()
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		t.Fatal(err)
	}
	block, err := ssh.MarshalPrivateKey(private, "")
	if err != nil {
		t.Fatal(err)
	}
	file = filepath.Join(t.TempDir(), "key")
	if err := os.WriteFile(file, pem.EncodeToMemory(block), 0o600); err != nil {
		t.Fatal(err)
	}
	key, err := ssh.NewPublicKey(public)
	if err != nil {
		t.Fatal(err)
	}
	return file, string(ssh.MarshalAuthorizedKey(key))
}

func TestVerify(t *testing.T) {
	t.Setenv("SSH_AUTH_SOCK", "")
	file, public := newKey(t)
	_, other := newKey(t)
	signature, err := Sign(t.Context(), file, "statement")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Check("another statement", signature); err == nil {
		t.Error("the signature holds for another statement")
	}

	at := time.Date(2030, time.June, 1, 0, 0, 0, 0, time.UTC)
	tests := []struct{ signer, refusal string }{
		{signer: "dev " + public},
		{signer: `"a dev" namespaces="git,z*",valid-after="20300101",valid-before="203006010001Z" ` + public},
		{signer: "dev " + other, refusal: "not among the allowed signers"},
		{signer: `dev namespaces="*,!zl" ` + public, refusal: "may not sign"},
		{signer: `dev valid-after="20310101" ` + public, refusal: "not valid yet"},
		{signer: `dev valid-before="20300101" ` + public, refusal: "has expired"},
		{signer: "dev cert-authority " + public, refusal: "does not support"},
	}
	for _, test := range tests {
		err := Verify("statement", signature, []string{test.signer}, at)
		switch {
		case test.refusal == "" && err != nil:
			t.Errorf("%q: %v", test.signer, err)
		case test.refusal != "" && (err == nil || !strings.Contains(err.Error(), test.refusal)):
			t.Errorf("%q: got %v, want %s", test.signer, err, test.refusal)
		}
	}
}
