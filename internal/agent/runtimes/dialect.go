package runtimes

import (
	"cmp"
	"encoding/json"
)

// Event is a moment at which a runtime calls zl.
type Event string

// The events, as `zl hook` spells them.
const (
	SessionStart Event = "session-start"
	Prompt       Event = "prompt"
	PreTool      Event = "pre-tool"
	Stop         Event = "stop"
)

// SubagentStart is the start of a session that is a subagent's. Its hook calls session-start.
const SubagentStart Event = "subagent-start"

// Events lists the events in the order of a session.
func Events() []Event { return []Event{SessionStart, Prompt, PreTool, Stop} }

// eventNames holds a runtime's own names for the events.
type eventNames map[Event]string

func commonEvents() eventNames {
	return eventNames{
		SessionStart:  "SessionStart",
		Prompt:        "UserPromptSubmit",
		PreTool:       "PreToolUse",
		Stop:          "Stop",
		SubagentStart: "SubagentStart",
	}
}

// Payload is what a hook is told, in no runtime's dialect.
type Payload struct {
	Session      string
	Dir          string
	Subagent     bool
	HasTimestamp bool
	FromCursor   bool
	// Continues says that a session that starts takes the place of an earlier one, whose context was cleared or resumed.
	Continues bool
	// Prompt is what was submitted. Typed is false if the runtime shows that the user did not write it.
	Prompt string
	Typed  bool
	// Tool is about to be called with Arguments.
	Tool      string
	Arguments json.RawMessage
}

// Sender names the runtime that sent a payload to the hooks of the runtime named via.
func Sender(via string, payload Payload) string {
	for _, runtime := range All() {
		if runtime.Sent != nil && runtime.Sent(via, payload) {
			return runtime.Name
		}
	}
	return via
}

// Unknown describes a runtime of which only the name is known. It speaks the common dialect, and has no files.
func Unknown(name string) Runtime {
	return Runtime{
		Name:      name,
		User:      func(string) Files { return Files{} },
		Hooks:     func() []Editor { return nil },
		MCP:       commonMCP(),
		TrustStep: func(_, _ string) string { return alreadyTrusted },
		Decode:    decodeCommon,
		Answer:    answerCommon,
	}
}

// commonPayload has the fields that most runtimes send, in snake case and in camel case.
type commonPayload struct {
	Session        string          `json:"session_id"`
	CamelSession   string          `json:"sessionId"`
	Dir            string          `json:"cwd"`
	Prompt         string          `json:"prompt"`
	Source         string          `json:"source"`
	Agent          string          `json:"agent_id"`
	CamelAgent     string          `json:"agentId"`
	Tool           string          `json:"tool_name"`
	CamelTool      string          `json:"toolName"`
	Arguments      json.RawMessage `json:"tool_input"`
	CamelArguments json.RawMessage `json:"toolArgs"`
	Timestamp      json.RawMessage `json:"timestamp"`

	// These are Cursor's.
	Conversation  string          `json:"conversation_id"`
	CursorVersion string          `json:"cursor_version"`
	Roots         []string        `json:"workspace_roots"`
	Command       json.RawMessage `json:"command"`
}

func decodeCommon(data []byte) (Payload, error) {
	var sent commonPayload
	if err := json.Unmarshal(data, &sent); err != nil {
		return Payload{}, err
	}
	payload := Payload{
		Session:      cmp.Or(sent.Conversation, sent.Session, sent.CamelSession),
		FromCursor:   sent.CursorVersion != "",
		Dir:          sent.Dir,
		Subagent:     sent.Agent != "" || sent.CamelAgent != "",
		HasTimestamp: sent.Timestamp != nil,
		Continues:    sent.Source == "clear" || sent.Source == "resume" || sent.Source == "compact",
		Prompt:       withoutAdditions(sent.Prompt),
		Tool:         cmp.Or(sent.Tool, sent.CamelTool),
		Arguments:    sent.Arguments,
	}
	if payload.Arguments == nil {
		payload.Arguments = sent.CamelArguments
	}
	if payload.Dir == "" && len(sent.Roots) > 0 {
		payload.Dir = sent.Roots[0]
	}
	if payload.Tool == "" && sent.Command != nil { // a hook for shell commands alone
		payload.Tool = "shell"
		payload.Arguments = data
	}
	payload.Typed = !payload.Subagent && isFromUser(sent.Source, payload.Prompt)
	return payload, nil
}

// A reply has no key beyond those of its kind, since a runtime may ignore a refusal that carries one too many.
type (
	decisionReply struct {
		Decision string `json:"decision"`
		Reason   string `json:"reason,omitempty"`
	}
	userReply struct {
		Message string `json:"systemMessage"`
	}
	eventReply struct {
		Output eventOutput `json:"hookSpecificOutput"`
	}
	eventOutput struct {
		Event    string `json:"hookEventName"`
		Decision string `json:"permissionDecision,omitempty"`
		Reason   string `json:"permissionDecisionReason,omitempty"`
		Context  string `json:"additionalContext,omitempty"`
	}
)

func tellUserCommon(message string) any { return userReply{Message: message} }

func answerCommon(event Event, _, message string) any {
	name := commonEvents()[event]
	switch event {
	case Stop:
		return decisionReply{Decision: "block", Reason: message}
	case PreTool:
		return eventReply{Output: eventOutput{Event: name, Decision: "deny", Reason: message}}
	default:
		return eventReply{Output: eventOutput{Event: name, Context: message}}
	}
}
