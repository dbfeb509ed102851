// Package jsonedit adds entries to JSON that belongs to someone else and takes
// them out again, byte for byte. Comments and trailing commas are allowed.
package jsonedit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// Entry is a member of an object or, without a Key, an element of an array.
type Entry struct {
	In    []string // the keys that lead to the object or array
	Key   string
	Value any
	// Is recognises the element, given as plain JSON.
	Is func(element []byte) bool
}

// item is a member or an element with its place in the text.
type item struct {
	key        string
	value      hujson.Value
	start, end int
}

func items(container hujson.Value) (all []item) {
	switch v := container.Value.(type) {
	case *hujson.Object:
		for _, m := range v.Members {
			name, _ := m.Name.Value.(hujson.Literal)
			all = append(all, item{name.String(), m.Value, m.Name.StartOffset, m.Value.EndOffset})
		}
	case *hujson.Array:
		for _, e := range v.Elements {
			all = append(all, item{"", e, e.StartOffset, e.EndOffset})
		}
	}
	return all
}

// descend follows keys as far as they exist, and returns the containers on the way.
func descend(source string, keys []string) ([]hujson.Value, error) {
	// Spaces in place of a byte order mark keep the offsets right.
	root, err := hujson.Parse([]byte(strings.Replace(source, "\uFEFF", "   ", 1)))
	if err != nil {
		return nil, err
	}
	trail := []hujson.Value{root}
	for _, key := range keys {
		members := items(trail[len(trail)-1])
		at := slices.IndexFunc(members, func(m item) bool { return m.key == key })
		if at < 0 {
			break
		}
		trail = append(trail, members[at].value)
	}
	return trail, nil
}

func (e Entry) find(container hujson.Value) int {
	return slices.IndexFunc(items(container), func(it item) bool {
		if e.Key != "" {
			return it.key == e.Key
		}
		plain := it.value.Clone()
		plain.Minimize()
		return e.Is(plain.Pack())
	})
}

// Has reports whether source holds the entry.
func (e Entry) Has(source string) bool {
	trail, err := descend(source, e.In)
	return err == nil && len(trail) > len(e.In) && e.find(trail[len(e.In)]) >= 0
}

// Add appends the entry unless it is there. An empty source is an absent file.
//
// Containers that Add creates have their entries on lines of their own. In an
// empty one that was there before, the entry follows the bracket directly. That
// is how Remove knows which containers to take away.
func (e Entry) Add(source string) (string, error) {
	if e.Has(source) {
		return source, nil
	}
	unit, eol := "  ", "\n"
	if found := regexp.MustCompile(`\n([ \t]+)"`).FindStringSubmatch(source); found != nil {
		unit = found[1]
	}
	if strings.Contains(source, "\r\n") {
		eol = "\r\n"
	}
	if strings.Trim(source, " \t\r\n") == "" {
		return source + render(e.wrapped(0), "", unit) + "\n", nil
	}
	trail, err := descend(source, e.In)
	if err != nil {
		return "", err
	}
	depth := len(trail) - 1
	container := trail[depth]
	wanted := hujson.Kind('{')
	if depth == len(e.In) && e.Key == "" {
		wanted = '['
	}
	if container.Value.Kind() != wanted {
		line := 1 + strings.Count(source[:container.StartOffset], "\n")
		return "", fmt.Errorf("line %d: %s has a shape that zl does not expect", line, strings.Join(e.In[:depth], "."))
	}
	indent := strings.Repeat(unit, depth)
	whole := render(e.wrapped(depth), indent, unit)
	text := strings.ReplaceAll(strings.TrimSpace(whole[1:len(whole)-1]), "\n", eol)
	existing := items(container)
	if len(existing) == 0 {
		return source[:container.StartOffset+1] + text + source[container.StartOffset+1:], nil
	}
	// It goes after the last entry's comment, so that the comment stays with that entry.
	last := existing[len(existing)-1]
	at := len(strings.TrimRight(source[:container.EndOffset-1], " \t\r\n"))
	if comma(source, last) >= 0 {
		return source[:at] + eol + indent + unit + text + "," + source[at:], nil
	}
	return source[:last.end] + "," + source[last.end:at] + eol + indent + unit + text + source[at:], nil
}

// wrapped returns the entry inside the containers from depth down.
func (e Entry) wrapped(depth int) any {
	switch {
	case depth < len(e.In):
		return map[string]any{e.In[depth]: e.wrapped(depth + 1)}
	case e.Key != "":
		return map[string]any{e.Key: e.Value}
	}
	return []any{e.Value}
}

func render(value any, indent, unit string) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(indent, unit)
	if err := encoder.Encode(value); err != nil {
		panic(err) // entries are zl's own plain structs
	}
	return strings.TrimSpace(out.String())
}

// comma returns the offset of the comma that follows an item, or -1.
func comma(source string, it item) int {
	if at := it.end + len(it.value.AfterExtra); source[at] == ',' {
		return at
	}
	return -1
}

// Remove undoes Add. It returns "" if nothing but what Add made is left.
func (e Entry) Remove(source string) (string, error) {
	if strings.TrimSpace(source) == "" {
		return source, nil
	}
	trail, err := descend(source, e.In)
	if err != nil || !e.Has(source) {
		return source, err
	}
	depth, at := len(e.In), e.find(trail[len(e.In)])
	for ; onlyOnItsOwnLine(source, trail[depth]); depth-- {
		if depth == 0 {
			if strings.TrimSpace(source[:trail[0].StartOffset]+source[trail[0].EndOffset:]) != "" {
				break // a comment would go with it
			}
			return source[:trail[0].StartOffset], nil
		}
		at = Entry{Key: e.In[depth-1]}.find(trail[depth-1])
	}
	all := items(trail[depth])
	start, end := len(strings.TrimRight(source[:all[at].start], " \t\r\n")), all[at].end
	switch following := comma(source, all[at]); {
	case following >= 0:
		return source[:start] + source[end:following] + source[following+1:], nil
	case at > 0:
		preceding := comma(source, all[at-1])
		return source[:preceding] + source[preceding+1:start] + source[end:], nil
	}
	return source[:start] + source[end:], nil
}

func onlyOnItsOwnLine(source string, container hujson.Value) bool {
	all := items(container)
	if len(all) != 1 {
		return false
	}
	before, after := source[container.StartOffset+1:all[0].start], source[all[0].end:container.EndOffset-1]
	return strings.Contains(before, "\n") && strings.TrimSpace(before+after) == ""
}
