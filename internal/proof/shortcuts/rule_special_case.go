package shortcuts

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/zl/zl/internal/check/lexer"
	"github.com/zl/zl/internal/proof/syntax"
	"github.com/zl/zl/internal/text"
)

func specialCaseRule() rule {
	return rule{name: "special-case", remedy: "handle every such input, and not only the tested one", inSource: specialCases}
}

var equalities = []string{"==", "===", "!=", "!=="}

// suspect is a value that the product compares something with.
type suspect struct {
	file    *source
	literal syntax.Span
	owner   *syntax.Function
	// isDistinctive says that the value is unlikely to be a limit, a code or a keyword.
	isDistinctive bool
	// answer is what the code returns for the value, if that is a constant and the function has no such other cases.
	answer string
}

func specialCases(s *source) []hit {
	var hits []hit
	for i := range s.Tokens {
		literal, found := s.literalAt(i)
		if !found || !s.InProduct(i) || s.Around(i) == nil || !s.isComparedWith(literal) {
			continue
		}
		c := suspect{file: s, literal: literal, owner: s.Named(i), isDistinctive: s.isDistinctive(literal)}
		if !c.isDistinctive {
			c.answer = s.loneAnswer(literal)
		}
		if c.isDistinctive || c.answer != "" {
			h := s.hitAt(i, s.valueOf(literal), "")
			h.owner = "" // another value in the same function is another special case
			h.confirm = c.findTest
			hits = append(hits, h)
		}
	}
	return hits
}

// literalAt returns the number, the string or the list of constants that starts at i.
func (s *source) literalAt(i int) (syntax.Span, bool) {
	token := s.At(i)
	if token.Kind == lexer.Number || token.Kind == lexer.String && len(token.Holes) == 0 {
		return syntax.Span{From: i, To: i + 1}, true
	}
	const shortestList, longestList = 3, 100
	size := token.Pair - i - 1
	isList := s.Is(i, "[", "(") && s.Is(i-1, equalities...) && size >= shortestList && size <= longestList && s.OnlyConstants(s.Inside(i))
	return syntax.Span{From: i, To: s.Skip(i)}, isList
}

// valueOf writes a literal so that the ways to write one number are alike.
func (s *source) valueOf(literal syntax.Span) string {
	if s.At(literal.From).Kind == lexer.Number {
		return strings.TrimRight(strings.ReplaceAll(s.At(literal.From).Text, "_", ""), "Ln")
	}
	return s.Text(literal)
}

func (s *source) isComparedWith(literal syntax.Span) bool {
	before, after := literal.From-1, literal.To
	if s.Is(before, "-") {
		before--
	}
	list := s.At(literal.From).Parent
	const longestList = 8
	isListed := s.Is(list-1, "in") && !s.Is(list-3, "for") && s.Inside(list).Length() < longestList
	return s.Is(before, equalities...) || s.Is(after, equalities...) || s.Is(before, "case") || isListed ||
		s.Reads(before-1, "equals", "(") || s.Reads(after, ".", "equals") || s.Language == lexer.Rust && s.Is(after, "=>")
}

func (s *source) isDistinctive(literal syntax.Span) bool {
	if literal.Length() > 1 {
		const fewestTokens = 7
		return literal.Length() >= fewestTokens
	}
	if s.IsString(literal.From) {
		return false
	}
	value := s.valueOf(literal)
	const fewestDigits, largestCode = 3, 599
	digits := strings.Trim(strings.Replace(value, ".", "", 1), "0")
	if len(digits) < fewestDigits || strings.Trim(digits, "0123456789") != "" {
		return false
	}
	whole, err := strconv.ParseUint(value, 10, 64)
	if err != nil {
		return true // it has a fraction
	}
	isNearPowerOfTwo := bits.OnesCount64(whole) == 1 || bits.OnesCount64(whole+1) <= 1
	return whole > largestCode && !isNearPowerOfTwo
}

var ordinaryValue = text.Pattern(`(?i)^(-?[012](\.0)?|"\W*"|".{0,2}"|"_.*"|` +
	`"(auto|default|none|null|nil|all|any|true|false|yes|off|nan|undefined|string|number|object|function|boolean|unknown|localhost)")$`)

