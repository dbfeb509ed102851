package git

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

// Checkout is a working tree, as the files of its repository show it. Finding one starts no program.
type Checkout struct {
	Top string

	gitDir, commonDir string
}

// CheckoutAt returns the innermost working tree that holds a path. Its Top is empty if there is none.
func CheckoutAt(name string) Checkout {
	for top := name; filepath.Dir(top) != top; top = filepath.Dir(top) {
		dotGit := filepath.Join(top, ".git")
		if exists(filepath.Join(dotGit, "HEAD")) {
			return Checkout{Top: top, gitDir: dotGit, commonDir: dotGit}
		}
		// In a linked worktree or a submodule, .git is a file that names the folder.
		if gitDir := namedIn(dotGit); gitDir != "" {
			return Checkout{Top: top, gitDir: gitDir, commonDir: cmp.Or(namedIn(filepath.Join(gitDir, "commondir")), gitDir)}
		}
	}
	return Checkout{}
}

// namedIn returns the path that one of git's small files holds, or "".
func namedIn(file string) string {
	content, err := os.ReadFile(file)
	if err != nil {
		return ""
	}
	target := strings.TrimSpace(strings.TrimPrefix(string(content), "gitdir:"))
	if filepath.IsAbs(target) {
		return filepath.Clean(target)
	}
	return filepath.Join(filepath.Dir(file), target)
}

// IsLinked reports whether git worktree add made it.
func (c Checkout) IsLinked() bool { return c.gitDir != c.commonDir }

// IsSubmodule reports whether its repository is kept inside another's.
func (c Checkout) IsSubmodule() bool {
	return strings.Contains(filepath.ToSlash(c.gitDir), "/modules/")
}

// SharesRepository reports whether two working trees belong to one repository.
func (c Checkout) SharesRepository(other Checkout) bool {
	mine, err := os.Stat(c.commonDir)
	if err != nil {
		return false
	}
	theirs, err := os.Stat(other.commonDir)
	return err == nil && os.SameFile(mine, theirs)
}

// Others lists the roots of the repository's other working trees.
func (c Checkout) Others() []string {
	var tops []string
	if c.IsLinked() && filepath.Base(c.commonDir) == ".git" {
		tops = append(tops, filepath.Dir(c.commonDir))
	}
	entries, _ := os.ReadDir(filepath.Join(c.commonDir, "worktrees")) // absent if there are none
	for _, entry := range entries {
		dir := filepath.Join(c.commonDir, "worktrees", entry.Name())
		if dotGit := namedIn(filepath.Join(dir, "gitdir")); dotGit != "" && dir != c.gitDir {
			tops = append(tops, filepath.Dir(dotGit))
		}
	}
	return tops
}
