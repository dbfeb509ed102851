package memory

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"
)

var (
	codeSpan = text.Pattern("`([^`\n]+)`")
	// turningWord captures a word that warns of the code after it, or else matches one that ends such a warning.
	turningWord = text.Pattern(`(?i)(\b(?:never|not|don't|avoid|no|instead of|rather than|stop)\b(?:\s+use\b)?|不要|禁止|避免|不得)` +
		`|\b(?:use|prefer|always|but|in|with|for|from|because|when|without)\b|[.;。；]|改用|请用`)
	// japaneseWarning follows the code that it warns of.
	japaneseWarning = text.Pattern(`^\s*[をは]?(?:使わない|使用しない|禁止|ではなく)`)
	wordCharacter   = text.Pattern(`^\w$`)
)

// quotedCode sorts the code in backticks into what a lesson warns of, and the rest.
func quotedCode(lesson string) (shunned, favoured []string) {
	warns := false
	end := 0
	for _, at := range codeSpan().FindAllStringSubmatchIndex(lesson, -1) {
		for _, word := range turningWord().FindAllStringSubmatch(lesson[end:at[0]], -1) {
			warns = word[1] != ""
		}
		end = at[1]
		if code := lesson[at[2]:at[3]]; warns || japaneseWarning().MatchString(lesson[end:]) {
			shunned = append(shunned, code)
		} else {
			favoured = append(favoured, code)
		}
	}
	return shunned, favoured
}

func looksLikeCommand(code string) bool {
	program, _, hasArguments := strings.Cut(code, " ")
	programs := strings.Fields("git npm npx pnpm yarn pip uv go cargo make rm docker kubectl terraform curl sudo")
	return hasArguments && slices.Contains(programs, program)
}

// anyOf is a pattern for any of the pieces of code, as whole words. A call matches whatever its arguments are.
func anyOf(pieces []string) string {
	var choices []string
	for _, piece := range pieces {
		if name, isCall := strings.CutSuffix(piece, "()"); isCall {
			piece = name + "("
		}
		choice := regexp.QuoteMeta(piece)
		if wordCharacter().MatchString(piece[:1]) {
			choice = `\b` + choice
		}
		if wordCharacter().MatchString(piece[len(piece)-1:]) {
			choice += `\b`
		}
		choices = append(choices, choice)
	}
	return strings.Join(choices, "|")
}

// exampleOfPattern makes a short text that a valid pattern is likely to match.
func exampleOfPattern(pattern string) string {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return ""
	}
	return exampleOf(parsed.Simplify())
}

func exampleOf(expression *syntax.Regexp) string {
	switch expression.Op {
	case syntax.OpLiteral:
		return string(expression.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "x"
	case syntax.OpCharClass:
		return exampleOfClass(expression.Rune)
	case syntax.OpCapture, syntax.OpPlus, syntax.OpAlternate:
		return exampleOf(expression.Sub[0])
	case syntax.OpStar:
		if expression.Sub[0].Op == syntax.OpAnyCharNotNL {
			return " " // it mostly stands between words
		}
	case syntax.OpConcat:
		var parts []string
		for _, part := range expression.Sub {
			parts = append(parts, exampleOf(part))
		}
		return strings.Join(parts, "")
	default:
	}
	return ""
}

// exampleOfClass picks a readable character from a class, whose ranges are given as pairs.
func exampleOfClass(ranges []rune) string {
	for _, wanted := range "a1 " {
		for pair := range slices.Chunk(ranges, 2) {
			if pair[0] <= wanted && wanted <= pair[1] {
				return string(wanted)
			}
		}
	}
	return string(ranges[:min(len(ranges), 1)])
}

// exampleOfGlob names a file for patterns that match none yet.
func exampleOfGlob(patterns []string) string {
	if len(patterns) == 0 {
		return "example.txt"
	}
	return strings.NewReplacer("**/", "", "**", "example", "*", "example", "?", "x").Replace(patterns[0])
}
