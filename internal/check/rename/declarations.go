package rename

import (
	"slices"

	"github.com/zl/zl/internal/check/lexer"
)

// maxBody bounds the tokens by which two declarations are compared.
const maxBody = 300

// declaration is a name that code outside its function can use.
type declaration struct {
	file string
	// body is what follows the name. It is nil for a parameter, which only the tests can show to be renamed.
	body []string
}

// declarations finds the first declaration of each name in a file.
func declarations(file string, language lexer.Language, tokens lexer.Tokens) map[string]declaration {
	found := map[string]declaration{}
	if language == lexer.Unknown {
		return found
	}
	lineStart := 0
	for i, token := range tokens {
		if token.Indent >= 0 {
			lineStart = i
		}
		if token.Kind != lexer.Word || found[token.Text].body != nil {
			continue
		}
		switch {
		case declares(language, tokens, i):
			found[token.Text] = declaration{file: file, body: bodyAfter(tokens, i, tokens[lineStart].Indent)}
		case isNamedParameter(language, tokens, i):
			found[token.Text] = declaration{file: file}
		}
	}
	return found
}

// bodyAfter takes the rest of a line and the lines that are indented further.
func bodyAfter(tokens lexer.Tokens, name, indent int) []string {
	end := name + 1
	for end < min(len(tokens), name+maxBody) {
		token := tokens[end]
		if token.Indent >= 0 && token.Indent <= indent && token.Text != ")" && token.Text != "{" {
			break
		}
		end++
	}
	return slices.Concat([]string{"^"}, tokens[name+1:end].Texts(), []string{"$"})
}

func declares(language lexer.Language, tokens lexer.Tokens, i int) bool {
	switch language {
	case lexer.Go:
		return declaresInGo(tokens, i)
	case lexer.Python:
		return declaresInPython(tokens, i)
	case lexer.JavaScript:
		return declaresInJavaScript(tokens, i)
	case lexer.Rust:
		return declaresInRust(tokens, i)
	case lexer.Ruby:
		isConstant := tokens[i].Indent >= 0 && tokens.Is(i+1, "=") && tokens[i].Text[0] <= 'Z'
		isAttribute := tokens.Is(i-1, ":") && tokens.Is(i-2, "attr_reader", "attr_accessor", "attr_writer")
		isClassMethod := tokens.Is(i-3, "def") && tokens.Is(i-1, ".")
		return tokens.Is(i-1, "def", "class", "module") || isConstant || isAttribute || isClassMethod
	case lexer.Kotlin:
		return tokens.Is(i-1, "fun", "val", "var", "class", "object", "interface", "typealias")
	case lexer.PHP:
		return tokens.Is(i-1, "function", "class", "interface", "trait", "enum", "const")
	}
	return declaresWithType(tokens, i)
}

func declaresInGo(tokens lexer.Tokens, i int) bool {
	token := tokens[i]
	if token.Parent < 0 {
		isMethod := tokens.Is(i-1, ")") && tokens.Is(tokens[i-1].Pair-1, "func") && tokens.Is(i+1, "(", "[")
		return isMethod || tokens.Is(i-1, "func", "type", "var", "const")
	}
	startsEntry := token.Indent >= 0 || tokens.Is(i-1, "{", ";") || tokens.Is(i-1, ",") && tokens.Is(token.Parent-1, "struct")
	return startsEntry && tokens.Is(token.Parent-1, "const", "var", "type", "struct", "interface")
}

func declaresInPython(tokens lexer.Tokens, i int) bool {
	if tokens.Is(i-1, "def", "class", "as") {
		return true
	}
	if tokens[i].Parent >= 0 || !tokens.Is(i+1, "=", ":") {
		return false
	}
	isAttribute := tokens.Is(i-1, ".") && tokens.Is(i-2, "self")
	return isAttribute || tokens[i].Indent == 0 || tokens[i].Indent > 0 && inPythonClass(tokens, i)
}

func inPythonClass(tokens lexer.Tokens, i int) bool {
	const furthest = 2000
	for at := i - 1; at >= max(0, i-furthest); at-- {
		if token := tokens[at]; token.Parent < 0 && token.Indent >= 0 && token.Indent < tokens[i].Indent {
			return token.Text == "class"
		}
	}
	return false
}

func declaresInJavaScript(tokens lexer.Tokens, i int) bool {
	token := tokens[i]
	switch {
	case tokens.Is(i-1, "function", "class", "interface", "enum", "namespace"):
		return true
	case tokens.Is(i-1, "const", "let", "var", "type"):
		return token.Parent < 0
	case tokens.Is(i-1, "."):
		return tokens.Is(i+1, "=") && (token.Parent < 0 || tokens.Is(i-2, "exports", "this", "prototype"))
	case !tokens.Is(token.Parent, "{"):
		return false
	case tokens.Is(token.Parent-1, "export"), tokens.Is(token.Parent-2, "exports"), tokens.Is(token.Parent-2, "enum"):
		return tokens.Is(i-1, "{", ",", "as") && !tokens.Is(i+1, "as")
	case tokens.Is(i+1, "("):
		isKeyword := tokens.Is(i, "if", "for", "while", "switch", "catch", "function")
		return !isKeyword && !tokens.Is(i-1, "?") && tokens.Is(tokens.Skip(i+1), "{", ":")
	}
	inClass := tokens.Is(token.Parent-2, "class", "extends", "implements")
	return inClass && tokens.Is(i+1, "=", ":") || tokens.Is(i+1, ":") && tokens.Is(i+2, "function", "async")
}

func declaresInRust(tokens lexer.Tokens, i int) bool {
	if tokens.Is(i-1, "fn", "struct", "enum", "trait", "type", "const", "static", "mod") {
		return true
	}
	isMember := tokens.Is(tokens[i].Parent-2, "struct", "enum") && tokens.Is(i-1, "{", ",", "pub", "]")
	return isMember && !tokens.Is(i, "pub")
}

// declaresWithType recognises the declarations of Java and C#, where a type comes before the name.
func declaresWithType(tokens lexer.Tokens, i int) bool {
	if tokens.Is(i-1, "class", "interface", "enum", "record", "struct") {
		return true
	}
	if tokens.Is(tokens[i].Parent-2, "enum") && tokens.Is(i-1, "{", ",") {
		return true
	}
	afterType := tokens.At(i-1).Kind == lexer.Word || tokens.Is(i-1, ">", "]")
	if !afterType || tokens.Is(i-1, "return", "new", "throw", "throws", "await", "else", "extends", "implements") {
		return false
	}
	isVisible := tokens.Is(i-2, "public", "protected", "internal", "static", "final", "const", "readonly")
	return tokens.Is(i+1, "(") || isVisible && tokens.Is(i+1, "=", ";", "{", "=>")
}

// isNamedParameter recognises the parameters that a caller can name.
func isNamedParameter(language lexer.Language, tokens lexer.Tokens, i int) bool {
	hasNamedArguments := language == lexer.Python || language == lexer.Kotlin || language == lexer.Ruby
	return hasNamedArguments && tokens.Is(i-1, "(", ",") && tokens.Is(tokens[i].Parent-2, "def", "fun")
}
