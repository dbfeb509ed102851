package runtimes

import (
	"encoding/json"
	"strings"

	"github.com/zl/zl/internal/base/jsonedit"
	"github.com/zl/zl/internal/base/managed"
)

const (
	// sharedSkills is the folder of skills that several runtimes read.
	sharedSkills = ".agents/skills"
	// hookSeconds is how long a runtime waits for zl.
	hookSeconds = 30
	// suiteSeconds is how long it waits for an MCP tool, which may run a suite and its replays.
	suiteSeconds = 1800
)

// An Editor puts one thing of zl's into a file's content and takes it out again. Empty content is an absent file.
type Editor interface {
	Has(content string) bool
	Add(content string) (string, error)
	Remove(content string) (string, error)
}

// Block is an Editor for a managed block, which is left out where the file already does its job.
type Block struct {
	Markers managed.Block
	Body    string
	// Earlier is the body that an older release wrote, if that was another.
	Earlier string
	// Present reports whether the content does the block's job, with the block or without it.
	Present func(content string) bool
	// Validate checks the content once the block is in it.
	Validate func(content string) error
}

// Has reports whether the block is in the content or is not needed there.
func (b Block) Has(content string) bool { return b.Present(content) }

// Add returns the content with the block.
func (b Block) Add(content string) (string, error) {
	if b.Present(content) && !b.holds(content, b.Earlier) {
		return content, nil
	}
	added := string(b.Markers.Put([]byte(content), b.Body))
	return added, b.Validate(added)
}

// Remove returns the content without the block.
func (b Block) Remove(content string) (string, error) {
	// An instructions file is often a link to AGENTS.md, whose block has the same markers and another body.
	if !b.holds(content, b.Body) && !b.holds(content, b.Earlier) {
		return content, nil
	}
	return string(b.Markers.Remove([]byte(content))), nil
}

func (b Block) holds(content, body string) bool {
	return body != "" && strings.Contains(strings.ReplaceAll(content, "\r\n", "\n"), body+"\n"+b.Markers.End)
}

type mcpServer struct {
	Command string   `json:"command"`
	Args    []string `json:"args"`
	// Timeout is in milliseconds.
	Timeout int `json:"timeout"`
}

// commonMCP lists zl's server under mcpServers in a JSON file.
func commonMCP() Editor {
	server := mcpServer{Command: "zl", Args: []string{"mcp"}, Timeout: suiteSeconds * 1000}
	return serverEntry{jsonedit.Entry{In: []string{"mcpServers"}, Key: "zl", Value: server}}
}

// serverEntry also replaces the entry of an older release, which has no timeout, unless someone has edited that.
type serverEntry struct{ jsonedit.Entry }

func (e serverEntry) Add(content string) (string, error) {
	const earlier = `"zl":{"command":"zl","args":["mcp"]}`
	if strings.Contains(strings.Join(strings.Fields(content), ""), earlier) {
		var err error
		content, err = e.Remove(content)
		if err != nil {
			return "", err
		}
	}
	return e.Entry.Add(content)
}

type handler struct {
	Type    string `json:"type"`
	Command string `json:"command,omitempty"`
	// OnWindows takes the place of Command there, in Codex.
	OnWindows string `json:"commandWindows,omitempty"`
	Timeout   int    `json:"timeout,omitempty"`
}

type handlerGroup struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []handler `json:"hooks"`
}

// groupedHooks returns the handlers for a hooks file that lists groups of them under each event.
// The handlers' text should change between releases only with what they do,
// since a runtime that approves hooks by their content asks for trust again.
func groupedHooks(runtime string, names eventNames, tools []Tool, handle func(call string) handler) []Editor {
	var editors []Editor
	for _, event := range Events() {
		group := handlerGroup{Hooks: []handler{handle(hookCommand(runtime, event))}}
		if event == PreTool {
			group.Matcher = matcher(tools)
		}
		editors = append(editors, hookEntry(runtime, event, names[event], group))
		if event == SessionStart && names[SubagentStart] != "" {
			editors = append(editors, addedLater{hookEntry(runtime, event, names[SubagentStart], group)})
		}
	}
	return editors
}

// addedLater is an Editor whose entry an older installation lacks, which is complete all the same.
type addedLater struct{ Editor }

func (addedLater) Has(string) bool { return true }

func matcher(tools []Tool) string {
	var names []string
	for _, tool := range tools {
		names = append(names, tool.Name)
	}
	return strings.Join(names, "|")
}

func hookCall(runtime string, event Event) string {
	return "zl hook " + runtime + " " + string(event)
}

// neverFailing wraps a call so that it exits 0. In some runtimes a missing or
// crashing program would otherwise block every prompt or tool.
func neverFailing(call string) string {
	return "command -v zl >/dev/null 2>&1 && " + call + " || true"
}

// inPowerShell is neverFailing for PowerShell 5, which has no && and no ||. otherwise runs if zl is missing.
func inPowerShell(call, otherwise string) string {
	return "try { " + call + " } catch {" + otherwise + "}; exit 0"
}

// usesPowerShell reports whether the runtimes that take one command for every system give it to PowerShell here.
func usesPowerShell(system string) bool { return system == "windows" }

// hookEntry is the element of an event's list that makes the call.
// A group to which someone has added handlers of their own is no longer zl's.
func hookEntry(runtime string, event Event, eventName string, value any) Editor {
	call := hookCall(runtime, event)
	entry := jsonedit.Entry{
		In:    []string{"hooks", eventName},
		Value: value,
		Is: func(element []byte) bool {
			if !strings.Contains(string(element), call) {
				return false
			}
			var group handlerGroup
			err := json.Unmarshal(element, &group)
			return err == nil && len(group.Hooks) <= 1
		},
	}
	return upgrading{Editor: entry, from: call, to: hookCommand(runtime, event)}
}
