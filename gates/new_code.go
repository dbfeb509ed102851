package gates

import "slices"

// This file holds what the gates about a change's new code share.

// unproven says that a gate could not judge. That is a risk of the project and not of this change,
// so it has a finding, which can be waived, only where it blocks.
func (f *Facts) unproven(gate, reason string) outcome {
	o := found(warning, "%s", reason)
	if f.Policy.Gates[gate] == "block" {
		return o.with(Finding{Message: reason, Key: "not judged"})
	}
	return o
}

// onChangeOrAsRecorded judges a range as one change if that is what was run. Otherwise it goes by the workflows,
// provided that they account for the whole range and each was judged.
func onChangeOrAsRecorded(wasRun func(*Facts) bool) func(definition, *Range) Gate {
	return func(d definition, r *Range) Gate {
		if r.Rerun || !r.Whole.HasNewCode || wasRun(r.Whole) {
			return onFreshReplays(d, r)
		}
		isJudged := func(w Judged) bool { return w.counts() && w.Verdict.Gate(d.id).State != "" }
		isMissed := func(w Judged) bool { return w.counts() && w.Facts.HasNewCode && !isJudged(w) }
		if len(r.Ungoverned) > 0 || slices.ContainsFunc(r.Workflows, isMissed) {
			unproven := r.Whole.unproven(d.id, "the record does not cover the whole range")
			return d.settle(r.Whole, unproven.then("zl completion-check --base "+r.Base+" --rerun"))
		}
		return r.worstRecorded(d.id, isJudged, func(Judged) step { return r.redo() })
	}
}

// prefixed puts something before a text that is not empty.
func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}
