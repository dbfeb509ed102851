package toolchain

type ava struct{}

func (ava) Name() string { return "ava" }

func (ava) Conventions() Conventions {
	return Conventions{
		Harness: Paths{NamePrefixes: []string{"ava.config."}},
	}
}
