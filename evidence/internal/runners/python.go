package runners

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/shell"
)

// pytestAt returns the index of the word that names pytest, or -1.
func pytestAt(call shell.Call) int {
	for i, word := range call {
		if program := shell.Program(word.Text); program == "pytest" || program == "py.test" {
			if i == 0 || call[i-1].Text == "-m" || call[i-1].Text == "run" {
				return i
			}
		}
	}
	return -1
}

// junitFlag returns the report file that the command itself asks pytest for.
func junitFlag(calls []shell.Call) string {
	for _, call := range calls {
		for i, word := range call {
			if name, value, joined := strings.Cut(word.Text, "="); name == "--junitxml" || name == "--junit-xml" {
				if !joined && i+1 < len(call) {
					value = call[i+1].Text
				}
				return filepath.ToSlash(filepath.Clean(value))
			}
		}
	}
	return ""
}

// freshPython keeps Python from running stale bytecode, which it judges by size
// and mtime alone. The project's is discarded; that of libraries outside it stays.
func freshPython(env Env, place Place) Env {
	cache := filepath.Join(place.Cache, "pycache")
	project := filepath.Join(cache, strings.TrimPrefix(place.Dir, filepath.VolumeName(place.Dir)))
	entries, _ := os.ReadDir(project)
	for _, entry := range entries {
		if _, err := os.Stat(filepath.Join(place.Dir, entry.Name(), "pyvenv.cfg")); err != nil {
			_ = os.RemoveAll(filepath.Join(project, entry.Name()))
		}
	}
	// The caller's PYTEST_ADDOPTS could deselect tests; the project's options are in its own files.
	return env.With("PYTHONPYCACHEPREFIX", cache).With("PYTEST_ADDOPTS", "")
}

const importRoots = `
import os, sys
roots = list(sys.path)
for name, module in list(sys.modules.items()):
    if name.startswith("__editable__"):
        roots += [os.path.dirname(p) for p in getattr(module, "MAPPING", {}).values()]
print("\n".join(os.path.realpath(r) for r in roots if r))
`

// ShadowEditable puts the replay folder ahead of the user's tree on Python's
// path, wherever an editable install outside the project points into that tree.
func ShadowEditable(ctx context.Context, env Env, command, root, top, replayTop string) Env {
	interpreter := "python3"
	for _, step := range expandScripts(root, command) {
		if program := shell.Program(step.Args[0]); strings.HasPrefix(program, "python") {
			interpreter = step.Args[0]
		} else if found, err := exec.LookPath(step.Args[0]); program == "pytest" && err == nil {
			interpreter = filepath.Join(filepath.Dir(found), "python3")
		}
	}
	cmd := exec.CommandContext(ctx, interpreter, "-B", "-c", importRoots)
	cmd.Dir = root
	out, _ := cmd.Output() // without Python there is nothing to shadow
	var shadows []string
	for line := range strings.Lines(string(out)) {
		inside, err := filepath.Rel(top, strings.TrimSpace(line))
		if err == nil && filepath.IsLocal(inside) && !strings.Contains(inside, "site-packages") {
			shadows = append(shadows, filepath.Join(replayTop, inside))
		}
	}
	if len(shadows) == 0 {
		return env
	}
	return env.With("PYTHONPATH", strings.Join(slices.Concat(shadows, filepath.SplitList(env.Get("PYTHONPATH"))), string(os.PathListSeparator)))
}
