package testuse

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/layout"
)

// role is what a file is in one tree.
type role int

const (
	code role = iota
	support
	// unused is a file that could be test support, but that nothing is seen to use.
	unused
)

// family is a group of languages whose files refer to one another in the same way.
type family int

const (
	data family = iota
	golang
	script
	python
	otherSource
)

func familyOf(name string) family {
	switch layout.Language(name) {
	case "", "SQL":
		return data
	case "Go":
		return golang
	case "JavaScript", "TypeScript", "Vue", "Svelte":
		return script
	case "Python":
		return python
	}
	return otherSource
}

// roleOf follows a file's users upwards. It is support if they end in tests, and all on the way could be support too.
func (t *tree) roleOf(ctx context.Context, name string) (role, error) {
	result := unused
	queue := []string{name}
	for i := 0; i < len(queue); i++ {
		file := queue[i]
		if i > 0 && t.belongsToTests(file) {
			result = support
			continue
		}
		if i > 0 && familyOf(file) == data {
			return code, nil // a build file or a page names it
		}
		eligible, err := t.couldBeSupport(ctx, file)
		if err != nil || !eligible {
			return code, err
		}
		loaded, err := t.loadedAs(ctx, file)
		if err != nil {
			return code, err
		}
		if loaded != noSign {
			result = support
		}
		users, err := t.usersOf(ctx, file)
		if err != nil {
			return code, err
		}
		queue = appendNew(queue, users)
	}
	return result, nil
}

// belongsToTests goes by the name alone.
func (t *tree) belongsToTests(name string) bool {
	return layout.Test(t.policy, name) || layout.Harness(t.policy, name) && familyOf(name) != data
}

// couldBeSupport reports whether there is a sign that a file serves tests, and none that it is the product.
// Having no other user is not enough, since that is also true of a new module.
func (t *tree) couldBeSupport(ctx context.Context, name string) (bool, error) {
	if layout.NeverTest(t.policy, name) {
		return false, nil
	}
	found, err := t.signOf(ctx, name)
	if err != nil || found == noSign {
		return false, err
	}
	if found == weakSign && t.hasOwnTest(name) {
		return false, nil
	}
	public, err := t.isPublic(ctx, name, found)
	return !public, err
}

// isPublic reports whether others can use a file without any file of the project naming it.
func (t *tree) isPublic(ctx context.Context, name string, found sign) (bool, error) {
	switch familyOf(name) {
	case golang:
		return t.isPublicGo(ctx, name, found)
	case script:
		return t.isPublicScript(ctx, name)
	case python:
		return t.isPublicPython(ctx, name, found)
	case otherSource:
		return inFolder(name, "src", "lib", "include", "app", "bin", "Sources") && !inFolder(name, "testFixtures"), nil
	}
	return false, nil
}

// hasOwnTest reports whether a test is named after a source file, which makes the file a thing under test.
func (t *tree) hasOwnTest(name string) bool {
	switch familyOf(name) {
	case data:
		return false
	case golang:
		return slices.ContainsFunc(t.goPackageOf(name), layout.Runnable)
	}
	subject := strings.ToLower(moduleName(name))
	for _, file := range t.files {
		stem := stemOf(file.Path)
		if len(stem) < len(subject) || !strings.Contains(strings.ToLower(stem), subject) || familyOf(file.Path) != familyOf(name) {
			continue
		}
		tested := strings.ToLower(testAffix().ReplaceAllString(stem, ""))
		if tested == subject && layout.Test(t.policy, file.Path) {
			return true
		}
	}
	return false
}

var testAffix = text.Pattern(`^test[_-]|[._-]?(?i:tests?|spec)$`)

// moduleName is the last part of what an import of the file says.
func moduleName(name string) string {
	stem := stemOf(name)
	if (stem == "index" || stem == "__init__") && path.Dir(name) != "." {
		return path.Base(path.Dir(name))
	}
	return stem
}

