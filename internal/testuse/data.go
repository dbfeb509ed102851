package testuse

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/deps"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/toolchain"
	"github.com/zl/zl/planning"
)

var (
	dataExtensions = strings.Fields(".json .jsonl .ndjson .json5 .yaml .yml .toml .xml .csv .tsv .txt .dat .bin .ambr")
	// buildExtensions are those of the files, other than source, through which the product may use data.
	buildExtensions = []string{"", ".html", ".toml", ".cfg", ".in", ".gradle", ".kts", ".mk", ".cmake"}
	settingsName    = text.Pattern(`^\.|/\.|(^|/)([jt]sconfig[^/]*|[^/]*[.-]lock\.\w+|CMakeLists\.txt)$`)
)

// signOfData is strong for a file that is named like a fixture, and weak for any other in a format that tests keep cases in.
func (t *tree) signOfData(name string) sign {
	switch {
	case settingsName().MatchString(name) || deps.Declares(name) || toolchain.IsModuleFile(name) || t.files.Get(name).Executable():
		return noSign
	case layout.Prose(t.policy, name):
		if inFixtureFolder(name) {
			return strongSign
		}
		return noSign
	case signOfPath(name) != noSign || signOfName(path.Ext(name)) != noSign:
		return strongSign
	case slices.Contains(dataExtensions, toolchain.Extension(name)):
		return weakSign
	}
	return noSign
}

func inFixtureFolder(name string) bool {
	return inFolder(name, "fixture", "fixtures", "golden", "goldens", "snapshots", "expected", "cases", "test-data", "test_data")
}

// usersOfData asks the tests first. If none of them reads a file that is not named like a fixture, the rest is not searched.
func (t *tree) usersOfData(ctx context.Context, name string) ([]string, error) {
	reference := newDataReference(name)
	namedLikeFixture := t.signOfData(name) == strongSign || layout.Test(t.policy, name)
	tests, err := t.find(ctx, search{
		among: t.files,
		wanted: func(user string) bool {
			// A shell script that reads a plain data file is most likely testing that file.
			if familyOf(user) == data || !namedLikeFixture && layout.Language(user) == "Shell" {
				return false
			}
			return t.belongsToTests(user)
		},
		matches: func(user, content string) bool {
			return reference.byName(user, content) || namedLikeFixture && reference.byFolder(user, content)
		},
	})
	if err != nil {
		return nil, err
	}
	tests = append(tests, t.ownersOf(name)...)
	if len(tests) == 0 && !namedLikeFixture {
		return nil, nil
	}
	others, err := t.find(ctx, search{
		among: t.files,
		wanted: func(user string) bool {
			mayRead := familyOf(user) != data || path.Base(user) == "package.json" || slices.Contains(buildExtensions, path.Ext(user))
			return mayRead && !strings.HasPrefix(path.Base(user), ".") && !t.belongsToTests(user)
		},
		matches: reference.possible,
	})
	return append(tests, others...), err
}

// ownersOf lists the tests to which a runner ties a file by its place: a snapshot's test, and the Go tests beside testdata.
func (t *tree) ownersOf(name string) []string {
	if above, _, found := strings.Cut("./"+name, "/testdata/"); found {
		return slices.DeleteFunc(t.goPackageOf(path.Join(above, "testdata")), func(file string) bool { return !layout.Runnable(file) })
	}
	above, snapshot, found := strings.Cut("./"+name, "/__snapshots__/")
	if !found {
		above, snapshot, found = strings.Cut("./"+name, "/snapshots/")
	}
	if !found {
		return nil
	}
	first, _, _ := strings.Cut(snapshot, "/")
	for _, owner := range []string{withoutExtension(first), withoutExtension(first) + ".py"} {
		if test := path.Join(above, owner); t.has(test) && t.belongsToTests(test) {
			return []string{test}
		}
	}
	return nil
}

// dataReference recognises the ways in which source names one data file.
type dataReference struct {
	name string
	// folders matches a path that ends at a folder above the file, or goes on with a wildcard or a variable.
	folders []folderPattern
}

type folderPattern struct {
	name    string
	pattern *regexp.Regexp
}

func newDataReference(name string) dataReference {
	reference := dataReference{name: name}
	for dir := range foldersAbove(name) {
		folder := path.Base(dir)
		isOwn := dir == path.Dir(name)
		if dir == "." || !isOwn && signOfName(folder) == noSign && folder != "testdata" {
			continue
		}
		quoted := regexp.QuoteMeta(strings.ToValidUTF8(folder, "?"))
		pattern := regexp.MustCompile("[\"'`/]" + quoted + "/?[\"'`]|\\b" + quoted + "/[\\w.-]*[*{$%#]")
		reference.folders = append(reference.folders, folderPattern{name: folder, pattern: pattern})
	}
	return reference
}

// byName is true of a source that names the file and, unless it lies beside it, its folder too.
func (r dataReference) byName(user, content string) bool {
	if embeds(user, content, r.name) {
		return true
	}
	dir := path.Dir(r.name)
	stem := stemOf(r.name)
	importsJSON := path.Ext(r.name) == ".json" && (strings.Contains(content, "/"+stem+`'`) || strings.Contains(content, "/"+stem+`"`))
	if !importsJSON && !containsWord(content, path.Base(r.name)) {
		return false
	}
	return dir == "." || dir == path.Dir(user) || containsWord(content, path.Base(dir))
}

var listsFolder = text.Pattern(`(?i)\b(r?glob|readdir|listdir|iterdir|scandir|walk)\w*\(`)

// byFolder is true of a source that may reach the file without naming it.
func (r dataReference) byFolder(user, content string) bool {
	if path.Dir(user) == path.Dir(r.name) && strings.Contains(content, path.Ext(r.name)) && listsFolder().MatchString(content) {
		return true
	}
	return slices.ContainsFunc(r.folders, func(folder folderPattern) bool {
		return strings.Contains(content, folder.name) && folder.pattern.MatchString(content)
	})
}

// possible gives the product the benefit of every doubt.
func (r dataReference) possible(user, content string) bool {
	if familyOf(user) == data && layout.Harness(planning.Policy{}, user) {
		return containsWord(content, path.Base(r.name)) // its folders are mostly those that a linter or a runner leaves out
	}
	return containsWord(content, path.Base(r.name)) || r.byName(user, content) || r.byFolder(user, content)
}
