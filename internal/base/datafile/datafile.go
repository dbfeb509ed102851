// Package datafile reads the YAML and JSON files that people write, checks them
// against a schema, and says in which file and line a mistake is.
package datafile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
	"gopkg.in/yaml.v3"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/schemas"
)

const (
	maxBytes = 1 << 20
	maxDepth = 64
)

// Read returns the start of a file: enough for Parse to use it or to refuse it as too large.
func Read(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxBytes+1))
}

// File is a parsed file. Its Value holds maps, lists and strings; keys with no
// value are left out.
type File struct {
	Name  string
	Value any

	lines  map[string]int
	keys   []string
	budget int
}

// Parse reads data as JSON if name ends in .json, and as YAML otherwise.
func Parse(name string, data []byte) (*File, error) {
	f := &File{Name: name, lines: map[string]int{}, budget: maxBytes}
	if len(data) > maxBytes {
		return nil, fault.Failed("limit", "%s is larger than the limit of 1 MiB", name).Then("make %s smaller", name)
	}
	parse := f.parseYAML
	if strings.EqualFold(path.Ext(name), ".json") {
		parse = f.parseJSON
	}
	root, err := parse(text.Decode(data))
	if err != nil {
		return nil, err
	}
	if f.Value, err = f.convert(root, nil); err != nil {
		return nil, err
	}
	if f.Value == nil {
		f.Value = map[string]any{}
	}
	return f, nil
}

// Load parses data and decodes it.
func Load(name string, data []byte, schema string, into any) (*File, error) {
	f, err := Parse(name, data)
	if err != nil {
		return nil, err
	}
	return f, f.Decode(schema, into)
}

// Decode checks the file against a schema and fills in the struct's JSON fields.
func (f *File) Decode(schema string, into any) error {
	value, problems, err := schemas.Conform(schema, f.Value)
	if err != nil {
		return err
	}
	if len(problems) > 0 {
		slices.SortFunc(problems, func(a, b schemas.Problem) int {
			return cmp.Or(f.Line(a.Path...)-f.Line(b.Path...), slices.Compare(a.Path, b.Path))
		})
		var messages []string
		for _, problem := range problems[:min(len(problems), 10)] {
			messages = append(messages, f.Invalid(problem.Path, "%s", problem.Message).Message)
		}
		first := f.Invalid(problems[0].Path, "")
		first.Message = strings.Join(messages, "\n")
		return first
	}
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

// Has reports whether the file sets the key at keys.
func (f *File) Has(keys ...string) bool { return f.lines[pointer(keys)] > 0 }

// Keys lists the top-level keys, with or without a value.
func (f *File) Keys() []string { return f.keys }

// Line returns the line of the value at keys, or of the nearest one above it.
func (f *File) Line(keys ...string) int {
	for ; len(keys) > 0; keys = keys[:len(keys)-1] {
		if line := f.lines[pointer(keys)]; line > 0 {
			return line
		}
	}
	return 1
}

// Invalid is an error about the value at keys.
func (f *File) Invalid(keys []string, format string, args ...any) *fault.Error {
	message := fmt.Sprintf(format, args...)
	if len(keys) > 0 {
		message = strings.Join(keys, ".") + ": " + message
	}
	return f.at(f.Line(keys...), message)
}

func (f *File) at(line int, message string) *fault.Error {
	return fault.Failed("invalid_file", "%s:%d: %s", f.Name, line, text.Line(message)).Then("correct line %d of %s", line, f.Name)
}

func pointer(keys []string) string {
	return strings.ToLower(strings.ReplaceAll(strings.Join(keys, "\x00"), "-", "_"))
}

func (f *File) parseYAML(source string) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(strings.NewReader(source))
	var root, next yaml.Node
	err := decoder.Decode(&root)
	if err == nil {
		if err = decoder.Decode(&next); err == nil && next.Content[0].Tag != "!!null" {
			return nil, f.at(next.Line, "a second YAML document begins here; the file must hold one")
		}
	}
	if err != nil && !errors.Is(err, io.EOF) {
		line, message := 1, strings.TrimPrefix(err.Error(), "yaml: ")
		if found := regexp.MustCompile(`^line (\d+): (.*)`).FindStringSubmatch(message); found != nil {
			line, _ = strconv.Atoi(found[1])
			message = found[2]
		}
		return nil, f.syntax(source, line, message)
	}
	if len(root.Content) == 0 {
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}, nil
	}
	return root.Content[0], nil
}

// syntax looks past a parser's wording for the causes that it describes badly.
func (f *File) syntax(source string, line int, message string) error {
	if at := strings.Index("\n"+source, "\n<<<<<<< "); at >= 0 {
		return f.at(1+strings.Count(source[:at], "\n"), "a merge conflict is unresolved")
	}
	if strings.Contains(message, "exceeded max depth") {
		return f.tooDeep(line)
	}
	for _, cause := range [][2]string{{"(?m)^ *\t", "a tab is used to indent; YAML takes only spaces"}, {"(?m)^```", "a Markdown fence surrounds the content"},
		{"(?m)(^|:) *[\u00a0\u3000]", "a no-break or full-width space stands where a plain one should"}, {"[\x00-\x08\x0b\x0c\x0e-\x1f]", "there is a control character"}} {
		if at := regexp.MustCompile(cause[0]).FindStringIndex(source); at != nil && (cause[0] != "(?m)^ *\t" || path.Ext(f.Name) != ".json") {
			return f.at(1+strings.Count(source[:at[0]], "\n"), cause[1])
		}
	}
	return f.at(line, message)
}

