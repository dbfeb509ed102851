package memory

import (
	"bytes"
	"crypto/rand"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/zl/zl/internal/base/datafile"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/trace"
)

// NewFile names a file for a memory. The random part keeps two branches from choosing the same name.
func NewFile(content string) string {
	id := strings.ToLower(rand.Text()[:6])
	if slug := text.Slug(content, 32); slug != "" {
		id = slug + "-" + id
	}
	return Dir + "/" + id + ".md"
}

// Editor changes keys of a memory's front matter. Its other keys, its comments and its text stay.
type Editor struct {
	header yaml.Node
	body   string
}

// Draft begins a memory's file.
func Draft(kind, content, created string) *Editor {
	e := Edit([]byte("---\nversion: 1\n---\n\n" + content + "\n"))
	e.Set("kind", kind)
	e.Set("created", created)
	return e
}

// Edit opens a file that Parse has accepted.
func Edit(data []byte) *Editor {
	header, body, _ := datafile.SplitFrontMatter(data)
	e := &Editor{body: body}
	_ = yaml.Unmarshal([]byte(header), &e.header) // Parse has read the same text
	return e
}

// Set gives a key a value. An empty value takes the key out.
func (e *Editor) Set(key string, value any) {
	var node yaml.Node
	_ = node.Encode(value) // the values are plain data

	// A mapping's content is its keys and values in turn.
	mapping := e.header.Content[0]
	for i := 0; i < len(mapping.Content); i += 2 {
		if !strings.EqualFold(mapping.Content[i].Value, key) {
			continue
		}
		if isEmpty(&node) {
			mapping.Content = slices.Delete(mapping.Content, i, i+2)
			return
		}
		node.LineComment = mapping.Content[i+1].LineComment
		mapping.Content[i+1] = &node
		return
	}
	if !isEmpty(&node) {
		mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, &node)
	}
}

func isEmpty(node *yaml.Node) bool {
	if len(node.Content) > 0 {
		return false
	}
	isFalse := node.Tag == "!!bool" && node.Value == "false"
	return node.Value == "" || node.Tag == "!!null" || isFalse
}

// storedCitation gives a citation's fields the names that they have in JSON.
type storedCitation struct {
	Path      string `yaml:"path"`
	Line      int    `yaml:"line,omitempty"`
	EndLine   int    `yaml:"endLine,omitempty"`
	Sentences int    `yaml:"sentences"`
	Digest    string `yaml:"digest"`
}

// SetCitations replaces the memory's citations.
func (e *Editor) SetCitations(citations []trace.Citation) {
	var stored []storedCitation
	for _, c := range citations {
		stored = append(stored, storedCitation{Path: c.Path, Line: c.Line, EndLine: c.EndLine, Sentences: c.Sentences, Digest: c.Digest})
	}
	e.Set("citations", stored)
}

// Bytes is the file's new content.
func (e *Editor) Bytes() []byte {
	b := bytes.NewBufferString("---\n")
	encoder := yaml.NewEncoder(b)
	encoder.SetIndent(2)
	_ = encoder.Encode(&e.header) // every node was parsed or encoded before
	b.WriteString("---\n" + e.body)
	return b.Bytes()
}
