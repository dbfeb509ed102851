package syntax

import (
	"cmp"
	"slices"
	"strings"

	"github.com/zl/zl/internal/check/lexer"
)

// File is one version of a source file.
type File struct {
	Code
	Path      string
	Role      Role
	IsScript  bool
	Functions []*Function
	// InlineTests holds the test code inside a file of the product.
	InlineTests []Span

	// within holds the innermost function of each token.
	within []*Function
}

// Function is a function, a method or a closure that has a body.
type Function struct {
	// Name is empty for a function that is neither declared with one nor assigned to one.
	Name string
	// At is the token to point at, and Head takes in the decorators, annotations and modifiers before it.
	At   int
	Head Span
	// Receiver and Results are Go's.
	Receiver, Parameters, Results Span
	Body                          Span
	Outer                         *Function
}

// Parse finds the structure of a file.
func Parse(name, content string, role Role) *File {
	s := &File{Code: Scan(lexer.LanguageOf(name), content), Path: name, Role: role, IsScript: strings.HasPrefix(content, "#!/")}
	for i := range s.Tokens {
		if f := s.functionAt(i); f != nil {
			s.Functions = append(s.Functions, f)
		}
	}
	s.nestFunctions()
	s.findInlineTests()
	return s
}

// Around returns the innermost function around a token, or nil.
func (s *File) Around(i int) *Function { return s.within[i] }

func (s *File) nestFunctions() {
	slices.SortStableFunc(s.Functions, func(a, b *Function) int { return cmp.Compare(a.Body.From, b.Body.From) })
	s.within = make([]*Function, len(s.Tokens))
	waiting := s.Functions
	var current *Function
	for i := range s.within {
		for current != nil && current.Body.To <= i {
			current = current.Outer
		}
		for len(waiting) > 0 && waiting[0].Body.From <= i {
			waiting[0].Outer = current
			if waiting[0].Body.Holds(i) {
				current = waiting[0]
			}
			waiting = waiting[1:]
		}
		s.within[i] = current
	}
}

// Named returns the innermost function around a token that has a name, or nil.
func (s *File) Named(i int) *Function {
	f := s.within[i]
	for f != nil && f.Name == "" {
		f = f.Outer
	}
	return f
}

// InTest reports whether a token is test code.
func (s *File) InTest(i int) bool {
	return s.Role == TestCode || slices.ContainsFunc(s.InlineTests, func(region Span) bool { return region.Holds(i) })
}

// InProduct reports whether a token is code that the project ships.
func (s *File) InProduct(i int) bool { return s.Role == ProductCode && !s.InTest(i) }

func (s *File) findInlineTests() {
	for i := range s.Tokens {
		isRustTest := s.Reads(i, "#", "[", "cfg", "(", "test") || s.Reads(i, "#", "[", "test", "]")
		isVitest := s.Reads(i, "if", "(", "import", ".", "meta", ".", "vitest")
		if !isRustTest && !isVitest || s.InTest(i) {
			continue
		}
		open := s.BraceAfter(i)
		if open >= 0 {
			s.InlineTests = append(s.InlineTests, Span{From: i, To: s.Skip(open)})
		}
	}
}

// BraceAfter returns the brace that opens the block of the declaration or statement at i, or -1.
func (c *Code) BraceAfter(i int) int {
	for steps := 0; i < len(c.Tokens) && steps < reach; steps++ {
		switch {
		case c.Is(i, "{"):
			return i
		case c.Is(i, ";") || c.At(i).Closes():
			return -1
		}
		i = c.Skip(i)
	}
	return -1
}

func (s *File) functionAt(i int) *Function {
	switch {
	case s.Language == lexer.Go && s.Is(i, "func"):
		return s.goFunction(i)
	case s.Language == lexer.Python && s.Is(i, "def") && s.Word(i+1) != "":
		return s.pythonFunction(i)
	case s.Language == lexer.Rust && s.Is(i, "fn") && s.Word(i+1) != "":
		return s.rustFunction(i)
	case s.Language == lexer.JavaScript && s.Is(i, "=>"):
		return s.arrowFunction(i)
	case (s.Language == lexer.JavaScript || s.Language == lexer.Java) && s.Is(i, "("):
		return s.bracedFunction(i)
	}
	return nil
}

func (s *File) goFunction(keyword int) *Function {
	f := &Function{At: keyword}
	i := keyword + 1
	if s.StartsLine(keyword) && s.At(keyword).Parent < 0 {
		if s.Is(i, "(") {
			f.Receiver = s.Inside(i)
			i = s.Skip(i)
		}
		f.Name = s.Word(i)
		i++
		if s.Is(i, "[") {
			i = s.Skip(i)
		}
	} else {
		f.Name = s.assignedName(keyword)
	}
	if !s.Is(i, "(") {
		return nil
	}
	f.Parameters = s.Inside(i)
	f.Results.From = s.Skip(i)
	for i = f.Results.From; !s.Is(i, "{") || s.Is(i-1, "interface", "struct"); i = s.Skip(i) {
		if i >= len(s.Tokens) || i-f.Results.From > reach || s.StartsLine(i) || s.Is(i, ",", "=", ";") || s.At(i).Closes() {
			return nil // only a type
		}
	}
	f.Results.To = i
	f.Body = s.Inside(i)
	return f
}

