package rename

import (
	"slices"
	"strings"

	"github.com/zl/zl/internal/check/inline"
	"github.com/zl/zl/internal/check/lexer"
)

// Text rewrites the text that a test file had under a path, so that it fits the code after the renames and at Path(name).
// What the other version of the file leaves as it was is not renamed, since there the word means something else.
func (s Set) Text(name, source string) string {
	language := lexer.LanguageOf(name)
	if s.Empty() || language == lexer.Unknown || len(source) > maxFileSize {
		return source
	}
	other := s.after[s.Path(name)]
	r := rewriter{Set: s, file: name, language: language, source: source, tokens: lexer.Scan(language, source)}
	r.kept = keptTokens(r.tokens, lexer.Scan(language, other))
	return s.relocateImports(language, r.rewrite(), other)
}

// Inline is Text for a source file with tests inside it. The examples in its documentation are renamed too.
func (s Set) Inline(name, source string) string {
	if s.Empty() {
		return source
	}
	source = s.Text(name, source)
	present := s.after[s.Path(name)]
	for _, documentation := range slices.Backward(inline.Documented(name, source)) {
		var renamed strings.Builder
		for line := range strings.Lines(source[documentation.Start:documentation.End]) {
			// In a doctest, what follows no prompt is an expected value.
			words := strings.TrimSpace(line)
			isCode := strings.Contains(words, ">>>") || strings.HasPrefix(words, "...") || lexer.LanguageOf(name) != lexer.Python
			if other := s.Words(line); isCode || strings.Contains(present, other) {
				line = other
			}
			renamed.WriteString(line)
		}
		source = source[:documentation.Start] + renamed.String() + source[documentation.End:]
	}
	return source
}

// Words renames every whole word in a text that is not code throughout, such as an example in a comment.
func (s Set) Words(source string) string {
	var pairs [][2]string
	for from, to := range s.names {
		pairs = append(pairs, [2]string{from, to})
	}
	return replaceWhole(source, pairs)
}

func keptTokens(tokens, other lexer.Tokens) []bool {
	kept := slices.Repeat([]bool{true}, len(tokens))
	for _, hunk := range lexer.Hunks(tokens.Texts(), other.Texts()) {
		clear(kept[hunk.Old.Start:hunk.Old.End])
	}
	return kept
}

type rewriter struct {
	Set
	file     string
	language lexer.Language
	source   string
	tokens   lexer.Tokens
	kept     []bool
	// imported maps the modules that the file has imported so far to what they are called now.
	imported map[string]string
}

func (r *rewriter) rewrite() string {
	r.imported = map[string]string{}
	var out strings.Builder
	copied := 0
	for i := 0; i < len(r.tokens); {
		replacement, end := r.replace(i)
		out.WriteString(r.source[copied:r.tokens[i].Start])
		out.WriteString(replacement)
		copied = r.tokens[end-1].End
		i = end
	}
	return out.String() + r.source[copied:]
}

// replace returns the new text of the tokens from i up to end.
func (r *rewriter) replace(i int) (replacement string, end int) {
	token := r.tokens[i]
	if token.Kind == lexer.Word {
		if module, end := r.replaceModule(i); end > i {
			return module, end
		}
		if name, ok := r.names[token.Text]; ok && !r.kept[i] {
			return name, i + 1
		}
	}
	if token.Kind == lexer.String && !r.kept[i] {
		return r.replaceString(i), i + 1
	}
	return token.Text, i + 1
}

// replaceString leaves a string alone unless it names a test, a module or something that is mocked.
func (r *rewriter) replaceString(i int) string {
	token := r.tokens[i]
	content := token.Content()
	replaced := content
	switch {
	case isTitle(r.tokens, i) && r.titles[content] != "":
		replaced = r.titles[content]
	case len(token.Holes) > 0:
		return r.replaceHoles(token)
	case isModulePath(r.tokens, i):
		replaced = r.movedPath(content, r.tokens.Is(i-1, "require_relative"))
	case r.tokens.Is(token.Parent-1, "patch", "object", "setattr", "getattr", "spyOn", "stub", "spy", "method", "import_module"):
		replaced = r.replaceTarget(content)
	}
	if replaced == content {
		return token.Text
	}
	return strings.Replace(token.Text, content, replaced, 1)
}

func (r *rewriter) replaceHoles(token lexer.Token) string {
	var out strings.Builder
	copied := token.Start
	for _, hole := range token.Holes {
		for _, inner := range lexer.Scan(r.language, r.source[hole.Start:hole.End]) {
			if name, ok := r.names[inner.Text]; ok {
				out.WriteString(r.source[copied:hole.Start+inner.Start] + name)
				copied = hole.Start + inner.End
			}
		}
	}
	return out.String() + r.source[copied:token.End]
}

// replaceTarget renames the dotted name of something that a test mocks.
func (r *rewriter) replaceTarget(target string) string {
	parts := strings.Split(target, ".")
	module, length := r.movedModule(parts)
	for _, part := range parts[length:] {
		if name, ok := r.names[part]; ok {
			part = name
		}
		module = append(module, part)
	}
	return strings.Join(module, ".")
}

func isModulePath(tokens lexer.Tokens, i int) bool {
	if tokens.Is(i-1, "from", "import", "require", "require_relative", "require_once") || tokens.Is(i-2, "import", "__DIR__") {
		return true
	}
	callee := tokens[i].Parent - 1
	isLoader := tokens.Is(callee, "require", "mock", "doMock", "unmock", "requireActual", "importActual")
	return tokens.Is(callee, "import") || isLoader && tokens.Is(i-1, "(")
}
