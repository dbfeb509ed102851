package signing

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/crypto/ssh"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/text"
)

// signingKey is a private key that could be read, or else the public key to ask the agent for.
// With neither, any key of the agent will do.
type signingKey struct {
	signer ssh.Signer
	public ssh.PublicKey
}

func findKey(key string) (signingKey, error) {
	home, _ := os.UserHomeDir() // without a home, a key can still be named in full
	if key == "" {
		key = usualKeyFile(home)
	}
	if key == "" {
		return signingKey{}, nil
	}
	if public, ok := parsePublicKey(strings.TrimPrefix(key, "key::")); ok {
		return signingKey{public: public}, nil
	}
	if rest, inHome := strings.CutPrefix(key, "~/"); inHome {
		key = filepath.Join(home, rest)
	}
	return readKeyPair(key)
}

func usualKeyFile(home string) string {
	for _, name := range []string{"id_ed25519", "id_ecdsa", "id_rsa"} {
		file := filepath.Join(home, ".ssh", name)
		if _, err := os.Stat(file); err == nil {
			return file
		}
	}
	return ""
}

// readKeyPair takes the file of either half of a key.
func readKeyPair(file string) (signingKey, error) {
	privateFile := strings.TrimSuffix(file, ".pub")
	signer, err := ssh.ParsePrivateKey([]byte(readKeyFile(privateFile)))
	if err == nil {
		return signingKey{signer: signer}, nil
	}
	if locked, ok := errors.AsType[*ssh.PassphraseMissingError](err); ok && locked.PublicKey != nil {
		return signingKey{public: locked.PublicKey}, nil
	}
	for _, publicFile := range []string{privateFile + ".pub", file} {
		if public, ok := parsePublicKey(readKeyFile(publicFile)); ok {
			return signingKey{public: public}, nil
		}
	}
	return signingKey{}, fault.Environment("no_signing_key", "%s is no SSH key that can be read", file).Then("name one with --key")
}

func readKeyFile(name string) string {
	data, _ := os.ReadFile(name) // either half may be absent, and it is an error if neither can be read
	return text.Decode(data)
}

func parsePublicKey(line string) (ssh.PublicKey, bool) {
	public, _, _, _, err := ssh.ParseAuthorizedKey([]byte(line))
	return public, err == nil
}
