package gates

func integrityGate() definition {
	return definition{
		id:            "integrity",
		purpose:       "The record has not been edited.",
		rule:          judgeIntegrity,
		level:         alwaysBlocks,
		urgency:       urgencyIntegrity,
		bindsMigrated: true,
		overRange:     integrityOverRange,
		taintsRange:   true,
	}
}

func judgeIntegrity(f *Facts) outcome {
	if len(f.Breaks) == 0 {
		return found(passed, "the record is whole")
	}
	first := f.Breaks[0]
	o := found(failed, "%s:%d: %s", first.Path, first.Line, first.Problem)
	for _, broken := range f.Breaks {
		o = o.with(Finding{Path: broken.Path, Line: broken.Line, Message: broken.Problem})
	}
	return o.then("undo the edit, or restore that folder from git")
}

// integrityOverRange holds every record of the range to account, also one that the range does not rest on.
func integrityOverRange(d definition, r *Range) Gate {
	everyWorkflow := func(Judged) bool { return true }
	ownStep := func(w Judged) step { return w.Verdict.Gate(d.id).step }
	return worse(r.worstRecorded(d.id, everyWorkflow, ownStep), onWholeChange(d, r))
}
