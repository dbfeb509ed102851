package datafile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
	"gopkg.in/yaml.v3"
)

const nullTag = "!!null"

func (f *File) parseYAML(source string) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(strings.NewReader(source))
	var root, next yaml.Node
	err := decoder.Decode(&root)
	if err == nil {
		err = decoder.Decode(&next)
	}
	switch {
	case err == nil && next.Content[0].Tag != nullTag:
		return nil, f.at(next.Line, "a second YAML document begins here; the file must hold one")
	case err != nil && !errors.Is(err, io.EOF):
		line, message := placeOfYAMLError(err)
		return nil, f.syntaxError(source, line, message)
	case len(root.Content) == 0:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: nullTag}, nil
	}
	return root.Content[0], nil
}

func placeOfYAMLError(err error) (line int, message string) {
	message = strings.TrimPrefix(err.Error(), "yaml: ")
	found := regexp.MustCompile(`^line (\d+): (.*)`).FindStringSubmatch(message)
	if found == nil {
		return 1, message
	}
	line, _ = strconv.Atoi(found[1]) // it is all digits
	return line, found[2]
}

// hiddenCauses are the mistakes that parsers describe badly.
var hiddenCauses = []struct {
	pattern, message string
	yamlOnly         bool
}{
	{pattern: "(?m)^ *\t", message: "a tab is used to indent; YAML takes only spaces", yamlOnly: true},
	{pattern: "(?m)^```", message: "a Markdown fence surrounds the content"},
	{pattern: "(?m)(^|:) *[\u00a0\u3000]", message: "a no-break or full-width space stands where a plain one should"},
	{pattern: "[\x00-\x08\x0b\x0c\x0e-\x1f]", message: "there is a control character"},
}

// syntaxError looks past a parser's wording for the real cause.
func (f *File) syntaxError(source string, line int, message string) error {
	lineAt := func(offset int) int { return 1 + strings.Count(source[:offset], "\n") }
	if at := strings.Index("\n"+source, "\n<<<<<<< "); at >= 0 {
		return f.at(lineAt(at), "a merge conflict is unresolved")
	}
	if strings.Contains(message, "exceeded max depth") {
		return f.tooDeep(line)
	}
	for _, cause := range hiddenCauses {
		if cause.yamlOnly && path.Ext(f.Name) == ".json" {
			continue
		}
		if at := regexp.MustCompile(cause.pattern).FindStringIndex(source); at != nil {
			return f.at(lineAt(at[0]), cause.message)
		}
	}
	return f.at(line, message)
}

func (f *File) tooDeep(line int) error {
	return f.at(line, fmt.Sprintf("nested deeper than the limit of %d levels", maxDepth))
}

// parseJSON gives JSON the same nodes as YAML, so that the rest of the package need not tell them apart.
func (f *File) parseJSON(source string) (*yaml.Node, error) {
	breaks := lineBreaksOf(source)
	// The standard parser is strict, and hujson knows where each value stands.
	err := json.Unmarshal([]byte(source), new(json.RawMessage))
	if invalid, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset, message := placeOfJSONError(source, invalid)
		return nil, f.syntaxError(source, breaks.lineAt(offset), message)
	}
	root, err := hujson.Parse([]byte(source))
	if err != nil {
		return nil, f.at(1, err.Error())
	}
	return nodeOf(root, breaks), nil
}

func placeOfJSONError(source string, invalid *json.SyntaxError) (offset int, message string) {
	offset = max(int(invalid.Offset)-1, 0)
	followsComma := strings.HasSuffix(strings.TrimSpace(source[:offset]), ",")
	if followsComma && strings.ContainsAny(source[offset:offset+1], "}],") {
		return strings.LastIndexByte(source[:offset], ','), "stray comma"
	}
	return offset, invalid.Error()
}

func nodeOf(value hujson.Value, breaks lineBreaks) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: breaks.lineAt(value.StartOffset)}
	switch v := value.Value.(type) {
	case *hujson.Object:
		node.Kind = yaml.MappingNode
		for _, member := range v.Members {
			node.Content = append(node.Content, nodeOf(member.Name, breaks), nodeOf(member.Value, breaks))
		}
	case *hujson.Array:
		node.Kind = yaml.SequenceNode
		for _, element := range v.Elements {
			node.Content = append(node.Content, nodeOf(element, breaks))
		}
	case hujson.Literal:
		node.Value = v.String()
		if v.Kind() == 'n' {
			node.Tag = nullTag
		}
	}
	return node
}

// lineBreaks holds the offset of each line break in a text.
type lineBreaks []int

func lineBreaksOf(source string) lineBreaks {
	var breaks lineBreaks
	for i := range len(source) {
		if source[i] == '\n' {
			breaks = append(breaks, i)
		}
	}
	return breaks
}

func (b lineBreaks) lineAt(offset int) int {
	before, _ := slices.BinarySearch(b, offset)
	return before + 1
}
