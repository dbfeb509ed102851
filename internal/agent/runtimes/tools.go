package runtimes

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
)

// Tool is one of an agent's tools that can change something.
type Tool struct {
	Name string
	Kind ToolKind
}

// ToolKind says what a tool does.
type ToolKind int

// The kinds of tool.
const (
	Runs    ToolKind = iota + 1 // runs a shell command
	Creates                     // writes a whole file
	Edits                       // changes part of a file, or applies a patch
)

// ToolUse is what a tool is about to do.
type ToolUse struct {
	// Command is a shell command, and Dir the folder that the tool was asked to run it in, if any.
	Command string
	Dir     string
	Edits   []Edit
}

// Edit is a change to one file. Unless Whole, Old and New are only a part of it.
type Edit struct {
	Path  string
	Old   string
	New   string
	Whole bool
}

// KindOf looks a tool up, in any letter case. It tries the tools of every runtime,
// since runtimes run each other's hooks and borrow each other's tool names.
func KindOf(tool string) (ToolKind, bool) {
	for _, runtime := range All() {
		for _, known := range runtime.Tools {
			if strings.EqualFold(known.Name, tool) {
				return known.Kind, true
			}
		}
	}
	return 0, false
}

// toolArguments has the names under which tools take their arguments.
// A runtime that uses other names translates them in its Decode.
type toolArguments struct {
	Command   string `json:"command"`
	DirPath   string `json:"dir_path"`
	FilePath  string `json:"file_path"`
	Path      string `json:"path"`
	Notebook  string `json:"notebook_path"`
	Content   string `json:"content"`
	FileText  string `json:"file_text"`
	OldString string `json:"old_string"`
	OldStr    string `json:"old_str"`
	NewString string `json:"new_string"`
	NewStr    string `json:"new_str"`
	NewSource string `json:"new_source"`

	Edits []toolArguments `json:"edits"`
}

// ToolUse reads what the payload's tool, which is of the given kind, is about to do.
func (p Payload) ToolUse(kind ToolKind) (ToolUse, error) {
	arguments, err := decodeArguments(p.Arguments)
	if err != nil {
		return ToolUse{}, fmt.Errorf("the arguments of %s cannot be read: %w", strings.ToLower(p.Tool), err)
	}
	if kind == Runs {
		use := ToolUse{Command: arguments.Command, Dir: arguments.DirPath}
		if strings.Contains(arguments.Command, "apply_patch") {
			use.Edits = readPatch(arguments.Command)
		}
		return use, nil
	}
	use := ToolUse{Edits: readPatch(arguments.Command)}
	file := cmp.Or(arguments.FilePath, arguments.Path, arguments.Notebook)
	if file == "" {
		return use, nil
	}
	for _, edit := range append(arguments.Edits, arguments) {
		use.Edits = append(use.Edits, Edit{
			Path:  file,
			Old:   edit.OldString + edit.OldStr,
			New:   edit.Content + edit.FileText + edit.NewString + edit.NewStr + edit.NewSource,
			Whole: kind == Creates,
		})
	}
	return use, nil
}

// decodeArguments takes an object, or a string that holds either a bare patch or the object's JSON.
func decodeArguments(raw json.RawMessage) (toolArguments, error) {
	var arguments toolArguments
	if err := json.Unmarshal(raw, &arguments.Command); err == nil {
		_ = json.Unmarshal([]byte(arguments.Command), &arguments) // a bare patch is no JSON, and stays the command
		return arguments, nil
	}
	if err := json.Unmarshal(raw, &arguments); err != nil {
		return toolArguments{}, err
	}
	return arguments, nil
}
