package githooks

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"github.com/zl/zl/internal/base/fault"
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
	dir, err := p.Repo.HooksDir(ctx)
	if err != nil {
		return nil, err
	}
	if !p.Repo.Owns(dir) {
		return nil, fault.Failed("shared_hooks", "core.hooksPath is %s, which other repositories may use too", dir).
			Then("give this one its own: git config core.hooksPath .git/hooks")
	}
	var edits []Edit
	if settings := lefthookSettings(p.Repo.Top); settings != "" {
		p.Notify("run lefthook install, so that git calls both hooks")
		edits, err = editOne(settings, func() (bool, error) { return joinLefthook(settings, p.Repo.Prefix) })
	} else {
		edits, err = editHooks(dir, func(hook, file string, isSourced bool) (bool, error) {
			if isSourced && !managed.Hash.In(readScript(file)) {
				return true, joinSourced(file, callBlock(hook, p.Repo.Prefix))
			}
			return installHook(hook, file, p.Repo.Prefix)
		})
	}
	if err != nil || !p.Settings.HasManifest {
		return edits, err
	}
	return edits, p.Store.WriteJSON(installedFile, installedNote{Version: project.LocalVersion})
}

// Uninstall undoes Install.
func Uninstall(ctx context.Context, p *project.Project) ([]Edit, error) {
	dir, err := p.Repo.HooksDir(ctx)
	if err != nil {
		return nil, err
	}
	if err := os.RemoveAll(p.Store.Path(installedFile)); err != nil {
		return nil, err
	}
	edits, err := editHooks(dir, func(hook, file string, _ bool) (bool, error) {
		// An older release knew no managers, and went into git's own file.
		changedOwn, err := uninstallHook(filepath.Join(dir, hook))
		if err != nil {
			return changedOwn, err
		}
		changed, err := uninstallHook(file)
		return changed || changedOwn, err
	})
	settings := lefthookSettings(p.Repo.Top)
	if err != nil || settings == "" {
		return edits, err
	}
	left, err := editOne(settings, func() (bool, error) { return leaveLefthook(settings) })
	return append(edits, left...), err
}

func editOne(file string, edit func() (changed bool, err error)) ([]Edit, error) {
	changed, err := edit()
	if err != nil {
		return nil, err
	}
	return []Edit{{File: file, Changed: changed}}, nil
}

func editHooks(dir string, edit func(hook, file string, isSourced bool) (changed bool, err error)) ([]Edit, error) {
	var edits []Edit
	for _, hook := range Names() {
		file, isSourced := hookFile(dir, hook)
		changed, err := edit(hook, file, isSourced)
		if err != nil {
			return edits, err
		}
		edits = append(edits, Edit{File: file, Changed: changed})
	}
	return edits, nil
}

// installHook adds zl to one hook, for the project at prefix in the repository.
// A shell script gets a block at its top, so that it keeps its name and its input.
func installHook(hook, file, prefix string) (changed bool, err error) {
	old := readScript(file)
	if managed.Hash.In(old) {
		return false, nil
	}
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
	return true, writeOwnHook(file, block+chainScript(filepath.Base(file)))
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
	case ownHeader, "":
		return true, os.Remove(file)
	case ownHeader + chainScript(filepath.Base(file)):
		return true, bringBack(file)
	}
	return true, atomic.WriteFile(file, strings.NewReader(rest))
}
