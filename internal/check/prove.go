package check

import (
	"context"
	"slices"
	"time"

	"github.com/zl/zl/internal/change"
	"github.com/zl/zl/internal/check/execute"
	"github.com/zl/zl/internal/proof"
	"github.com/zl/zl/internal/proof/mutation"
	"github.com/zl/zl/internal/proof/newcode"
	"github.com/zl/zl/internal/toolchain"
	"github.com/zl/zl/workflow"
)

// newCode reads the change's new code, once for each content.
func (s *session) newCode(ctx context.Context) newcode.Change {
	source := s.latest.Proofs.Source
	if digest := change.Digest(source); s.codeDigest != digest {
		s.code = newcode.Read(ctx, s.project.Repo, source)
		s.codeDigest = digest
	}
	return s.code
}

// coverageRequest says which lines a run of a check is to measure.
func (s *session) coverageRequest(ctx context.Context, name string) toolchain.CoverageRequest {
	if s.latest.Proofs.Keys[name] == "" {
		return toolchain.CoverageRequest{}
	}
	request := s.newCode(ctx).Request(s.latest.Facts.Policy.Checks[name])
	request.ByTest = s.latest.Facts.WantsMutants
	return request
}

// needsMeasuring reports whether a check must run again, since its run was made for another change.
// Where the change has no line to measure, it records that.
func (s *session) needsMeasuring(ctx context.Context, name string) (bool, error) {
	if !slices.Contains(s.latest.Facts.Coverage.Awaited, name) {
		return false, nil
	}
	if len(s.coverageRequest(ctx, name).Lines) > 0 {
		return true, nil
	}
	return false, s.recordMeasure(ctx, name, execute.Coverage{})
}

func (s *session) recordMeasure(ctx context.Context, name string, coverage execute.Coverage) error {
	key := s.latest.Proofs.Keys[name]
	if key == "" {
		return nil
	}
	problem := ""
	if coverage.Err != nil {
		problem = coverage.Err.Error()
	}
	files := s.newCode(ctx).Measured(s.latest.Facts.Policy.Checks[name], coverage.Files, problem)
	return s.add(ctx, &workflow.Measured{Measure: proof.Measure{Check: name, Key: key, Files: files}})
}

// mutate tries the mutants of the new code, once the checks pass. Those that an earlier budget did not reach get another.
func (s *session) mutate(ctx context.Context) error {
	facts := s.latest.Facts
	isDone := facts.Mutation != nil && len(facts.Mutation.Unreached) == 0 && !s.options.Force
	if !facts.WantsMutants || isDone || !facts.HasNewCode || s.latest.Verdict.Gate("verification").Blocking {
		return nil
	}
	job := mutation.Job{Change: s.newCode(ctx), Budget: facts.Policy.Mutation.Limit(), Now: s.project.Now}
	for _, c := range facts.Checks {
		run, ran := c.Latest()
		if !ran || !c.HasTests {
			continue
		}
		variants := s.runner.Variants(s.latest.Subjects[c.Name])
		defer variants.Close()
		variants.ResultsDir += "-of-mutants" // they are many, and would push the replays out of the cache
		job.Suites = append(job.Suites, &mutation.Suite{
			Variants: variants,
			Measure:  s.latest.Proofs.Measures[c.Name],
			Duration: time.Duration(run.DurationMS) * time.Millisecond,
		})
	}
	result, err := job.Run(ctx)
	if err != nil {
		return err
	}
	result.Key = s.latest.Proofs.MutationKey
	return s.rescan(ctx, &workflow.Mutated{Mutation: result})
}
