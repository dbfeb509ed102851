package toolchain

// Cover has the hooks put a probe before each changed statement. That works in every version of Python, costs nothing
// in the rest of the code, and leaves the project's own tracer alone.
func (p python) Cover(plan *Plan) (CoverageReader, error) {
	request := plan.Coverage.in("Python")
	scratch := plan.Env.Get(pythonReportsVariable)
	if len(request.Lines) == 0 || scratch == "" {
		return nil, nil
	}
	if err := askHooksForCoverage(scratch, request); err != nil {
		return nil, err
	}
	return func(into Coverage) error {
		if journals := (Source{Dir: scratch, Glob: "*.jsonl"}).files(); len(journals) > 0 {
			into.watchedAll(request)
		}
		return readCoverageNotes(scratch, into)
	}, nil
}
