package datafile

import (
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/zl/zl/internal/text"

	"github.com/tailscale/hujson"
	"gopkg.in/yaml.v3"
)

const (
	nullTag  = "!!null"
	mergeTag = "!!merge"
)

func (f *File) parseYAML(source string) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(strings.NewReader(source))
	var first, second yaml.Node
	err := decoder.Decode(&first)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, f.errYAML(source, err)
	}
	if len(first.Content) == 0 {
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: nullTag}, nil
	}
	err = decoder.Decode(&second)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, f.errYAML(source, err)
	}
	if len(second.Content) > 0 && second.Content[0].Tag != nullTag {
		return nil, f.errAt(second.Line, "a second YAML document begins here; the file must hold one")
	}
	return first.Content[0], nil
}

var yamlErrorLine = text.Pattern(`^line (\d+): (.*)`)

// errYAML takes the line from the parser's message, which is the only place that has it.
func (f *File) errYAML(source string, err error) error {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	found := yamlErrorLine().FindStringSubmatch(message)
	if found == nil {
		return f.errSyntax(source, 1, message)
	}
	line, _ := strconv.Atoi(found[1]) // the pattern admits only digits
	return f.errSyntax(source, line, found[2])
}

// parseJSON returns the nodes that YAML would give, so that one converter serves both formats.
func (f *File) parseJSON(source string) (*yaml.Node, error) {
	// The standard parser is the judge, because hujson also accepts comments and trailing commas.
	err := json.Unmarshal([]byte(source), new(json.RawMessage))
	if invalid, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, f.errJSON(source, invalid)
	}
	root, err := hujson.Parse([]byte(source))
	if err != nil {
		return nil, f.errAt(1, err.Error())
	}
	return jsonNode(root, lineBreaks(source)), nil
}

func (f *File) errJSON(source string, err *json.SyntaxError) error {
	offset := max(int(err.Offset)-1, 0)
	before := source[:offset]
	followsComma := strings.HasSuffix(strings.TrimSpace(before), ",")
	if followsComma && strings.ContainsAny(source[offset:offset+1], "}],") {
		return f.errSyntax(source, lineAt(source, strings.LastIndexByte(before, ',')), "stray comma")
	}
	return f.errSyntax(source, lineAt(source, offset), err.Error())
}

func jsonNode(value hujson.Value, breaks []int) *yaml.Node {
	breaksBefore, _ := slices.BinarySearch(breaks, value.StartOffset)
	node := &yaml.Node{Line: breaksBefore + 1}
	switch v := value.Value.(type) {
	case *hujson.Object:
		node.Kind = yaml.MappingNode
		for _, member := range v.Members {
			node.Content = append(node.Content, jsonNode(member.Name, breaks), jsonNode(member.Value, breaks))
		}
	case *hujson.Array:
		node.Kind = yaml.SequenceNode
		for _, element := range v.Elements {
			node.Content = append(node.Content, jsonNode(element, breaks))
		}
	case hujson.Literal:
		node.Kind = yaml.ScalarNode
		node.Value = v.String()
		if v.Kind() == 'n' {
			node.Tag = nullTag
		}
	}
	return node
}

// lineBreaks lists the offsets of a text's line breaks.
func lineBreaks(source string) []int {
	var breaks []int
	for i := range len(source) {
		if source[i] == '\n' {
			breaks = append(breaks, i)
		}
	}
	return breaks
}

func lineAt(source string, offset int) int {
	return 1 + strings.Count(source[:offset], "\n")
}

// mistake is a common cause of a syntax error that the parsers describe badly.
type mistake struct {
	pattern  *regexp.Regexp
	message  string
	yamlOnly bool
}

var commonMistakes = sync.OnceValue(func() []mistake {
	return []mistake{
		{pattern: regexp.MustCompile(`(?m)^ *\t`), message: "a tab is used to indent; YAML takes only spaces", yamlOnly: true},
		{pattern: regexp.MustCompile("(?m)^```"), message: "a Markdown fence surrounds the content"},
		{pattern: regexp.MustCompile("(?m)(^|:) *[\u00a0\u3000]"), message: "a no-break or full-width space stands where a plain one should"},
		{pattern: regexp.MustCompile(`[\x00-\x08\x0b\x0c\x0e-\x1f]`), message: "there is a control character"},
	}
})

// errSyntax reports what the parser said, unless the source shows a likelier cause.
func (f *File) errSyntax(source string, line int, message string) error {
	if at := strings.Index("\n"+source, "\n<<<<<<< "); at >= 0 {
		return f.errAt(lineAt(source, at), "a merge conflict is unresolved")
	}
	if strings.Contains(message, "exceeded max depth") {
		return f.errTooDeep(line)
	}
	for _, mistake := range commonMistakes() {
		if mistake.yamlOnly && isJSON(f.Name) {
			continue
		}
		if at := mistake.pattern.FindStringIndex(source); at != nil {
			return f.errAt(lineAt(source, at[0]), mistake.message)
		}
	}
	return f.errAt(line, message)
}
