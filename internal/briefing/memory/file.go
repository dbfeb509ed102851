package memory

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"net/url"
	"path"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/zl/zl/internal/base/datafile"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/trace"
)

// NewFile names a file for a memory. The random part keeps two branches from choosing the same name.
func NewFile(content string) string {
	return Dir + "/" + strings.TrimPrefix(text.Slug(content, 32)+"-"+strings.ToLower(rand.Text()[:6]), "-") + ".md"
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
	_ = yaml.Unmarshal([]byte(header), &e.header)
	return e
}

// Set gives a key a value. An empty value takes the key out.
func (e *Editor) Set(key string, value any) {
	var node yaml.Node
	_ = node.Encode(value) // plain data
	empty := len(node.Content) == 0 && (node.Value == "" || node.Tag == "!!null" || node.Tag == "!!bool" && node.Value == "false")
	mapping := e.header.Content[0]
	for i := 0; i < len(mapping.Content); i += 2 {
		if !strings.EqualFold(mapping.Content[i].Value, key) {
			continue
		}
		if node.LineComment = mapping.Content[i+1].LineComment; empty {
			mapping.Content = append(mapping.Content[:i], mapping.Content[i+2:]...)
		} else {
			mapping.Content[i+1] = &node
		}
		return
	}
	if !empty {
		mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, &node)
	}
}

// SetCitations stores citations under the names that they have in JSON.
func (e *Editor) SetCitations(citations []trace.Citation) {
	type stored struct {
		Path      string `yaml:"path"`
		Line      int    `yaml:"line,omitempty"`
		EndLine   int    `yaml:"endLine,omitempty"`
		Sentences int    `yaml:"sentences"`
		Digest    string `yaml:"digest"`
	}
	var list []stored
	for _, c := range citations {
		list = append(list, stored{c.Path, c.Line, c.EndLine, c.Sentences, c.Digest})
	}
	e.Set("citations", list)
}

// Bytes is the file's new content.
func (e *Editor) Bytes() []byte {
	b := bytes.NewBufferString("---\n")
	encoder := yaml.NewEncoder(b)
	encoder.SetIndent(2)
	_ = encoder.Encode(&e.header) // it was parsed or encoded above
	b.WriteString("---\n" + e.body)
	return b.Bytes()
}

// Index lists the memories by kind.
func (s Set) Index() []byte {
	b := bytes.NewBufferString("# Memory\n\nzl writes this index. Edit the memories themselves.\n")
	for _, kind := range Kinds() {
		heading := "\n## " + strings.ToUpper(kind[:1]) + kind[1:] + "s\n\n"
		for _, m := range s {
			if m.Kind == kind && m.Status != Forgotten {
				fmt.Fprintf(b, "%s- [%s](%s) %s%s\n", heading, text.Markdown(m.ID), url.PathEscape(path.Base(m.File)),
					map[string]string{Superseded: "(superseded) "}[m.Status], text.Markdown(text.Clip(m.Text, 120)))
				heading = ""
			}
		}
	}
	return b.Bytes()
}
