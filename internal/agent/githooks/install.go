package githooks

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"github.com/zl/zl/internal/base/managed"
	"github.com/zl/zl/internal/project"
)

// Edit says whether a hook's file was changed.
type Edit struct {
	File    string
	Changed bool
}

// Install adds zl to each hook. After a failure it still returns the edits before it.
func Install(ctx context.Context, p *project.Project) ([]Edit, error) {
	return editHooks(ctx, p, func(file string) (bool, error) { return installHook(file, p.Repo.Prefix) })
}

// Uninstall undoes Install.
func Uninstall(ctx context.Context, p *project.Project) ([]Edit, error) {
	return editHooks(ctx, p, uninstallHook)
}

func editHooks(ctx context.Context, p *project.Project, edit func(file string) (changed bool, err error)) ([]Edit, error) {
	dir, err := p.Repo.HooksDir(ctx)
	if err != nil {
		return nil, err
	}
	var edits []Edit
	for _, hook := range Names() {
		file := filepath.Join(dir, hook)
		changed, err := edit(file)
		if err != nil {
			return edits, err
		}
		edits = append(edits, Edit{File: file, Changed: changed})
	}
	return edits, nil
}

// installHook adds zl to one hook, for the project at prefix in the repository.
// A shell script gets a block at its top, so that it keeps its name and its input.
func installHook(file, prefix string) (changed bool, err error) {
	old := readScript(file)
	if managed.Hash.In(old) {
		return false, nil
	}
	hook := filepath.Base(file)
	block := callBlock(hook, prefix)
	info, err := os.Lstat(file)
	if errors.Is(err, fs.ErrNotExist) {
		return true, writeOwnHook(file, block)
	}
	if err != nil {
		return false, err
	}
	shebang := shellShebang().Find(old)
	isExecutable := info.Mode()&0o100 != 0
	if shebang != nil && isExecutable {
		return true, atomic.WriteFile(file, strings.NewReader(string(shebang)+block+string(old[len(shebang):])))
	}
	if err := setAside(file); err != nil {
		return false, err
	}
	return true, writeOwnHook(file, block+chainScript(hook))
}

func writeOwnHook(file, body string) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	return os.WriteFile(file, []byte(ownHeader+body), 0o755)
}

func uninstallHook(file string) (changed bool, err error) {
	before, fromBlock, hasBegin := strings.Cut(string(readScript(file)), managed.Hash.Begin)
	_, after, hasEnd := strings.Cut(fromBlock, managed.Hash.End+"\n")
	if !hasBegin || !hasEnd {
		return false, nil
	}
	rest := before + after
	switch rest {
	case ownHeader:
		return true, os.Remove(file)
	case ownHeader + chainScript(filepath.Base(file)):
		return true, bringBack(file)
	}
	return true, atomic.WriteFile(file, strings.NewReader(rest))
}
