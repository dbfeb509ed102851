package mutation

import (
	"github.com/zl/zl/internal/check/lexer"
	"github.com/zl/zl/internal/proof/syntax"
)

// stopLoop ends a loop after one round. Coverage is content with one, and so are tests that pass a single item.
func stopLoop(file *source, i int) (mutant, bool) {
	body := loopBody(file, i)
	if body.Length() == 0 || file.notRun.Has(file.At(body.From).Line) || endsWithJump(file, body) {
		return mutant{}, false
	}
	last := file.At(body.To - 1)
	m := mutant{Range: lexer.Range{Start: last.End, End: last.End}, change: "this loop stops after one round"}
	switch {
	case file.Language == lexer.Python && file.StartsLine(body.From):
		m.replacement = "\n" + indentOf(file.Content, file.At(body.From)) + "break"
	case file.Language == lexer.Java || last.Text == ";":
		m.replacement = " break;"
	default:
		m.replacement = "; break"
	}
	return m, true
}

// loopBody returns the block of the loop that starts at i, if one does.
func loopBody(file *source, i int) syntax.Span {
	start := i
	if file.Is(i-1, "async") {
		start--
	}
	if !file.Is(i, "for", "while") || !startsStatement(file, start) && !followsLabel(file, start) {
		return syntax.Span{}
	}
	brace := i + 1
	switch file.Language {
	case lexer.Python:
		return file.IndentedBlock(i)
	case lexer.Go, lexer.Rust:
		for isInHeader(file, brace) {
			brace = file.Skip(brace)
		}
	default:
		if file.Is(brace, "await") {
			brace++
		}
		brace = file.Skip(brace)
	}
	if !file.Is(brace, "{") {
		return syntax.Span{}
	}
	return file.Inside(brace)
}

// followsLabel also holds for the first statement of a `case`.
func followsLabel(file *source, i int) bool {
	return file.Language != lexer.Python && file.StartsLine(i) && file.Is(i-1, ":") && file.Is(file.At(i).Parent, "{")
}

func isInHeader(file *source, i int) bool {
	if file.Is(i, "{") {
		return file.Language == lexer.Go && opensLiteral(file, i)
	}
	return i < len(file.Tokens) && !file.At(i).Closes()
}

// endsWithJump reports whether the last statement of a block leaves it, so that nothing after it would run.
func endsWithJump(file *source, block syntax.Span) bool {
	last := block.From
	for i := block.From; i < block.To; i = file.Skip(i) {
		if file.StartsLine(i) && file.At(i).Indent <= file.At(block.From).Indent {
			last = i
		}
	}
	return file.Is(last, "return", "break", "continue", "raise", "throw", "panic")
}
