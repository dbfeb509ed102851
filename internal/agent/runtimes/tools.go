package runtimes

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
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
	// All says that every occurrence of Old is replaced.
	All bool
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
	PatchText string `json:"patchText"`
	Input     string `json:"input"`

	DirPath          string `json:"dir_path"`
	WorkDir          string `json:"workdir"`
	WorkingDirectory string `json:"working_directory"`

	FilePath      string `json:"file_path"`
	CamelFilePath string `json:"filePath"`
	Path          string `json:"path"`
	Notebook      string `json:"notebook_path"`

	OldString      string `json:"old_string"`
	CamelOldString string `json:"oldString"`
	OldStr         string `json:"old_str"`

	Content        string `json:"content"`
	Contents       string `json:"contents"`
	Code           string `json:"code"`
	FileText       string `json:"file_text"`
	NewString      string `json:"new_string"`
	CamelNewString string `json:"newString"`
	NewStr         string `json:"new_str"`
	NewSource      string `json:"new_source"`

	ReplaceAll           bool `json:"replace_all"`
	CamelReplaceAll      bool `json:"replaceAll"`
	AllowMultiple        bool `json:"allow_multiple"`
	ExpectedReplacements int  `json:"expected_replacements"`

	Edits        []toolArguments `json:"edits"`
	Replacements []toolArguments `json:"replacements"`
}

func (a toolArguments) file() string { return cmp.Or(a.FilePath, a.CamelFilePath, a.Path, a.Notebook) }

func (a toolArguments) edit(file string, whole bool) Edit {
	return Edit{
		Path:  file,
		Old:   cmp.Or(a.OldString, a.CamelOldString, a.OldStr),
		New:   cmp.Or(a.Content, a.Contents, a.Code, a.FileText, a.NewString, a.CamelNewString, a.NewStr, a.NewSource),
		Whole: whole,
		All:   a.ReplaceAll || a.CamelReplaceAll || a.AllowMultiple || a.ExpectedReplacements > 1,
	}
}

// ToolUse reads what the payload's tool, which is of the given kind, is about to do.
func (p Payload) ToolUse(kind ToolKind) (ToolUse, error) {
	arguments, err := decodeArguments(p.Arguments)
	if err != nil {
		return ToolUse{}, fmt.Errorf("the arguments of %s cannot be read: %w", strings.ToLower(p.Tool), err)
	}
	if kind == Runs {
		use := ToolUse{Command: arguments.Command, Dir: cmp.Or(arguments.DirPath, arguments.WorkDir, arguments.WorkingDirectory)}
		if strings.Contains(arguments.Command, "apply_patch") {
			use.Edits = readPatch(arguments.Command)
		}
		return use, nil
	}
	// One tool views, creates and edits files, and its command says which.
	if arguments.Command == "view" {
		return ToolUse{}, nil
	}
	whole := kind == Creates || arguments.Command == "create"
	use := ToolUse{Edits: readPatch(cmp.Or(arguments.Command, arguments.PatchText, arguments.Input))}
	for _, edit := range slices.Concat(arguments.Edits, arguments.Replacements, []toolArguments{arguments}) {
		if file := cmp.Or(edit.file(), arguments.file()); file != "" {
			use.Edits = append(use.Edits, edit.edit(file, whole))
		}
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
