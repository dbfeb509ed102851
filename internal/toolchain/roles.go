package toolchain

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/zl/zl/internal/text"
)

var languageExtensions = map[string][]string{
	"Assembly":   {".s"},
	"C":          {".c", ".h"},
	"C#":         {".cs"},
	"C++":        {".cc", ".cpp", ".hpp"},
	"Dart":       {".dart"},
	"Elixir":     {".ex", ".exs"},
	"Go":         {".go"},
	"Java":       {".java"},
	"JavaScript": {".js", ".jsx", ".mjs", ".cjs"},
	"Kotlin":     {".kt"},
	"Lua":        {".lua"},
	"PHP":        {".php"},
	"Perl":       {".pl", ".pm"},
	"Python":     {".py"},
	"Ruby":       {".rb"},
	"Rust":       {".rs"},
	"SQL":        {".sql"},
	"Scala":      {".scala"},
	"Shell":      {".sh", ".bash", ".zsh"},
	"Svelte":     {".svelte"},
	"Swift":      {".swift"},
	"TypeScript": {".ts", ".tsx", ".mts", ".cts"},
	"Vue":        {".vue"},
	"Zig":        {".zig"},
}

var languageByExtension = sync.OnceValue(func() map[string]string {
	languages := map[string]string{}
	for language, extensions := range languageExtensions {
		for _, extension := range extensions {
			languages[extension] = language
		}
	}
	return languages
})

// Language names the programming language of a source file, or returns "".
func Language(name string) string { return languageByExtension()[Extension(name)] }

// Extension returns a file's extension in lower case.
func Extension(name string) string { return strings.ToLower(path.Ext(name)) }

var testNamesByExtension = sync.OnceValue(func() map[string][]TestNames {
	rules := map[string][]TestNames{}
	var general []TestNames
	for _, rule := range Known().TestNames {
		if len(rule.Languages) == 0 && len(rule.Extensions) == 0 {
			general = append(general, rule)
		}
		for _, extension := range rule.Extensions {
			rules[extension] = append(rules[extension], TestNames{Prefixes: []string{""}})
		}
		for _, language := range rule.Languages {
			for _, extension := range languageExtensions[language] {
				rules[extension] = append(rules[extension], rule)
			}
		}
	}
	for extension := range languageByExtension() {
		if !slices.ContainsFunc(rules[extension], func(rule TestNames) bool { return rule.Exclusive }) {
			rules[extension] = append(rules[extension], general...)
		}
	}
	return rules
})

// Runnable reports whether name is a test file that a runner can be pointed at.
func Runnable(name string) bool {
	base := path.Base(name)
	stem := strings.TrimSuffix(base, path.Ext(base))
	for _, rule := range testNamesByExtension()[Extension(name)] {
		if slices.Contains(rule.Stems, stem) || hasAnyPrefix(stem, rule.Prefixes) || hasAnySuffix(stem, rule.Suffixes) {
			return true
		}
		if slices.Contains(rule.Folders, path.Base(path.Dir(name))) || isTestInTree(name, rule.Trees) {
			return true
		}
	}
	return false
}

// supportPath leaves in names such as utils.js, which are as often the tests of a module of that name.
var supportPath = text.Pattern(`(?i)(^|/)[_.]|\.(d|test-d|config|bench)\.|\b(assets|resources|data)/|` +
	`\b(test)?(helpers?|setup|teardown|support|fixtures?|mocks?|stubs?|fakes?|snapshots?)\b`)

func isTestInTree(name string, trees []string) bool {
	for _, tree := range trees {
		if !strings.Contains(name, tree) {
			continue
		}
		if _, below, found := strings.Cut("/"+name, "/"+tree+"/"); found {
			return !supportPath().MatchString(below)
		}
	}
	return false
}

// isApproved matches what approval tests and Playwright compare with. The product too may have a page email.verified.html.
func isApproved(name string) bool {
	if owner, _, found := strings.Cut(name, "-snapshots/"); found && Runnable(owner) {
		return true
	}
	if !containsAny(name, []string{".approved.", ".verified."}) || Language(name) != "" {
		return false
	}
	return Extension(name) == ".txt" || containsAny(strings.ToLower(path.Base(name)), []string{"test", "spec"})
}

// BelongsToTests reports whether name is a test, or data or a helper of tests.
func BelongsToTests(name string) bool {
	conventions := Known()
	belongs := Runnable(name) ||
		conventions.TestSupport.Match(name) ||
		isApproved(name) ||
		inFolder(name, conventions.TestSourceFolders) && Language(name) != ""
	return belongs && !conventions.Artefacts.Match(name)
}

// IsModuleFile reports whether name is both a part of the code and harness.
func IsModuleFile(name string) bool {
	return slices.Contains(Known().ModuleFiles, path.Base(name))
}

// MayHoldTests reports whether a source file is of a kind that can have tests inside it.
func MayHoldTests(name string) bool { return inlineTesterFor(name) != nil }

// InlineTests returns the part of a source file that holds tests and its first line, which is 0 if there is none.
func InlineTests(name, source string) (tests string, line int) {
	tester := inlineTesterFor(name)
	if tester == nil {
		return "", 0
	}
	return tester.InlineTests(source)
}

var inlineTesters = sync.OnceValue(implementing[InlineTester])

func inlineTesterFor(name string) InlineTester {
	for _, tester := range inlineTesters() {
		if tester.MayHoldTests(name) {
			return tester
		}
	}
	return nil
}
