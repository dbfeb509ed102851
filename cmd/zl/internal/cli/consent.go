package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/signing"
	"github.com/zl/zl/internal/consent"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/text"
)

// consentOptions are the flags with which a caller passes on what the user said.
type consentOptions struct {
	source    string
	request   optional[string]
	messageID string
	sign      signOptions
}

func (o *consentOptions) flags() []cli.Flag {
	return []cli.Flag{
		stringFlag(&o.source, "source", "`user-message`, if this is in direct reply to the user; not needed at a terminal"),
		optionalStringFlag(&o.request, "request", "the user's own `WORDS`"),
		stringFlag(&o.messageID, "source-message-id", "the `ID` of the user's message"),
	}
}

// signableFlags is flags for an act that the user can also sign.
func (o *consentOptions) signableFlags() []cli.Flag { return append(o.sign.flags(), o.flags()...) }

// claim gathers what the user is said to have said. fallback stands in for --request.
func (o *consentOptions) claim(ctx context.Context, in *invocation, fallback string) (consent.Claim, error) {
	source, err := choose("--source", o.source, "user-message")
	if err != nil {
		return consent.Claim{}, err
	}
	return consent.Claim{
		Relayed:   source != "",
		Observed:  in.atTerminal(),
		Text:      cmp.Or(o.request.value, fallback),
		MessageID: o.messageID,
		Sign:      o.sign.signer(ctx, in),
	}, nil
}

// signOptions are the flags with which the user signs an act, here or elsewhere.
type signOptions struct {
	sign          bool
	key           string
	statement     bool
	signatureFile string
}

func (o *signOptions) flags() []cli.Flag {
	return []cli.Flag{
		boolFlag(&o.sign, "sign", "sign it with the user's SSH key"),
		stringFlag(&o.key, "key", "sign with the key in `FILE` (default: git's user.signingkey)"),
		boolFlag(&o.statement, "statement", "print the text to be signed, and record nothing"),
		stringFlag(&o.signatureFile, "signature", "take the signature of that text from `FILE`"),
	}
}

// signsElsewhere reports whether the command is run twice: for the statement, and then with its signature.
func (o *signOptions) signsElsewhere() bool { return o.statement || o.signatureFile != "" }

// errOnlyPrinted stops a command that was asked only for its statement. It is no failure.
var errOnlyPrinted = errors.New("the statement was printed")

// signer returns what gets the user's signature over a statement, or nil if none was asked for.
func (o *signOptions) signer(ctx context.Context, in *invocation) func(statement string) (string, error) {
	switch {
	case o.statement:
		return func(statement string) (string, error) {
			in.printText(statement)
			return "", errOnlyPrinted
		}
	case o.signatureFile != "":
		return func(string) (string, error) { return readSignature(o.signatureFile) }
	case o.sign || o.key != "":
		return func(statement string) (string, error) {
			return signing.Sign(ctx, cmp.Or(o.key, configuredSSHKey(ctx, in.dir())), statement)
		}
	}
	return nil
}

func readSignature(file string) (string, error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return "", fault.Failed("file_missing", "%s cannot be read", file).Then("check the path given to --signature")
	}
	return text.Decode(data), nil
}

// configuredSSHKey is git's signing key, unless that is the id of a GPG key.
func configuredSSHKey(ctx context.Context, dir string) string {
	key := git.Config(ctx, dir, "user.signingkey")
	if strings.Trim(key, "0123456789ABCDEFabcdefx!") == "" {
		return ""
	}
	return key
}
