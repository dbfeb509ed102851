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

	"github.com/zl/zl/internal/base/managed"
	"github.com/zl/zl/internal/base/shell"
)

// Permissions maps each hook to the permission that its act needs.
func Permissions() map[string]string {
	return map[string]string{"pre-commit": "commit", "pre-push": "push"}
}

const (
	ownHeader = "#!/bin/sh\n# Made by zl git-hooks install.\n"
	// aside is the suffix of the folder for hooks that cannot take a block. It lies beside the
	// hooks' own, so that a hook there keeps its name and ".." means what it meant.
	aside = ".before-zl"
)

// chain calls the hook that was set aside, with links to the neighbours that it may look for.
// A hook that is a link to this one is passed on under its own name.
func chain(hook string) string {
	return `here=$(CDPATH= cd -P -- "$(dirname -- "$0")" && pwd) || exit
kept=$here` + aside + ` hook=` + hook + `
[ -x "$kept/$hook" ] || exit 0
for file in "$here"/* "$here"/.[!.]*; do
	link=$kept/${file##*/}
	if [ -e "$link" ] || [ -L "$link" ]; then continue
	elif [ -L "$file" ]; then cp -P "$file" "$link"
	elif [ -e "$file" ]; then ln -s "../${here##*/}/${file##*/}" "$link"
	fi
done
[ ! -L "$0" ] || hook=${0##*/}
exec "$kept/$hook" "$@"
`
}

// keptAs returns where the hook at name is set aside.
func keptAs(name string) (string, error) {
	dir, err := filepath.EvalSymlinks(filepath.Dir(name))
	return filepath.Join(dir+aside, filepath.Base(name)), err
}

// script returns the hook at name, unless it is a link: the file behind that is not zl's to change.
func script(name string) []byte {
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	data, _ := os.ReadFile(name) // one that cannot be read is set aside whole
	return data
}

// Install adds zl to the hook at name, for the project at prefix in the repository.
// A shell script gets a block at its top, so that it keeps its name and its input.
func Install(name, prefix string) (changed bool, err error) {
	old := script(name)
	if managed.Hash.In(old) {
		return false, nil
	}
	call := shell.Join([]string{"zl", "git-hooks", "run", filepath.Base(name), "--target", "./" + prefix})
	block := string(managed.Hash.Put(nil, "if command -v zl >/dev/null 2>&1; then "+call+" </dev/null || [ $? != 1 ] || exit 1; fi"))
	info, err := os.Lstat(name)
	shebang := regexp.MustCompile(`\A#!.*\b(sh|bash|dash|zsh)\b.*\n`).Find(old)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = os.MkdirAll(filepath.Dir(name), 0o755)
	case err == nil && shebang != nil && info.Mode()&0o100 != 0:
		return true, atomic.WriteFile(name, strings.NewReader(string(shebang)+block+string(old[len(shebang):])))
	case err == nil:
		block, err = block+chain(filepath.Base(name)), setAside(name)
	}
	if err != nil {
		return false, err
	}
	return true, os.WriteFile(name, []byte(ownHeader+block), 0o755)
}

func setAside(name string) error {
	kept, err := keptAs(name)
	if err != nil {
		return err
	}
	if _, free := os.Lstat(kept); free == nil && !sameFile(kept, name) {
		return &fs.PathError{Op: "keep the old hook as", Path: kept, Err: fs.ErrExist}
	}
	if err := os.MkdirAll(filepath.Dir(kept), 0o755); err != nil {
		return err
	}
	return os.Rename(name, kept)
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// Uninstall undoes Install.
func Uninstall(name string) (changed bool, err error) {
	old := script(name)
	start, end := bytes.Index(old, []byte(managed.Hash.Begin)), bytes.Index(old, []byte(managed.Hash.End+"\n"))
	if start < 0 || end < start {
		return false, nil
	}
	switch rest := string(old[:start]) + string(old[end+len(managed.Hash.End)+1:]); rest {
	case ownHeader:
		return true, os.Remove(name)
	case ownHeader + chain(filepath.Base(name)):
		return true, bringBack(name)
	default:
		return true, atomic.WriteFile(name, strings.NewReader(rest))
	}
}

func bringBack(name string) error {
	kept, err := keptAs(name)
	if err != nil {
		return err
	}
	if err := os.Rename(kept, name); errors.Is(err, fs.ErrNotExist) {
		return os.Remove(name)
	} else if err != nil {
		return err
	}
	for hook := range Permissions() {
		if bytes.HasSuffix(script(filepath.Join(filepath.Dir(name), hook)), []byte(chain(hook))) {
			return nil // the folder is still in use
		}
	}
	// Only links go. Whatever else a hook has left there keeps the folder.
	entries, err := os.ReadDir(filepath.Dir(kept))
	for _, entry := range entries {
		if entry.Type() == fs.ModeSymlink {
			err = errors.Join(err, os.Remove(filepath.Join(filepath.Dir(kept), entry.Name())))
		}
	}
	_ = os.Remove(filepath.Dir(kept))
	return err
}
