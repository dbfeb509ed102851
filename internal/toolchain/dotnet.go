package toolchain

type dotnet struct{}

func (dotnet) Name() string { return "dotnet" }

func (dotnet) Conventions() Conventions {
	return Conventions{
		TestNames:    testClassNames("C#"),
		BuildFolders: []string{"obj"},
	}
}
