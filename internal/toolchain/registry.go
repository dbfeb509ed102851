package toolchain

// All lists the toolchains. The order decides which detected check is named "test", and the order of merged reports.
func All() []Toolchain {
	return []Toolchain{
		goTest{},

		npm{},
		python{},
		pytest{},

		nodeTest{},
		jest{},
		vitest{},
		mocha{},
		ava{},
		bun{},
		turbo{},
		playwright{},
		karma{},

		cargo{},
		maven{},
		gradle{},
		rspec{},
		phpUnit{},
		ctest{},
		dotnet{},

		makefile{},
		common{},
	}
}

// implementing lists the toolchains that implement an optional interface.
func implementing[Interface any]() []Interface {
	var found []Interface
	for _, toolchain := range All() {
		if implementation, ok := toolchain.(Interface); ok {
			found = append(found, implementation)
		}
	}
	return found
}
