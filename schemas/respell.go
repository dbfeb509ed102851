package schemas

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// respell brings a value into its schema's spelling. It changes maps and lists in place.
func respell(schema *jsonschema.Schema, value any) any {
	schema = resolve(schema)
	if schema == nil {
		return value
	}
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			item := value[key]
			proper := sameWord(key, slices.Collect(maps.Keys(schema.Properties)))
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
	types := schema.Types.ToStrings()
	switch {
	case slices.Contains(types, "string"):
	case slices.Contains(types, "array"):
		return []any{respell(schema.Items2020, value)}
	case slices.Contains(types, "integer"):
		if n, err := strconv.Atoi(strings.TrimSuffix(value, ".0")); err == nil {
			return n
		}
	case slices.Contains(types, "boolean"):
		switch strings.ToLower(value) {
		case "true", "yes", "on":
			return true
		case "false", "no", "off":
			return false
		}
	}
	return value
}

// sameWord returns the known word that differs from word only in letter case or
// in hyphens for underscores, or else word itself.
func sameWord(word string, known []string) string {
	if slices.Contains(known, word) {
		return word
	}
	fold := func(s string) string { return strings.ToLower(strings.ReplaceAll(s, "-", "_")) }
	for _, candidate := range known {
		if fold(candidate) == fold(word) {
			return candidate
		}
	}
	return word
}
