package toolchain

type mocha struct{}

func (mocha) Name() string { return "mocha" }

func (mocha) Conventions() Conventions {
	return Conventions{
		Harness: Paths{NamePrefixes: []string{".mocharc"}},
	}
}
