package toolchain

// mocha reports through the hooks that npm installs.
type mocha struct{}

func (mocha) Name() string { return "mocha" }

func (mocha) Conventions() Conventions {
	return Conventions{
		Harness: Paths{Names: []string{"mocha.opts"}, NamePrefixes: []string{".mocharc"}},
	}
}

func (mocha) Select(project Project, command string) (Selection, bool) {
	return selectNodeTests(project, command, runsProgram("mocha", "_mocha"))
}
