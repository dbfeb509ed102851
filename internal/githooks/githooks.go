// Package githooks adds zl to git's pre-commit and pre-push hooks, beside whatever is there.
package githooks

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/natefinch/atomic"

	"github.com/zl/zl/internal/managed"
	"github.com/zl/zl/internal/shell"
)

// Permissions maps each hook to the permission that its act needs.
func Permissions() map[string]string {
	return map[string]string{"pre-commit": "commit", "pre-push": "push"}
}

const (
	ownHeader = "#!/bin/sh\n# Made by zl git-hooks install.\n"
	// aside is the suffix of a hook that is no shell script, which zl's own then calls.
	aside = ".before-zl"
	chain = `[ ! -x "$0` + aside + `" ] || exec "$0` + aside + `" "$@"` + "\n"
)

// Install adds zl to the hook at name, for the project at prefix in the repository.
// A shell script gets a block at its top, so that it keeps its name and its input.
func Install(name, prefix string) (changed bool, err error) {
	old, err := os.ReadFile(name)
	if managed.Hash.In(old) {
		return false, nil
	}
	call := shell.Join([]string{"zl", "git-hooks", "run", filepath.Base(name), "--target", "./" + prefix})
	block := string(managed.Hash.Put(nil, "if command -v zl >/dev/null 2>&1; then "+call+" </dev/null || [ $? != 1 ] || exit 1; fi"))
	info, statErr := os.Lstat(name)
	shebang := regexp.MustCompile(`\A#!.*\b(sh|bash|dash|zsh)\b.*\n`).Find(old)
	switch {
	case errors.Is(statErr, fs.ErrNotExist):
		err = os.MkdirAll(filepath.Dir(name), 0o755)
	case err == nil && shebang != nil && info.Mode().IsRegular() && info.Mode()&0o100 != 0:
		return true, atomic.WriteFile(name, strings.NewReader(string(shebang)+block+string(old[len(shebang):])))
	default:
		if _, taken := os.Lstat(name + aside); taken == nil {
			return false, &fs.PathError{Op: "keep the old hook as", Path: name + aside, Err: fs.ErrExist}
		}
		err = os.Rename(name, name+aside)
	}
	if err != nil {
		return false, err
	}
	return true, os.WriteFile(name, []byte(ownHeader+block+chain), 0o755)
}

// Uninstall undoes Install.
func Uninstall(name string) (changed bool, err error) {
	old, _ := os.ReadFile(name) // no hook, nothing to undo
	start, end := bytes.Index(old, []byte(managed.Hash.Begin)), bytes.Index(old, []byte(managed.Hash.End+"\n"))
	if start < 0 || end < start {
		return false, nil
	}
	rest := string(old[:start]) + string(old[end+len(managed.Hash.End)+1:])
	if rest != ownHeader+chain {
		return true, atomic.WriteFile(name, strings.NewReader(rest))
	}
	if err := os.Rename(name+aside, name); !errors.Is(err, fs.ErrNotExist) {
		return true, err
	}
	return true, os.Remove(name)
}
