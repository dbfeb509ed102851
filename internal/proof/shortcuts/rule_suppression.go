package shortcuts

import (
	"slices"
	"strings"

	"github.com/zl/zl/internal/check/lexer"
	"github.com/zl/zl/internal/proof/syntax"
	"github.com/zl/zl/internal/text"
)

func suppressionRule() rule {
	return rule{name: "suppression", remedy: "fix what the tool objects to, or give the reason beside the suppression", inSource: suppressions}
}

// A directive starts its comment. The groups are the directive, with the errors that it names, and what follows it.
var directive = text.Pattern(`^(?://+|/\*+|#)\s*(` +
	`@ts-(?:ignore|nocheck|expect-error)|(?:eslint|oxlint)-disable(?:-next-line|-line)?(?: +[\w@][\w@/-]*(?:, *[\w@/-]+)*)?|` +
	`biome-ignore \S+|(?:type|pyright): *ignore(?:\[[^\]]*\])?|mypy: *ignore-errors|(?:(?:ruff|flake8): *)?noqa(?:: *\w+(?:, *\w+)*)?|` +
	`pylint: *disable=[\w, -]+\b|nolint(?::[\w,]+)?|lint:ignore \S+|pragma: *no cover|(?:istanbul|c8|v8) ignore(?: \w+)?` +
	`)(?:$|([^\w].*))`)

func suppressions(s *source) []hit {
	var hits []hit
	for _, comment := range s.Comments {
		parts := directive().FindStringSubmatch(comment.Text)
		if parts == nil || !s.hidesErrors(parts[1], parts[2], comment) {
			continue
		}
		why := text.Clip(parts[1], 60) + " silences a check, and gives no reason"
		h := s.hitAt(max(min(comment.Next, len(s.Tokens))-1, 0), parts[1], why)
		h.line = comment.Line
		if isNarrow(parts[1]) {
			h.confirm = unlessHabit(s.Path, why)
		}
		hits = append(hits, h)
	}
	return append(hits, hitsOnTokens(suppressesByAttribute)(s)...)
}

func (s *source) hidesErrors(directive, rest string, comment syntax.Comment) bool {
	const fewestWords = 2
	reason := strings.Fields(strings.Trim(rest, " -:#/*"))
	if len(reason) >= fewestWords && !strings.Contains(rest, excuseMark) || len(s.Tokens) == 0 {
		return false
	}
	// Tests misuse types on purpose, and then say which error they expect.
	return s.InProduct(max(comment.Next-1, 0)) || s.Role == syntax.TestCode && !isNarrow(directive)
}

// isNarrow reports whether a directive silences only what it names.
func isNarrow(directive string) bool {
	namesError := strings.Contains(directive, "[") || strings.Contains(directive, "line ") || strings.Contains(directive, "nolint:")
	return namesError || directive == "@ts-expect-error" || strings.HasPrefix(directive, "noqa:") || strings.HasPrefix(directive, "pragma")
}

// unlessHabit lets a narrow directive pass in a file that had directives before, since that is how its project works.
func unlessHabit(name, why string) func(*search) string {
	return func(s *search) string {
		before, _ := s.before(s.changes[name]) // a file that could not be read has no hits
		isDirective := func(comment syntax.Comment) bool { return directive().MatchString(comment.Text) }
		if slices.ContainsFunc(syntax.Scan(lexer.LanguageOf(name), before).Comments, isDirective) {
			return ""
		}
		return why
	}
}

func suppressesByAttribute(s *source, i int) string {
	isRust := s.Is(i, "allow") && s.Is(i-1, "[") && s.Is(i-2, "#", "!") && !s.Has(s.Inside(i+1), "reason")
	isJava := s.Reads(i-1, "@", "SuppressWarnings")
	if !isRust && !isJava || !s.InProduct(i) || explains(s.CommentsIn(s.LineAround(i))) {
		return ""
	}
	return s.Word(i) + " silences a check, and gives no reason"
}