func (s *File) pythonFunction(keyword int) *Function {
	open := keyword + 2
	if s.Is(open, "[") {
		open = s.Skip(open)
	}
	return &Function{
		Name:       s.Word(keyword + 1),
		At:         keyword,
		Head:       s.decoratorsBefore(keyword),
		Parameters: s.Inside(open),
		Body:       s.IndentedBlock(keyword),
	}
}

func (c *Code) decoratorsBefore(keyword int) Span {
	head := Span{From: c.LineAround(keyword).From, To: keyword}
	for i := head.From - 1; i >= 0; i-- {
		if c.At(i).Closes() && c.At(i).Pair >= 0 {
			i = c.At(i).Pair
		}
		if !c.StartsLine(i) {
			continue
		}
		if !c.Is(i, "@") {
			break
		}
		head.From = i
	}
	return head
}

func (s *File) rustFunction(keyword int) *Function {
	brace := s.BraceAfter(keyword)
	open := s.Find(Span{From: keyword, To: brace}, "(")
	if open < 0 {
		return nil
	}
	return &Function{Name: s.Word(keyword + 1), At: keyword, Head: s.HeadBefore(keyword), Parameters: s.Inside(open), Body: s.Inside(brace)}
}

// HeadBefore returns what stands between the last declaration or statement and i.
func (c *Code) HeadBefore(i int) Span {
	from := i
	for steps := 0; from > 0 && steps < reach && !c.Is(from-1, ";", "}") && !c.At(from-1).Opens(); steps++ {
		from--
		if c.At(from).Closes() && c.At(from).Pair >= 0 {
			from = c.At(from).Pair
		}
	}
	return Span{From: from, To: i}
}

// bracedFunction reads a method, or a JavaScript function with its keyword, by the bracket that opens its parameters.
func (s *File) bracedFunction(open int) *Function {
	at := s.beforeTypeParameters(open)
	name := s.Word(at)
	isStatement := oneOf(name, "if", "for", "while", "switch", "catch", "with", "try", "synchronized", "return", "await")
	if name == "" || isStatement || s.IsMember(at) || s.Is(at-1, "new", "extends", "@", "?", "case") {
		return nil
	}
	brace := s.Skip(open)
	if s.Is(brace, ":", "throws") {
		brace = s.braceAfterType(brace)
	}
	if !s.Is(brace, "{") {
		return nil
	}
	if name == "function" {
		name = s.assignedName(at)
	}
	return &Function{Name: name, At: at, Head: s.HeadBefore(at), Parameters: s.Inside(open), Body: s.Inside(brace)}
}

func (c *Code) beforeTypeParameters(open int) int {
	const longest = 40
	depth := 0
	for i := open - 1; i >= max(open-longest, 0); i-- {
		switch {
		case c.Is(i, ">"):
			depth++
		case c.Is(i, "<"):
			depth--
		case depth == 0:
			return i
		}
	}
	return -1
}

// braceAfterType passes over a return type or a list of exceptions. It returns -1 if no block follows.
func (c *Code) braceAfterType(i int) int {
	const longest = 40
	for range longest {
		switch {
		case c.Is(i, "{") && !c.Is(i-1, ":", "<", "|", "&", ","):
			return i
		case c.Is(i, ";", "=>", "=", "function") || c.At(i).Closes() || c.IsCall(i):
			return -1
		}
		i = c.Skip(i)
	}
	return -1
}

func (s *File) arrowFunction(arrow int) *Function {
	f := &Function{At: arrow - 1, Parameters: Span{From: arrow - 1, To: arrow}}
	closer := s.closerBeforeType(arrow)
	if closer >= 0 {
		f.At = s.At(closer).Pair
		f.Parameters = s.Inside(f.At)
	}
	if f.At < 0 {
		return nil
	}
	f.Name = s.assignedName(f.At)
	if s.Is(arrow+1, "{") {
		f.Body = s.Inside(arrow + 1)
		return f
	}
	parts := s.Split(s.StatementAt(arrow+1), ",")
	if len(parts) == 0 {
		return nil
	}
	f.Body = parts[0]
	return f
}

// closerBeforeType returns the bracket that ends an arrow function's parameters, or -1 if they have none.
func (c *Code) closerBeforeType(arrow int) int {
	const longest = 20
	if c.Is(arrow-1, ")") {
		return arrow - 1
	}
	for i := arrow - 1; i > max(arrow-longest, 0) && !c.Is(i, "(", ")", "=", "{", ";", "=>"); i-- {
		if c.Reads(i-1, ")", ":") {
			return i - 1
		}
	}
	return -1
}

// assignedName returns the name that the function which starts at i is given.
func (c *Code) assignedName(i int) string {
	if c.Is(i-1, "async") {
		i--
	}
	if !c.Is(i-1, "=", ":=", ":") {
		return ""
	}
	if c.Is(i-3, ":") && c.Is(i-5, "const", "let") { // the name has a type
		return c.Word(i - 4)
	}
	return c.Word(i - 2)
}

// Statements returns a function's body without a docstring.
func (s *File) Statements(f *Function) Span {
	body := f.Body
	if s.Language == lexer.Python && body.Length() > 0 && s.IsString(body.From) {
		body.From++
	}
	return body
}
