package runtimepacks

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const maxPayload = 32 << 20

// Call is a hook's payload, in no runtime's dialect.
type Call struct {
	Event Event
	// Runtime is the true caller. Copilot also runs the hooks that are installed for Claude Code.
	Runtime string
	// Via is the runtime whose hook file made the call.
	Via      string
	Session  string
	Dir      string
	Subagent bool
	// Prompt is what was submitted. Typed is false if the runtime shows that the user did not write it.
	Prompt string
	Typed  bool
	// Command is a shell command that is about to run, and Edits the files that are about to change.
	Command string
	Edits   []Edit
}

// Edit is a change to one file. Unless Whole, Old and New are only a part of it.
type Edit struct {
	Path     string
	Old, New string
	Whole    bool
}

// payload has both spellings of each field: Copilot's camel case, and everyone else's snake case.
type payload struct {
	Session      string          `json:"session_id"`
	CamelSession string          `json:"sessionId"`
	Dir          string          `json:"cwd"`
	Prompt       string          `json:"prompt"`
	Agent        string          `json:"agent_id"`
	CamelAgent   string          `json:"agentId"`
	Tool         string          `json:"tool_name"`
	CamelTool    string          `json:"toolName"`
	Input        json.RawMessage `json:"tool_input"`
	CamelInput   json.RawMessage `json:"toolArgs"`
	Timestamp    json.RawMessage `json:"timestamp"`
}

// Read parses a payload.
func (r Runtime) Read(event Event, source io.Reader) (Call, error) {
	data, err := io.ReadAll(io.LimitReader(source, maxPayload+1))
	if len(data) > maxPayload {
		return Call{}, fmt.Errorf("the payload is larger than the limit of %d MiB", maxPayload>>20)
	}
	var p payload
	if err = cmp.Or(err, json.Unmarshal(data, &p)); err != nil {
		return Call{}, fmt.Errorf("the payload cannot be read: %w", err)
	}
	call := Call{Event: event, Runtime: r.Name, Via: r.Name, Session: cmp.Or(p.Session, p.CamelSession), Dir: p.Dir, Subagent: p.Agent+p.CamelAgent != ""}
	if r.Name == claudeCode && p.Timestamp != nil {
		call.Runtime = copilot
	}
	switch event {
	case Prompt:
		call.Prompt = strings.TrimSpace(regexp.MustCompile(`(?s)^(\s*<hook_context>.*?</hook_context>)+`).ReplaceAllString(p.Prompt, ""))
		call.Typed = !call.Subagent && call.Prompt != "" && !strings.HasPrefix(call.Prompt, "<task-notification>")
	case PreTool:
		if p.Input == nil {
			p.Input = p.CamelInput
		}
		return call, call.readTool(cmp.Or(p.Tool, p.CamelTool), p.Input)
	case SessionStart, Stop:
	}
	return call, nil
}

type toolInput struct {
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
	Edits     []toolInput
}

func (c *Call) readTool(tool string, raw json.RawMessage) error {
	tool = strings.ToLower(tool)
	runs := slices.Contains([]string{"bash", "powershell", "monitor", "run_shell_command", "shell"}, tool)
	creates := slices.Contains([]string{"write", "write_file", "create"}, tool)
	if !runs && !creates && !slices.Contains([]string{"edit", "multiedit", "notebookedit", "replace", "apply_patch"}, tool) {
		return nil
	}
	var input toolInput
	// The arguments may come as a string: a bare patch, or JSON once more.
	if json.Unmarshal(raw, &input.Command) == nil {
		_ = json.Unmarshal([]byte(input.Command), &input)
	} else if err := json.Unmarshal(raw, &input); err != nil {
		return fmt.Errorf("the arguments of %s cannot be read: %w", tool, err)
	}
	if !runs || strings.Contains(input.Command, "apply_patch") {
		c.Edits = readPatch(input.Command)
	}
	if file := cmp.Or(input.FilePath, input.Path, input.Notebook); runs {
		if c.Command = input.Command; filepath.IsAbs(input.DirPath) {
			c.Dir = input.DirPath
		} else {
			c.Dir = filepath.Join(c.Dir, input.DirPath)
		}
	} else if file != "" {
		for _, e := range append(input.Edits, input) {
			c.Edits = append(c.Edits, Edit{file, e.OldString + e.OldStr, e.Content + e.FileText + e.NewString + e.NewStr + e.NewSource, creates})
		}
	}
	return nil
}

// readPatch reads the patch format of OpenAI's models: each file that it adds, deletes, updates or moves to.
func readPatch(patch string) []Edit {
	var edits []Edit
	var before, after strings.Builder
	flush := func() {
		if n := len(edits); n > 0 && before.Len()+after.Len() > 0 {
			edits[n-1].Old, edits[n-1].New = before.String(), after.String()
		}
		before.Reset()
		after.Reset()
	}
	for line := range strings.Lines(patch) {
		header, name, _ := strings.Cut(strings.TrimSpace(line), ": ")
		switch {
		case line[0] != '+' && slices.Contains([]string{"*** Add File", "*** Delete File", "*** Update File", "*** Move to"}, header):
			flush()
			edits = append(edits, Edit{Path: strings.TrimSpace(name), Whole: header == "*** Add File" || header == "*** Delete File"})
		case strings.HasPrefix(line, "@@") && len(edits) > 0 && before.Len()+after.Len() > 0:
			flush()
			edits = append(edits, Edit{Path: edits[len(edits)-1].Path})
		case line[0] == '+' || line[0] == ' ':
			if after.WriteString(line[1:]); line[0] == ' ' {
				before.WriteString(line[1:])
			}
		case line[0] == '-':
			before.WriteString(line[1:])
		}
	}
	flush()
	return edits
}

type specificOutput struct {
	Event    string `json:"hookEventName"`
	Decision string `json:"permissionDecision,omitempty"`
	Reason   string `json:"permissionDecisionReason,omitempty"`
	Context  string `json:"additionalContext,omitempty"`
}

// reply has every key that a runtime takes. Codex ignores a refusal that carries one too many.
type reply struct {
	Specific         *specificOutput `json:"hookSpecificOutput,omitempty"`
	Decision         string          `json:"decision,omitempty"`
	Reason           string          `json:"reason,omitempty"`
	Permission       string          `json:"permissionDecision,omitempty"`
	PermissionReason string          `json:"permissionDecisionReason,omitempty"`
	Context          string          `json:"additionalContext,omitempty"`
}

// Answer words a message for the caller: context at the start and after a
// prompt, and otherwise a refusal. There is no way to say "allow", which would
// skip the user's own approval.
func (c Call) Answer(message string) string {
	runtime, _ := Named(c.Runtime)
	event := runtime.events[slices.Index(Events(), c.Event)]
	var r reply
	switch {
	case c.Event == Stop:
		r.Decision, r.Reason = "block", message
	case c.Event != PreTool && c.Runtime == copilot:
		r.Context = message
	case c.Event != PreTool:
		r.Specific = &specificOutput{Event: event, Context: message}
	case c.Runtime == gemini:
		r.Decision, r.Reason = "deny", message
	case c.Via == copilot:
		r.Permission, r.PermissionReason = "deny", message
	default:
		r.Specific = &specificOutput{Event: "PreToolUse", Decision: "deny", Reason: message}
	}
	data, _ := json.Marshal(r) // strings always encode
	return string(data)
}
