package inline

import (
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/check/lexer"
)

const maxDepth = 20

// rustFile collects the slots of a file: its test items, and the doc comments of the others.
type rustFile struct {
	source string
	tokens lexer.Tokens
	keys   counter
	slots  []slot
}

// rustItem holds indexes of tokens. Its attributes end where its code starts.
type rustItem struct {
	start, code, end int
	kind, name       string
	// body is the index of its opening brace, or -1.
	body int
}

func rustSlots(source string) []slot {
	f := rustFile{source: source, tokens: lexer.Scan(lexer.Rust, source), keys: counter{}}
	f.addScope(lexer.Range{End: len(f.tokens)}, "", "mod", 0)
	return f.slots
}

// gapBefore returns the comments and white space in front of a token, or at the end of the file.
func (f *rustFile) gapBefore(at int) lexer.Range {
	gap := lexer.Range{Start: f.tokens.At(at - 1).End, End: len(f.source)}
	if at < len(f.tokens) {
		gap.End = f.tokens[at].Start
	}
	if gap.Start == 0 && strings.HasPrefix(f.source, "\ufeff") {
		gap.Start = len("\ufeff")
	}
	return gap
}

// addScope adds what is in a file, or between the braces of an item of the given kind.
func (f *rustFile) addScope(within lexer.Range, scope, kind string, depth int) {
	end := f.gapBefore(within.End).End
	endKey := f.keys.key("end of " + scope)
	f.slots = append(f.slots, slot{Range: lexer.Range{Start: end, End: end}, key: endKey, before: "\n", after: "\n"})
	at := within.Start
	gaps := []lexer.Range{f.gapBefore(at)}
	for at < within.End && f.tokens.Is(at, "#") && f.tokens.Is(at+1, "!") {
		at = min(f.tokens.Skip(at+2), within.End)
		gaps = append(gaps, f.gapBefore(at))
	}
	if kind == "mod" {
		f.addDocumentation(gaps, innerComment(), scope, "inside "+scope, gaps[0].Start)
	}
	for at < within.End {
		item := f.item(at, within.End, kind == "struct" || kind == "enum")
		f.addItem(item, scope, endKey, depth)
		at = item.end
	}
}

func (f *rustFile) addItem(item rustItem, scope, endKey string, depth int) {
	var gaps []lexer.Range
	for at := item.start; at <= item.code; at = f.tokens.Skip(at + 1) {
		gaps = append(gaps, f.gapBefore(at))
	}
	name := qualify(scope, item.name)
	whole := slot{
		Range: lexer.Range{Start: f.tokens[item.start].Start, End: f.tokens[item.end-1].End},
		key:   f.keys.key(item.kind + " " + name),
		scope: endKey,
	}
	// A doc comment cannot stay behind without its item.
	if comment, found := f.commentIn(gaps[0], outerComment()); found {
		whole.Start = comment.Start
	}
	isTest, onlyInTests := f.readAttributes(item)
	if isTest || onlyInTests {
		whole.tests = f.tokens[item.start:item.end].Texts()
		if !isTest && item.kind != "mod" {
			whole.kind = helperSlot
		}
		f.slots = append(f.slots, whole)
		return
	}
	f.slots = append(f.slots, whole)
	f.addDocumentation(gaps, outerComment(), name, item.kind+" "+name, f.tokens[item.start].Start)
	hasMembers := slices.Contains([]string{"mod", "impl", "trait", "struct", "enum"}, item.kind)
	if hasMembers && item.body >= 0 && f.tokens[item.body].Pair >= 0 && depth < maxDepth {
		f.addScope(lexer.Range{Start: item.body + 1, End: f.tokens[item.body].Pair}, name, item.kind, depth+1)
	}
}

// readAttributes says whether an item is a test, and whether only a test build has it.
func (f *rustFile) readAttributes(item rustItem) (isTest, onlyInTests bool) {
	for at := item.start; at < item.code; at = f.tokens.Skip(at + 1) {
		attribute := strings.Join(f.tokens[at:min(f.tokens.Skip(at+1), item.code)].Texts(), "")
		isTest = isTest || testAttribute().MatchString(attribute)
		onlyInTests = onlyInTests || testCondition().MatchString(attribute)
	}
	return isTest, onlyInTests
}

var (
	testAttribute = text.Pattern(`^#\[(\w+::)*(test|rstest|test_case|quickcheck|proptest|wasm_bindgen_test)[(\]]`)
	testCondition = text.Pattern(`^#\[cfg\((test|all\((.*,)?test[,)].*)\)\]$`)
)

var itemKinds = []string{"fn", "mod", "struct", "enum", "union", "trait", "impl", "type", "static", "use", "macro_rules"}

// item reads the item, field or variant that starts at a token.
func (f *rustFile) item(start, limit int, isMember bool) rustItem {
	t := f.tokens
	item := rustItem{start: start, code: start, body: -1}
	for t.Is(item.code, "#") && t.Is(item.code+1, "[") && t.Skip(item.code+1) < limit {
		item.code = t.Skip(item.code + 1)
	}
	head := item.code
	for head < limit-1 && (t.Is(head, "pub", "unsafe", "async", "extern", "default", "(") || t[head].Kind == lexer.String ||
		t.Is(head, "const") && t.Is(head+1, "fn", "unsafe", "async", "extern")) {
		head = t.Skip(head)
	}
	item.name = t.At(head).Text
	if t.Is(head, itemKinds...) || t.Is(head, "const") {
		item.kind = item.name
		item.name = t.At(head + 1).Text
	}
	last := head
	for ; t.Skip(last) < limit || t.Is(last, "{"); last = t.Skip(last) {
		if t.Is(last, "{") && !isMember && !t.Is(head, "const", "static", "use") {
			item.body = last
			break
		}
		if t.Is(last, ";") || isMember && t.Is(last, ",") || t.Skip(last) >= limit {
			break
		}
	}
	item.end = min(t.Skip(last), limit)
	switch item.kind {
	case "impl":
		item.name = implementedType(t[head+1 : max(min(last, limit), head+1)])
	case "macro_rules":
		item.name = t.At(head + 2).Text
	case "use":
		item.name = strings.Join(t[head:item.end].Texts(), "")
	}
	return item
}

// implementedType finds the type's name in what follows impl.
func implementedType(head lexer.Tokens) string {
	name := ""
	depth := 0
	for _, token := range head {
		switch {
		case token.Text == "<":
			depth++
		case token.Text == ">":
			depth--
		case token.Text == "where":
			return name
		case token.Kind == lexer.Word && depth == 0:
			name = token.Text
		}
	}
	return name
}
