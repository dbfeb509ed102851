package toolchain

// ava reports through the hooks that npm installs.
type ava struct{}

func (ava) Name() string { return "ava" }

func (ava) Conventions() Conventions {
	return Conventions{
		// Beside each snapshot lies a readable copy, which is named after the test file.
		TestSupport: Paths{
			Extensions: []string{".snap"},
			Endings:    []string{"test.js.md", "test.mjs.md", "test.cjs.md", "test.ts.md", "spec.js.md", "spec.ts.md"},
		},
		Harness: Paths{NamePrefixes: []string{"ava.config."}},
	}
}

func (ava) Select(project Project, command string) (Selection, bool) {
	return selectNodeTests(project, command, runsProgram("ava"))
}
