package guard

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/zl/zl/internal/git"
	"github.com/zl/zl/internal/project"
)

// projectPaths returns the project's files that a path or a pattern names.
func projectPaths(p *project.Project, dir, name string) []string {
	name = absolute(dir, name)
	candidates := []string{name}
	if strings.ContainsAny(name, "*?") {
		candidates, _ = filepath.Glob(name) // a malformed pattern matches nothing
	}
	var inside []string
	for _, candidate := range candidates {
		located, err := p.Store.Inside(asInOwnCheckout(p, candidate))
		if err == nil && located != "." {
			inside = append(inside, located)
		}
	}
	return inside
}

// outsideRepository reports whether a folder is surely outside the repository, of which the project may be only a part.
func outsideRepository(p *project.Project, dir, name string) bool {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(name, "~/") {
		name = home + name[1:]
	}
	if strings.ContainsAny(name, "$`~*?") {
		return false
	}
	relative, err := filepath.Rel(git.CheckoutAt(p.Store.Root()).Top, resolveExistingPart(asInOwnCheckout(p, absolute(dir, name))))
	return err == nil && !filepath.IsLocal(relative)
}

func absolute(dir, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}

// asInOwnCheckout turns a path in another worktree of the project's repository into the same file's path in this one.
func asInOwnCheckout(p *project.Project, name string) string {
	there := git.CheckoutAt(name)
	if !there.IsLinked() {
		return name
	}
	here := git.CheckoutAt(p.Store.Root())
	inside, err := filepath.Rel(there.Top, name)
	if err != nil || !there.SharesRepository(here) {
		return name
	}
	return filepath.Join(here.Top, inside)
}

// resolveExistingPart resolves the links in as much of a path as exists, and drops the rest.
func resolveExistingPart(name string) string {
	for ; filepath.Dir(name) != name; name = filepath.Dir(name) {
		if resolved, err := filepath.EvalSymlinks(name); err == nil {
			return resolved
		}
	}
	return name
}
