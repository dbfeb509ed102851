package lexer

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestScan(t *testing.T) {
	tests := []struct{ file, source, want string }{
		{file: "a.go", source: "x := `a\\` // b\n/* c */ 1.5", want: "x|:=|`a\\`|1.5"},
		{file: "a.go", source: "f()\n// Output:\n// 1\n}\n// 2", want: "f|(|)|// Output:|// 1|}"},
		{file: "a.py", source: "a // 2 # b\nrb'''x'\n'''", want: "a|/|/|2|rb'''x'\n'''"},
		{file: "a.ts", source: "m(/['/]/, a / b, `x${`y`}`)", want: "m|(|/['/]/|,|a|/|b|,|`x${`y`}`|)"},
		{file: "a.rs", source: `&'a 'b' r#"c"d"#`, want: `&|'|a|'b'|r#"c"d"#`},
		{file: "a.cs", source: `@"a\" b`, want: `@"a\"|b`},
		{file: "a.rb", source: "x = <<~END\n it's\nEND\ny", want: "x|=|<<~END\n it's\nEND|y"},
		{file: "a.php", source: "#[Test] # a", want: "#|[|Test|]"},
	}
	for _, test := range tests {
		if got := strings.Join(Scan(LanguageOf(test.file), test.source).Texts(), "|"); got != test.want {
			t.Errorf("%s: got %q, want %q", test.file, got, test.want)
		}
	}
}

func TestTokensLieInOrderInAnyText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		language := Language(rapid.IntRange(0, int(PHP)).Draw(t, "language"))
		source := rapid.StringOf(rapid.RuneFrom([]rune("\"'`\\/*#<~${}()[]\n fr1é@"))).Draw(t, "source")
		end := 0
		for _, token := range Scan(language, source) {
			if token.Start < end || token.Text == "" || token.Text != source[token.Start:token.End] {
				t.Fatalf("misplaced token %+v", token)
			}
			if token.Line != 1+strings.Count(source[:token.Start], "\n") || len(token.Content()) > len(token.Text) {
				t.Fatalf("wrong line or content of %+v", token)
			}
			end = token.End
		}
	})
}
