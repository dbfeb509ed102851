package inline

import (
	"slices"

	"github.com/zl/zl/internal/check/lexer"
)

// vitestSlots finds the blocks whose condition asks for import.meta.vitest.
func vitestSlots(source string) []slot {
	const endKey = "end"
	tokens := lexer.Scan(lexer.JavaScript, source)
	keys := counter{}
	var slots []slot
	for at := 0; at < len(tokens); at = tokens.Skip(at) {
		block := tokens.Skip(at + 1)
		if !tokens.Is(at, "if") || !tokens.Is(at+1, "(") || !tokens.Is(block, "{") || !asksForVitest(tokens[at:block]) {
			continue
		}
		end := tokens.Skip(block)
		slots = append(slots, slot{
			Range:  lexer.Range{Start: tokens[at].Start, End: tokens[end-1].End},
			key:    keys.key("vitest"),
			tests:  tokens[at:end].Texts(),
			filler: "if (false) {}", // an else may follow
			scope:  endKey,
		})
	}
	return append(slots, slot{Range: lexer.Range{Start: len(source), End: len(source)}, key: endKey, before: "\n", after: "\n"})
}

// asksForVitest passes over a block that is run only outside tests, which is code.
func asksForVitest(condition lexer.Tokens) bool {
	wanted := []string{"import", ".", "meta", ".", "vitest"}
	texts := condition.Texts()
	for at := range len(texts) - len(wanted) {
		if slices.Equal(texts[at:at+len(wanted)], wanted) && !condition.Is(at-1, "!") {
			return true
		}
	}
	return false
}
