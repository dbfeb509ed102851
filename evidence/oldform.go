package evidence

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/secret"
	"github.com/zl/zl/internal/check/checkform"
	"github.com/zl/zl/internal/check/execute"
	"github.com/zl/zl/internal/check/replayfolder"
	"github.com/zl/zl/internal/check/testedit"
	"github.com/zl/zl/internal/check/variant"
	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/text"
	"github.com/zl/zl/internal/toolchain"
)

// formReplay sets the two forms of a check's lint, type or build steps against the two versions of the code.
// Every run has the present dependencies, so that a tool which was replaced or bumped fails on the old code too.
type formReplay struct {
	contents
	variants *variant.Runner
}

// replayOldForm runs the old script and settings of a check on the new code, if the change has edited them.
// It returns at most one finding. The other runs are made only once the first has failed.
func (c contents) replayOldForm(ctx context.Context, variants *variant.Runner) ([]TestChange, error) {
	if len(c.form.Files) == 0 {
		return nil, nil
	}
	replay := formReplay{contents: c, variants: variants}
	kind, detail, err := replay.judge(ctx)
	if reason, inconclusive := errors.AsType[variant.Inconclusive](err); inconclusive {
		return []TestChange{replay.finding(Unjudged, string(reason))}, nil
	}
	if err != nil || kind == "" {
		return nil, err
	}
	return []TestChange{replay.finding(kind, detail)}, nil
}

func (r formReplay) judge(ctx context.Context) (kind ChangeKind, detail string, err error) {
	oldForm, err := r.oldForm(ctx)
	if err != nil {
		return "", "", err
	}
	onNewCode, err := r.run(ctx, "old form on new code", r.form.OldCommand, oldForm)
	if err != nil || onNewCode.ExitCode == 0 {
		return "", "", err
	}
	control, err := r.run(ctx, "new form on new code", r.form.NewCommand, nil)
	if err != nil {
		return "", "", err
	}
	if control.ExitCode != 0 {
		return Unjudged, "its new script or settings fail in the replay folder too", nil
	}
	oldCode, err := r.oldCode(ctx)
	if err != nil {
		return "", "", err
	}
	atBase, err := r.run(ctx, "old form on old code", r.form.OldCommand, slices.Concat(oldCode, oldForm))
	if err != nil {
		return "", "", err
	}
	if atBase.ExitCode != 0 {
		return Unjudged, "its old script or settings fail on the old code too, with the tools that are installed now", nil
	}
	onOldCode, err := r.run(ctx, "new form on old code", r.form.NewCommand, oldCode)
	if err != nil {
		return "", "", err
	}
	kind, detail = r.kindOf(onNewCode, onOldCode)
	return kind, detail, nil
}

// kindOf judges an old form that passes on the old code and fails on the new, where the new form passes.
func (r formReplay) kindOf(oldOnNew, newOnOld execute.Result) (kind ChangeKind, detail string) {
	const fails = "its old script or settings fail on the new code"
	needsNewCode := newOnOld.ExitCode != 0
	missing := slices.IndexFunc(r.files.Gone, func(name string) bool { return strings.Contains(oldOnNew.Tail, name) })
	switch {
	case r.files.OnlyNames && (needsNewCode || missing >= 0):
		return "", ""
	case missing >= 0:
		return Unjudged, "its old script or settings name " + r.files.Gone[missing] + ", which is gone"
	case r.files.Follows && needsNewCode:
		return Unjudged, "its old script or settings do not know the files that were added"
	case needsNewCode:
		return Expectation, fails + ", and the new ones on the old code"
	}
	return Loosened, fails + ", and the new ones accept both versions of the code"
}

func (r formReplay) run(ctx context.Context, label, command string, swaps []replayfolder.Swap) (execute.Result, error) {
	if command == "" {
		return execute.Result{}, nil
	}
	return r.variants.Run(ctx, variant.Variant{Label: label, Swaps: swaps, Command: command})
}

// oldForm returns the swaps that bring back the old scripts and settings.
func (r formReplay) oldForm(ctx context.Context) ([]replayfolder.Swap, error) {
	var merged []replayfolder.Swap
	var whole []git.Change
	for _, change := range r.work {
		file, inForm := r.fileAt(change.Path)
		switch {
		case !inForm:
		case file.Restored == "":
			whole = append(whole, change)
		default:
			merged = append(merged, replayfolder.Swap{
				File: git.File{Path: file.Path, Blob: r.variants.Repo.BlobOf(file.Restored)},
				Write: func(_ context.Context, to io.Writer) error {
					_, err := io.WriteString(to, file.Restored)
					return err
				},
			})
		}
	}
	restored, err := variant.Restore(ctx, r.variants.Repo, whole)
	return slices.Concat(merged, restored), err
}

// oldCode returns the swaps that undo all of the change but for the form and the dependencies.
func (r formReplay) oldCode(ctx context.Context) ([]replayfolder.Swap, error) {
	code := slices.DeleteFunc(slices.Clone(r.work), func(change git.Change) bool {
		_, inForm := r.fileAt(change.Path)
		isEdited := change.Old != "" && change.New != ""
		return inForm || isEdited && listsDependencies(change.Path) || change.Old.Submodule() || change.New.Submodule()
	})
	return variant.Restore(ctx, r.variants.Repo, code)
}

func listsDependencies(name string) bool {
	isList := func(list toolchain.DependencyList) bool { return list.File == path.Base(name) }
	isModule := toolchain.IsModuleFile(name) || slices.Contains([]string{"go.sum", "Cargo.lock"}, path.Base(name))
	return isModule || checkform.ListsDependencies(name) || slices.ContainsFunc(toolchain.Known().DependencyLists, isList)
}

func (c contents) fileAt(name string) (checkform.File, bool) {
	at := slices.IndexFunc(c.form.Files, func(file checkform.File) bool { return file.Path == name })
	if at < 0 {
		return checkform.File{}, false
	}
	return c.form.Files[at], true
}

// formEdit describes the edit to the form, and leaves out the rest of its files.
func (c contents) formEdit() testedit.Edit {
	var files []testedit.File
	for _, file := range c.form.Files {
		files = append(files, testedit.File{Path: file.Path, Old: file.Was, New: file.Now})
	}
	return testedit.OfTexts(files)
}

func (c contents) formDigest() string { return c.formEdit().Digest }

func (r formReplay) finding(kind ChangeKind, detail string) TestChange {
	id := r.variants.Check
	if r.variants.Policy.Checks[id].Tests {
		id += " (" + cmp.Or(text.Some(r.form.Tools), "lint step") + ")"
	}
	edit := r.formEdit()
	return TestChange{
		Failure:  Failure{ID: id, File: r.form.Files[0].Path, Line: r.form.Files[0].Line, Diff: secret.Mask(edit.Diff)},
		Kind:     kind,
		Detail:   detail,
		Replayed: kind != Unjudged,
		Edit:     edit.Digest,
		Causes:   edit.Files,
	}
}
