// Package jsonedit adds entries to JSON that belongs to someone else and takes
// them out again, byte for byte. Comments and trailing commas are allowed.
package jsonedit

import (
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// space is what JSON counts as white space.
const space = " \t\r\n"

// Entry is a member of an object or, without a Key, an element of an array.
type Entry struct {
	In    []string // the keys that lead to the object or array
	Key   string
	Value any
	// Is recognises the element, given as plain JSON.
	Is func(element []byte) bool
}

// Has reports whether source holds the entry.
func (e Entry) Has(source string) bool {
	trail, err := descend(source, e.In)
	return err == nil && e.isAtEndOf(trail)
}

func (e Entry) isAtEndOf(trail []hujson.Value) bool {
	return len(trail) > len(e.In) && e.indexIn(trail[len(e.In)]) >= 0
}

func (e Entry) indexIn(container hujson.Value) int {
	if e.Key != "" {
		return indexOfKey(items(container), e.Key)
	}
	return slices.IndexFunc(items(container), func(it item) bool {
		plain := it.value.Clone()
		plain.Minimize()
		return e.Is(plain.Pack())
	})
}

// item is a member or an element with its place in the text.
type item struct {
	key        string
	value      hujson.Value
	start, end int
}

func items(container hujson.Value) []item {
	var all []item
	switch v := container.Value.(type) {
	case *hujson.Object:
		for _, member := range v.Members {
			name, _ := member.Name.Value.(hujson.Literal)
			all = append(all, item{key: name.String(), value: member.Value, start: member.Name.StartOffset, end: member.Value.EndOffset})
		}
	case *hujson.Array:
		for _, element := range v.Elements {
			all = append(all, item{value: element, start: element.StartOffset, end: element.EndOffset})
		}
	}
	return all
}

func indexOfKey(members []item, key string) int {
	return slices.IndexFunc(members, func(member item) bool { return member.key == key })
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
		at := indexOfKey(members, key)
		if at < 0 {
			break
		}
		trail = append(trail, members[at].value)
	}
	return trail, nil
}

// commaAfter returns the offset of the comma that follows an item, or -1.
func commaAfter(source string, it item) int {
	if at := it.end + len(it.value.AfterExtra); source[at] == ',' {
		return at
	}
	return -1
}
