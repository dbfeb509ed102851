package policies

import (
	"context"
	"fmt"

	"github.com/zl/zl/gates"
	"github.com/zl/zl/internal/check"
	"github.com/zl/zl/internal/codemap"
	"github.com/zl/zl/internal/docs/audit"
	"github.com/zl/zl/internal/privacy"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/provider"
	"github.com/zl/zl/internal/refresh"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/trace"
)

// judgeFunc gives a policy its state, and a detail unless it passes.
type judgeFunc func(context.Context, *project.Project, Options) (gates.Gate, error)

func builtIn() []Policy {
	return []Policy{
		{
			ID:          "privacy.local_only",
			Title:       "Nothing leaves the machine without leave",
			Description: "No provider is set up to reach an outside endpoint, unless the settings allow it.",
			Command:     "zl privacy audit",
			judge:       judgePrivacy,
		},
		{
			ID:          "evidence.citations",
			Title:       "Citations still hold",
			Description: "Cited text still says what it said.",
			Command:     "zl citation-audit",
			judge:       judgeCitations,
		},
		{
			ID:          "evidence.rag_goldens",
			Title:       "Golden questions are answered",
			Description: "Known questions find their known answers.",
			Command:     "zl rag golden-run",
			judge:       judgeGoldens,
		},
		{
			ID:          "trace.matrix",
			Title:       "Requirements are traced",
			Description: "No requirement is suspect and no link is orphaned. When strict, each leads to a passing test.",
			Command:     "zl trace audit",
			judge:       judgeTrace,
		},
		{
			ID:          "graph.freshness",
			Title:       "The code map is current",
			Description: "The code map matches the content of the source files. A stale one blocks only when strict.",
			Command:     "zl refresh run --graph",
			judge:       judgeCodeMap,
		},
		{
			ID:          "freshness.preflight",
			Title:       "Indexes are current",
			Description: "No index is behind the files it was made from. A stale one blocks only when strict.",
			Command:     "zl refresh plan",
			judge:       judgeIndexes,
		},
		{
			ID:          "license.no_restricted",
			Title:       "No dependency has a restricted licence",
			Description: "Every dependency on disk has a licence that the project can use.",
			Command:     "zl license audit",
			judge:       judgeLicenses,
		},
	}
}

func (o Options) isStrict(p *project.Project) bool { return o.Strict || p.Settings.Policy.Strict }

// failOn blocks if there are problems, and names the first few.
func failOn(problems []string) gates.Gate {
	if len(problems) == 0 {
		return gates.Gate{State: gates.Pass}
	}
	return gates.Gate{State: gates.Fail, Blocking: true, Detail: text.Some(problems)}
}

func judgePrivacy(_ context.Context, p *project.Project, opts Options) (gates.Gate, error) {
	leaks, err := provider.AuditPrivacy(p, opts.Strict)
	if err != nil {
		return gates.Gate{}, err
	}
	if len(leaks) == 0 {
		return gates.Gate{State: gates.Pass}, nil
	}
	return gates.Gate{State: gates.Fail, Blocking: true, Detail: privacy.Describe(leaks[0])}, nil
}

func judgeCitations(ctx context.Context, p *project.Project, _ Options) (gates.Gate, error) {
	standings, err := audit.ActiveCitations(ctx, p)
	if err != nil {
		return gates.Gate{}, err
	}
	var stale []string
	for _, standing := range standings {
		if standing.Problem != "" {
			stale = append(stale, standing.String()+" "+standing.Problem)
		}
	}
	return failOn(stale), nil
}

func judgeGoldens(ctx context.Context, p *project.Project, _ Options) (gates.Gate, error) {
	verdict, err := audit.Goldens(ctx, p)
	if err != nil {
		return gates.Gate{}, err
	}
	var missed []string
	for _, result := range verdict.Missed {
		missed = append(missed, result.ID+" "+result.Problem)
	}
	return failOn(missed), nil
}

func judgeTrace(ctx context.Context, p *project.Project, opts Options) (gates.Gate, error) {
	built, err := check.Trace(ctx, p, nil)
	if err != nil {
		return gates.Gate{}, err
	}
	if opts.isStrict(p) {
		return failOn(built.DescribeGaps(trace.Suspect, trace.Uncovered, trace.Unverified)), nil
	}
	return failOn(built.DescribeGaps(trace.Suspect)), nil // a requirement that is not built yet is no fault
}

func judgeCodeMap(ctx context.Context, p *project.Project, opts Options) (gates.Gate, error) {
	freshness, err := codemap.GraphFreshness(ctx, p)
	if err != nil {
		return gates.Gate{}, err
	}
	return freshnessState(freshness, opts.isStrict(p)), nil
}

// judgeIndexes takes the first index that blocks, or else the last that is behind.
func judgeIndexes(ctx context.Context, p *project.Project, opts Options) (gates.Gate, error) {
	domains, err := refresh.Domains(ctx, p)
	if err != nil {
		return gates.Gate{}, err
	}
	worst := gates.Gate{State: gates.Pass}
	for _, freshness := range domains {
		if !freshness.OK() && !worst.Blocking {
			worst = freshnessState(freshness, opts.isStrict(p))
		}
	}
	return worst, nil
}

func freshnessState(f provider.Freshness, strict bool) gates.Gate {
	if f.OK() {
		return gates.Gate{State: gates.Pass}
	}
	state := gates.Gate{
		State:    gates.Risk,
		Blocking: provider.Severity(f, strict) == provider.Fail,
		Detail:   fmt.Sprintf("%s %s: %s", f.Kind, f.Status, f.Detail),
	}
	if f.Status == provider.StaleRelated {
		state.State = gates.Stale
	} else if state.Blocking {
		state.State = gates.Fail
	}
	return state
}

func judgeLicenses(ctx context.Context, p *project.Project, _ Options) (gates.Gate, error) {
	packages, err := licensedPackages(ctx, p, nil)
	if err != nil {
		return gates.Gate{}, err
	}
	var restricted []string
	for _, l := range packages {
		if l.Class == restrictedClass {
			restricted = append(restricted, l.Name+" ("+l.License+")")
		}
	}
	return failOn(restricted), nil
}
