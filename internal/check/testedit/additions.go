package testedit

import (
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/check/lexer"
)

// OnlyAdds reports whether an edit to a test file only adds tests, with their helpers and imports, or changes comments
// and formatting. Such an edit affects no old test.
func OnlyAdds(file File) bool { return parseVersions(file).onlyAdds() }

func (v *versions) onlyAdds() bool {
	if !v.isCode() {
		return strings.ReplaceAll(v.Old, "\r", "") == strings.ReplaceAll(v.New, "\r", "")
	}
	for _, old := range v.before.units {
		if !old.piece().equal(v.after.byKey[old.key].piece()) {
			return false
		}
	}
	oldWords := map[string]bool{}
	for _, token := range v.before.tokens {
		oldWords[token.Text] = true
	}
	added := 0
	for _, u := range v.after.units {
		if v.before.byKey[u.key] != nil {
			continue
		}
		added++
		inNewGroup := u.parent != nil && u.parent.name != "" && v.before.byKey[u.parent.key] == nil
		if u.stopsOthers() || !inNewGroup && !u.isHarmless(oldWords) {
			return false
		}
	}
	// What a file without tests adds is there for the tests of other files.
	return added == 0 || v.hasTests() && path.Base(v.Path) != "conftest.py"
}

// isHarmless reports whether an added unit neither runs by itself nor hides a name that was in use.
func (u *unit) isHarmless(oldWords map[string]bool) bool {
	switch u.role {
	case testRole, groupRole:
		return u.title > 0 || !oldWords[u.name] || strings.HasSuffix(u.key, "#1")
	case importRole:
		return !oldWords[u.name]
	case helperRole:
		assignment := u.doc.find(u.Range, "=")
		value := lexer.Range{Start: assignment + 1, End: u.End}
		isFunction := u.doc.find(u.Range, "def", "func", "function", "fn", "fun", "=>", "class") >= 0
		return !oldWords[u.name] && (assignment < 0 || isFunction || !u.doc.mentions(value, "(", "="))
	}
	return false
}

// stopsOthers recognises a test that asks to be the only one, or that ends the process.
func (u *unit) stopsOthers() bool {
	t := u.doc.tokens
	return slices.ContainsFunc(u.indexes(), func(at int) bool {
		exits := t.Is(at, "exit", "Exit", "_exit") && t.Is(at-2, "os", "sys", "process", "pytest", "System", "Environment")
		return exits || t.Is(at, "only", "focus") && (t.Is(at-1, ".", ":") || t.Is(at+1, ":")) || at == u.Start && t.Is(at, "fit", "fdescribe")
	})
}

func (v *versions) focuses() bool {
	return slices.ContainsFunc(v.after.units, func(u *unit) bool {
		old := v.before.byKey[u.key]
		return u.stopsOthers() && (old == nil || !old.stopsOthers())
	})
}
