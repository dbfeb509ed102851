package mutation

import (
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/check/lexer"
)

// orphanedImports returns where the Go imports start whose last use a mutant takes away. Go would not build with them.
func (m mutant) orphanedImports() []int {
	if m.file.Language != lexer.Go {
		return nil
	}
	var starts []int
	for i, token := range m.file.Tokens {
		if m.isPlainImport(i) && m.removesLastUse(path.Base(token.Content())) {
			starts = append(starts, token.Start)
		}
	}
	return starts
}

func (m mutant) isPlainImport(i int) bool {
	isInGroup := m.file.Is(m.file.At(i).Parent-1, "import") && (m.file.StartsLine(i) || m.file.Is(i-1, "("))
	return m.file.IsString(i) && m.file.At(i).End <= m.Start && (isInGroup || m.file.Is(i-1, "import"))
}

func (m mutant) removesLastUse(name string) bool {
	var uses []lexer.Token
	for i, token := range m.file.Tokens {
		if m.file.Word(i) == name && m.file.Is(i+1, ".") && !m.file.IsMember(i) {
			uses = append(uses, token)
		}
	}
	stays := func(use lexer.Token) bool { return use.Start < m.Start || m.End <= use.Start }
	return len(uses) > 0 && !slices.ContainsFunc(uses, stays) && !strings.Contains(m.replacement, name+".")
}
