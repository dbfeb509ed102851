package testedit

import (
	"slices"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/check/lexer"
)

// locate finds the test, or else the group, that a report names. Its score is higher the more of the name it explains.
func (d *document) locate(test Test) (found *unit, score int) {
	for _, u := range d.units {
		if u.role != testRole && u.role != groupRole {
			continue
		}
		fit := u.fit(test.Name)
		if u.isDocumentation() {
			fit = u.documentationFit(test, fit)
		}
		if span := u.span(); u.role == testRole && span.First <= test.Line && test.Line <= span.Last {
			fit++
		}
		if fit == 0 {
			continue
		}
		for group := u.parent; group != nil && fit > 1; group = group.parent {
			if group.name != "" && strings.Contains(test.ID+" "+test.Name, group.name) {
				fit += 2 * len(group.name)
			}
		}
		if fit > score {
			found = u
			score = fit
		}
	}
	return found, score
}

// fit is 0 if the unit is not what the name speaks of, and otherwise even.
func (u *unit) fit(reported string) int {
	const exact = 1000
	if u.name == "" {
		return 0
	}
	if u.isDocumentation() {
		if u.documents(reported, false) {
			return exact + 2*len(u.name[strings.LastIndexByte(u.name, '.')+1:])
		}
		return 0
	}
	if u.title == 0 {
		if slices.Contains(functionNames(reported), u.name) {
			return exact + 2*len(u.name)
		}
		return 0
	}
	title := strings.ReplaceAll(u.name, `\`, "")
	reported = strings.ReplaceAll(reported, `\`, "")
	if before, ok := strings.CutSuffix(reported, title); ok && (before == "" || strings.ContainsAny(before[len(before)-1:], " .:>#")) {
		return exact + 2*len(title)
	}
	if u.role == groupRole {
		return 0
	}
	switch {
	case strings.HasSuffix(reported, "test_"+strings.ReplaceAll(title, " ", "_")):
		return exact
	case u.doc.tokens.At(u.title).Kind != lexer.String:
		return 0
	case u.doc.tokens.Is(u.title+1, "+"):
		title += "%s"
	case strings.Contains(reported, title+" > "):
		return 2 * len(title)
	}
	return templateFit(title, reported)
}

var placeholder = text.Pattern(`%[a-zA-Z#$]|[$#]\{[^}]*\}|\$[\w.]+`)

// templateFit matches a title with placeholders, as a table of tests has.
func templateFit(title, reported string) int {
	parts := placeholder().Split(title, -1)
	if len(parts) == 1 || !strings.HasSuffix(reported, parts[len(parts)-1]) {
		return 0
	}
	fit := 2
	for _, part := range parts {
		_, rest, ok := strings.Cut(reported, part)
		if !ok {
			return 0
		}
		reported = rest
		fit += 2 * len(part)
	}
	return fit
}

// functionNames lists the functions that a reported name may stand for: it can have a path, parameters and subtests.
func functionNames(reported string) []string {
	name := reported
	if end := strings.IndexAny(name, "[("); end > 0 {
		name = name[:end]
	}
	name, _, _ = strings.Cut(strings.TrimSpace(name), " with data set")
	last := func(name string) string { return name[strings.LastIndexAny(name, ".:#>")+1:] }
	parent, subtest, _ := strings.Cut(name, "/")
	method, _, _ := strings.Cut(subtest, "/")
	return []string{name, strings.TrimSpace(last(name)), last(parent), method}
}

// withoutOtherRows leaves out the rows of a Go table, and the subtests, beside the one that the name speaks of.
// It reports whether there is such a row.
func (u *unit) withoutOtherRows(reported string) (own []int, found bool) {
	own = u.indexes()
	subtests := strings.Split(reported, "/")[1:]
	if u == nil || u.doc.language != lexer.Go || len(subtests) == 0 {
		return own, false
	}
	t := u.doc.tokens
	wanted := []string{strings.Join(subtests, "/"), subtests[0]}
	named := slices.IndexFunc(own, func(at int) bool {
		return t[at].Kind == lexer.String && slices.Contains(wanted, strings.ReplaceAll(t[at].Content(), " ", "_"))
	})
	if named < 0 {
		return own, false
	}
	title := own[named]
	row := t[title].Parent
	if t.Is(title+1, ":") && t.Is(title+2, "{") {
		row = title + 2
	}
	isSubtest := t.Is(row-1, "Run")
	if !isSubtest && !t.Is(row-1, "{", ",", ":") {
		return own, false
	}
	other := map[int]bool{}
	rows := u.doc.inside(t[row].Parent)
	for at := rows.Start; at < rows.End; at = t.Skip(at) {
		start := at
		switch {
		case at == row, at == title, isSubtest && !t.Is(at-1, "Run"):
			continue
		case isSubtest:
			start = at - len([]string{"t", ".", "Run"})
		}
		for i := start; i < t.Skip(at); i++ {
			other[i] = true
		}
	}
	return slices.DeleteFunc(own, func(at int) bool { return other[at] }), true
}
