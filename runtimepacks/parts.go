package runtimepacks

import (
	"errors"
	"slices"
	"strings"

	"github.com/zl/zl/internal/agent/runtimes"
	"github.com/zl/zl/internal/base/managed"
	"github.com/zl/zl/internal/text"
)

// A part is one thing that zl puts into one file.
type part struct {
	// name is a skill's name or one of the constants below. Several parts may share it.
	name   string
	path   string
	editor runtimes.Editor
}

const (
	hooksPart        = "hooks"
	mcpPart          = "mcp"
	instructionsPart = "instructions"
)

// partsOf lists what an installation consists of. instructions is the text for the runtime's instructions file.
func partsOf(runtime runtimes.Runtime, files runtimes.Files, instructions string) []part {
	parts := skillParts(files.Skills)
	for _, editor := range runtime.Hooks() {
		parts = append(parts, part{name: hooksPart, path: files.Hooks, editor: editor})
	}
	parts = append(parts, part{name: mcpPart, path: files.MCP, editor: runtime.MCP})
	if files.Instructions != "" {
		parts = append(parts, part{name: instructionsPart, path: files.Instructions, editor: instructionsBlock(instructions)})
	}
	return parts
}

// errEdited says that a file of zl's has been edited, or is someone else's.
var errEdited = errors.New("not zl's to change")

// sealedFile is the editor of a file that is all zl's. It renders the file's content.
type sealedFile func() string

func (sealedFile) Has(content string) bool { return content != "" }

func (render sealedFile) Add(content string) (string, error) {
	if edited(content) {
		return content, errEdited
	}
	wanted := render()
	if text.Essence(wanted) == text.Essence(content) {
		return content, nil
	}
	return wanted, nil
}

func (sealedFile) Remove(content string) (string, error) {
	if edited(content) {
		return content, errEdited
	}
	return "", nil
}

// retiredFile is the editor of a file that an older release wrote, and that goes unless someone has edited it.
type retiredFile struct{ sealedFile }

func (retiredFile) Has(string) bool { return true }

func (r retiredFile) Add(content string) (string, error) { return r.Remove(content) }

func edited(content string) bool {
	return content != "" && !managed.Sealed(text.Decode([]byte(content)))
}

func instructionsBlock(body string) runtimes.Editor {
	return runtimes.Block{
		Markers: managed.Markdown,
		Body:    body,
		Present: func(content string) bool {
			imports := func(line string) bool { return strings.Contains(content, line) }
			return managed.Markdown.In([]byte(content)) || slices.ContainsFunc(runtimes.ImportLines(), imports)
		},
		Validate: func(content string) error {
			if strings.Contains(content, "\x00") {
				return errors.New("it is not UTF-8")
			}
			return nil
		},
	}
}

// Generated reports whether the only difference between two versions of a project's skill, hook or
// MCP file is what zl's installer puts there. read is called only for such a file.
func Generated(name string, read func() (before, after []byte)) bool {
	editors := editorsOf(name)
	if len(editors) == 0 {
		return false
	}
	before, after := read()
	return without(editors, before) == without(editors, after)
}

// editorsOf returns the editors of the skills, hooks and MCP servers that go into one file of a project.
func editorsOf(name string) []runtimes.Editor {
	var editors []runtimes.Editor
	for _, runtime := range runtimes.All() {
		files := runtime.Project
		if name != files.Hooks && name != files.MCP && !strings.HasPrefix(name, files.Skills) {
			continue
		}
		for _, p := range partsOf(runtime, files, runtime.Import) {
			if p.path == name {
				editors = append(editors, p.editor)
			}
		}
	}
	return editors
}

// without takes out what the editors put in. What cannot be taken out stays, and so counts as someone's change.
func without(editors []runtimes.Editor, file []byte) string {
	content := text.Decode(file)
	for _, editor := range slices.Backward(editors) {
		if rest, err := editor.Remove(content); err == nil {
			content = rest
		}
	}
	return content
}
