package runtimepacks

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"

	"github.com/zl/zl/internal/agent/runtimes"
)

const maxPayload = 32 << 20

// Call is a hook's payload, in no runtime's dialect.
type Call struct {
	Event Event
	// Runtime is the true caller, since some runtimes also run the hooks that are installed for another.
	Runtime string
	// Via is the runtime whose hook file made the call.
	Via      string
	Session  string
	Dir      string
	Subagent bool
	// Continues says that a session that starts takes the place of an earlier one.
	Continues bool
	// Guarded says that the hook belongs to an installation with the guard.
	Guarded bool
	// Prompt is what was submitted. Typed is false if the runtime shows that the user did not write it.
	Prompt string
	Typed  bool
	// Command is a shell command that is about to run, and Edits the files that are about to change.
	Command string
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

// Read parses a payload.
func (r Runtime) Read(event Event, source io.Reader) (Call, error) {
	data, err := io.ReadAll(io.LimitReader(source, maxPayload+1))
	if err != nil {
		return Call{}, fmt.Errorf("the payload cannot be read: %w", err)
	}
	if len(data) > maxPayload {
		return Call{}, fmt.Errorf("the payload is larger than the limit of %d MiB", maxPayload>>20)
	}
	payload, err := describe(r.Name).Decode(data)
	if err != nil {
		return Call{}, fmt.Errorf("the payload cannot be read: %w", err)
	}
	call := Call{
		Event:    event,
		Runtime:  runtimes.Sender(r.Name, payload),
		Via:      r.Name,
		Session:  payload.Session,
		Dir:      payload.Dir,
		Subagent: payload.Subagent,
	}
	switch event {
	case SessionStart:
		call.Continues = payload.Continues
	case Prompt:
		call.Prompt = payload.Prompt
		call.Typed = payload.Typed
	case PreTool:
		return call.withToolUse(payload)
	}
	return call, nil
}

func (c Call) withToolUse(payload runtimes.Payload) (Call, error) {
	kind, canChange := runtimes.KindOf(payload.Tool)
	if !canChange {
		return c, nil
	}
	use, err := payload.ToolUse(kind)
	if err != nil {
		return c, err
	}
	for _, edit := range use.Edits {
		c.Edits = append(c.Edits, Edit(edit))
	}
	c.Command = use.Command
	switch {
	case filepath.IsAbs(use.Dir):
		c.Dir = use.Dir
	case kind == runtimes.Runs:
		c.Dir = filepath.Join(c.Dir, use.Dir)
	}
	return c, nil
}

// ReachesUser reports whether the caller can show its user a message from a hook.
func (c Call) ReachesUser() bool { return describe(c.Runtime).TellUser != nil }

// TellUser words a message that the user sees and that holds nothing up. It is empty unless the call ReachesUser.
func (c Call) TellUser(message string) string {
	if !c.ReachesUser() {
		return ""
	}
	data, _ := json.Marshal(describe(c.Runtime).TellUser(message)) // a reply holds only strings, which always encode
	return string(data)
}

// Answer words a message for the caller: context at the start and after a
// prompt, and otherwise a refusal. There is no way to say "allow", which would
// skip the user's own approval.
func (c Call) Answer(message string) string {
	event := runtimes.Event(c.Event)
	if c.Event == SessionStart && c.Subagent {
		event = runtimes.SubagentStart
	}
	reply := describe(c.Runtime).Answer(event, c.Via, message)
	data, _ := json.Marshal(reply) // a reply holds only strings, which always encode
	return string(data)
}

// Silence is what the caller must be told when zl has nothing to say. For most it is nothing.
func (c Call) Silence() string {
	reply := describe(c.Runtime).NoObjection
	if reply == nil || c.Event != PreTool {
		return ""
	}
	data, _ := json.Marshal(reply) // a reply holds only strings, which always encode
	return string(data)
}