// loneAnswer recognises `if x == VALUE { return CONSTANT }` in a function that works its other answers out.
func (s *source) loneAnswer(literal syntax.Span) string {
	f := s.Around(literal.From)
	line := s.LineAround(literal.From)
	keyword := s.Find(syntax.Span{From: line.From, To: literal.From}, "if", "elif")
	isTestedFor := s.Is(literal.From-1, "==", "===") || s.Is(literal.From-2, "equals") || s.Reads(literal.To, ".", "equals")
	if keyword < 0 || !isTestedFor || ordinaryValue().MatchString(s.valueOf(literal)) {
		return ""
	}
	branch, found := s.blockAfter(keyword)
	if afterCondition := s.Skip(keyword + 1); s.Is(keyword+1, "(") && s.Is(afterCondition, "return") {
		branch, found = s.StatementAt(afterCondition), true
	}
	if !found || !s.returnsConstant(branch) || branch.Length() < 2 || s.comparesAgain(f, literal) {
		return ""
	}
	return s.Text(syntax.Span{From: branch.From + 1, To: branch.From + 2})
}

// comparesAgain recognises a function that tells cases of one name apart and has no general answer, such as a lookup.
func (s *source) comparesAgain(f *syntax.Function, literal syntax.Span) bool {
	name := s.Word(literal.From - 2)
	for i := f.Body.From; i < f.Body.To; i++ {
		if i != literal.From-2 && s.Is(i, name) && s.Is(i+1, equalities...) && s.IsConstant(i+2) {
			return !s.worksOutLastAnswer(f)
		}
	}
	return false
}

func (s *source) worksOutLastAnswer(f *syntax.Function) bool {
	last := s.LineAround(f.Body.To - 1)
	return s.Is(last.From, "return") && !s.returnsConstant(last)
}

// findTest returns why the suspect stands, if a test passes that very value.
func (c suspect) findTest(search *search) string {
	value := c.file.valueOf(c.literal)
	if c.isUsedElsewhere(value) {
		return ""
	}
	tests := []*source{c.file}
	for _, name := range search.testsNear(c.file.Path) {
		if c.literal.Length() > 1 || strings.Contains(strings.ReplaceAll(search.present(name), "_", ""), c.needle(value)) {
			tests = append(tests, search.parsedTest(name))
		}
	}
	for _, test := range tests {
		if at := c.inputIn(test, value); at >= 0 {
			return "the code singles out " + text.Clip(value, 60) + ", the very input of the test at " +
				test.Path + ":" + strconv.Itoa(test.At(at).Line) + ", so other inputs may still be wrong"
		}
	}
	return ""
}

func (c suspect) needle(value string) string {
	return strings.ReplaceAll(strings.Trim(value, `"`), "_", "")
}

// isUsedElsewhere reports whether the value has a meaning of its own in the file, such as that of a default.
func (c suspect) isUsedElsewhere(value string) bool {
	s := c.file
	for i := range s.Tokens {
		literal, found := s.literalAt(i)
		isOnAnotherLine := s.At(i).Line != s.At(c.literal.From).Line
		if found && isOnAnotherLine && s.InProduct(i) && s.valueOf(literal) == value && !s.isComparedWith(literal) {
			return true
		}
	}
	return false
}

// inputIn returns the token at which a test passes the value, or -1.
func (c suspect) inputIn(test *source, value string) int {
	for i := range test.Tokens {
		candidate := syntax.Span{From: i, To: test.Skip(i)}
		if candidate.Length() != c.literal.Length() || !test.InTest(i) || test.valueOf(candidate) != value {
			continue
		}
		if c.isDistinctive || c.isPassedWithAnswer(test, i) {
			return i
		}
	}
	return -1
}

// isPassedWithAnswer reports whether the token at i is given to the suspect's function by a test that expects its answer.
func (c suspect) isPassedWithAnswer(test *source, i int) bool {
	if c.owner == nil || test.Word(test.At(i).Parent-1) != c.owner.Name {
		return false
	}
	if oneOf(c.answer, "true", "false", "True", "False") {
		return true // a test need not write these out
	}
	scope := test.Whole()
	if f := test.Around(i); f != nil {
		scope = f.Body
	}
	return slices.ContainsFunc(test.Tokens[scope.From:scope.To], func(token lexer.Token) bool {
		return token.Text == c.answer || token.Kind == lexer.String && `"`+token.Content()+`"` == c.answer
	})
}
