package gates

func privacyGate() definition {
	return definition{
		id:            "privacy",
		purpose:       "No provider is set to reach outside without leave.",
		rule:          judgePrivacy,
		level:         alwaysBlocks,
		bindsMigrated: true,
		overRange:     onWholeChange,
	}
}

func judgePrivacy(f *Facts) outcome {
	if len(f.Privacy) == 0 {
		return found(passed, "no provider is set to reach outside without leave")
	}
	first := f.Privacy[0]
	return found(failed, "%s: %s", first.Path, first.Message).with(f.Privacy...).then("zl privacy audit")
}
