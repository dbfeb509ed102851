package toolchain

type karma struct{}

func (karma) Name() string { return "karma" }

func (karma) Conventions() Conventions {
	return Conventions{
		Harness: Paths{NamePrefixes: []string{"karma.conf."}},
	}
}
