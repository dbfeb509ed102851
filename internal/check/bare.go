package check

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/zl/zl/internal/change"
	"github.com/zl/zl/internal/judge"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/survey"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/workflow"
)

func runBare(ctx context.Context, p *project.Project, options Options) (*Result, error) {
	if options.Base == "" && !options.ByPerson {
		if result, err := runTurn(ctx, p, options); result != nil || err != nil {
			return result, err
		}
	}
	var against string
	if options.Base == "" {
		var err error
		against, options.Base, err = change.CommittedBranch(ctx, p)
		if err != nil {
			return nil, err
		}
	}
	bare, err := describeBare(ctx, p, options)
	if err != nil {
		return nil, err
	}
	if err := judge.AddBranchWaivers(ctx, p, bare, options.Options); err != nil {
		return nil, err
	}
	home, err := tempStore(p)
	if err != nil {
		return nil, err
	}
	result, err := proveBare(ctx, p, &bareJournal{project: p, bare: bare, options: options.Options, cache: home}, options)
	if result != nil {
		result.DefaultBranch = against
	}
	return result, err
}

// describeBare settles the base and the policy of a change without a workflow.
func describeBare(ctx context.Context, p *project.Project, options Options) (*judge.Bare, error) {
	base, err := change.BaseAt(ctx, p, options.Base)
	if err != nil {
		return nil, err
	}
	settings := p.Settings.Policy
	if !p.Settings.HasManifest {
		// The base is asked too, so that removing a test script does not remove the check.
		settings.Checks, err = detectChecksAt(ctx, p, base.Commit)
		if err != nil {
			return nil, err
		}
	}
	present, err := p.Baseline(settings)
	if err != nil {
		return nil, err
	}
	bare := judge.NewBare(workflow.Started{Intent: cmp.Or(options.Intent, workflow.AsKind), Base: base, Policy: present})
	if options.Base == "" { // the settings are the user's, who may be trying them out
		return bare, nil
	}

	// A change may not set the terms on which it is judged.
	atBase, hasPolicy, err := judge.PolicyAtBase(ctx, p, options.Base, base.Commit)
	if err != nil {
		return nil, err
	}
	if hasPolicy {
		bare.State.Policy = atBase
		bare.Drift = slices.DeleteFunc(policy.Drift(atBase.Settings, present.Settings), func(d policy.Difference) bool { return !d.Loosens })
	}
	return bare, nil
}

func detectChecksAt(ctx context.Context, p *project.Project, commit string) (map[string]planning.Check, error) {
	tree, err := p.TreeAt(ctx, commit)
	if err != nil {
		return nil, err
	}
	readCommitted := p.ReaderOf(ctx, tree)
	var unreadable error
	checks := survey.Checks(survey.Source{Files: tree, Read: func(name string) string {
		data, err := readCommitted(name)
		if errors.Is(err, fs.ErrNotExist) {
			return p.ReadText(name)
		}
		unreadable = errors.Join(unreadable, err)
		return text.Decode(data)
	}})
	return checks, unreadable
}

// proveAfresh runs the checks and replays of a bare change, and trusts nothing from earlier.
func proveAfresh(ctx context.Context, p *project.Project, bare *judge.Bare, options Options) (*Result, error) {
	return proveBare(ctx, p, &bareJournal{project: p, bare: bare, options: options.Options}, options)
}

func proveBare(ctx context.Context, p *project.Project, journal *bareJournal, options Options) (*Result, error) {
	home, err := tempStore(p)
	if err != nil {
		return nil, err
	}
	s, err := openSession(ctx, p, home, journal, options)
	if err != nil {
		return nil, err
	}
	defer s.close()
	if journal.cache == nil {
		s.runner.Force = true
	}
	err = s.runWhatIsDue(ctx)
	return s.result(), err
}

// tempStore holds the lock, the logs and the caches of a project that zl leaves no trace in.
func tempStore(p *project.Project) (*planning.Store, error) {
	dir, err := p.TempDir()
	if err != nil {
		return nil, err
	}
	return planning.At(dir)
}
