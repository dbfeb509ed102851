package zhulong

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/zl/zl/internal/base/datafile"
)

// Skills lists the skill files that Zhulong installed in its default places. It is a hint, and passes over what it cannot read.
func Skills(root string) []string {
	const (
		pattern = "{skills/zl-*/SKILL.md,prompts/zl-*.prompt.md}"
		marker  = "Zhulong Local Runtime Contract"
	)
	home, _ := os.UserHomeDir()
	codexHome := cmp.Or(os.Getenv("CODEX_HOME"), home+"/.codex")

	var files []string
	for _, dir := range []string{codexHome, home + "/.claude", root + "/.github"} {
		names, _ := doublestar.Glob(os.DirFS(dir), pattern)
		for _, name := range names {
			file := filepath.Join(dir, name)
			data, _ := datafile.Read(file)
			if bytes.Contains(data, []byte(marker)) {
				files = append(files, file)
			}
		}
	}
	return files
}