// usersOf lists the files that import, read or name a file.
func (t *tree) usersOf(ctx context.Context, name string) ([]string, error) {
	if users, known := t.users[name]; known {
		return users, nil
	}
	find := t.usersByWord
	switch familyOf(name) {
	case data:
		find = t.usersOfData
	case golang:
		find = t.usersOfGo
	case script:
		find = t.usersOfScript
	case python:
		find = t.usersOfPython
	}
	users, err := find(ctx, name)
	if err != nil {
		return nil, err
	}
	t.users[name] = users
	return users, nil
}

// usersByWord serves the languages whose imports zl does not follow.
func (t *tree) usersByWord(ctx context.Context, name string) ([]string, error) {
	stem := stemOf(name)
	return t.find(ctx, search{
		among:   t.files,
		wanted:  func(user string) bool { return familyOf(user) != data },
		matches: func(_, content string) bool { return containsWord(content, stem) },
	})
}

// testsReaching lists the test files that use a file, however indirectly. It reports false if others may do so too.
func (t *tree) testsReaching(ctx context.Context, name string) (tests []string, known bool, err error) {
	queue := []string{name}
	for i := 0; i < len(queue); i++ {
		file := queue[i]
		loaded, err := t.loadedAs(ctx, file)
		if err != nil || loaded != noSign {
			return nil, false, err
		}
		isTest, err := t.declaresTests(ctx, file)
		if err != nil {
			return nil, false, err
		}
		if isTest {
			tests = append(tests, file)
			importers, err := t.testsImportingTest(ctx, file)
			if err != nil {
				return nil, false, err
			}
			queue = appendNew(queue, importers)
			continue
		}
		if t.loadsUnseen(file) {
			return nil, false, nil
		}
		users, err := t.usersOf(ctx, file)
		if err != nil {
			return nil, false, err
		}
		// Without a user, a file among the tests is likely to be a test that the runner finds by its folder.
		if len(users) == 0 && layout.Test(t.policy, file) {
			return nil, false, nil
		}
		queue = appendNew(queue, users)
	}
	return tests, true, nil
}

var scriptTest = text.Pattern(`\b(describe|it|test|suite)(\.\w+)*\s*[(\x60]`)

// declaresTests looks into a script that is a test only by its folder, since helpers lie there too.
func (t *tree) declaresTests(ctx context.Context, name string) (bool, error) {
	if !layout.Runnable(name) || inFolder(name, "testdata") {
		return false, nil
	}
	if familyOf(name) != script || layout.Runnable(path.Base(name)) {
		return true, nil
	}
	content, err := t.read(ctx, name)
	return scriptTest().MatchString(content), err
}

// testsImportingTest finds the tests that share a base class or cases with another.
func (t *tree) testsImportingTest(ctx context.Context, name string) ([]string, error) {
	var s search
	switch familyOf(name) {
	case golang, data:
		return nil, nil
	case script:
		s.matches = scriptImports(name, "")
	case python:
		s.matches = t.pythonImports(name)
	default:
		s.matches = func(_, content string) bool { return containsWord(content, stemOf(name)) }
	}
	s.among = t.files
	s.wanted = func(user string) bool { return familyOf(user) == familyOf(name) && t.belongsToTests(user) }
	return t.find(ctx, s)
}

// loadsUnseen reports whether a runner may load a file for tests that do not name it.
func (t *tree) loadsUnseen(name string) bool {
	return layout.Harness(t.policy, name) ||
		familyOf(name) == otherSource ||
		inFolder(name, "__mocks__") ||
		path.Base(name) == pythonInit && layout.Test(t.policy, name)
}

func appendNew(list, more []string) []string {
	listed := make(map[string]bool, len(list))
	for _, name := range list {
		listed[name] = true
	}
	for _, name := range more {
		if !listed[name] {
			listed[name] = true
			list = append(list, name)
		}
	}
	return list
}

// containsWord reports whether content holds the word with no letter, digit or underscore next to it.
func containsWord(content, word string) bool {
	for from := 0; word != ""; {
		at := strings.Index(content[from:], word)
		if at < 0 {
			break
		}
		start := from + at
		end := start + len(word)
		if (start == 0 || !isWordByte(content[start-1])) && (end == len(content) || !isWordByte(content[end])) {
			return true
		}
		from = start + 1
	}
	return false
}

func isWordByte(b byte) bool {
	return b == '_' || '0' <= b && b <= '9' || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z'
}
