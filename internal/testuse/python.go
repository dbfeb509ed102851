package testuse

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"
)

const pythonInit = "__init__.py"

var (
	mainGuard   = text.Pattern(`(?m)^if __name__ == ['"]__main__['"]`)
	projectName = text.Pattern(`(?m)(?:^|[\s(,])name\s*=\s*['"]?([\w.-]+)`)
	packaging   = []string{"pyproject.toml", "setup.py", "setup.cfg"}
)

// isPublicPython is true of a program, and of a package's modules. One that surely serves tests is excepted
// if its name is private, or if the project is not one that others install.
func (t *tree) isPublicPython(ctx context.Context, name string, found sign) (bool, error) {
	content, err := t.read(ctx, name)
	if err != nil {
		return false, err
	}
	if found == weakSign && mainGuard().MatchString(content) {
		return true, nil
	}
	distributed, err := t.distributionName(ctx, name)
	if err != nil {
		return false, err
	}
	module := relativeTo(t.importRoot(name), withoutExtension(name))
	top, _, inPackage := strings.Cut(module, "/")
	switch {
	case strings.EqualFold(top, distributed) && !inPackage:
		return true, nil
	case !inPackage:
		return false, nil
	case signOfName(top) != noSign && !strings.EqualFold(top, distributed):
		return false, nil
	case found == weakSign:
		return true, nil
	}
	private := strings.Contains(strings.TrimSuffix(module, "/__init__"), "/_")
	return distributed != "" && !private, nil
}

// distributionName returns the name under which a file's project is installed, spelt as a module, or "".
func (t *tree) distributionName(ctx context.Context, name string) (string, error) {
	dir := t.nearest(name, packaging...)
	for _, file := range packaging {
		content, err := t.read(ctx, path.Join(dir, file))
		if err != nil {
			return "", err
		}
		if match := projectName().FindStringSubmatch(content); match != nil {
			return strings.ReplaceAll(match[1], "-", "_"), nil
		}
	}
	return "", nil
}

// importRoot returns the folder above a file's top package.
func (t *tree) importRoot(name string) string {
	for dir := range foldersAbove(name) {
		if !t.has(path.Join(dir, pythonInit)) {
			return dir
		}
	}
	return "."
}

func (t *tree) usersOfPython(ctx context.Context, name string) ([]string, error) {
	return t.find(ctx, search{
		among:   t.files,
		wanted:  func(user string) bool { return strings.HasSuffix(user, ".py") },
		matches: t.pythonImports(name),
	})
}

// pythonImports returns a test for the files that import name. Any folder at or above its top package may be on sys.path.
func (t *tree) pythonImports(name string) func(user, content string) bool {
	module := strings.TrimSuffix(withoutExtension(name), "/__init__")
	shortest := relativeTo(t.importRoot(name), module)
	isPackage := path.Base(name) == pythonInit
	return func(user, content string) bool {
		if isPackage && strings.HasPrefix(user, module+"/") {
			return true
		}
		if !strings.Contains(content, path.Base(module)) {
			return false
		}
		for _, imported := range importedModules(content) {
			dotted := strings.TrimLeft(imported, ".")
			levelsUp := max(len(imported)-len(dotted)-1, 0)
			// Importing a module runs each package on the way to it.
			for part := strings.ReplaceAll(dotted, ".", "/"); part != "." && part != ""; part = path.Dir(part) {
				fromUser := path.Join(path.Dir(user), strings.Repeat("../", levelsUp), part) == module
				fromRoot := dotted == imported && endsWithPath(module, part) && endsWithPath(part, shortest)
				if fromUser || fromRoot {
					return true
				}
			}
		}
		return false
	}
}

var (
	fromImport   = text.Pattern(`(?m)(?:^|[;:])\s*from\s+([\w.]+)\s+import\s*(\([^)]*\)|(?:.*\\\r?\n)*.*)`)
	plainImport  = text.Pattern(`(?m)(?:^|[;:])\s*import\s+(.*)`)
	dottedName   = text.Pattern(`\w+(\.\w+)*`)
	dottedString = text.Pattern(`["'](\w+(?:\.\w+)+)["':]|import_module\(\s*["'](\w+)["']`)
)

// importedModules lists what a source may import, also by a name in a string.
func importedModules(content string) []string {
	var modules []string
	for _, match := range fromImport().FindAllStringSubmatch(content, -1) {
		from := match[1]
		modules = append(modules, from)
		if !strings.HasSuffix(from, ".") {
			from += "."
		}
		for _, member := range dottedName().FindAllString(match[2], -1) {
			modules = append(modules, from+member)
		}
	}
	for _, match := range plainImport().FindAllStringSubmatch(content, -1) {
		modules = append(modules, dottedName().FindAllString(match[1], -1)...)
	}
	for _, match := range dottedString().FindAllStringSubmatch(content, -1) {
		modules = append(modules, match[1]+match[2])
	}
	return slices.Compact(modules)
}
