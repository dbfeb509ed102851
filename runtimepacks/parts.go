package runtimepacks

import (
	"encoding/json"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/zl/zl/internal/base/jsonedit"
	"github.com/zl/zl/internal/base/managed"
	"github.com/zl/zl/internal/text"
)

// A part is one thing that zl puts into one file.
type part struct {
	name string
	path string
	editor
}

// An editor puts a part into a file's content and takes it out. Empty content is an absent file.
type editor interface {
	Has(content string) bool
	Add(content string) (string, error)
	Remove(content string) (string, error)
}

// errTheirs says that a file of zl's has been edited, or is someone else's.
var errTheirs = errors.New("not zl's to change")

// sealedFile is a file that is all zl's.
type sealedFile func() string

func (sealedFile) Has(content string) bool { return content != "" }

func (f sealedFile) Add(content string) (string, error) {
	if content != "" && !managed.Sealed(text.Decode([]byte(content))) {
		return content, errTheirs
	}
	if wanted := f(); text.Essence(wanted) != text.Essence(content) {
		return wanted, nil
	}
	return content, nil
}

func (sealedFile) Remove(content string) (string, error) {
	if content != "" && !managed.Sealed(text.Decode([]byte(content))) {
		return content, errTheirs
	}
	return "", nil
}

// block is a managed block, which is left out where the file already does its job.
type block struct {
	managed.Block
	body      string
	redundant func(content string) bool
	valid     func(content string) error
}

func (b block) Has(content string) bool { return b.redundant(content) }

func (b block) Add(content string) (string, error) {
	if b.redundant(content) {
		return content, nil
	}
	added := string(b.Put([]byte(content), b.body))
	return added, b.valid(added)
}

func (b block) Remove(content string) (string, error) {
	// CLAUDE.md is often a link to AGENTS.md, whose block is not this one.
	if !strings.Contains(strings.ReplaceAll(content, "\r\n", "\n"), b.body+"\n"+b.End) {
		return content, nil
	}
	return string(b.Block.Remove([]byte(content))), nil
}

func importBlock(line string) block {
	return block{managed.Markdown, line,
		func(content string) bool {
			return managed.Markdown.In([]byte(content)) || strings.Contains(content, "@AGENTS.md") || strings.Contains(content, "@./AGENTS.md")
		},
		func(content string) error {
			if strings.Contains(content, "\x00") {
				return errors.New("it is not UTF-8")
			}
			return nil
		}}
}

type mcpServer struct {
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

func mcpEditor(file string) editor {
	if path.Ext(file) != ".toml" {
		return jsonedit.Entry{In: []string{"mcpServers"}, Key: "zl", Value: mcpServer{"zl", []string{"mcp"}}}
	}
	parse := func(content string) (servers map[string]struct{}, err error) {
		var config struct {
			Servers map[string]struct{} `toml:"mcp_servers"`
		}
		err = toml.Unmarshal([]byte(text.Decode([]byte(content))), &config)
		return config.Servers, err
	}
	return block{managed.Hash, "[mcp_servers.zl]\ncommand = \"zl\"\nargs = [\"mcp\"]",
		func(content string) bool { servers, _ := parse(content); _, has := servers["zl"]; return has },
		func(content string) error { _, err := parse(content); return err }}
}

type handler struct {
	Type       string `json:"type"`
	Command    string `json:"command,omitempty"`
	Bash       string `json:"bash,omitempty"`
	PowerShell string `json:"powershell,omitempty"`
	Timeout    int    `json:"timeout,omitempty"`
	TimeoutSec int    `json:"timeoutSec,omitempty"`
}

type handlerGroup struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []handler `json:"hooks"`
}

const hookSeconds = 30

// hookParts returns the handlers. Their text must not change between releases,
// or Codex asks for trust again. They always exit 0: in some runtimes a missing
// or crashing program would otherwise block every prompt or tool.
func (r Runtime) hookParts(file string) []part {
	var parts []part
	if r.Name == copilot {
		parts = append(parts, part{"hooks", file, jsonedit.Entry{Key: "version", Value: 1}})
	}
	for i, event := range Events() {
		call := "zl hook " + r.Name + " " + string(event)
		command := "command -v zl >/dev/null 2>&1 && " + call + " || true"
		entry := jsonedit.Entry{In: []string{"hooks", r.events[i]}, Is: func(element []byte) bool {
			var group handlerGroup
			return strings.Contains(string(element), call) && json.Unmarshal(element, &group) == nil && len(group.Hooks) <= 1
		}}
		group := handlerGroup{Hooks: []handler{{Type: "command", Command: command, Timeout: hookSeconds}}}
		if r.Name == gemini {
			group.Hooks[0].Timeout *= 1000
		}
		if event == PreTool {
			group.Matcher = r.editing
		}
		if entry.Value = group; r.Name == copilot {
			entry.Value = handler{Type: "command", Bash: command, PowerShell: "try { " + call + " } catch {}; exit 0", TimeoutSec: hookSeconds}
		}
		parts = append(parts, part{"hooks", file, entry})
	}
	return parts
}

func (r Runtime) parts(at places, imports string) []part {
	parts := slices.Concat(skillParts(at.skills, false), r.hookParts(at.hooks), []part{{"mcp", at.mcp, mcpEditor(at.mcp)}})
	if at.instructions != "" {
		parts = append(parts, part{"instructions", at.instructions, importBlock(imports)})
	}
	return parts
}

// Generated reports whether the only difference between two versions of a
// project's file is what zl's installer puts there. read is called only for such a file.
func Generated(name string, read func() (before, after []byte)) bool {
	if !strings.HasPrefix(name, ".") {
		return false
	}
	var own []part
	for _, r := range Runtimes() {
		own = append(own, slices.DeleteFunc(r.parts(r.project, r.imports), func(p part) bool { return p.path != name })...)
	}
	if len(own) == 0 {
		return false
	}
	before, after := read()
	sides := []string{text.Decode(before), text.Decode(after)}
	for _, p := range slices.Backward(own) {
		for i := range sides {
			if rest, err := p.Remove(sides[i]); err == nil {
				sides[i] = rest
			}
		}
	}
	return sides[0] == sides[1]
}
