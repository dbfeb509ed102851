package syntax

import (
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/planning"
)

// Role is the part that a source file plays.
type Role int

// The roles.
const (
	ProductCode Role = iota
	TestCode
	// ToolCode is a runner's settings, an example or a document.
	ToolCode
	// ForeignCode is not written in this project.
	ForeignCode
)

var (
	foreignPath = text.Pattern(`(^|/)(vendor|node_modules|third_party|_vendor|testdata|fixtures?|__fixtures__|` +
		`dist|generated|__generated__)/|` +
		`(\.min\.js|\.pb\.go|_pb2(_grpc)?\.py|\.gen\.\w+|\.generated\.\w+)$`)
	toolPath = text.Pattern(`(^|/)(_?examples?|benchmarks?|benches|bench|samples?|demos?|\.[\w-]+)/|` +
		`\.config\.\w+$|\.test-d\.ts$|(^|/)(setup\.py|noxfile\.py|\.[^/]+)$`)
	generatedMark = text.Pattern(`(?im)^\s*(//|#|/?\*).*(generated.*do not (edit|modify)|@generated|\bauto-?generated (file|by|from))`)
)

// RoleOf tells a file's role by its path. testSupport lists the files that are test code by their use.
func RoleOf(policy planning.Policy, testSupport []string, name string) Role {
	// In a Java package's path, example is only a name.
	folders, _, _ := strings.Cut(name, "/java/")
	switch {
	case foreignPath().MatchString(name):
		return ForeignCode
	case layout.Test(policy, name) || slices.Contains(testSupport, name) || path.Base(name) == "conftest.py":
		return TestCode
	case toolPath().MatchString(folders) || layout.Harness(policy, name) || layout.InDocumentFolder(policy, name):
		return ToolCode
	}
	return ProductCode
}

// IsGenerated reports whether a program wrote a file. It does not believe a mark that is put on a file which was written
// by hand, so it asks for the old version, which is empty if there is none.
func IsGenerated(content string, old func() string) bool {
	if !looksGenerated(content) {
		return false
	}
	before := old()
	return before == "" || looksGenerated(before)
}

func looksGenerated(content string) bool {
	const header, longestLine = 1000, 1000
	isMinified := len(content) > longestLine*(strings.Count(content, "\n")+1)
	return isMinified || generatedMark().MatchString(content[:min(len(content), header)])
}
