package testuse

import (
	"context"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"
)

// load is a path or a module that a runner's settings, or a test command, tell the runner to load.
type load struct {
	name string
	// sign is weak for a mapping of modules, which may stand for a mock or be a mere alias of the product.
	sign sign
}

// settingsPrefixes start the names of the files in which runners are told what to load.
var settingsPrefixes = strings.Fields(`jest.config. vitest.config. vitest.workspace. vite.config. .mocharc ava.config. bunfig.toml
	playwright.config. pytest.ini .pytest.ini pytest.toml .pytest.toml pyproject.toml setup.cfg tox.ini conftest.py .rspec phpunit.xml`)

// loadedAs says whether the settings in a folder above a file, or a test command, name it.
func (t *tree) loadedAs(ctx context.Context, name string) (sign, error) {
	found := noSign
	for dir := range foldersAbove(name) {
		loads, err := t.loadsIn(ctx, dir)
		if err != nil {
			return noSign, err
		}
		for _, l := range loads {
			if l.leadsTo(relativeTo(dir, name)) {
				found = max(found, l.sign)
			}
		}
	}
	mayBeAlias := inFolder(name, "src", "lib") && signOfPath(name) == noSign
	if found == weakSign && mayBeAlias {
		return noSign, nil
	}
	return found, nil
}

// leadsTo takes the path of a file from the folder of the settings.
func (l load) leadsTo(name string) bool {
	named := path.Clean(strings.TrimPrefix(l.name, "<rootDir>/"))
	module := withoutExtension(name)
	switch familyOf(name) {
	case python:
		module = strings.TrimSuffix(module, "/__init__")
		return named == name || endsWithPath(module, strings.ReplaceAll(named, ".", "/"))
	case script:
		isPath := strings.Contains(l.name, "/") // a bare word is a package
		return named == name || isPath && (named == module || named+"/index" == module)
	}
	return named == name || named == module && familyOf(name) == otherSource
}

func (t *tree) loadsIn(ctx context.Context, dir string) ([]load, error) {
	if loads, known := t.loads[dir]; known {
		return loads, nil
	}
	content, err := t.read(ctx, path.Join(dir, "package.json"))
	if err != nil {
		return nil, err
	}
	loads := parsePackage(content).loads()
	for _, name := range t.policy.CheckNames() {
		check := t.policy.Checks[name]
		startsHere := dir == "." || strings.Contains(check.Run, "cd "+dir+" ")
		if check.Tests && startsHere {
			loads = append(loads, loadsInCommand(check.Run)...)
		}
	}

	var settings []string
	for _, prefix := range settingsPrefixes {
		settings = append(settings, t.startingWith(path.Join(dir, prefix)).Paths()...)
	}
	for _, l := range loads {
		if isRunnerSettings(l.name) {
			settings = append(settings, path.Join(dir, l.name))
		}
	}
	for _, name := range settings {
		content, err := t.read(ctx, name)
		if err != nil {
			return nil, err
		}
		loads = slices.Concat(loads, loadsInSettings(content), loadsInCommand(content))
	}
	t.loads[dir] = loads
	return loads, nil
}

func (p npmPackage) loads() []load {
	var loads []load
	for _, settings := range []json.RawMessage{p.Jest, p.Mocha, p.Ava} {
		loads = slices.Concat(loads, loadsInSettings(string(settings)), loadsInCommand(string(settings)))
	}
	for _, name := range slices.Sorted(maps.Keys(p.Scripts)) {
		if strings.Contains(name, "test") {
			loads = append(loads, loadsInCommand(p.Scripts[name])...)
		}
	}
	return loads
}

var (
	loadingFlag = text.Pattern(`(?:^|[\s"'=\[])(-r|-p|-c|--config|--require|--import|--loader|--experimental-loader|--preload|--file|` +
		`--bootstrap|--setupFiles|--setupFilesAfterEnv|--globalSetup|--test-global-setup)(?:=|["']?,?\s+)["']?([\w<>@./-]+)`)
	runnerWord = text.Pattern(`jest|mocha|ava\b|test|playwright`)
)

func isRunnerSettings(name string) bool {
	return runnerWord().MatchString(name) && path.Ext(name) != ""
}

func loadsInCommand(command string) []load {
	var loads []load
	for _, match := range loadingFlag().FindAllStringSubmatch(command, -1) {
		flag := match[1]
		name := match[2]
		// Compilers and installers have flags of the same names.
		switch {
		case (flag == "-c" || flag == "--config") && !isRunnerSettings(name):
		case flag == "-p" && !strings.Contains(command, "pytest"):
		case (flag == "-r" || flag == "-p") && slices.Contains(dataExtensions, path.Ext(name)):
		default:
			loads = append(loads, load{name: name, sign: strongSign})
		}
	}
	return loads
}

var (
	loadingKey = text.Pattern(`\b(setupFiles|setupFilesAfterEnv|globalSetup|globalTeardown|snapshotSerializers|snapshotResolver|` +
		`testEnvironment|testRunner|testSequencer|testResultsProcessor|runner|environment|require|import|file|preload|bootstrap|` +
		`pytest_plugins|moduleNameMapper|alias)["']?\s*[:=][ \t]*`)
	// settingValue is a list, an object, the items of a YAML list, or the rest of the line.
	settingValue = text.Pattern(`^(\s*\[[^\]]*\]|\s*\{[^}]*\}|\([^)]*\)|(\s*\n\s*- .*)+|["'][^"'\n]*["']|.*)`)
	pathInValue  = text.Pattern(`[\w<>@./-]+`)
)

func loadsInSettings(content string) []load {
	var loads []load
	for _, at := range loadingKey().FindAllStringSubmatchIndex(content, -1) {
		found := strongSign
		if key := content[at[2]:at[3]]; key == "moduleNameMapper" || key == "alias" {
			found = weakSign
		}
		value := settingValue().FindString(content[at[1]:])
		names := quotedIn(value)
		if len(names) == 0 {
			names = pathInValue().FindAllString(value, -1)
		}
		for _, name := range names {
			loads = append(loads, load{name: name, sign: found})
		}
	}
	return loads
}
