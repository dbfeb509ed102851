package govern

import (
	"context"
	"sync"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/signing"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/workflow"
)

// verifier checks signatures against the signers that a workflow's base commit
// holds, or in a review the base branch. A key added since then signs nothing.
func (p *Project) verifier(ctx context.Context, w *workflow.State) workflow.Verifier {
	signers := sync.OnceValue(func() []string {
		if p.review != nil {
			return p.review.Signers
		}
		tree, err := p.Repo.TreeAt(ctx, w.Base.Commit, policy.SignersFile)
		if err != nil { // the commit is not in this clone
			return w.Policy.Settings.Signers
		}
		return policy.ReadSigners(p.readerAt(ctx, tree))
	})
	// A record's own time is not signed, so a key must be valid now.
	return func(statement, signature string) error { return signing.Verify(statement, signature, signers(), now()) }
}

// sign has the user sign a statement.
func sign(word Word, statement string) (string, error) {
	signature, err := word.Sign(statement)
	if err != nil {
		return "", err
	}
	if _, err := signing.Check(statement, signature); err != nil {
		return "", fault.Failed("bad_signature", "the signature is refused: %v", err).Then("sign what --statement prints, with: ssh-keygen -Y sign -n zl -f KEY")
	}
	return signature, nil
}

// signedLock reports whether the working tree's lock pins its policy and carries a signature that counts.
func (p *Project) signedLock(present policy.Snapshot, verify workflow.Verifier) bool {
	lock, _ := policy.ReadLock(p.Read) // the baseline has reported any fault
	return lock != nil && lock.Signature != "" && len(policy.Drift(lock.Snapshot, present)) == 0 && verify(lock.Statement(), lock.Signature) == nil
}
