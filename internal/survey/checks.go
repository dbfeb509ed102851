// Package survey looks over a code base: what it is made of, and how it is tested.
package survey

import (
	"github.com/zl/zl/internal/base/shell"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/internal/toolchain"
	"github.com/zl/zl/planning"
)

const maxCheckName = 60

// Source is a project to look at.
type Source struct {
	Files git.Tree
	// Read returns a file's text, or "" if there is none. It also sees ignored files.
	Read func(name string) string
	// Installed reports whether a program is on this machine. Only ChecksToDeclare asks.
	Installed func(program string) bool
}

// Checks detects the project's test commands: those of its root, and those of the parts that these do not reach.
func Checks(source Source) map[string]planning.Check {
	root := toolchain.Folder{Files: source.Files, ReadFile: source.Read}
	checks := map[string]planning.Check{}
	var fallbacks, forParts []toolchain.Detection
	for _, detection := range toolchain.Detections() {
		if detection.Fallback {
			fallbacks = append(fallbacks, detection)
			continue
		}
		found := detect(checks, detection, root)
		if !found || detection.SkipsParts {
			forParts = append(forParts, detection)
		}
	}
	if len(checks) == 0 {
		for _, detection := range fallbacks {
			if detect(checks, detection, root) {
				return checks
			}
		}
	}
	for _, detection := range forParts {
		for _, dir := range toolchain.Parts(source.Files, detection.Markers) {
			detect(checks, detection, root.At(dir))
		}
	}
	return checks
}

// detect adds the folder's check, and reports whether it has one.
func detect(checks map[string]planning.Check, detection toolchain.Detection, folder toolchain.Folder) bool {
	command := detection.Command(folder)
	if command == "" {
		return false
	}
	name := text.Slug("test "+folder.Dir, maxCheckName)
	if _, taken := checks[name]; taken {
		name += "-" + detection.Label
	}
	check := planning.NewCheck(name, command)
	check.Run = inFolder(folder.Dir, command)
	checks[name] = check
	return true
}

// Installs lists the commands that fetch a project's dependencies, from the folder above prefix.
func Installs(files git.Tree, prefix string) []string {
	var commands []string
	for _, list := range toolchain.Known().DependencyLists {
		if files.Get(list.File) != "" {
			commands = append(commands, inFolder(prefix, list.Install))
		}
	}
	return commands
}

func inFolder(dir, command string) string {
	if dir == "" || dir == "." {
		return command
	}
	return "cd " + shell.Quote(dir) + " && " + command
}
