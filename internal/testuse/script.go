package testuse

import (
	"context"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"
)

// npmPackage is a package.json.
type npmPackage struct {
	Name    string
	Private bool
	Scripts map[string]string
	// These name what the package offers.
	Main, Module, Source, Types, Browser, Bin, Exports json.RawMessage
	// These hold a runner's settings.
	Jest, Mocha, Ava json.RawMessage
}

func parsePackage(content string) npmPackage {
	var p npmPackage
	_ = json.Unmarshal([]byte(strings.TrimPrefix(content, "\ufeff")), &p) // npm refuses a malformed file, which fails the check
	return p
}

// packageOf returns the package that holds a file, and its folder.
func (t *tree) packageOf(ctx context.Context, name string) (npmPackage, string, error) {
	dir := t.nearest(name, "package.json")
	content, err := t.read(ctx, path.Join(dir, "package.json"))
	return parsePackage(content), dir, err
}

// offers reports whether a file, given from the package's folder, is an entry point or the source of one.
func (p npmPackage) offers(name string) bool {
	entries := []string{"index"}
	for _, field := range []json.RawMessage{p.Main, p.Module, p.Source, p.Types, p.Browser, p.Bin, p.Exports} {
		entries = append(entries, quotedIn(string(field))...)
	}
	module := withoutBuildFolder(withoutExtension(name))
	return slices.ContainsFunc(entries, func(entry string) bool {
		entry = withoutBuildFolder(strings.TrimSuffix(withoutScriptExtension(path.Clean(entry)), ".d"))
		if before, after, isPattern := strings.Cut(entry, "*"); isPattern {
			return strings.HasPrefix(module, before) && strings.HasSuffix(module, after)
		}
		return module == entry || module == entry+"/index"
	})
}

var buildFolders = text.Pattern(`^((src|source|lib|dist|build|out|esm|cjs|types)/)+`)

// withoutBuildFolder gives a source file and what is built from it the same name.
func withoutBuildFolder(name string) string { return buildFolders().ReplaceAllString(name, "") }

func withoutScriptExtension(name string) string {
	if familyOf(name) == script {
		return withoutExtension(name)
	}
	return name
}

func (t *tree) isPublicScript(ctx context.Context, name string) (bool, error) {
	p, dir, err := t.packageOf(ctx, name)
	if err != nil {
		return false, err
	}
	// A workspace may keep its helpers in a package that is never published.
	if p.Private && dir != "." && signOfPath(dir) != noSign {
		return false, nil
	}
	return p.offers(relativeTo(dir, name)), nil
}

func (t *tree) usersOfScript(ctx context.Context, name string) ([]string, error) {
	p, dir, err := t.packageOf(ctx, name)
	if err != nil {
		return nil, err
	}
	packageName := ""
	if p.offers(relativeTo(dir, name)) {
		packageName = p.Name
	}
	return t.find(ctx, search{
		among:   t.files,
		wanted:  func(user string) bool { return familyOf(user) == script || path.Ext(user) == ".html" },
		matches: scriptImports(name, packageName),
	})
}

// scriptImports returns a test for the files that import name, by a path, an alias or, if it is given, its package's name.
func scriptImports(name, packageName string) func(user, content string) bool {
	modules := []string{withoutExtension(name)}
	isIndex := stemOf(name) == "index"
	if isIndex {
		modules = append(modules, path.Dir(name))
	}
	word := moduleName(name)
	return func(user, content string) bool {
		namesPackage := packageName != "" && strings.Contains(content, packageName)
		mayOmitName := isIndex && strings.HasPrefix(user, path.Dir(name)+"/") // as in require("..")
		if !namesPackage && !mayOmitName && !strings.Contains(content, word) {
			return false
		}
		return slices.ContainsFunc(quotedIn(content), func(specifier string) bool {
			if namesPackage && strings.HasPrefix(specifier+"/", packageName+"/") {
				return true
			}
			return slices.ContainsFunc(modules, func(module string) bool { return leadsTo(user, specifier, module) })
		})
	}
}

// leadsTo takes a specifier that is not relative for an alias, whose first part stands for some folder.
func leadsTo(user, specifier, module string) bool {
	specifier = withoutScriptExtension(specifier)
	if strings.HasPrefix(specifier, ".") {
		return path.Join(path.Dir(user), specifier) == module
	}
	first, rest, hasFolder := strings.Cut(specifier, "/")
	isAlias := strings.IndexAny(first, "@~#$") == 0
	if !hasFolder {
		isBuiltIn := first == "assert"
		return !isBuiltIn && endsWithPath(module, strings.TrimLeft(first, "@~#$")) && (isAlias || signOfName(first) == strongSign)
	}
	return endsWithPath(module, specifier) || (isAlias || first == "") && endsWithPath(module, rest)
}

var quotedWord = text.Pattern("[\"'`]([^\"'`\\s]+)[\"'`]")

// quotedIn lists the string literals that could be paths.
func quotedIn(content string) []string {
	var words []string
	for _, match := range quotedWord().FindAllStringSubmatch(content, -1) {
		words = append(words, match[1])
	}
	return words
}
