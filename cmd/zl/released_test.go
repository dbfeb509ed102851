//go:build unix

package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// The files in testdata/released were recorded from a released binary. Its README says how.
const releasedDir = "testdata/released"

var record = flag.Bool("record", false, "rewrite testdata/released from the release that ZL_BIN names")

// recording reports whether the pins are to be written. Only a release may write them.
func recording(t *testing.T) bool {
	t.Helper()
	if *record && os.Getenv("ZL_BIN") == "" {
		t.Fatal("-record needs ZL_BIN, the path of a released zl")
	}
	return *record
}

func writePin(t *testing.T, path string, content []string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(strings.Join(content, "\n")+"\n"), 0o644); err != nil {
		t.Fatal(err)
	}
}

func readPin(t *testing.T, path string) []string {
	t.Helper()
	return strings.Split(strings.TrimSuffix(readFile(t, path), "\n"), "\n")
}

// requireReleased fails for each line of the named pin that is not among the present ones.
func requireReleased(t *testing.T, name string, present []string) {
	t.Helper()
	path := filepath.Join(releasedDir, name)
	slices.Sort(present)
	if recording(t) {
		writePin(t, path, slices.Compact(present))
		return
	}
	for _, released := range readPin(t, path) {
		if _, found := slices.BinarySearch(present, released); !found {
			t.Errorf("%s: gone or changed: %s", path, released)
		}
	}
}

func TestReleasedCommandsAndFlagsRemain(t *testing.T) {
	requireReleased(t, "commands.txt", describeCommand(newFolder(t), "zl"))
}

// describeCommand lists a command, its flags and all that is below it, as the help shows them.
func describeCommand(r repository, command string) []string {
	help := r.sh(command + " --help")
	described := []string{command}
	for _, row := range helpSection(help, "Flags:") {
		for _, spelling := range flagSpellings(row) {
			described = append(described, command+" "+spelling)
		}
	}
	for _, row := range helpSection(help, "Commands:") {
		name, _, _ := strings.Cut(row, " ")
		described = append(described, describeCommand(r, command+" "+name)...)
	}
	return described
}

// helpSection returns the indented rows below a heading.
func helpSection(help, heading string) []string {
	_, below, _ := strings.Cut(help, "\n"+heading+"\n")
	var rows []string
	for line := range strings.Lines(below) {
		if !strings.HasPrefix(line, "  ") {
			break
		}
		rows = append(rows, strings.TrimSpace(line))
	}
	return rows
}

// flagSpellings reads a row such as "--id ID   the id (also --workflow)", and gives "--id VALUE" and "--workflow VALUE".
func flagSpellings(row string) []string {
	usage, meaning, _ := strings.Cut(row, "  ")
	name, _, takesValue := strings.Cut(usage, " ")
	spellings := []string{name}
	if _, aliases, found := strings.Cut(meaning, "(also --"); found {
		spellings = append(spellings, strings.Split("--"+strings.TrimSuffix(aliases, ")"), ", ")...)
	}
	if takesValue {
		for i := range spellings {
			spellings[i] += " VALUE"
		}
	}
	return spellings
}

func TestReleasedAliasesLeadToTheSameCommands(t *testing.T) {
	r := newFolder(t)
	commandWords := regexp.MustCompile(`^zl( [a-z-]+)*`)
	var aliases []string
	for _, link := range glob(t, filepath.Join(binDir, "*")) {
		name := filepath.Base(link)
		usage := helpSection(r.sh(name+" --help"), "Usage:")
		if len(usage) == 0 {
			t.Fatalf("%s --help shows no usage", name)
		}
		aliases = append(aliases, name+" is "+commandWords.FindString(usage[0]))
	}
	requireReleased(t, "aliases.txt", aliases)
}

// inputSchema is the part of a tool's JSON schema that a caller relies on.
type inputSchema struct {
	Type       any                    `json:"type"` // a name, or a list of names
	Required   []string               `json:"required"`
	Items      *inputSchema           `json:"items"`
	Properties map[string]inputSchema `json:"properties"`
}

func TestReleasedMCPToolsRemain(t *testing.T) {
	client := newMCPClient(newRepository(t, "shell"))
	var described []string
	for _, tool := range client.tools() {
		described = append(described, describeTool(t, tool)...)
	}
	requireReleased(t, "mcp-tools.txt", described)
}

func describeTool(t *testing.T, tool *mcp.Tool) []string {
	t.Helper()
	encoded, err := json.Marshal(tool.InputSchema)
	if err != nil {
		t.Fatal(err)
	}
	var schema inputSchema
	if err := json.Unmarshal(encoded, &schema); err != nil {
		t.Fatal(err)
	}
	// The required parameters share a line, because one more of them would break existing callers.
	slices.Sort(schema.Required)
	described := []string{fmt.Sprintf("%s requires %v", tool.Name, schema.Required)}
	for name, parameter := range schema.Properties {
		line := fmt.Sprintf("%s takes %s: %v", tool.Name, name, parameter.Type)
		if parameter.Items != nil {
			line += fmt.Sprintf(" of %v", parameter.Items.Type)
		}
		described = append(described, line)
	}
	return described
}
