package gates

import (
	"strings"

	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/workflow"
)

// The gates in this file are about the setting in which work is done.

func context(f *Facts) outcome {
	switch w := f.Workflow; w.Status {
	case workflow.Stopped:
		o := found(failed, "the workflow is blocked: %s", w.Reason).then("once that is settled: zl check")
		o.needsUser = true
		return o
	case workflow.Dropped:
		return found(failed, "the workflow was abandoned").then("zl workflow run " + w.Kind + ` "REQUEST"`)
	case workflow.Running, workflow.Complete:
		if w.Inherits != "" {
			return found(passed, "%s, intent %s; carries on from the unfinished %s", w.Kind, w.Intent, w.Inherits)
		}
		return found(passed, "%s, intent %s", w.Kind, w.Intent)
	}
	return found(failed, "the record does not show the workflow's start").then("zl workflow log")
}

func codebase(f *Facts) outcome {
	if !f.Surveyed {
		return found(failed, "the code base has not been surveyed").then("zl codebase scan")
	}
	return found(passed, "surveyed")
}

func graph(f *Facts) outcome {
	impact := f.Workflow.Impact
	switch {
	case f.SourceDigest == "":
		return found(passed, "no source has changed")
	case impact == nil:
		return found(warning, "the change's impact is not on record").then("zl check")
	case impact.Change != f.SourceDigest:
		o := found(warning, "the impact on record is that of an earlier change").then("zl check")
		o.stale = true
		return o
	case len(impact.Unmapped) > 0:
		return found(remark, "%s; not checked: what depends on %s", workflow.Describe(impact), text.Some(impact.Unmapped))
	}
	return found(passed, "%s", workflow.Describe(impact))
}

func privacy(f *Facts) outcome {
	if len(f.Privacy) > 0 {
		return found(failed, "%s: %s", f.Privacy[0].Path, f.Privacy[0].Message).with(f.Privacy...).then("zl privacy audit")
	}
	return found(passed, "no provider is set to reach outside without leave")
}

func interactionPolicy(f *Facts) outcome {
	if len(f.Contradictions) > 0 {
		return found(failed, "%s", strings.Join(f.Contradictions, "; ")).
			then("make the workflow settings in " + planning.ManifestFile + " and " + planning.ConfigFile + " agree")
	}
	return found(passed, "%s", f.Policy.Workflow.Mode)
}

func integrity(f *Facts) outcome {
	if len(f.Breaks) == 0 {
		return found(passed, "the record is whole")
	}
	first := f.Breaks[0]
	o := found(failed, "%s:%d: %s", first.Path, first.Line, first.Problem).then("undo the edit, or restore that folder from git")
	for _, b := range f.Breaks {
		o = o.with(Finding{Path: b.Path, Line: b.Line, Message: b.Problem})
	}
	return o
}

func policyDrift(f *Facts) outcome {
	if len(f.Drift) == 0 {
		return found(passed, "unchanged")
	}
	var paths []string
	var findings []Finding
	for _, d := range f.Drift {
		paths = append(paths, d.Path)
		findings = append(findings, Finding{Message: d.String(), Key: d.Path + "=" + text.Digest(d.After)[:12]})
	}
	return found(failed, "the policy has changed: %s", text.Some(paths)).with(findings...).then("undo the change to the settings" + orWaive + waiver("policy"))
}

func evidenceRecord(f *Facts) outcome {
	if !f.HasEvidence {
		return found(failed, "this workflow has no evidence record").then("zl check")
	}
	return found(passed, "%s", f.Workflow.EvidenceFile())
}

func writeback(f *Facts) outcome {
	if len(f.UnwrittenFiles) > 0 || len(f.Workflow.Records) == 0 {
		return found(failed, "the result is not in %s", text.Some(f.Workflow.Targets())).then("zl check")
	}
	return found(passed, "%s", text.Some(f.Workflow.Targets()))
}
