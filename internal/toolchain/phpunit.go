package toolchain

type phpUnit struct{}

func (phpUnit) Name() string { return "phpunit" }

func (phpUnit) Conventions() Conventions {
	return Conventions{
		TestNames: testClassNames("PHP"),
		Harness:   Paths{Names: []string{"phpunit.xml", "phpunit.xml.dist"}},
	}
}
