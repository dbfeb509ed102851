package cli

import (
	"errors"
	"os"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/signing"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/text"
)

func signFlags(more ...cli.Flag) []cli.Flag {
	return append(more, toggle("sign", "sign it with the user's SSH key"), str("key", "sign with the key in `FILE` (default: git's user.signingkey)"),
		toggle("statement", "print the text to be signed, and record nothing"), str("signature", "take the signature of that text from `FILE`"))
}

// errOnlyPrinted stops a command that was asked only for its statement. It is no failure.
var errOnlyPrinted = errors.New("the statement was printed")

// signer returns what gets the user's signature over a statement, or nil if none was asked for.
func (in *invocation) signer() func(statement string) (string, error) {
	switch {
	case in.flags.Bool("statement"):
		return func(statement string) (string, error) {
			in.print(strings.TrimSuffix(statement, "\n"))
			return "", errOnlyPrinted
		}
	case in.flags.String("signature") != "":
		return func(string) (string, error) {
			data, err := os.ReadFile(in.flags.String("signature"))
			if err != nil {
				return "", fault.Failed("file_missing", "%s cannot be read", in.flags.String("signature")).Then("check the path given to --signature")
			}
			return text.Decode(data), nil
		}
	case in.flags.Bool("sign") || in.flags.String("key") != "":
		return func(statement string) (string, error) {
			key := in.flags.String("key")
			if configured := git.Config(in.ctx, in.dir(), "user.signingkey"); key == "" && strings.Trim(configured, "0123456789ABCDEFabcdefx!") != "" {
				key = configured // a string of hex digits would be a GPG key
			}
			return signing.Sign(in.ctx, key, statement)
		}
	}
	return nil
}
