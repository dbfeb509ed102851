package datafile

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"gopkg.in/yaml.v3"
)

// convert keeps scalars as they were typed: a milestone 1.10 is not the number
// 1.1, and the command true is not a boolean. The schema decides their types.
func (f *File) convert(node *yaml.Node, keys []string) (any, error) {
	f.budget -= 1 + len(keys) + len(node.Value)/8
	if f.budget < -maxBytes {
		return nil, f.at(node.Line, "its aliases or nesting expand past the limit of 1 MiB")
	}
	if len(keys) > maxDepth {
		return nil, f.tooDeep(node.Line)
	}
	switch {
	case node.Kind == yaml.AliasNode:
		return f.convert(node.Alias, keys)
	case node.Kind == yaml.MappingNode:
		return f.convertMapping(node, keys)
	case node.Kind == yaml.SequenceNode:
		return f.convertList(node, keys)
	case node.Tag == nullTag:
		return nil, nil
	}
	return node.Value, nil
}

func (f *File) convertList(node *yaml.Node, keys []string) (any, error) {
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

func (f *File) convertMapping(node *yaml.Node, keys []string) (any, error) {
	mapping := map[string]any{}
	seen := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		key, item := pair[0], pair[1]
		if seen[key.Value] {
			return nil, f.at(key.Line, fmt.Sprintf("the key %q is given twice", key.Value))
		}
		if node.Style == yaml.FlowStyle && item.Tag == nullTag && item.Value == "" {
			const advice = "inside braces a comma ends a value, so write a list as [a, b] and put text in quotes"
			return nil, f.at(key.Line, fmt.Sprintf("%q stands alone; %s", key.Value, advice))
		}
		seen[key.Value] = true
		if len(keys) == 0 {
			f.keys = append(f.keys, key.Value)
		}

		at := append(slices.Clip(keys), key.Value)
		value, err := f.convert(item, at)
		if err != nil {
			return nil, err
		}
		inherited, isMapping := value.(map[string]any)
		switch {
		case isMapping && key.Tag == "!!merge":
			maps.DeleteFunc(inherited, func(name string, _ any) bool { return seen[name] })
			maps.Copy(mapping, inherited)
		case value != nil:
			mapping[key.Value] = value
			f.lines[pointer(at)] = key.Line
		}
	}
	return mapping, nil
}
