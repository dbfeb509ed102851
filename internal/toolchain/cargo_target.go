package toolchain

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/zl/zl/internal/text"

	"github.com/zl/zl/internal/toolchain/report"
)

// rustTarget is a library, a program or an integration test, of which Cargo makes one test binary.
type rustTarget struct {
	// id is the package's name, followed by the target's unless that is the library.
	id string
	// sources lists its files by their names in the project, with the root first.
	sources []string
	// functions lists where each function is declared.
	functions map[string][]rustPlace
}

type rustPlace struct {
	file string
	line int
}

var (
	rustFunction = text.Pattern(`^[^/]*\bfn (\w+)\s*\(`)
	rustPanic    = text.Pattern(`panicked at (?:'.*', )?([^\s:]+\.rs):(\d+)`)
)

func newRustTarget(call *recordedCall, part string) rustTarget {
	binary := call.value(part, "binary")
	target := rustTarget{
		id:        call.value(part, "package"),
		sources:   rustSources(call.project, binary, call.value(part, "cwd")),
		functions: map[string][]rustPlace{},
	}
	name, _, _ := strings.Cut(filepath.Base(binary), "-")
	root := "/" + target.rootFile()
	switch {
	case strings.HasSuffix(root, "/src/main.rs"):
		target.id += "::main"
	case !strings.HasSuffix(root, "/lib.rs") || strings.HasSuffix(root, "/tests/lib.rs"):
		target.id += "::" + name
	}
	for _, file := range target.sources {
		for i, line := range strings.Split(call.project.sourceText(file), "\n") {
			if !strings.Contains(line, "fn ") {
				continue
			}
			found := rustFunction().FindStringSubmatch(line)
			if found != nil {
				target.functions[found[1]] = append(target.functions[found[1]], rustPlace{file: file, line: i + 1})
			}
		}
	}
	return target
}

// rustSources reads the list that the compiler leaves beside a binary. Its paths start at the workspace,
// which is the package's folder or one above it.
func rustSources(project Project, binary, packageDir string) []string {
	var names []string
	for line := range strings.Lines(project.sourceText(strings.TrimSuffix(binary, ".exe") + ".d")) {
		name, found := strings.CutSuffix(strings.TrimSpace(line), ".rs:")
		if found {
			names = append(names, strings.ReplaceAll(name, `\ `, " ")+".rs")
		}
	}
	if len(names) == 0 {
		return nil
	}
	workspace := packageDir
	for workspace != filepath.Dir(workspace) {
		_, err := os.Stat(filepath.Join(workspace, names[0]))
		if err == nil {
			break
		}
		workspace = filepath.Dir(workspace)
	}
	for i, name := range names {
		if !filepath.IsAbs(name) {
			name = filepath.Join(workspace, name)
		}
		names[i] = project.nameOf(name)
	}
	return names
}

func (t rustTarget) rootFile() string {
	if len(t.sources) == 0 {
		return ""
	}
	return t.sources[0]
}

func (t rustTarget) test(name string, outcome report.Outcome, message string) report.Test {
	place := t.declaration(name)
	found := rustPanic().FindStringSubmatch(message)
	if found != nil {
		if place.file == "" {
			place.file = found[1]
		}
		if strings.HasSuffix(place.file, found[1]) {
			place.line, _ = strconv.Atoi(found[2])
		}
	}
	return report.Test{ID: t.id + "::" + name, Name: name, Outcome: outcome, File: place.file, Line: place.line, Message: message}
}

// declaration finds a test's function. Of several with its name, it takes the one whose file is named after the
// innermost of the test's modules.
func (t rustTarget) declaration(name string) rustPlace {
	modules := strings.Split(name, "::")
	function := modules[len(modules)-1]
	var best rustPlace
	bestScore := -1
	for _, place := range t.functions[function] {
		score := 0
		for folder := range strings.SplitSeq(strings.TrimSuffix(place.file, path.Ext(place.file)), "/") {
			if slices.Contains(modules[:len(modules)-1], folder) {
				score++
			}
		}
		if score > bestScore {
			best = place
			bestScore = score
		}
	}
	return best
}
