package cli

import (
	"cmp"
	"context"

	"github.com/urfave/cli/v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/export/attest"
	"github.com/zl/zl/internal/export/ci"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
)

type attestOptions struct {
	attest.Options
	reviews string
}

func attestCommand() command {
	var opts attestOptions
	return command{
		name:    "attest",
		summary: "Run the checks on HEAD, and sign the verdict as an in-toto attestation",
		about:   "A verdict that fails is attested as failed, and the command then exits 1.",
		example: "zl attest --base origin/main --key ci-key.pem --output zl.intoto.json",
		flags: onlyHere([]cli.Flag{
			stringFlag(&opts.Base, "base", "judge everything since the merge base with `REF` (default: the CI job's base)"),
			stringFlag(&opts.Key, "key", "sign with the private key in `FILE`, in PEM or OpenSSH form"),
			stringFlag(&opts.Output, "output", "write the DSSE envelope to `FILE`"),
			reviewsFlag(&opts.reviews),
			strictFlag(&opts.Strict),
		}),
		run: inProjectWith(&opts, runAttest),
		sub: []command{attestVerifyCommand()},
	}
}

type attestData struct {
	judge.Report
	Attestation attest.Attested `json:"attestation"`
}

func runAttest(ctx context.Context, in *invocation, p *project.Project, opts attestOptions) (err error) {
	if opts.Base == "" {
		opts.Base, err = ci.Base(ctx, p)
		if err != nil {
			return err
		}
	}
	if opts.Base == "" || opts.Key == "" || opts.Output == "" {
		return fault.Usage("give --base, --key and --output")
	}
	opts.Approvals, err = ci.Approvals(opts.reviews)
	if err != nil {
		return err
	}
	defer shieldOutput(in, false, ci.OnActions() && !in.json)()
	reviewed, attested, err := attest.Write(ctx, p, opts.Options)
	if err != nil {
		return err
	}
	in.showRuns(&reviewed.Result)
	in.showVerdict(reviewed.Judgement)
	in.data = attestData{Report: reviewed.Report(), Attestation: attested}
	in.say("attested %s as %s in %s", attested.Commit, attested.Result, opts.Output)
	return concludeForPerson(in, ci.NewResult(p, reviewed, version()))
}

func attestVerifyCommand() command {
	var opts attest.VerifyOptions
	return command{
		name:    "verify",
		summary: "Check that a key has signed that a commit passed",
		about:   "It exits 1 if the signature does not hold, the commit is another, or the verdict was a failure.",
		args:    "FILE",
		example: "zl attest verify zl.intoto.json --key ci-key.pub",
		flags: []cli.Flag{
			stringFlag(&opts.Key, "key", "the signer's public key, in the PEM or OpenSSH `FILE`"),
			stringFlag(&opts.Commit, "commit", "the `REF` that it must be about (default HEAD)"),
		},
		run: with(&opts, runAttestVerify),
	}
}

func runAttestVerify(ctx context.Context, in *invocation, opts attest.VerifyOptions) error {
	if len(in.args) != 1 || opts.Key == "" {
		return fault.Usage("name one attestation, and give --key")
	}
	opts.File = in.arg(0)
	opts.Dir = in.dir()
	attested, err := attest.Verify(ctx, opts)
	if attested.Commit != "" {
		in.data = attested
		in.say("signed: commit %s, tree %s, from %s: %s", attested.Commit, attested.Tree, cmp.Or(attested.Base, "no base"), attested.Result)
	}
	return err
}
