package datafile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"gopkg.in/yaml.v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/text"
)

// Set returns data with the key at keys set to a plain value. Other
// keys, their order, comments and line endings stay as they are.
func Set[V string | bool | int](name string, data []byte, keys []string, value V) ([]byte, error) {
	literal, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	set := setYAML
	if path.Ext(name) == ".json" {
		set = setJSON
	}
	edited := set(text.Decode(data), keys, string(literal))
	parsed, err := Parse(name, []byte(edited))
	if err != nil || lookup(parsed.Value, keys) != fmt.Sprint(value) {
		return nil, fault.Failed("cannot_edit", "%s is laid out in a way that zl cannot edit safely", name).
			Then("set %s to %s in %s", strings.Join(keys, "."), literal, name)
	}
	if bytes.Contains(data, []byte("\r\n")) {
		edited = strings.ReplaceAll(edited, "\n", "\r\n")
	}
	if bytes.HasPrefix(data, []byte("\uFEFF")) {
		edited = "\uFEFF" + edited
	}
	return []byte(edited), nil
}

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

func nestedJSON(keys []string, literal string) string {
	for _, key := range slices.Backward(keys) {
		literal = fmt.Sprintf("{%q: %s}", key, literal)
	}
	return literal
}

func setJSON(source string, keys []string, literal string) string {
	value, err := hujson.Parse([]byte(source))
	for i := 0; err == nil && i < len(keys); i++ {
		object, ok := value.Value.(*hujson.Object)
		if !ok || len(object.Members) == 0 {
			literal = nestedJSON(keys[i:], literal)
			break
		}
		at := slices.IndexFunc(object.Members, func(m hujson.ObjectMember) bool {
			name, _ := m.Name.Value.(hujson.Literal)
			return strings.EqualFold(name.String(), keys[i])
		})
		if at < 0 {
			last := object.Members[len(object.Members)-1]
			added := fmt.Sprintf(",%s%q: %s", last.Name.BeforeExtra, keys[i], nestedJSON(keys[i+1:], literal))
			return source[:last.Value.EndOffset] + added + source[last.Value.EndOffset:]
		}
		value = object.Members[at].Value
	}
	return source[:value.StartOffset] + literal + source[value.EndOffset:]
}

func setYAML(source string, keys []string, literal string) string {
	var root yaml.Node
	if yaml.Unmarshal([]byte(source), &root) != nil || len(root.Content) == 0 {
		return source + nestedYAML(keys, literal, "")
	}
	lines := strings.SplitAfter(strings.TrimSuffix(source, "\n")+"\n", "\n")
	splice := func(node *yaml.Node, drop int, insert string) string {
		line := []rune(lines[node.Line-1])
		from := min(node.Column-1, len(line))
		lines[node.Line-1] = string(line[:from]) + insert + string(line[min(from+drop, len(line)):])
		return strings.Join(lines, "")
	}
	node := root.Content[0]
	for i, key := range keys {
		var found *yaml.Node
		for pair := range slices.Chunk(node.Content, 2) {
			if len(pair) == 2 && strings.EqualFold(pair[0].Value, key) {
				found = pair[1]
			}
		}
		switch {
		case found != nil:
			node = found
		case len(node.Content) == 0:
			return source
		case node.Style == yaml.FlowStyle:
			return splice(node.Content[0], 0, fmt.Sprintf("%s: %s, ", key, nestedJSON(keys[i+1:], literal)))
		case i == 0:
			return strings.Join(lines, "") + nestedYAML(keys, literal, "")
		default:
			first := node.Content[0]
			lines[first.Line-1] = nestedYAML(keys[i:], literal, strings.Repeat(" ", first.Column-1)) + lines[first.Line-1]
			return strings.Join(lines, "")
		}
	}
	width := len([]rune(node.Value))
	if node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
		width += 2
	}
	return splice(node, width, literal)
}

func nestedYAML(keys []string, literal, indent string) string {
	if len(keys) == 1 {
		return indent + keys[0] + ": " + literal + "\n"
	}
	return indent + keys[0] + ":\n" + nestedYAML(keys[1:], literal, indent+"  ")
}
