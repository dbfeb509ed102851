package toolchain

import (
	"path"
	"strings"
)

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
	byFolder := TestNames{Languages: []string{"JavaScript", "TypeScript"}, Trees: []string{"test", "tests", "__tests__"}}
	return Conventions{
		TestNames: append(testClassNames("Swift"), general, scripts, byFolder),
		TestSupport: Paths{
			Extensions: []string{".golden", ".ambr"},
			Folders:    []string{"test", "tests", "__image_snapshots__", "__file_snapshots__", "__screenshots__"},
		},
		Harness:      otherSettings(),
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

// otherSettings matches the settings of task runners, of test runners without a toolchain, and the rarer spellings of the rest.
func otherSettings() Paths {
	return Paths{
		Names: strings.Fields(`justfile Justfile .justfile Taskfile.yml Taskfile.yaml taskfile.yml taskfile.yaml Rakefile
			.pytest.toml tox.toml
			bunfig.toml node.config.json mocha.opts .taprc jasmine.json turbo.json turbo.jsonc nx.json
			.rspec-local phpunit.dist.xml junit-platform.properties testng.xml xunit.runner.json CTestCustom.cmake`),
		NamePrefixes: strings.Fields(`jest-preset. jest.preset. vitest.projects. cypress.config. web-test-runner.config.`),
		Extensions:   []string{".runsettings"},
		Endings:      []string{".cargo/config"},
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
