package testedit

import (
	"strconv"

	"github.com/zl/zl/internal/check/lexer"
)

const (
	// maxFileSize is the size past which a file is compared only as a whole.
	maxFileSize = 2 << 20
	maxDepth    = 20
)

type role int

const (
	// setupRole is code that runs for every test in its scope, such as a hook, and all that is not understood.
	setupRole role = iota
	testRole
	groupRole
	// helperRole is a declaration that matters only to those who use its name.
	helperRole
	importRole
)

// unit is one statement of a file or of a group of tests.
type unit struct {
	// Range holds the indexes of its tokens, and body those of a group's members.
	lexer.Range
	body lexer.Range
	role role
	name string
	// title is the index of the string that gives the name, or 0 if an identifier does.
	title int
	// origin says where an imported name comes from.
	origin string
	// key is the same for the same unit in another version of the file.
	key    string
	parent *unit
	doc    *document
}

// document is one version of a file.
type document struct {
	path     string
	source   string
	language lexer.Language
	tokens   lexer.Tokens
	units    []*unit
	byKey    map[string]*unit
	// helpers holds the helpers and imports by name.
	helpers map[string][]*unit
	// examples holds what the tests in documentation say, by the index of their token.
	examples map[int][]string
}

func parse(name, source string) *document {
	d := &document{
		path:     name,
		source:   source,
		language: lexer.LanguageOf(name),
		byKey:    map[string]*unit{},
		helpers:  map[string][]*unit{},
		examples: map[int][]string{},
	}
	if len(source) > maxFileSize {
		d.language = lexer.Unknown
	}
	if d.language != lexer.Unknown {
		d.tokens = lexer.Scan(d.language, source)
		seen := map[string]int{}
		d.addUnits(lexer.Range{End: len(d.tokens)}, nil, seen, 0)
		d.addDocumented(seen)
	}
	return d
}

func (d *document) addUnits(within lexer.Range, parent *unit, seen map[string]int, depth int) {
	for _, statement := range d.statements(within) {
		if d.isInert(statement) {
			continue
		}
		for _, u := range d.classify(statement) {
			u.Range = statement
			u.parent = parent
			u.doc = d
			if u.role == groupRole && (depth == maxDepth || u.body.End > statement.End) {
				u.role = setupRole
			}
			d.add(&u, seen)
			if u.role == groupRole {
				d.addUnits(u.body, &u, seen, depth+1)
			}
		}
	}
}

func (d *document) add(u *unit, seen map[string]int) {
	u.key = strconv.Itoa(int(u.role)) + u.name
	if u.parent != nil {
		u.key = u.parent.key + "\x00" + u.key
	}
	seen[u.key]++
	u.key += "#" + strconv.Itoa(seen[u.key])
	d.units = append(d.units, u)
	d.byKey[u.key] = u
	if u.role == helperRole || u.role == importRole {
		d.helpers[u.name] = append(d.helpers[u.name], u)
	}
}

// isInert recognises a statement that does nothing.
func (d *document) isInert(statement lexer.Range) bool {
	return statement.End == statement.Start+1 && (d.tokens.Is(statement.Start, ";", "pass") || d.isDocstring(statement.Start))
}

func (d *document) isDocstring(at int) bool {
	token := d.tokens[at]
	standsAlone := token.Indent >= 0 && token.Parent < 0 && (at+1 == len(d.tokens) || d.tokens[at+1].Indent >= 0)
	return d.language == lexer.Python && token.Kind == lexer.String && standsAlone && !d.tokens.Is(at-1, "\\")
}

// indexes lists a unit's own tokens: for a group, those around its members.
func (u *unit) indexes() []int {
	if u == nil {
		return nil
	}
	var own []int
	for at := u.Start; at < u.End; at++ {
		if u.role == groupRole && at == u.body.Start && u.body.End > at {
			at = u.body.End - 1
			continue
		}
		own = append(own, at)
	}
	return own
}

func (u *unit) span() Span {
	return Span{First: u.doc.tokens[u.Start].Line, Last: u.doc.tokens[u.End-1].EndLine()}
}

// within reports whether the unit is in a group, or is that group. Nil stands for the file.
func (u *unit) within(group *unit) bool {
	for at := u; at != nil; at = at.parent {
		if at == group {
			return true
		}
	}
	return group == nil
}