func (f *File) tooDeep(line int) error {
	return f.at(line, fmt.Sprintf("nested deeper than the limit of %d levels", maxDepth))
}

func (f *File) parseJSON(source string) (*yaml.Node, error) {
	var breaks []int
	for i := range len(source) {
		if source[i] == '\n' {
			breaks = append(breaks, i)
		}
	}
	lineAt := func(offset int) int {
		before, _ := slices.BinarySearch(breaks, offset)
		return before + 1
	}
	if invalid, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(source), new(json.RawMessage))); ok {
		offset, message := max(int(invalid.Offset)-1, 0), invalid.Error()
		if before := strings.TrimSpace(source[:offset]); strings.HasSuffix(before, ",") && strings.ContainsAny(source[offset:offset+1], "}],") {
			offset, message = strings.LastIndexByte(source[:offset], ','), "stray comma"
		}
		return nil, f.syntax(source, lineAt(offset), message)
	}
	root, err := hujson.Parse([]byte(source))
	if err != nil {
		return nil, f.at(1, err.Error())
	}
	var toNode func(hujson.Value) *yaml.Node
	toNode = func(value hujson.Value) *yaml.Node {
		node := &yaml.Node{Kind: yaml.ScalarNode, Line: lineAt(value.StartOffset)}
		switch v := value.Value.(type) {
		case *hujson.Object:
			node.Kind = yaml.MappingNode
			for _, member := range v.Members {
				node.Content = append(node.Content, toNode(member.Name), toNode(member.Value))
			}
		case *hujson.Array:
			node.Kind = yaml.SequenceNode
			for _, element := range v.Elements {
				node.Content = append(node.Content, toNode(element))
			}
		case hujson.Literal:
			if node.Value = v.String(); v.Kind() == 'n' {
				node.Tag = "!!null"
			}
		}
		return node
	}
	return toNode(root), nil
}

// convert keeps scalars as they were typed: a milestone 1.10 is not the number
// 1.1, and the command true is not a boolean. The schema decides their types.
func (f *File) convert(node *yaml.Node, keys []string) (any, error) {
	if f.budget -= 1 + len(keys) + len(node.Value)/8; f.budget < -maxBytes {
		return nil, f.at(node.Line, "its aliases or nesting expand past the limit of 1 MiB")
	}
	if len(keys) > maxDepth {
		return nil, f.tooDeep(node.Line)
	}
	switch node.Kind {
	case yaml.AliasNode:
		return f.convert(node.Alias, keys)
	case yaml.MappingNode:
		return f.convertMapping(node, keys)
	case yaml.SequenceNode:
		list := []any{}
		for _, item := range node.Content {
			at := append(slices.Clip(keys), strconv.Itoa(len(list)))
			value, err := f.convert(item, at)
			if err != nil {
				return nil, err
			}
			if value != nil {
				f.lines[pointer(at)] = item.Line
				list = append(list, value)
			}
		}
		return list, nil
	}
	if node.Tag == "!!null" {
		return nil, nil
	}
	return node.Value, nil
}

func (f *File) convertMapping(node *yaml.Node, keys []string) (any, error) {
	mapping, seen := map[string]any{}, map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		key := pair[0].Value
		if seen[key] {
			return nil, f.at(pair[0].Line, fmt.Sprintf("the key %q is given twice", key))
		}
		if node.Style == yaml.FlowStyle && pair[1].Tag == "!!null" && pair[1].Value == "" {
			return nil, f.at(pair[0].Line, fmt.Sprintf("%q stands alone; inside braces a comma ends a value, so write a list as [a, b] and put text in quotes", key))
		}
		if seen[key] = true; len(keys) == 0 {
			f.keys = append(f.keys, key)
		}
		at := append(slices.Clip(keys), key)
		value, err := f.convert(pair[1], at)
		if err != nil {
			return nil, err
		}
		if inherited, ok := value.(map[string]any); ok && pair[0].Tag == "!!merge" {
			for name, item := range inherited {
				if !seen[name] {
					mapping[name] = item
				}
			}
		} else if value != nil {
			mapping[key] = value
			f.lines[pointer(at)] = pair[0].Line
		}
	}
	return mapping, nil
}

// WrapList reads a file that is a bare list as if the list stood under key.
func (f *File) WrapList(key string) {
	if _, bare := f.Value.([]any); bare {
		lines := map[string]int{}
		for at, line := range f.lines {
			lines[pointer([]string{key, at})] = line
		}
		f.Value, f.lines = map[string]any{key: f.Value}, lines
	}
}
