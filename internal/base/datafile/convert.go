package datafile

import (
	"fmt"
	"slices"
	"strconv"

	"gopkg.in/yaml.v3"
)

// maxCost bounds what aliases and nesting can make of a file that is within the size limit.
const maxCost = 2 * maxBytes

// converter turns parsed nodes into a File's value, and notes on which line each part stands.
type converter struct {
	file *File
	cost int
}

// convert keeps scalars as they were typed: a milestone 1.10 is not the number
// 1.1, and the command true is not a boolean. The schema decides their types.
func (c *converter) convert(node *yaml.Node, keys []string) (any, error) {
	c.cost += 1 + len(keys) + len(node.Value)/8
	switch {
	case c.cost > maxCost:
		return nil, c.file.errAt(node.Line, "its aliases or nesting expand past the limit of 1 MiB")
	case len(keys) > maxDepth:
		return nil, c.file.errTooDeep(node.Line)
	case node.Kind == yaml.AliasNode:
		return c.convert(node.Alias, keys)
	case node.Kind == yaml.MappingNode:
		return c.convertMapping(node, keys)
	case node.Kind == yaml.SequenceNode:
		return c.convertList(node, keys)
	case node.Tag == nullTag:
		return nil, nil
	}
	return node.Value, nil
}

func (c *converter) convertList(node *yaml.Node, keys []string) ([]any, error) {
	list := []any{}
	for _, item := range node.Content {
		itemKeys := append(slices.Clip(keys), strconv.Itoa(len(list)))
		value, err := c.convert(item, itemKeys)
		if err != nil {
			return nil, err
		}
		if value != nil {
			c.file.lines[lineKey(itemKeys)] = item.Line
			list = append(list, value)
		}
	}
	return list, nil
}

func (c *converter) convertMapping(node *yaml.Node, keys []string) (map[string]any, error) {
	mapping := map[string]any{}
	seen := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		keyNode, valueNode := pair[0], pair[1]
		key := keyNode.Value
		if seen[key] {
			return nil, c.file.errAt(keyNode.Line, fmt.Sprintf("the key %q is given twice", key))
		}
		seen[key] = true
		if node.Style == yaml.FlowStyle && valueNode.Tag == nullTag && valueNode.Value == "" {
			const advice = "inside braces a comma ends a value, so write a list as [a, b] and put text in quotes"
			return nil, c.file.errAt(keyNode.Line, fmt.Sprintf("%q stands alone; %s", key, advice))
		}
		if len(keys) == 0 {
			c.file.topKeys = append(c.file.topKeys, key)
		}

		valueKeys := append(slices.Clip(keys), key)
		value, err := c.convert(valueNode, valueKeys)
		if err != nil {
			return nil, err
		}
		inherited, isMapping := value.(map[string]any)
		switch {
		case isMapping && keyNode.Tag == mergeTag:
			for name, item := range inherited {
				if !seen[name] {
					mapping[name] = item
				}
			}
		case value != nil:
			mapping[key] = value
			c.file.lines[lineKey(valueKeys)] = keyNode.Line
		}
	}
	return mapping, nil
}
