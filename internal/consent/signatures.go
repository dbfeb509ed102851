package consent

import (
	"context"
	"sync"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/signing"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/workflow"
)

// Sign has the user sign a statement.
func Sign(claim Claim, statement string) (string, error) {
	signature, err := claim.Sign(statement)
	if err != nil {
		return "", err
	}
	if _, err := signing.Check(statement, signature); err != nil {
		return "", fault.Failed("bad_signature", "the signature is refused: %v", err).
			Then("sign what --statement prints, with: ssh-keygen -Y sign -n zl -f KEY")
	}
	return signature, nil
}

// VerifierFor checks signatures against a list of allowed signers.
// A record's own time is not signed, so a key must be valid now.
func VerifierFor(p *project.Project, signers []string) workflow.Verifier {
	return func(statement, signature string) error { return signing.Verify(statement, signature, signers, p.Now()) }
}

// VerifierAtBase checks signatures against the signers that a workflow's base commit holds,
// so a key added since then signs nothing. It starts git only once there is a signature.
func VerifierAtBase(ctx context.Context, p *project.Project, w *workflow.State) workflow.Verifier {
	signers := sync.OnceValue(func() []string {
		tree, err := p.Repo.TreeAt(ctx, w.Base.Commit, policy.SignersFile)
		if err != nil { // the commit is not in this clone
			return w.Policy.Settings.Signers
		}
		return policy.ReadSigners(p.ReaderOf(ctx, tree)) // if they cannot be read, no signature counts
	})
	return func(statement, signature string) error { return VerifierFor(p, signers())(statement, signature) }
}

// HasSignedLock reports whether the working tree's lock pins the present policy and carries a signature that counts.
func HasSignedLock(p *project.Project, present policy.Snapshot, verify workflow.Verifier) (bool, error) {
	lock, err := policy.ReadLock(p.Read)
	if err != nil {
		return false, err
	}
	if lock == nil || lock.Signature == "" || len(policy.Drift(lock.Snapshot, present)) > 0 {
		return false, nil
	}
	return verify(lock.Statement(), lock.Signature) == nil, nil
}
