// Package schemas holds a JSON Schema for every file that zl stores or reads,
// and for its --json output. It is the only package that knows the validator.
package schemas

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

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

func compile(name string) (*jsonschema.Schema, error) {
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(embedded{})
	return compiler.Compile(origin + name + ".schema.json")
}

func validate(schema *jsonschema.Schema, value any) []Problem {
	var problems []Problem
	var collect func(*jsonschema.ValidationError)
	collect = func(e *jsonschema.ValidationError) {
		for _, cause := range e.Causes {
			collect(cause)
		}
		if len(e.Causes) == 0 {
			problems = append(problems, explain(schema, e)...)
		}
	}
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](schema.Validate(value)); ok {
		collect(invalid)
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
			problems = append(problems, Problem{append(slices.Clone(e.InstanceLocation), key), what})
		}
		return problems
	case *kind.Enum:
		what = fmt.Sprintf("unknown value %q; %s", fmt.Sprint(problem.Got), text.Choices(fmt.Sprint(problem.Got), words(problem.Want)))
	case *kind.Pattern:
		if schema != nil && schema.Title != "" {
			what = fmt.Sprintf("%q is not %s", problem.Got, schema.Title)
		}
	}
	return []Problem{{e.InstanceLocation, what}}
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
	if schema = resolve(schema); schema == nil {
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

func respell(schema *jsonschema.Schema, value any) any {
	if schema = resolve(schema); schema == nil {
		return value
	}
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			item, proper := value[key], sameWord(key, slices.Collect(maps.Keys(schema.Properties)))
			if _, taken := value[proper]; !taken {
				delete(value, key)
				key = proper
			}
			value[key] = respell(child(schema, key), item)
		}
	case []any:
		for i := range value {
			value[i] = respell(schema.Items2020, value[i])
		}
	case string:
		return respellScalar(schema, value)
	}
	return value
}

func respellScalar(schema *jsonschema.Schema, value string) any {
	if schema.Enum != nil {
		return sameWord(value, words(schema.Enum.Values))
	}
	if schema.Types == nil {
		return value
	}
	switch types := schema.Types.ToStrings(); {
	case slices.Contains(types, "string"):
	case slices.Contains(types, "array"):
		return []any{respell(schema.Items2020, value)}
	case slices.Contains(types, "integer"):
		if n, err := strconv.Atoi(strings.TrimSuffix(value, ".0")); err == nil {
			return n
		}
	case slices.Contains(types, "boolean"):
		if i := slices.Index([]string{"true", "yes", "on", "false", "no", "off"}, strings.ToLower(value)); i >= 0 {
			return i < 3
		}
	}
	return value
}

// sameWord returns the known word that differs from word only in letter case or
// in hyphens for underscores, or else word itself.
func sameWord(word string, known []string) string {
	fold := func(s string) string { return strings.ToLower(strings.ReplaceAll(s, "-", "_")) }
	if i := slices.IndexFunc(known, func(k string) bool { return fold(k) == fold(word) }); i >= 0 && !slices.Contains(known, word) {
		return known[i]
	}
	return word
}
