package gates

func codebaseGate() definition {
	return definition{
		id:      "codebase",
		purpose: "The code base was surveyed.",
		rule:    judgeCodebase,
		level:   blocks,
	}
}

func judgeCodebase(f *Facts) outcome {
	if !f.Surveyed {
		return found(failed, "the code base has not been surveyed").then("zl codebase scan")
	}
	return found(passed, "surveyed")
}
