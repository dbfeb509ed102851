package jsonedit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/tailscale/hujson"
)

// Add appends the entry unless it is there. An empty source is an absent file.
//
// Containers that Add creates have their entries on lines of their own. In an
// empty one that was there before, the entry follows the bracket directly. That
// is how Remove knows which containers to take away.
func (e Entry) Add(source string) (string, error) {
	layout := layoutOf(source)
	if strings.Trim(source, space) == "" {
		whole, err := layout.render(e.wrapped(0), 0)
		if err != nil {
			return "", err
		}
		return source + whole + "\n", nil
	}
	trail, err := descend(source, e.In)
	if err != nil {
		return "", err
	}
	if e.isAtEndOf(trail) {
		return source, nil
	}
	depth := len(trail) - 1
	container := trail[depth]
	if container.Value.Kind() != e.containerKind(depth) {
		line := 1 + strings.Count(source[:container.StartOffset], "\n")
		return "", fmt.Errorf("line %d: %s has a shape that zl does not expect", line, strings.Join(e.In[:depth], "."))
	}
	whole, err := layout.render(e.wrapped(depth), depth)
	if err != nil {
		return "", err
	}
	added := strings.TrimSpace(whole[1 : len(whole)-1]) // the container's brackets are there already
	added = strings.ReplaceAll(added, "\n", layout.lineEnding)

	existing := items(container)
	if len(existing) == 0 {
		inside := container.StartOffset + 1
		return source[:inside] + added + source[inside:], nil
	}
	// It goes after the last entry's comment, so that the comment stays with that entry.
	at := len(strings.TrimRight(source[:container.EndOffset-1], space))
	added = layout.lineEnding + strings.Repeat(layout.indent, depth+1) + added
	last := existing[len(existing)-1]
	if commaAfter(source, last) >= 0 {
		return source[:at] + added + "," + source[at:], nil
	}
	return source[:last.end] + "," + source[last.end:at] + added + source[at:], nil
}

// containerKind says whether an array or an object must stand at a depth.
func (e Entry) containerKind(depth int) hujson.Kind {
	if depth == len(e.In) && e.Key == "" {
		return '['
	}
	return '{'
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

// layout is how a file sets out its lines.
type layout struct {
	indent     string // one level
	lineEnding string
}

var indentedKey = text.Pattern(`\n([ \t]+)"`)

func layoutOf(source string) layout {
	l := layout{indent: "  ", lineEnding: "\n"}
	if found := indentedKey().FindStringSubmatch(source); found != nil {
		l.indent = found[1]
	}
	if strings.Contains(source, "\r\n") {
		l.lineEnding = "\r\n"
	}
	return l
}

// render writes a value that stands at a depth, with LF between its lines.
func (l layout) render(value any, depth int) (string, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(strings.Repeat(l.indent, depth), l.indent)
	if err := encoder.Encode(value); err != nil {
		return "", fmt.Errorf("encoding an entry: %w", err)
	}
	return strings.TrimSpace(out.String()), nil
}
