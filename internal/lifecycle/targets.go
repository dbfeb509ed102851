package lifecycle

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/zl/zl/internal/base/fault"
	"github.com/zl/zl/internal/base/glob"
	"github.com/zl/zl/internal/layout"
	"github.com/zl/zl/internal/project"
	"github.com/zl/zl/planning"
)

// Target finds the file that --issue, --debug or --phase means: a path, or a
// name in folder. typed is the value as a project path, if it can be one.
func Target(p *project.Project, folder, value, typed string) string {
	named := path.Join(planning.Dir, folder, value)
	candidates := []string{typed, value, named, named + ".md", named + "/VALIDATION.md", named + "/SUMMARY.md", named + "/README.md"}
	for _, candidate := range candidates {
		if info, err := os.Stat(p.Store.Path(candidate)); err == nil && !info.IsDir() {
			return candidate
		}
	}
	if strings.Contains(value, "/") {
		return typed
	}
	return strings.TrimSuffix(named, ".md") + ".md"
}

// validTargets refuses to write results into code, or into zl's own files.
func validTargets(p *project.Project, targets []string) error {
	for _, target := range targets {
		name, err := p.Store.Inside(p.Store.Path(target))
		if err != nil {
			return err
		}
		if !canCarryResult(p, name) {
			return fault.Failed("invalid_target", "%s cannot carry a result", target).
				Then("name a Markdown file, such as %s/issues/CR-017.md", planning.Dir)
		}
		data, err := p.Store.Read(name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("reading %s: %w", target, err)
		}
		if slices.Contains(data, 0) {
			return fault.Failed("invalid_target", "%s is not UTF-8 text, so zl cannot add to it", target).Then("save it as UTF-8")
		}
	}
	return nil
}

func canCarryResult(p *project.Project, name string) bool {
	if info, err := os.Stat(p.Store.Path(name)); err == nil && info.IsDir() {
		return false
	}
	var reserved []string
	for _, folder := range []string{"workflows", "goals", "evidence", "policies", "rules", "local", "context"} {
		reserved = append(reserved, planning.Dir+"/"+folder)
	}
	return strings.EqualFold(path.Ext(name), ".md") && !glob.Match(reserved, name) && !layout.Test(p.Settings.Policy, name)
}
