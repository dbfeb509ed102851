// Package runtimes holds what zl knows of each coding agent: its files, its trust step, its dialect of
// the hooks, and the variables that it sets. Each runtime has one file here and one line in All.
// Every hook call loads this package, so it imports nothing that is slow to start.
package runtimes

import (
	"slices"
	"strings"
)

// Default names the runtime that zl runtime acts on when none is named.
const Default = codexName

// All lists the supported runtimes.
func All() []Runtime {
	return []Runtime{
		claudeCode(),
		codex(),
		copilot(),
		gemini(),
		cursor(),
		openCode(),
	}
}

// Runtime describes one coding agent.
type Runtime struct {
	Name     string
	Synonyms []string

	// Project names the files that zl is installed into, relative to a project's root.
	Project Files
	// User names the same files for an installation in a home folder.
	User func(home string) Files
	// OtherSkills are further folders of a project in which the runtime finds skills.
	OtherSkills []string
	// PromptFiles says that a folder of skills alone takes prompt files instead.
	PromptFiles bool
	// Import is the line that makes the runtime's instructions file read AGENTS.md.
	Import string
	// Hooks put zl's handlers into the hooks file, and MCP puts its server into the MCP file.
	Hooks func() []Editor
	MCP   Editor
	// TrustStep names what the user must still do before the runtime runs the hooks of the project at root.
	TrustStep func(home, root string) string

	// AgentVariables are set in the shells that the agent starts.
	AgentVariables []string
	// SessionVariable, if there is one, holds the session's id in those shells.
	SessionVariable string

	// Tools are the tools that can change something.
	Tools []Tool
	// Decode parses a hook's payload.
	Decode func(data []byte) (Payload, error)
	// Sent recognises this runtime's payload when it arrives through the hooks of the runtime named via.
	// It is nil for a runtime that runs only its own hooks.
	Sent func(via string, payload Payload) bool
	// Answer returns the value whose JSON gives the runtime a message. via names the runtime whose hook was called.
	Answer func(event Event, via, message string) any
	// TellUser returns the value whose JSON shows the user a message. It is nil for a runtime that has no way to.
	TellUser func(message string) any
	// NoObjection is the answer to a tool call that zl has nothing against. It is nil where silence will do.
	NoObjection any
	// PlaysBack holds patterns for the project's hook files, if the runtime sends a stop hook's reason as a prompt.
	PlaysBack []string

	// Headless says how zl drive starts the client. It is nil for one that zl cannot start.
	Headless *Headless
}

// Files says where a runtime looks. Instructions is empty for a runtime that reads AGENTS.md by itself.
type Files struct {
	Skills       string
	Hooks        string
	MCP          string
	Instructions string
}

// SharedInstructions is the instructions file that every runtime reads, by itself or through an import.
const SharedInstructions = "AGENTS.md"

// Named looks a runtime up by its name or a synonym, in any letter case.
func Named(name string) (Runtime, bool) {
	name = strings.ToLower(name)
	for _, runtime := range All() {
		if runtime.Name == name || slices.Contains(runtime.Synonyms, name) {
			return runtime, true
		}
	}
	return Runtime{}, false
}

// Names lists the runtimes' names.
func Names() []string {
	return collect(func(r Runtime) []string { return []string{r.Name} })
}

// SessionVariables lists the variables in which an agent's shell may hold the id of its session.
func SessionVariables() []string {
	return collect(func(r Runtime) []string { return []string{r.SessionVariable} })
}

// DriveVariable holds the id of the drive, for an agent that zl drive started.
const DriveVariable = "ZL_DRIVE"

// AgentVariables lists the variables that show a shell to be an agent's. They are hints, not proof.
func AgentVariables() []string {
	ofUnsupportedAgents := []string{"AI_AGENT", DriveVariable}
	return append(collect(func(r Runtime) []string { return r.AgentVariables }), ofUnsupportedAgents...)
}

// InstructionFiles lists the files at a project's root in which zl keeps a managed block.
func InstructionFiles() []string {
	return collect(func(r Runtime) []string { return []string{SharedInstructions, r.Project.Instructions} })
}

// ImportLines lists the lines by which an instructions file can read AGENTS.md.
func ImportLines() []string {
	return collect(func(r Runtime) []string { return []string{r.Import} })
}

// SkillFolders lists, in sorted order, the folders of a project in which some runtime finds skills.
func SkillFolders() []string {
	folders := collect(func(r Runtime) []string { return append(r.OtherSkills, r.Project.Skills) })
	slices.Sort(folders)
	return folders
}

// collect gathers the values of all runtimes, leaving out empty and repeated ones.
func collect(valuesOf func(Runtime) []string) []string {
	var values []string
	for _, runtime := range All() {
		for _, value := range valuesOf(runtime) {
			if value != "" && !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
	}
	return values
}
