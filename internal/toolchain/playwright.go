package toolchain

type playwright struct{}

func (playwright) Name() string { return "playwright" }

func (playwright) Conventions() Conventions {
	return Conventions{
		Harness: Paths{NamePrefixes: []string{"playwright.config."}},
	}
}
