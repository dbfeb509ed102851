// Package datafile reads the YAML and JSON files that people write, checks them
// against a schema, and says in which file and line a mistake is.
package datafile

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/schemas"
)

const (
	maxBytes = 1 << 20
	maxDepth = 64
	// maxProblems is how many of a file's mistakes one error lists.
	maxProblems = 10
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

	lines   map[string]int // by lineKey
	topKeys []string
}

// Parse reads data as JSON if name ends in .json, and as YAML otherwise.
func Parse(name string, data []byte) (*File, error) {
	if len(data) > maxBytes {
		return nil, errTooLarge(name)
	}
	f := &File{Name: name, lines: map[string]int{}}
	parse := f.parseYAML
	if isJSON(name) {
		parse = f.parseJSON
	}
	root, err := parse(text.Decode(data))
	if err != nil {
		return nil, err
	}
	converter := converter{file: f}
	f.Value, err = converter.convert(root, nil)
	if err != nil {
		return nil, err
	}
	if f.Value == nil {
		f.Value = map[string]any{}
	}
	return f, nil
}

func isJSON(name string) bool {
	return strings.EqualFold(path.Ext(name), ".json")
}

func errTooLarge(name string) error {
	return fault.Failed("limit", "%s is larger than the limit of 1 MiB", name).Then("make %s smaller", name)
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
		return f.errProblems(problems)
	}
	data, err := json.Marshal(value)
	if err != nil {
		return fmt.Errorf("decoding %s: %w", f.Name, err)
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("decoding %s: %w", f.Name, err)
	}
	return nil
}

// errProblems lists the problems in the file's order. Its next step is about the first.
func (f *File) errProblems(problems []schemas.Problem) error {
	slices.SortFunc(problems, func(a, b schemas.Problem) int {
		return cmp.Or(f.Line(a.Path...)-f.Line(b.Path...), slices.Compare(a.Path, b.Path))
	})
	var messages []string
	for _, problem := range problems[:min(len(problems), maxProblems)] {
		messages = append(messages, f.Invalid(problem.Path, "%s", problem.Message).Message)
	}
	err := f.Invalid(problems[0].Path, "")
	err.Message = strings.Join(messages, "\n")
	return err
}

// Has reports whether the file sets the key at keys.
func (f *File) Has(keys ...string) bool { return f.lines[lineKey(keys)] > 0 }

// Keys lists the top-level keys, with or without a value.
func (f *File) Keys() []string { return f.topKeys }

// Line returns the line of the value at keys, or of the nearest one above it.
func (f *File) Line(keys ...string) int {
	for ; len(keys) > 0; keys = keys[:len(keys)-1] {
		if line := f.lines[lineKey(keys)]; line > 0 {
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
	return f.errAt(f.Line(keys...), message)
}

// WrapList reads a file that is a bare list as if the list stood under key.
func (f *File) WrapList(key string) {
	if _, isList := f.Value.([]any); !isList {
		return
	}
	lines := map[string]int{}
	for at, line := range f.lines {
		lines[lineKey([]string{key, at})] = line
	}
	f.lines = lines
	f.Value = map[string]any{key: f.Value}
}

func (f *File) errAt(line int, message string) *fault.Error {
	return fault.Failed("invalid_file", "%s:%d: %s", f.Name, line, text.Line(message)).Then("correct line %d of %s", line, f.Name)
}

func (f *File) errTooDeep(line int) error {
	return f.errAt(line, fmt.Sprintf("nested deeper than the limit of %d levels", maxDepth))
}

// lineKey joins the keys that lead to a value. It ignores letter case, and takes - as _.
func lineKey(keys []string) string {
	return strings.ToLower(strings.ReplaceAll(strings.Join(keys, "\x00"), "-", "_"))
}
