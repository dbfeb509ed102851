package jsonedit

import (
	"strings"

	"github.com/tailscale/hujson"
)

// Remove undoes Add. It returns "" if nothing but what Add made is left.
func (e Entry) Remove(source string) (string, error) {
	if strings.TrimSpace(source) == "" {
		return source, nil
	}
	trail, err := descend(source, e.In)
	if err != nil || !e.isAtEndOf(trail) {
		return source, err
	}
	// The containers that Add made for the entry go with it.
	depth := len(e.In)
	index := e.indexIn(trail[depth])
	for depth > 0 && madeByAdd(source, trail[depth]) {
		depth--
		index = indexOfKey(items(trail[depth]), e.In[depth])
	}
	root := trail[0]
	hasOuterComment := strings.TrimSpace(source[:root.StartOffset]+source[root.EndOffset:]) != ""
	if depth == 0 && madeByAdd(source, root) && !hasOuterComment {
		return source[:root.StartOffset], nil
	}
	return cutItem(source, items(trail[depth]), index), nil
}

// madeByAdd reports whether a container holds nothing but one item, which starts a line.
func madeByAdd(source string, container hujson.Value) bool {
	all := items(container)
	if len(all) != 1 {
		return false
	}
	before := source[container.StartOffset+1 : all[0].start]
	after := source[all[0].end : container.EndOffset-1]
	return strings.Contains(before, "\n") && strings.TrimSpace(before+after) == ""
}

// cutItem takes out an item, the space before it and one comma. Comments stay.
func cutItem(source string, all []item, index int) string {
	start := len(strings.TrimRight(source[:all[index].start], space))
	end := all[index].end
	if following := commaAfter(source, all[index]); following >= 0 {
		return source[:start] + source[end:following] + source[following+1:]
	}
	if index > 0 {
		preceding := commaAfter(source, all[index-1])
		return source[:preceding] + source[preceding+1:start] + source[end:]
	}
	return source[:start] + source[end:]
}
