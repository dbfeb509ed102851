package signing

import (
	"bytes"
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"

	"github.com/hiddeco/sshsig"
	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/text"
)

// Sign signs a statement. key is given as git's user.signingkey is: a private or
// public key's file, or a public key itself. Without one, it is the usual file
// in ~/.ssh, or else the agent's first key.
func Sign(ctx context.Context, key, statement string) (string, error) {
	signer, public, err := load(key)
	if err != nil {
		return "", err
	}
	if signer == nil {
		connection, err := (&net.Dialer{}).DialContext(ctx, "unix", os.Getenv("SSH_AUTH_SOCK"))
		if err != nil {
			return "", errNoKey()
		}
		defer connection.Close()
		held, _ := agent.NewClient(connection).Signers() // an agent that fails holds nothing
		for _, candidate := range held {
			if signer == nil && (public == nil || bytes.Equal(candidate.PublicKey().Marshal(), public.Marshal())) {
				signer = candidate
			}
		}
	}
	if signer == nil {
		return "", errNoKey()
	}
	signature, err := sshsig.Sign(strings.NewReader(statement), signer, sshsig.HashSHA512, namespace)
	if err != nil {
		return "", fault.Environment("signing_failed", "the key did not sign: %v", err).Then("ssh-add -l").Retry()
	}
	return string(sshsig.Armor(signature)), nil
}

func errNoKey() error {
	return fault.Environment("no_signing_key", "no SSH key is ready to sign").
		Then("name one with --key or git config user.signingkey; load one that has a passphrase with ssh-add")
}

// load returns a signer if the private key can be read, and otherwise the public key to ask the agent for.
func load(key string) (ssh.Signer, ssh.PublicKey, error) {
	home, _ := os.UserHomeDir()
	for _, name := range []string{"id_ed25519", "id_ecdsa", "id_rsa"} {
		if _, err := os.Stat(filepath.Join(home, ".ssh", name)); key == "" && err == nil {
			key = filepath.Join(home, ".ssh", name)
		}
	}
	if public, _, _, _, err := ssh.ParseAuthorizedKey([]byte(strings.TrimPrefix(key, "key::"))); err == nil || key == "" {
		return nil, public, nil
	}
	if rest, inHome := strings.CutPrefix(key, "~/"); inHome {
		key = filepath.Join(home, rest)
	}
	read := func(name string) []byte {
		data, _ := os.ReadFile(name) // either half may be absent
		return []byte(text.Decode(data))
	}
	private := strings.TrimSuffix(key, ".pub")
	signer, err := ssh.ParsePrivateKey(read(private))
	if locked, ok := errors.AsType[*ssh.PassphraseMissingError](err); err == nil || ok && locked.PublicKey != nil {
		if ok {
			return nil, locked.PublicKey, nil
		}
		return signer, nil, nil
	}
	if public, _, _, _, err := ssh.ParseAuthorizedKey(append(read(private+".pub"), read(key)...)); err == nil {
		return nil, public, nil
	}
	return nil, nil, fault.Environment("no_signing_key", "%s is no SSH key that can be read", key).Then("name one with --key")
}
