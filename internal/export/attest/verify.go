package attest

import (
	"cmp"
	"context"
	"encoding/json"
	"os"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/text"
)

// VerifyOptions names an attestation, and what it must fit.
type VerifyOptions struct {
	File, Key string
	// Commit is a revision of the repository at Dir. It defaults to HEAD.
	Commit, Dir string
}

// Verify succeeds if the key has signed that the commit's tree passed. Whatever was signed is described even if it fails.
func Verify(ctx context.Context, options VerifyOptions) (Attested, error) {
	attested, err := readSigned(options.File, options.Key)
	if err != nil {
		return Attested{}, err
	}
	repo, err := git.Open(ctx, options.Dir)
	if err != nil {
		return attested, err
	}
	revision := cmp.Or(options.Commit, "HEAD")
	commit, err := repo.History().Describe(ctx, revision)
	if err != nil {
		return attested, err
	}
	if commit.ID != attested.Commit || commit.Tree != attested.Tree {
		const problem = "the attestation is about the commit %s, and %s is %s"
		return attested, fault.Failed("other_commit", problem, attested.Commit, revision, commit.ID).
			Then("name the commit that you mean with --commit")
	}
	if attested.Result != Passed && attested.Result != Warned {
		return attested, fault.Failed("attested_as_failed", "the signature holds, and says that the commit's result is %s", attested.Result).
			Then("zl completion-check --base %s --rerun", attested.Base)
	}
	return attested, nil
}

func readSigned(file, keyFile string) (Attested, error) {
	key, err := readPublicKey(keyFile)
	if err != nil {
		return Attested{}, err
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return Attested{}, fault.Failed("file_missing", "%s cannot be read", file).Then("check the path")
	}
	notOurs := fault.Failed("invalid_file", "%s is no test-result attestation in a DSSE envelope", file).Then("name a file from zl attest")
	var sealed envelope
	if json.Unmarshal([]byte(text.Decode(data)), &sealed) != nil || sealed.PayloadType != payloadType {
		return Attested{}, notOurs
	}
	if !sealed.isSignedBy(key) {
		return Attested{}, fault.Failed("bad_signature", "%s was altered, or was not signed with %s", file, keyFile).Then("do not trust it")
	}
	var s statement
	if json.Unmarshal(sealed.Payload, &s) != nil || s.Type != statementType || s.PredicateType != predicateType || len(s.Subject) == 0 {
		return Attested{}, notOurs
	}
	return s.summary(), nil
}
