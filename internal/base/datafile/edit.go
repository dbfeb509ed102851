package datafile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"
	"gopkg.in/yaml.v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/text"
)

const byteOrderMark = "\uFEFF"

// Set returns data with the key at keys set to a plain value. Other
// keys, their order, comments and line endings stay as they are.
func Set[V string | bool | int](name string, data []byte, keys []string, value V) ([]byte, error) {
	literal, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	set := setYAML
	if isJSON(name) {
		set = setJSON
	}
	edited := set(text.Decode(data), keys, string(literal))

	// The edit is made on the text, so only reading it back shows that it worked.
	file, err := Parse(name, []byte(edited))
	if err != nil || lookup(file.Value, keys) != fmt.Sprint(value) {
		return nil, fault.Failed("cannot_edit", "%s is laid out in a way that zl cannot edit safely", name).
			Then("set %s to %s in %s", strings.Join(keys, "."), literal, name)
	}
	if bytes.Contains(data, []byte("\r\n")) {
		edited = strings.ReplaceAll(edited, "\n", "\r\n")
	}
	if bytes.HasPrefix(data, []byte(byteOrderMark)) {
		edited = byteOrderMark + edited
	}
	return []byte(edited), nil
}

// lookup follows keys in any letter case, and returns nil where one is missing.
func lookup(value any, keys []string) any {
	for _, key := range keys {
		mapping, _ := value.(map[string]any)
		value = nil
		for name, item := range mapping {
			if strings.EqualFold(name, key) {
				value = item
			}
		}
	}
	return value
}

// setJSON returns the source as it is if it cannot be parsed.
func setJSON(source string, keys []string, literal string) string {
	value, err := hujson.Parse([]byte(source))
	if err != nil {
		return source
	}
	for i, key := range keys {
		object, isObject := value.Value.(*hujson.Object)
		if !isObject || len(object.Members) == 0 {
			literal = nestedJSON(keys[i:], literal)
			break
		}
		at := slices.IndexFunc(object.Members, func(member hujson.ObjectMember) bool {
			name, _ := member.Name.Value.(hujson.Literal)
			return strings.EqualFold(name.String(), key)
		})
		if at < 0 {
			last := object.Members[len(object.Members)-1]
			added := fmt.Sprintf(",%s%q: %s", last.Name.BeforeExtra, key, nestedJSON(keys[i+1:], literal))
			return source[:last.Value.EndOffset] + added + source[last.Value.EndOffset:]
		}
		value = object.Members[at].Value
	}
	return source[:value.StartOffset] + literal + source[value.EndOffset:]
}

func nestedJSON(keys []string, literal string) string {
	for _, key := range slices.Backward(keys) {
		literal = fmt.Sprintf("{%q: %s}", key, literal)
	}
	return literal
}

func setYAML(source string, keys []string, literal string) string {
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(source), &root); err != nil || len(root.Content) == 0 {
		return source + nestedYAML(keys, literal, "")
	}
	source = strings.TrimSuffix(source, "\n") + "\n"
	node := root.Content[0]
	for i, key := range keys {
		child := childOf(node, key)
		if child == nil {
			return addYAML(source, node, i == 0, keys[i:], literal)
		}
		node = child
	}
	width := utf8.RuneCountInString(node.Value)
	if node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
		width += len(`""`)
	}
	return splice(source, node.Line, node.Column, width, literal)
}

// childOf returns the value of a key in any letter case, or nil.
func childOf(mapping *yaml.Node, key string) *yaml.Node {
	var child *yaml.Node
	for pair := range slices.Chunk(mapping.Content, 2) {
		if len(pair) == 2 && strings.EqualFold(pair[0].Value, key) {
			child = pair[1]
		}
	}
	return child
}

// addYAML adds keys that a mapping lacks: at the end of the file for the top level, and else before the first key.
func addYAML(source string, mapping *yaml.Node, topLevel bool, keys []string, literal string) string {
	if len(mapping.Content) == 0 {
		return source
	}
	first := mapping.Content[0]
	switch {
	case mapping.Style == yaml.FlowStyle:
		return splice(source, first.Line, first.Column, 0, fmt.Sprintf("%s: %s, ", keys[0], nestedJSON(keys[1:], literal)))
	case topLevel:
		return source + nestedYAML(keys, literal, "")
	}
	indent := strings.Repeat(" ", first.Column-1)
	return splice(source, first.Line, 1, 0, nestedYAML(keys, literal, indent))
}

func nestedYAML(keys []string, literal, indent string) string {
	if len(keys) == 1 {
		return indent + keys[0] + ": " + literal + "\n"
	}
	return indent + keys[0] + ":\n" + nestedYAML(keys[1:], literal, indent+"  ")
}

// splice replaces width characters at a line and column, both counted from 1.
func splice(source string, line, column, width int, replacement string) string {
	lines := strings.SplitAfter(source, "\n")
	if line > len(lines) {
		return source // YAML also counts a lone CR as a line break
	}
	runes := []rune(lines[line-1])
	start := min(column-1, len(runes))
	end := min(start+width, len(runes))
	lines[line-1] = string(runes[:start]) + replacement + string(runes[end:])
	return strings.Join(lines, "")
}
