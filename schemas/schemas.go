// Package schemas holds a JSON Schema for every file that zl stores or reads,
// and for its --json output. It is the only package that knows the validator.
//
// Begin with [Validate], which takes the name of a schema in this folder.
package schemas

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/zl/zl/internal/text"
)

//go:embed *.schema.json
var files embed.FS

// Problem is one way in which a value breaks its schema.
type Problem struct {
	Path    []string // the keys and indexes that lead to the value
	Message string
}

// Validate checks a decoded JSON value against <name>.schema.json.
func Validate(name string, value any) ([]Problem, error) {
	schema, err := compile(name)
	if err != nil {
		return nil, err
	}
	return validate(schema, value), nil
}

// Conform is Validate for files that people write, with every scalar given as a
// string. It first brings value into the schema's spelling: keys and choices in
// its letter case, numbers and booleans in their types.
func Conform(name string, value any) (any, []Problem, error) {
	schema, err := compile(name)
	if err != nil {
		return nil, nil, err
	}
	value = respell(schema, value)
	return value, validate(schema, value), nil
}

type embedded struct{}

const origin = "zl:///"

func (embedded) Load(url string) (any, error) {
	data, err := files.ReadFile(strings.TrimPrefix(url, origin))
	if err != nil {
		return nil, err
	}
	return jsonschema.UnmarshalJSON(bytes.NewReader(data))
}

// shared remembers what it has compiled, since a range reads the settings of several commits.
var shared struct {
	sync.Mutex
	compiler *jsonschema.Compiler
}

func compile(name string) (*jsonschema.Schema, error) {
	shared.Lock()
	defer shared.Unlock()
	if shared.compiler == nil {
		shared.compiler = jsonschema.NewCompiler()
		shared.compiler.UseLoader(embedded{})
	}
	return shared.compiler.Compile(origin + name + ".schema.json")
}

func validate(schema *jsonschema.Schema, value any) []Problem {
	invalid, ok := errors.AsType[*jsonschema.ValidationError](schema.Validate(value))
	if !ok {
		return nil
	}
	return innermostProblems(schema, invalid)
}

func innermostProblems(schema *jsonschema.Schema, invalid *jsonschema.ValidationError) []Problem {
	if len(invalid.Causes) == 0 {
		return explain(schema, invalid)
	}
	var problems []Problem
	for _, cause := range invalid.Causes {
		problems = append(problems, innermostProblems(schema, cause)...)
	}
	return problems
}

func explain(schema *jsonschema.Schema, e *jsonschema.ValidationError) []Problem {
	for _, key := range e.InstanceLocation {
		schema = child(schema, key)
	}
	schema = resolve(schema)
	what := e.ErrorKind.LocalizedString(message.NewPrinter(language.English))
	switch problem := e.ErrorKind.(type) {
	case *kind.AdditionalProperties:
		var problems []Problem
		for _, key := range problem.Properties {
			what = "unknown key"
			if schema != nil {
				what += "; " + text.Choices(key, slices.Sorted(maps.Keys(schema.Properties)))
			}
			problems = append(problems, Problem{Path: append(slices.Clone(e.InstanceLocation), key), Message: what})
		}
		return problems
	case *kind.Enum:
		got := fmt.Sprint(problem.Got)
		what = fmt.Sprintf("unknown value %q; %s", got, text.Choices(got, words(problem.Want)))
	case *kind.Pattern:
		if schema != nil && schema.Title != "" {
			what = fmt.Sprintf("%q is not %s", problem.Got, schema.Title)
		}
	}
	return []Problem{{Path: e.InstanceLocation, Message: what}}
}

func words(values []any) []string {
	out := make([]string, len(values))
	for i, value := range values {
		out[i] = fmt.Sprint(value)
	}
	return out
}

func resolve(schema *jsonschema.Schema) *jsonschema.Schema {
	for schema != nil && schema.Ref != nil {
		schema = schema.Ref
	}
	return schema
}

func child(schema *jsonschema.Schema, key string) *jsonschema.Schema {
	schema = resolve(schema)
	if schema == nil {
		return nil
	}
	if property, found := schema.Properties[key]; found {
		return property
	}
	if others, ok := schema.AdditionalProperties.(*jsonschema.Schema); ok {
		return others
	}
	return schema.Items2020
}
