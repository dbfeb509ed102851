package policy

import (
	"strings"

	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/planning"
)

// Bounds says which files a piece of work may change. The zero value allows all.
type Bounds struct {
	// Work names the work in a refusal.
	Work                    string
	NoChange, DocumentsOnly bool
	// A file must match Allow and Contract, where they are given.
	Allow, Contract []string
}

// Any reports whether there is a file that the bounds refuse.
func (b Bounds) Any() bool { return b.NoChange || b.DocumentsOnly || len(b.Allow)+len(b.Contract) > 0 }

// Refusal says why the file at name may not change, or returns "".
func (b Bounds) Refusal(settings planning.Policy, name string) string {
	switch {
	case b.NoChange:
		return b.Work + " changes nothing"
	case b.DocumentsOnly && !layout.Document(settings, name):
		return b.Work + " changes only documents"
	case len(b.Allow) > 0 && !glob.Match(b.Allow, name):
		return "the allowed paths are " + strings.Join(b.Allow, ", ")
	case len(b.Contract) > 0 && !glob.Match(b.Contract, name):
		return "the contract's allowed paths are " + strings.Join(b.Contract, ", ")
	}
	return ""
}
