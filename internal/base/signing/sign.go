package signing

import (
	"context"
	"net"
	"os"
	"strings"

	"github.com/hiddeco/sshsig"
	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"

	"github.com/zl/zl/internal/base/fault"
)

// Sign signs a statement. key is given as git's user.signingkey is: a private or
// public key's file, or a public key itself. Without one, it is the usual file
// in ~/.ssh, or else the agent's first key.
func Sign(ctx context.Context, key, statement string) (string, error) {
	found, err := findKey(key)
	if err != nil {
		return "", err
	}
	if found.signer != nil {
		return signWith(found.signer, statement)
	}
	return signWithAgent(ctx, found.public, statement)
}

// signWithAgent uses the agent's first key if wanted is nil.
func signWithAgent(ctx context.Context, wanted ssh.PublicKey, statement string) (string, error) {
	var dialer net.Dialer
	connection, err := dialer.DialContext(ctx, "unix", os.Getenv("SSH_AUTH_SOCK"))
	if err != nil {
		return "", errNoKey()
	}
	defer connection.Close()
	signers, err := agent.NewClient(connection).Signers()
	if err != nil {
		return "", errNoKey()
	}
	for _, signer := range signers {
		if wanted == nil || sameKey(signer.PublicKey(), wanted) {
			return signWith(signer, statement)
		}
	}
	return "", errNoKey()
}

func signWith(signer ssh.Signer, statement string) (string, error) {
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
