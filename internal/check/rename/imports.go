package rename

import (
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/check/lexer"
)

// Each pattern captures what comes before the list of names, the list, and what follows it.
var (
	pythonImport = text.Pattern(`(?m)^(from [\w.]+ import )(\([\w\s,]+\)|[\w ,]+)(\r?)$`)
	scriptImport = text.Pattern(`(?m)^((?:import|const) *\{)([\w\s,$:]+)(\} *(?:from *|= *require\()['"][^'"\n]+['"]\)?;?)`)
)

// relocateImports imports each name that went to another source file from where the other version of the test has it.
func (s Set) relocateImports(language lexer.Language, source, other string) string {
	if len(s.relocated) == 0 || language != lexer.Python && language != lexer.JavaScript {
		return source
	}
	pattern := scriptImport()
	if language == lexer.Python {
		pattern = pythonImport()
	}
	homes := map[string][]string{}
	for _, found := range pattern.FindAllStringSubmatch(other, -1) {
		for _, entry := range importedNames(found[2]) {
			homes[entry] = found
		}
	}
	return pattern.ReplaceAllStringFunc(source, func(statement string) string {
		found := pattern.FindStringSubmatch(statement)
		var added []string
		staying := slices.DeleteFunc(importedNames(found[2]), func(entry string) bool {
			name, _, _ := strings.Cut(strings.ReplaceAll(entry, ":", " "), " ")
			home := homes[entry]
			if !s.relocated[name] || home == nil || home[1]+home[3] == found[1]+found[3] {
				return false
			}
			added = append(added, home[1]+entry+home[3])
			return true
		})
		if len(added) == 0 {
			return statement
		}
		if len(staying) > 0 {
			added = append(added, found[1]+strings.Join(staying, ", ")+found[3])
		}
		// The statements share a line, so that the tests below keep their numbers.
		return strings.ReplaceAll(strings.Join(added, "; "), "\r", "") + strings.Repeat("\n", strings.Count(statement, "\n"))
	})
}

func importedNames(list string) []string {
	var names []string
	for entry := range strings.SplitSeq(strings.Trim(list, "()"), ",") {
		entry = strings.TrimSpace(entry)
		if entry != "" {
			names = append(names, entry)
		}
	}
	return names
}
