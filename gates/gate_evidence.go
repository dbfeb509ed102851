package gates

func evidenceGate() definition {
	return definition{
		id:      "evidence",
		purpose: "The workflow has an evidence record.",
		rule:    judgeEvidence,
		level:   blocks,
		urgency: urgencyEvidence,
	}
}

func judgeEvidence(f *Facts) outcome {
	if !f.HasEvidence {
		return found(failed, "this workflow has no evidence record").then(runCheck)
	}
	return found(passed, "%s", f.Workflow.EvidenceFile())
}
