package toolchain

import "path"

// common holds the customs that many tools share, and those of tools of which zl knows only a file name.
type common struct{}

func (common) Name() string { return "common" }

func (common) Conventions() Conventions {
	general := TestNames{
		Stems:    []string{"test", "tests"},
		Prefixes: []string{"test_", "test-"},
		Suffixes: []string{"_test", ".test", "-test", "_spec", ".spec", "-spec"},
	}
	scripts := TestNames{Extensions: []string{".bats", ".t"}}
	return Conventions{
		TestNames:    append(testClassNames("Swift"), general, scripts),
		TestSupport:  Paths{Extensions: []string{".golden"}, Folders: []string{"test", "tests"}},
		Harness:      Paths{Names: []string{"justfile", "Justfile", "Taskfile.yml"}},
		Interpreters: []string{"sh", "bash", "zsh", "dash", "perl"},
		Artefacts:    Paths{Names: []string{".DS_Store", "Thumbs.db"}},
		Output: Paths{
			Extensions: []string{".log", ".out", ".tap", ".lcov", ".tmp"},
			Folders:    []string{"coverage", "build", "dist"},
		},
		DependencyFolders: []string{"vendor", "deps"},
		DependencyCaches:  []string{".cache"},
		HoldsProjectPath:  isLauncher,
		BuildFolders:      []string{"build", "dist", "out", "_build", ".cache", "coverage"},
		IDSeparators:      []string{"::", " > ", "/", "#"},
	}
}

// testClassNames is the rule for languages in which a file is named after its class.
func testClassNames(languages ...string) []TestNames {
	return []TestNames{{Languages: languages, Exclusive: true, Suffixes: []string{"Test", "Tests", "IT", "Spec"}}}
}

// isLauncher matches the installed scripts that name their interpreter by its path.
func isLauncher(name string) bool {
	folder := path.Base(path.Dir(name))
	return folder == "bin" || folder == ".bin"
}
