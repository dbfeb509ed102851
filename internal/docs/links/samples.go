package links

import (
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/check/lexer"
)

// namingContext matches what stands before a string that names or labels a test, or a case of one.
var namingContext = text.Pattern(`(?i)^\s*(?:@|#?\[\w)|` + // an annotation
	`^\s*[{(\[]?\s*$|` + // the first cell of a table's row, or a name on a line of its own
	`\b(?:test|it|describe|context|suite|specify|scenario|run|subtest|test_case|section|covers|verifies|req|requirements?)` +
	`(?:\.\w+)*[\s(\[]*$|\]\)\(\s*$|` +
	`\b(?:name|desc|description|title|label|id|ids|tags?|req\w*)["']?\s*[:=][\s(\[]*$`)

// isFixture reports whether a file is data that tests read.
func isFixture(name string) bool {
	isFixtureFolder := func(folder string) bool {
		return slices.Contains([]string{"testdata", "fixtures", "__fixtures__", "__snapshots__"}, folder)
	}
	return slices.ContainsFunc(strings.Split(name, "/"), isFixtureFolder)
}

// withoutSamples blanks the strings that a test uses as data. Every line keeps its number.
func withoutSamples(name, content string) string {
	language := lexer.LanguageOf(name)
	if language == lexer.Unknown {
		return content
	}
	blanked := []byte(content)
	tokens := lexer.Scan(language, content)
	labelEnd := -1
	for i, token := range tokens {
		if token.Kind != lexer.String {
			continue
		}
		before := content[strings.LastIndexByte(content[:token.Start], '\n')+1 : token.Start]
		isDocstring := language == lexer.Python && strings.TrimSpace(before) == "" && token.Parent < 0
		isNextLabel := labelEnd == i-2 && i >= 2 && tokens[i-1].Text == "," && !strings.Contains(token.Text, " ")
		isOneLine := !strings.Contains(token.Text, "\n") && !strings.Contains(token.Text, `\n`)
		isMarkdown := strings.HasPrefix(token.Content(), "#") || strings.HasPrefix(token.Content(), "- ")
		const longestContext = 300 // a minified file is one line
		if isDocstring || isOneLine && !isMarkdown && (isNextLabel || len(before) < longestContext && namingContext().MatchString(before)) {
			labelEnd = i
			continue
		}
		for at := token.Start; at < token.End; at++ {
			if blanked[at] != '\n' {
				blanked[at] = ' '
			}
		}
	}
	return string(blanked)
}
