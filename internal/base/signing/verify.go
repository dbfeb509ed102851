// Package signing signs statements with SSH keys and checks them against an
// allowed signers file, in the formats of ssh-keygen -Y.
package signing

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/zl/zl/internal/text"

	"github.com/hiddeco/sshsig"
	"golang.org/x/crypto/ssh"
)

// namespace keeps a signature made for anything else, such as a commit, from counting.
const namespace = "zl"

// principalsField matches the start of a line of an allowed signers file, up to its options or key.
var principalsField = text.Pattern(`^("[^"]*"|\S+)\s+`)

// Check verifies that a signature is over statement, and returns its key.
func Check(statement, armoured string) (ssh.PublicKey, error) {
	signature, err := sshsig.Unarmor([]byte(strings.ReplaceAll(armoured, "\r\n", "\n")))
	if err != nil {
		return nil, errors.New("it is no SSH signature")
	}
	err = sshsig.Verify(strings.NewReader(statement), signature, signature.PublicKey, signature.HashAlgorithm, namespace)
	if err != nil || signature.Namespace != namespace {
		return nil, fmt.Errorf("it is for other content, or for another namespace than %s", namespace)
	}
	return signature.PublicKey, nil
}

// Verify is Check for a key that one of the lines of an allowed signers file lets sign at a moment.
func Verify(statement, armoured string, signers []string, at time.Time) error {
	key, err := Check(statement, armoured)
	if err != nil {
		return err
	}
	refusal := errors.New("its key is not among the allowed signers")
	for _, line := range signers {
		allowed, _, options, _, err := ssh.ParseAuthorizedKey([]byte(principalsField().ReplaceAllString(line, "")))
		if err != nil || !sameKey(allowed, key) {
			continue
		}
		refusal = checkOptions(options, at)
		if refusal == nil {
			return nil
		}
	}
	return refusal
}

// Principal returns the name under which the allowed signers list the key that signed a statement, or "".
func Principal(statement, armoured string, signers []string) string {
	key, err := Check(statement, armoured)
	if err != nil {
		return ""
	}
	for _, line := range signers {
		allowed, _, _, _, err := ssh.ParseAuthorizedKey([]byte(principalsField().ReplaceAllString(line, "")))
		if err == nil && sameKey(allowed, key) {
			return strings.Trim(principalsField().FindString(line), "\" \t")
		}
	}
	return ""
}

func sameKey(a, b ssh.PublicKey) bool {
	return bytes.Equal(a.Marshal(), b.Marshal())
}

// checkOptions returns the reason why a key's options do not let it sign at a moment.
func checkOptions(options []string, at time.Time) error {
	for _, option := range options {
		name, value, _ := strings.Cut(option, "=")
		value = strings.Trim(value, `"`)
		switch strings.ToLower(name) {
		case "namespaces":
			if !allowsNamespace(value) {
				return fmt.Errorf("its key may not sign for the namespace %s", namespace)
			}
		case "valid-after":
			if from, err := parseTime(value); err != nil || at.Before(from) {
				return errors.New("its key is not valid yet")
			}
		case "valid-before":
			if until, err := parseTime(value); err != nil || at.After(until) {
				return errors.New("its key has expired")
			}
		default:
			return fmt.Errorf("zl does not support its key's option %s", name)
		}
	}
	return nil
}

// allowsNamespace reads a list of patterns, in which one that is negated overrules the others.
func allowsNamespace(patterns string) bool {
	allowed := false
	for pattern := range strings.SplitSeq(patterns, ",") {
		pattern, negated := strings.CutPrefix(pattern, "!")
		matches, _ := path.Match(pattern, namespace) // a malformed pattern matches nothing
		if matches && negated {
			return false
		}
		allowed = allowed || matches
	}
	return allowed
}

// parseTime reads a time without a Z as UTC too, so that no verdict depends on the machine's zone.
func parseTime(value string) (time.Time, error) {
	const (
		dateLayout = "20060102"
		fullLayout = "20060102150405"
	)
	value = strings.TrimRight(value, "Zz")
	length := min(max(len(value), len(dateLayout)), len(fullLayout))
	return time.Parse(fullLayout[:length], value)
}
