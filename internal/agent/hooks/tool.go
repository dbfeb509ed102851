package hooks

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zl/zl/internal/agent/guard"
	"github.com/zl/zl/internal/base/datafile"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/planning"
	"github.com/zl/zl/policy"
	"github.com/zl/zl/runtimepacks"
)

// projectActs is the acts of one tool call that land in one project.
type projectActs struct {
	store *planning.Store
	acts  []policy.Act
}

// beforeTool judges each act of a tool call in the project that it lands in.
func beforeTool(ctx context.Context, call runtimepacks.Call, host project.Host) (string, error) {
	dir, err := filepath.Abs(call.Dir)
	if err != nil {
		return "", err
	}
	var problems error
	for _, group := range actsByProject(ctx, call, dir, host) {
		p, settingsErr := guard.Open(ctx, group.store, host)
		decision, recordErr := guard.Decide(ctx, p, guard.Caller{Dir: dir, Session: call.Session}, group.acts...)
		problems = errors.Join(problems, settingsErr, recordErr)
		if decision.Blocked() {
			return "Refused: " + decision.Reason + ". Next: " + decision.Next, problems
		}
		problems = errors.Join(problems, noteActs(ctx, p, call, group.acts))
	}
	return "", problems
}

func actsByProject(ctx context.Context, call runtimepacks.Call, dir string, host project.Host) []*projectActs {
	var groups []*projectActs
	add := func(folder string, act policy.Act) {
		for _, store := range projectsOver(ctx, nearestExistingFolder(folder), call, host) {
			at := slices.IndexFunc(groups, func(group *projectActs) bool { return group.store.Root() == store.Root() })
			if at < 0 {
				at = len(groups)
				groups = append(groups, &projectActs{store: store})
			}
			groups[at].acts = append(groups[at].acts, act)
		}
	}
	if call.Command != "" {
		add(dir, policy.Act{Command: call.Command})
	}
	for _, edit := range call.Edits {
		if !filepath.IsAbs(edit.Path) {
			edit.Path = filepath.Join(dir, edit.Path)
		}
		add(filepath.Dir(edit.Path), writeOf(edit))
	}
	return groups
}

func nearestExistingFolder(dir string) string {
	for filepath.Dir(dir) != dir {
		if info, err := os.Stat(dir); err == nil && info.IsDir() {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

// writeOf works out the whole file before and after an edit, where it can.
func writeOf(edit runtimepacks.Edit) policy.Act {
	var present string
	if info, err := os.Stat(edit.Path); err == nil && info.Mode().IsRegular() {
		data, _ := datafile.Read(edit.Path) // an unreadable file is judged by the edit alone
		present = text.Decode(data)
	}
	switch {
	case edit.Whole:
		return policy.Act{Path: edit.Path, Before: present, After: edit.New, Whole: true}
	case edit.Old != "" && edit.All && strings.Contains(present, edit.Old):
		return policy.Act{Path: edit.Path, Before: present, After: strings.ReplaceAll(present, edit.Old, edit.New), Whole: true}
	case edit.Old != "" && strings.Contains(present, edit.Old):
		return policy.Act{Path: edit.Path, Before: present, After: strings.Replace(present, edit.Old, edit.New, 1), Whole: true}
	}
	return policy.Act{Path: edit.Path, Before: edit.Old, After: edit.New}
}
